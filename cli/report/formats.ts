import type { Refusal } from "../core/diagnostic/result.ts";
import type { Answer, Report } from "../workspace/workspace.ts";
import type { Envelope } from "./envelope.ts";
import type { View } from "./view.ts";

/** The whole output, final newline included. One that may be long comes in pieces, which are written as they come. */
export type Output = string | Iterable<string>;

/** A heavy renderer imports its code when it is called. */
export type Renderer<R extends Report> = (
  payload: Envelope & R,
  view: View,
  subjects?: Answer["subjects"],
) => Output | Promise<Output>;

/** The values of `--format` for one command. `json` needs no renderer. */
export interface Formats<R extends Report> {
  /** Left out by a command that always answers with a document. */
  readonly human?: Renderer<R>;
  /** Whether `human` shows no passing row. */
  readonly hidesPassedRows?: boolean;
  /** How many failing rows of one pack `human` shows, if it only counts the rest. */
  readonly mostFailingRows?: number;
  /** Whether `json` holds none either. */
  readonly jsonHidesPassedRows?: boolean;
  /** An error for stderr beside `human`, which says that the report is not the whole story. */
  readonly alarm?: (report: R) => string | undefined;
  readonly others?: Readonly<Record<string, Renderer<R>>>;
  /** Shows a refusal in one of the other formats, so that its reader sees the failure too. It also goes to stderr. */
  readonly refusal?: (format: string, command: string, refusal: Refusal) => Output | Promise<Output>;
}
