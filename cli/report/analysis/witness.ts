import type { GraphWitness } from "../../core/analysis/graph/graph-space.ts";
import type { Witness } from "../../core/analysis/space/witness.ts";
import { printableJson } from "../../core/diagnostic/escape.ts";
import { abbreviate, count, sanitize } from "../../core/diagnostic/text.ts";
import { pointerTo } from "../../core/json/pointer.ts";
import { showValue, stringify } from "../../core/json/stringify.ts";
import { isObject, type Json } from "../../core/json/value.ts";
import { columns } from "../layout.ts";
import type { View } from "../view.ts";

const LONGEST_WITNESS = 600;

function leavesOf(value: Json, pointer = ""): [string, Json][] {
  if (!isObject(value)) return [[pointer, value]];
  return Object.entries(value).flatMap(([name, inner]) => leavesOf(inner, pointer + pointerTo([name])));
}

/** Too many facts to read are cut down to those that the `words` beside them name. */
function describeFacts(facts: Json, words: string): string {
  const whole = printableJson(stringify(facts));
  if (whole.length <= LONGEST_WITNESS) return whole;
  const leaves = leavesOf(facts);
  const named = leaves.filter(([pointer]) => words.includes(`${pointer} `));
  const shown = abbreviate(
    named.map(([pointer, value]) => `${pointer} is ${showValue(value)}`).join(", "),
    LONGEST_WITNESS,
  );
  return `${count(leaves.length, "fact")}, whole in --format json${shown && `; ${shown}`}`;
}

/** A label and its text, which is left out if there is none. */
export type Detail = readonly [label: string, text: string | undefined];

export function witnessDetails(witness: Witness | undefined, words = ""): Detail[] {
  if (!witness) return [];
  const hasEvidence = Object.keys(witness.evidence).length > 0;
  return [
    ["facts", describeFacts(witness.facts, words)],
    ["assumes", witness.assumes && abbreviate(printableJson(stringify(witness.assumes)), LONGEST_WITNESS)],
    ["evidence", hasEvidence ? abbreviate(printableJson(stringify(witness.evidence)), LONGEST_WITNESS) : undefined],
  ];
}

/** Facts that all nodes share, if there are such, and otherwise a graph's inputs document. */
export function graphWitnessDetails({ inputs, shared, assumes }: GraphWitness, words?: string): Detail[] {
  if (shared) return witnessDetails(shared, words);
  const whole = printableJson(stringify(inputs));
  return [
    ["inputs", whole.length <= 2 * LONGEST_WITNESS ? whole : "too long to show; see --format json"],
    ["assumes", assumes && abbreviate(printableJson(stringify(assumes)), LONGEST_WITNESS)],
  ];
}

/** The input that shows something, of a pack or of a graph. */
export function exampleDetails(
  shown: Partial<GraphWitness> & { readonly witness?: Witness },
  words?: string,
): Detail[] {
  const { witness, inputs, shared } = shown;
  if (!inputs) return witnessDetails(witness, words);
  return graphWitnessDetails(
    { inputs, ...(shared && { shared }), ...(witness?.assumes && { assumes: witness.assumes }) },
    words,
  );
}

export function detailLines(details: readonly Detail[], view: View): string[] {
  return columns(details.flatMap(([label, text]) => (text ? [[view.faint(label), sanitize(text)]] : [])));
}
