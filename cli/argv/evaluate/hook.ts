import type { Command } from "../command.ts";

export function withBatchesAndGates(
  evaluate: Command,
  _args: readonly string[] | undefined,
): Command | Promise<Command> {
  return evaluate;
}
