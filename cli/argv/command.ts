import type { ExitCode } from "../core/diagnostic/result.ts";
import type { Fields, InputOf } from "../operations/field.ts";
import type { Terminal } from "./terminal.ts";

/** One call of a command, once its arguments have parsed. */
export interface Invocation {
  /** The command's long name. */
  readonly name: string;
  readonly terminal: Terminal;
  readonly format: string;
  readonly pretty: boolean;
  readonly noColor: boolean;
}

/** What argv can run: an operation by way of `commandFor`, or something that takes over the process. */
export interface Command<F extends Fields = Fields> {
  readonly summary: string;
  readonly example: string;
  readonly input: F;
  /** The values of `--format`, the default first. With none, the command has no such flag. */
  readonly formats: readonly string[];
  execute(input: InputOf<F>, invocation: Invocation): Promise<ExitCode>;
}

export interface CommandEntry {
  readonly alias?: string | undefined;
  /** `args` lets an entry load only as much as the call needs. It is undefined when help asks. */
  readonly load: (args?: readonly string[]) => Promise<Command>;
}

export type CommandTable = Readonly<Record<string, CommandEntry>>;
export type Sections = readonly (readonly [heading: string, commands: CommandTable])[];
