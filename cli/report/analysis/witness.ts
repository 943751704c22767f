import type { Witness } from "../../analysis/space/witness.ts";
import { abbreviate, sanitize } from "../../diagnostic/text.ts";
import { stringify } from "../../json/stringify.ts";
import type { Json } from "../../json/value.ts";
import { columns } from "../layout.ts";
import type { View } from "../view.ts";

const LONGEST_WITNESS = 600;

/** JSON that can be copied and run: what would be unsafe to print is escaped, not replaced. */
export function printableJson(value: Json): string {
  const escaped = (text: string): string =>
    text.replace(/[\s\S]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
  const text = stringify(value).replace(/[^ -~]/gu, (character) =>
    sanitize(character) === character ? character : escaped(character),
  );
  return text.length > LONGEST_WITNESS ? `${abbreviate(text, LONGEST_WITNESS / 2)} (whole in --format json)` : text;
}

/** A label and its text, which is left out if there is none. */
export type Detail = readonly [label: string, text: string | undefined];

export function witnessDetails(witness: Witness | undefined): Detail[] {
  if (!witness) return [];
  const hasEvidence = Object.keys(witness.evidence).length > 0;
  return [
    ["facts", printableJson(witness.facts)],
    ["evidence", hasEvidence ? printableJson(witness.evidence) : undefined],
  ];
}

export function detailLines(details: readonly Detail[], view: View): string[] {
  return columns(details.flatMap(([label, text]) => (text ? [[view.faint(label), sanitize(text)]] : [])));
}
