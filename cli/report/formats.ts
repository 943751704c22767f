import type { Refusal } from "../core/diagnostic/result.ts";
import type { Envelope } from "../operations/envelope.ts";
import type { Answer, Report, ReportOf, Table } from "../operations/operation.ts";
import type { View } from "./view.ts";

/** Gives the whole output, final newline included. A heavy renderer imports its code when it is called. */
export type Renderer<R extends Report> = (
  payload: Envelope & R,
  view: View,
  subjects?: Answer["subjects"],
) => string | Promise<string>;

/** The values of `--format` for one operation. `json` needs no renderer. */
export interface Formats<R extends Report> {
  /** Left out by an operation that always answers with a document. */
  readonly human?: Renderer<R>;
  /** Whether `human` shows no passing row. */
  readonly hidesPassedRows?: boolean;
  /** Whether `json` holds none either. */
  readonly jsonHidesPassedRows?: boolean;
  readonly others?: Readonly<Record<string, Renderer<R>>>;
  /** Shows a refusal in one of the other formats, so that its reader sees the failure too. It also goes to stderr. */
  readonly refusal?: (format: string, command: string, refusal: Refusal) => string | Promise<string>;
}

/** The types make it hold the renderers of exactly the operations of `T`. */
export type FormatTable<T extends Table> = {
  readonly [Name in keyof T]: () => Promise<{
    readonly formats: Formats<ReportOf<Awaited<ReturnType<T[Name]["load"]>>["operation"]>>;
  }>;
};
