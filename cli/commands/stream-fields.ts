import type { Invocation } from "../door/command.ts";
import { document, flag, type InputOf, integer, list } from "../door/field.ts";

/** What only a command line can add to an evaluation: a batch, and a gate on its outcomes. */
export const streamFields = {
  batch: document({ argv: "--batch <file>", help: "Many cases in place of --facts: JSON Lines, CSV, TSV or xlsx" }),
  maxItems: integer(
    { argv: "--max-items <n>", help: "Stop a batch that has more items", code: "INVOCATION-MAX-ITEMS" },
    1,
  ),
  // Lists, because other fields read an empty value as none: an unset shell variable must not open the gate.
  requireOutcome: list({
    argv: "--require-outcome <ids>",
    help: "Exit 0 only if every result is one of these outcomes, as a,b",
  }),
  allowEmpty: flag({ argv: "--allow-empty", help: "Let a batch with no items pass the gate" }),
  gateSummary: list({ argv: "--gate-summary <file>", help: "Write the gate's verdict to this file, as JSON" }),
};

export type StreamInput = InputOf<typeof streamFields>;

export function wantsGate({ requireOutcome, allowEmpty, gateSummary }: StreamInput): boolean {
  return requireOutcome.length > 0 || allowEmpty || gateSummary.length > 0;
}

export function wantsStream(input: StreamInput, { format }: Invocation): boolean {
  return input.batch !== undefined || input.maxItems !== undefined || format === "csv" || wantsGate(input);
}
