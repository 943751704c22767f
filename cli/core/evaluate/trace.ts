import { tokensOf } from "../json/pointer.ts";
import { type JsonType, typeOf } from "../json/value.ts";
import { type Comparison, type Exception, isOrdered, type OnUnknown } from "../pack/pack.ts";
import type { Stage } from "../pack/sites.ts";
import { hasOperandOfType, operandTypes } from "./comparable.ts";
import { type ConditionResult, decidingLeaves, type Observation, type Step } from "./observation.ts";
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

export function unknownCauses(verdict: ConditionResult): readonly UnknownCause[] {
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
function typeMismatches({ condition, parts, fact }: ConditionResult, found: TypeMismatch[] = []): TypeMismatch[] {
  for (const part of parts) {
    typeMismatches(part, found);
    if (part.truth === (condition.op === "all" ? "false" : "true")) break;
  }
  if (condition.op !== "fact" || fact === undefined || isOrdered(condition)) return found;
  const factType = typeOf(fact);
  if (hasOperandOfType(condition, factType)) return found;
  found.push({ path: condition.path, operator: condition.operator, factType, operandTypes: operandTypes(condition) });
  return found;
}

/** A condition was made from a table's cell, and no author wrote its name. So the inputs that it lacks stand for it. */
function authoredCauses(verdict: ConditionResult, { pack, computation }: Observation): readonly UnknownCause[] {
  const causes = unknownCauses(verdict);
  if (!pack.facts || !computation || pack.facts.names.length === pack.facts.formulas.length) return causes;
  const { formulas } = pack.facts;
  const authored = causes.flatMap((cause): UnknownCause[] => {
    const [name] = tokensOf(cause.path ?? "");
    if (!formulas.some((formula) => formula.isCondition && formula.name === name)) return [cause];
    const { facts, evidence } = computation.needs(cause.path as string);
    const lacking = [
      ...facts.map((path) => ({ path, cause: "absent" }) as const),
      ...evidence.map((evidenceRequirement) => ({ evidenceRequirement, cause: "unknown" }) as const),
    ];
    return lacking.length > 0 ? lacking : [{ cause: "unknown" }];
  });
  return distinct(authored);
}

function entryFor({ stage, clause, verdict }: Step, observation: Observation): TraceEntry {
  const condition = typeof verdict === "string" ? "not-evaluated" : verdict.truth;
  // Built member by member: a batch makes one for each clause of each line, and spreading took a fifth of its time.
  const entry: { -readonly [Name in keyof TraceEntry]: TraceEntry[Name] } = clause
    ? { stage, id: clause.id, condition }
    : { stage, condition };
  if (typeof verdict === "string") {
    entry[verdict] = true;
    return entry;
  }
  if (condition === "true" && clause) {
    if ("effect" in clause) entry.effect = clause.effect;
    if ("outcome" in clause) entry.outcome = clause.outcome;
  }
  if (condition === "unknown") {
    if (clause) entry.onUnknown = clause.onUnknown;
    entry.unknownCauses = authoredCauses(verdict, observation);
  }
  const mismatches = observation.hasFittingTypes ? [] : typeMismatches(verdict);
  if (mismatches.length > 0) entry.typeMismatches = distinct(mismatches);
  return entry;
}

export function traceOf(observation: Observation): TraceEntry[] {
  return observation.steps.map((step) => entryFor(step, observation));
}

/** The entries of the trace that may hold `unknownCauses` or `typeMismatches`. Most decisions have none. */
export function doubtfulEntries(observation: Observation): TraceEntry[] {
  const { steps, hasFittingTypes } = observation;
  const isDoubtful = ({ verdict }: Step): boolean =>
    typeof verdict !== "string" && (!hasFittingTypes || verdict.truth === "unknown");
  return steps.filter(isDoubtful).map((step) => entryFor(step, observation));
}
