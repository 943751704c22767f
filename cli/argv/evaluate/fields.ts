import { document, flag, type InputOf, integer, list } from "../../operations/field.ts";
import { evaluateFields } from "../../operations/packs/evaluate.ts";

export const fields = {
  ...evaluateFields,
  facts: document({ argv: "--facts <file>", help: evaluateFields.facts.help }),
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

export type Input = InputOf<typeof fields>;

export function pathOf(reference: Input["batch"]): string | undefined {
  return reference && "path" in reference ? reference.path : undefined;
}
