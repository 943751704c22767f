import type { Json } from "../json/value.ts";
import { holdsIfEqual, isOrdered, type OrderedComparison, type OrderedOperator } from "../pack/pack.ts";
import type { Leaf } from "../pack/sites.ts";
import type { EvidenceStates } from "./evidence.ts";
import { MISSING, type Slot } from "./slot.ts";
import type { Slots } from "./slots.ts";
import { NOT_DECIMAL } from "./thresholds.ts";
import { NEGATION, TRUTHS, type Truth } from "./truth.ts";
import type { Variable } from "./variable.ts";

/** A comparison or an evidence test, as a function of one variable's state. */
export interface Test {
  readonly variable: Variable;
  readonly truthIn: (state: number) => Truth;
  /** For a comparison: where its fact is kept. */
  readonly slot?: Slot;
  /** For an ordered comparison: what `truthIn` does, as data. It is unknown where the fact is not a decimal. */
  readonly split?: { readonly firstAbove: number; readonly holdsAbove: boolean };
}

/** What each operator gives above its threshold, and whether the threshold itself counts as above. */
const ORDERINGS: Readonly<Record<OrderedOperator, { readonly above: Truth; readonly thresholdIsAbove: boolean }>> = {
  "greater-than": { above: "true", thresholdIsAbove: false },
  "greater-than-or-equal": { above: "true", thresholdIsAbove: true },
  "less-than": { above: "false", thresholdIsAbove: true },
  "less-than-or-equal": { above: "false", thresholdIsAbove: false },
};

function ordering(slot: Slot, { operator, value }: OrderedComparison): Test {
  const { rank, thresholds } = slot;
  const threshold = thresholds?.rank(value) ?? NOT_DECIMAL;
  const { above, thresholdIsAbove } = ORDERINGS[operator];
  const firstAbove = thresholdIsAbove ? threshold : threshold + 1;
  return {
    variable: rank,
    truthIn: (state) => (state === NOT_DECIMAL ? "unknown" : state >= firstAbove ? above : NEGATION[above]),
    slot,
    split: { firstAbove, holdsAbove: above === "true" },
  };
}

/** Core §7.4 and §7.5. */
export function leafCompiler(slots: Slots, evidence: EvidenceStates): (leaf: Leaf) => Test {
  // Every reference to a value set shares one array, and so one set of states.
  const sets = new Map<readonly Json[], ReadonlySet<number>>();
  return (leaf) => {
    if (leaf.op === "evidence-present") {
      return { variable: evidence.stateOf(leaf.evidenceRequirement), truthIn: (state) => TRUTHS[state] ?? "unknown" };
    }
    const slot = slots.at(leaf.path);
    if (isOrdered(leaf)) return ordering(slot, leaf);
    const values = leaf.operator === "in" ? leaf.value : [leaf.value];
    const states = sets.get(values) ?? new Set(values.map((value) => slots.operands.stateOf(value)));
    if (leaf.operator === "in") sets.set(values, states);
    const matched: Truth = holdsIfEqual(leaf.operator) ? "true" : "false";
    return {
      variable: slot.literal,
      truthIn: (state) => (state === MISSING ? "unknown" : states.has(state) ? matched : NEGATION[matched]),
      slot,
    };
  };
}
