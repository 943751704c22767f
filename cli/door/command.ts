// The contract between doors and commands. A door is given the registry, and knows no command by name.
import type * as v from "valibot";
import type { ExitCode, Refusal, Result } from "../core/diagnostic/result.ts";
import type { Write } from "../host/permit.ts";
import type { Terminal } from "../host/terminal.ts";
import type { Formats } from "../report/formats.ts";
import type { Answer, Report, Workspace } from "../workspace/workspace.ts";
import type { Field, Fields, InputOf } from "./field.ts";

/** The doors that run commands. */
export type Door = "argv" | "mcp";

/** What a door hands to a command. */
export interface Context<W extends Write = never> extends Workspace<W> {
  readonly door: Door;
}

/** One call on the command line, once its arguments have parsed. */
export interface Invocation {
  /** The command's long name. */
  readonly name: string;
  readonly terminal: Terminal;
  readonly format: string;
  readonly pretty: boolean;
  readonly noColor: boolean;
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

export interface Command<F extends Fields = Fields, R extends Report = Report, W extends Write = Write> {
  /** One sentence. */
  readonly summary: string;
  readonly example: string;
  /** A field named `config` chooses the workspace's project, and one named `rehearsal` gives up the audit trail. */
  readonly input: F;
  /** What it may write. With none it is a rehearsal, and its permit opens nothing. */
  readonly writes?: readonly W[];
  readonly tool?: Tool<InputOf<F>>;
  /** Its text for people, and its other formats. JSON needs none. */
  readonly formats?: Formats<R> | undefined;
  /** Whether the command line offers `--watch`. */
  readonly isWatchable?: boolean;
  /** Gives one answer, which the door presents. A command without it is a server, and has no `--format`. */
  run?(input: InputOf<F>, context: Context<NoInfer<W>>): Result<Answer<R>> | Promise<Result<Answer<R>>>;
  /** Takes the place of `run` on the command line, for a command that streams, asks or serves. */
  execute?(input: InputOf<F>, context: Context<NoInfer<W>>, invocation: Invocation): Promise<ExitCode>;
  /** The values of `--format` that `execute` writes itself. */
  readonly ownFormats?: readonly string[];
}

export function defineCommand<F extends Fields, R extends Report, const W extends Write = never>(
  command: Command<F, R, W>,
): Command<F, R, W> {
  return command;
}

/** A command's line in the registry. Nothing loads until it is asked for. */
export interface RegistryEntry {
  /** The long name. */
  readonly name: string;
  /** The short name, which help and docs lead with. */
  readonly alias?: string;
  /** The name of its MCP tool, so that a call loads no other command. */
  readonly tool?: string;
  /** The status of every failure, even of a bad flag, for a command whose caller heeds only one. */
  readonly faultExit?: ExitCode;
  readonly load: () => Promise<{ readonly command: Omit<Command, "formats"> & { readonly formats?: unknown } }>;
}

export interface Registry {
  /** Under the headings that help shows. */
  readonly sections: Readonly<Record<string, readonly RegistryEntry[]>>;
  /** The refusal of a command or flag of the Go runtime that we do not have. The first word is the path that matched. */
  readonly reserved: (words: readonly string[]) => Promise<{ name: string; refusal: Refusal } | undefined>;
}

export async function loadCommand({ load }: RegistryEntry): Promise<Command> {
  // `defineCommand` has already tied the formats to the command's own report.
  return (await load()).command as Command;
}

/** What a call may write: what its command declares, less the trail for a rehearsal. */
export function writesOf({ writes = [] }: Command, input: Readonly<Record<string, unknown>> = {}): readonly Write[] {
  return input.rehearsal === true ? writes.filter((write) => write !== "audit") : writes;
}

/** Picks the door's own wording or behaviour. A new door makes every call of this a type error until it has one. */
export function byDoor<T>({ door }: Pick<Context, "door">, choices: Readonly<Record<Door, T>>): T {
  return choices[door];
}

/** A field's name as the caller writes it. */
export function spelled(context: Context, { argv, tool }: Field<unknown>): string {
  return byDoor(context, { argv: argv?.name.split(" ")[0], mcp: `\`${tool?.name}\`` }) ?? "";
}
