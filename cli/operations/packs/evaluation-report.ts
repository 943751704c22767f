import { type TypeWarning, uncomparableFacts } from "../../core/evaluate/comparable.ts";
import type { Disposition } from "../../core/evaluate/disposition.ts";
import { type Explanation, explain } from "../../core/evaluate/explain.ts";
import type { Observation, UnmetEvidence } from "../../core/evaluate/observation.ts";
import { type TraceEntry, traceOf } from "../../core/evaluate/trace.ts";
import type { Json } from "../../core/json/value.ts";
import type { Target } from "../../core/pack/pack.ts";

/** The members that report one decision, in a pack's payload or a graph's node. */
export interface DecisionMembers {
  readonly disposition: Disposition;
  readonly handoffTarget?: Target | undefined;
  readonly unmetEvidence?: readonly UnmetEvidence[] | undefined;
  readonly trace: readonly TraceEntry[];
  readonly explanation: Explanation;
  readonly warnings?: readonly TypeWarning[] | undefined;
}

export function decisionMembers(observation: Observation, facts: Json): DecisionMembers {
  const { pack, decision, unmetEvidence } = observation;
  const warnings = uncomparableFacts(pack, facts);
  return {
    disposition: decision.disposition,
    handoffTarget: decision.handoffTarget,
    unmetEvidence: unmetEvidence.length > 0 ? unmetEvidence : undefined,
    trace: traceOf(observation),
    explanation: explain(observation, undefined, facts),
    warnings: warnings.length > 0 ? warnings : undefined,
  };
}

export interface EvaluationReport extends DecisionMembers {
  readonly status: "evaluated";
  readonly experimental: true;
  readonly rehearsal?: true | undefined;
  readonly conformanceClaimReference: string;
  readonly specVersion: string;
  readonly evaluatorSpecVersion: string;
  readonly packId: string;
  readonly packVersion: string;
  readonly artifact: { readonly specVersion: string };
}
