import type { Command } from "../command.ts";

/** The start of a flag is enough, so that the error for a misspelt one can suggest the right one. */
const WANTED = /^(?:--(?:ba|max|req|allow|gate|help)|-h$|(?:--format=)?csv$)/;

/** A single evaluation without a gate loads none of this folder. */
export async function withBatchesAndGates(evaluate: Command, args: readonly string[] | undefined): Promise<Command> {
  if (args && !args.some((arg) => WANTED.test(arg))) return evaluate;
  return (await import("./command.ts")).extend(evaluate);
}
