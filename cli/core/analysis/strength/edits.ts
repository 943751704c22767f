import { abbreviate } from "../../diagnostic/text.ts";
import { describeCondition } from "../../evaluate/words.ts";
import { formatDecimal, parseDecimal } from "../../json/decimal.ts";
import { shortForm } from "../../json/short-form.ts";
import { showValue } from "../../json/stringify.ts";
import {
  type Comparison,
  type Condition,
  isOrdered,
  type OrderedComparison,
  type OrderedOperator,
  type Pack,
} from "../../pack/pack.ts";
import { sitesOf } from "../../pack/sites.ts";
import { moved } from "../values/steps.ts";

/** One change to a condition. */
export interface Edit {
  readonly kind: "bound-moved" | "operator-reversed" | "condition-dropped" | "in-item-dropped";
  /** From the condition to the part that changes. */
  readonly path: string;
  readonly qualifier?: string;
  readonly change: () => string;
  /** Undefined where the change would leave an empty list, which no valid pack has. */
  readonly apply: (() => Condition) | undefined;
}

export const FINEST_PLACES = 6;

/** The strict or non-strict partner, and the complement. */
const REVERSALS: Readonly<Record<OrderedOperator, readonly OrderedOperator[]>> = {
  "greater-than": ["greater-than-or-equal", "less-than-or-equal"],
  "greater-than-or-equal": ["greater-than", "less-than"],
  "less-than": ["less-than-or-equal", "greater-than-or-equal"],
  "less-than-or-equal": ["less-than", "greater-than"],
};

/** The most decimal places with which a pack writes one threshold of one pointer. */
export type Precision = (path: string, threshold: string) => number;

export function precisionIn(pack: Pack): Precision {
  const keyOf = (path: string, threshold: string): string => formatDecimal(parseDecimal(threshold)) + path;
  const places = new Map<string, number>();
  for (const { path, value } of sitesOf(pack)
    .map(({ comparison }) => comparison)
    .filter(isOrdered)) {
    const key = keyOf(path, value);
    places.set(key, Math.max(places.get(key) ?? 0, value.split(".")[1]?.length ?? 0));
  }
  return (path, threshold) => Math.min(FINEST_PLACES, places.get(keyOf(path, threshold)) ?? 0);
}

function replacement(kind: Edit["kind"], qualifier: string, before: Comparison, after: Comparison): Edit {
  const change = (): string => `${describeCondition(before)} becomes ${describeCondition(after)}`;
  return { kind, path: "", qualifier: shortForm(qualifier), change, apply: () => after };
}

function* orderedEdits(comparison: OrderedComparison, precision: Precision): Generator<Edit> {
  const places = precision(comparison.path, comparison.value);
  for (const direction of [-1, 1] as const) {
    const value = formatDecimal(moved(parseDecimal(comparison.value), places, direction));
    yield replacement("bound-moved", value, comparison, { ...comparison, value });
  }
  for (const operator of REVERSALS[comparison.operator]) {
    yield replacement("operator-reversed", operator, comparison, { ...comparison, operator });
  }
}

function* comparisonEdits(comparison: Comparison, precision: Precision): Generator<Edit> {
  if (isOrdered(comparison)) yield* orderedEdits(comparison, precision);
  else if (comparison.operator !== "in") {
    const operator = comparison.operator === "equals" ? "not-equals" : "equals";
    yield replacement("operator-reversed", operator, comparison, { ...comparison, operator });
  } else if (comparison.valueSet === undefined) {
    const { value } = comparison;
    for (const [index, item] of value.entries()) {
      yield {
        kind: "in-item-dropped",
        path: `/value/${index}`,
        change: () => `${showValue(item)} is dropped from ${describeCondition(comparison)}`,
        apply: value.length > 1 ? () => ({ ...comparison, value: value.toSpliced(index, 1) }) : undefined,
      };
    }
  }
}

function* within(
  step: string,
  part: Condition,
  precision: Precision,
  wrap: (part: Condition) => Condition,
): Generator<Edit> {
  for (const { path, apply, ...edit } of editsOf(part, precision)) {
    yield { ...edit, path: step + path, apply: apply && (() => wrap(apply())) };
  }
}

export function* editsOf(condition: Condition, precision: Precision): Generator<Edit> {
  if (condition.op === "fact") yield* comparisonEdits(condition, precision);
  else if (condition.op === "not") {
    yield* within("/condition", condition.condition, precision, (part) => ({ op: "not", condition: part }));
  } else if (condition.op === "all" || condition.op === "any") {
    const { op, conditions } = condition;
    for (const [index, part] of conditions.entries()) {
      const path = `/conditions/${index}`;
      yield {
        kind: "condition-dropped",
        path,
        change: () => `the condition ${abbreviate(describeCondition(part), 200)} is dropped`,
        apply: conditions.length > 1 ? () => ({ op, conditions: conditions.toSpliced(index, 1) }) : undefined,
      };
      yield* within(path, part, precision, (edited) => ({ op, conditions: conditions.with(index, edited) }));
    }
  }
}
