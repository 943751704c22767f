import type * as v from "valibot";
import { EXIT, type ExitCode, type Failure, ok, type Result, refuse, type Success } from "../core/diagnostic/result.ts";
import type { Source } from "../core/json/source.ts";
import type { Permit, Write } from "../host/permit.ts";
import type { Surroundings } from "../workspace/open.ts";
import type { Project } from "../workspace/project.ts";
import type { Fields, InputOf } from "./field.ts";

/** What a door hands to an operation. */
export interface Context<W extends Write = never> extends Surroundings {
  readonly door: "argv" | "mcp";
  /** The payload's `command`. */
  readonly command: string;
  readonly permit: Permit<W>;
  readonly readStdin: (limit: number) => Result<Source>;
  /** Whether the reader will be shown failing rows only, so that passing ones need not be kept. */
  readonly omitPassedRows: boolean;
  /** Long work awaits this between its parts. It reports progress, and answers false once the call is cancelled. */
  readonly proceed: (done: number, total: number, label: string) => Promise<boolean>;
}

/** An operation's members of the payload. The door puts the envelope in front of them. */
export interface Report {
  readonly status: string;
}

export interface Answer<R extends Report = Report> {
  readonly report: R;
  readonly exit: ExitCode;
  /** A file's text. It is the MCP result's text, and on argv it replaces the human report. */
  readonly document?: string | undefined;
  /** Remarks for stderr. */
  readonly notes?: readonly string[] | undefined;
  /** The project that the report is about, for a renderer that shows its packs and graphs too. */
  readonly subjects?: (() => Project) | undefined;
}

export interface Tool<Input> {
  readonly name: string;
  /** A few sentences that let an agent use it. */
  readonly description: string;
  /** The payload's `command`, if not `mcp <name>`. */
  readonly command?: string;
  /** Inputs that are fixed over MCP. */
  readonly preset?: Partial<Input>;
  /** The main members of the report, for the tool's output schema. */
  readonly output?: v.ObjectEntries;
}

export interface Operation<F extends Fields = Fields, R extends Report = Report, W extends Write = Write> {
  /** One sentence. */
  readonly summary: string;
  readonly example: string;
  readonly input: F;
  /** What it may write. With none it is a rehearsal, and its permit opens nothing. */
  readonly writes?: readonly W[];
  readonly tool?: Tool<InputOf<F>>;
  run(input: InputOf<F>, context: Context<NoInfer<W>>): Result<Answer<R>> | Promise<Result<Answer<R>>>;
}

export function defineOperation<F extends Fields, R extends Report, const W extends Write = never>(
  operation: Operation<F, R, W>,
): Operation<F, R, W> {
  return operation;
}

export function answer<R extends Report>(
  report: R,
  exit: ExitCode = EXIT.ok,
  extras?: Pick<Answer, "document" | "notes" | "subjects">,
): Success<Answer<R>> {
  return ok({ report, exit, ...extras });
}

/** An operation's line in the table. Its key is the command's long name, and nothing loads until it is asked for. */
export interface Entry {
  /** The short name, which help and docs lead with. */
  readonly alias?: string;
  readonly load: () => Promise<{ readonly operation: Operation }>;
}

export type Table = Readonly<Record<string, Entry>>;

export type ReportOf<O> = O extends Operation<infer _F, infer R, infer _W> ? R : never;

export function cancelled(): Failure {
  return refuse("CANCELLED", EXIT.io, "the call was cancelled");
}
