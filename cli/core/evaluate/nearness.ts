// How near a rule or a row came to holding. It only orders what is shown, so floats will do.
import { isDecimal } from "../json/decimal.ts";
import { stringify } from "../json/stringify.ts";
import { type Json, typeOf } from "../json/value.ts";
import { operandsOf } from "../pack/pack.ts";
import type { ConditionResult } from "./observation.ts";

export interface Distance {
  /** The fewest comparisons that would have to come out otherwise. */
  readonly failing: number;
  /** For each of those, under 1 by how close its numbers are, or 1 if it compares no numbers. */
  readonly gap: number;
}

export const MOST_NEAREST = 3;
export const HOLDS: Distance = { failing: 0, gap: 0 };
const MISSED_WHOLLY: Distance = { failing: 1, gap: 1 };
const NEVER: Distance = { failing: Number.MAX_SAFE_INTEGER, gap: 0 };

export function numberIn(value: Json | undefined): number | undefined {
  if (isDecimal(value)) return Number(value);
  return value !== undefined && typeOf(value) === "number" ? Number(stringify(value)) : undefined;
}

/** One failed comparison of `found` with these operands. The gap is relative, so that ages and amounts weigh alike. */
export function missed(found: number | undefined, operands: readonly Json[]): Distance {
  if (found === undefined) return MISSED_WHOLLY;
  let gap = 1;
  for (const operand of operands) {
    const apart = Math.abs((numberIn(operand) ?? Number.NaN) - found) / Math.max(1, Math.abs(found));
    if (apart / (1 + apart) < gap) gap = apart / (1 + apart);
  }
  return { failing: 1, gap };
}

export function sumOf(a: Distance, b: Distance): Distance {
  return { failing: a.failing + b.failing, gap: a.gap + b.gap };
}

function compare(a: Distance, b: Distance): number {
  return a.failing - b.failing || a.gap - b.gap;
}

export function distanceOf({ condition, truth, parts, fact }: ConditionResult, wanted = true): Distance {
  if (truth === (wanted ? "true" : "false")) return HOLDS;
  switch (condition.op) {
    case "literal":
      return NEVER;
    case "evidence-present":
      return MISSED_WHOLLY;
    case "fact":
      return missed(numberIn(fact), operandsOf(condition));
    case "not":
      return distanceOf(parts[0] as ConditionResult, !wanted);
    case "all":
    case "any": {
      const needsEvery = (condition.op === "all") === wanted;
      let whole = needsEvery ? HOLDS : NEVER;
      for (const part of parts) {
        const distance = distanceOf(part, wanted);
        if (needsEvery) whole = sumOf(whole, distance);
        else if (compare(distance, whole) < 0) whole = distance;
      }
      return whole;
    }
  }
}

/** The nearest few, the nearest first. Equals keep the author's order. */
export function nearestOf<T>(candidates: readonly T[], measure: (candidate: T) => Distance): T[] {
  const nearest: { readonly candidate: T; readonly distance: Distance }[] = [];
  for (const candidate of candidates) {
    const distance = measure(candidate);
    const place = nearest.findLastIndex((other) => compare(other.distance, distance) <= 0) + 1;
    if (place === MOST_NEAREST) continue;
    nearest.splice(place, 0, { candidate, distance });
    if (nearest.length > MOST_NEAREST) nearest.pop();
  }
  return nearest.map(({ candidate }) => candidate);
}
