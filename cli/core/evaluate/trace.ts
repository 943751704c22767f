import { type JsonType, typeOf } from "../json/value.ts";
import { type Comparison, type Exception, isOrdered, type OnUnknown } from "../pack/pack.ts";
import type { Stage } from "../pack/sites.ts";
import { operandTypes } from "./comparable.ts";
import { decidingLeaves, type Observation, type Step, type Verdict } from "./observation.ts";
import type { Truth } from "./truth.ts";

export interface UnknownCause {
  readonly path?: string;
  readonly evidenceRequirement?: string;
  readonly cause: "absent" | "not-comparable" | "unknown";
  readonly factType?: JsonType;
}

export interface TypeMismatch {
  readonly path: string;
  readonly operator: Comparison["operator"];
  readonly factType: JsonType;
  readonly operandTypes: readonly JsonType[];
}

/** Fact values never appear in a trace. */
export interface TraceEntry {
  readonly stage: Stage;
  readonly id?: string;
  readonly condition: Truth | "not-evaluated";
  readonly effect?: Exception["effect"];
  readonly outcome?: string;
  readonly suppressed?: true;
  readonly onUnknown?: OnUnknown;
  readonly skipped?: true;
  readonly unknownCauses?: readonly UnknownCause[];
  readonly typeMismatches?: readonly TypeMismatch[];
}

export function distinct<T>(items: readonly T[]): readonly T[] {
  return items.length < 2 ? items : [...new Map(items.map((item) => [JSON.stringify(item), item])).values()];
}

export function unknownCauses(verdict: Verdict): readonly UnknownCause[] {
  const causes = decidingLeaves(verdict).flatMap(({ condition, fact }): UnknownCause[] => {
    if (condition.op === "evidence-present") {
      return [{ evidenceRequirement: condition.evidenceRequirement, cause: "unknown" }];
    }
    if (condition.op !== "fact") return [];
    const { path } = condition;
    return [fact === undefined ? { path, cause: "absent" } : { path, cause: "not-comparable", factType: typeOf(fact) }];
  });
  return distinct(causes);
}

/** Only over the comparisons that a left-to-right reading reaches. */
function typeMismatches({ condition, parts, fact }: Verdict, found: TypeMismatch[] = []): TypeMismatch[] {
  for (const part of parts) {
    typeMismatches(part, found);
    if (part.truth === (condition.op === "all" ? "false" : "true")) break;
  }
  if (condition.op !== "fact" || fact === undefined || isOrdered(condition)) return found;
  const [factType, types] = [typeOf(fact), operandTypes(condition)];
  if (!types.includes(factType))
    found.push({ path: condition.path, operator: condition.operator, factType, operandTypes: types });
  return found;
}

function entryFor({ stage, clause, verdict }: Step): TraceEntry {
  const name = clause ? { stage, id: clause.id } : { stage };
  if (typeof verdict === "string") return { ...name, condition: "not-evaluated", [verdict]: true };
  const held = verdict.truth === "true" && clause;
  const unknown = verdict.truth === "unknown";
  const mismatches = distinct(typeMismatches(verdict));
  return {
    ...name,
    condition: verdict.truth,
    ...(held && "effect" in held && { effect: held.effect }),
    ...(held && "outcome" in held && { outcome: held.outcome }),
    ...(unknown && clause && { onUnknown: clause.onUnknown }),
    ...(unknown && { unknownCauses: unknownCauses(verdict) }),
    ...(mismatches.length > 0 && { typeMismatches: mismatches }),
  };
}

export function traceOf({ steps }: Observation): TraceEntry[] {
  return steps.map(entryFor);
}
