import type { Command } from "../command.ts";

/** The start of a flag is enough, so that the error for a misspelt one can suggest the right one. */
const WANTED = /^(?:--(?:ba|max|req|allow|gate|help)|-h$|(?:--format=)?csv$)/;

/** A single evaluation of --facts, without a gate, loads none of this folder. */
export async function withBatchesAndGates(evaluate: Command, args: readonly string[] | undefined): Promise<Command> {
  const isPlain = args?.some((arg) => arg.startsWith("--facts")) && !args.some((arg) => WANTED.test(arg));
  if (isPlain) return evaluate;
  return (await import("./command.ts")).extend(evaluate);
}
