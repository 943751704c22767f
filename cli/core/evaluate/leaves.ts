import type { Json } from "../json/value.ts";
import { isOrdered, type OrderedComparison } from "../pack/pack.ts";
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
}

function ordering({ rank, thresholds }: Slot, { operator, value }: OrderedComparison): Test {
  const threshold = thresholds?.rank(value) ?? NOT_DECIMAL;
  const firstAbove = operator === "greater-than" || operator === "less-than-or-equal" ? threshold + 1 : threshold;
  const above: Truth = operator.startsWith("greater") ? "true" : "false";
  return {
    variable: rank,
    truthIn: (state) => (state === NOT_DECIMAL ? "unknown" : state >= firstAbove ? above : NEGATION[above]),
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
    const matched: Truth = leaf.operator === "not-equals" ? "false" : "true";
    return {
      variable: slot.literal,
      truthIn: (state) => (state === MISSING ? "unknown" : states.has(state) ? matched : NEGATION[matched]),
    };
  };
}
