import { describeProblem, type Failure } from "../../core/diagnostic/result.ts";
import { quote } from "../../core/diagnostic/text.ts";
import type { Decision } from "../../core/evaluate/disposition.ts";
import type { Observation } from "../../core/evaluate/observation.ts";
import { describeDisposition } from "../../core/evaluate/words.ts";
import type { JsonObject } from "../../core/json/value.ts";
import { deny } from "../denial.ts";
import type { Evaluated, Policy, Run } from "../setup/policy.ts";
import type { Tool } from "../setup/setup.ts";

export const VERDICTS = ["SEAL", "HOLD", "VOID"] as const;
export type Verdict = (typeof VERDICTS)[number];

export interface Evaluation {
  readonly approved: boolean;
  /** Absent after an error. */
  readonly run: Run | undefined;
  /** Absent if it passes. */
  readonly objection: Failure | undefined;
}

export interface Judgment {
  readonly verdict: Verdict;
  readonly evaluations: readonly Evaluation[];
}

function placeOf({ node }: Evaluated): string {
  return node === undefined ? "" : ` in node ${quote(node)}`;
}

/** A clause that was ignored for want of a fact might have forbidden the call. */
function ignoredClause(evaluated: Evaluated, harmless: readonly string[]): string | undefined {
  for (const { stage, clause, verdict } of evaluated.observation.steps) {
    if (typeof verdict === "string" || verdict.truth !== "unknown" || clause?.onUnknown !== "ignore") continue;
    if (stage === "rule" && "outcome" in clause && harmless.includes(clause.outcome)) continue;
    return `the ${stage} ${quote(clause.id)}${placeOf(evaluated)} was ignored as unknown`;
  }
  return undefined;
}

function objectionTo({ nodes, result }: Run, allow: readonly string[]): string | undefined {
  const { disposition } = result.observation.decision;
  if (disposition.outcomeId === undefined) return `the policy gave no outcome: ${describeDisposition(disposition)}`;
  if (!allow.includes(disposition.outcomeId)) return `the outcome ${quote(disposition.outcomeId)} is not allowed`;
  for (const evaluated of nodes) {
    if (evaluated.observation.decision.disposition.handoff.state === "requested")
      return `a handoff was requested${placeOf(evaluated)}`;
    // `allow` names outcomes of the result's pack. The same id in another node may mean anything.
    const ignored = ignoredClause(evaluated, evaluated === result ? allow : []);
    if (ignored) return ignored;
  }
  return undefined;
}

function evaluate(policy: Policy, allow: readonly string[], facts: JsonObject, approved: boolean): Evaluation {
  const run = policy.run({ ...facts, approved });
  if (!run.ok) {
    const problem = describeProblem({ ...run.refusal, location: undefined });
    return { approved, run: undefined, objection: deny("EVALUATION", `the call cannot be judged: ${problem}`) };
  }
  const objection = objectionTo(run.value, allow);
  return { approved, run: run.value, objection: objection === undefined ? undefined : deny("DENIED", objection) };
}

/** What the policy says of a call, whatever has been approved. */
export function judge({ policy, entry: { tier, allow = [] } }: Tool, facts: JsonObject): Judgment {
  if (!policy) return { verdict: tier === "readonly" ? "SEAL" : "VOID", evaluations: [] };
  const evaluations: Evaluation[] = [];
  for (const approved of tier === "irreversible" ? [true] : [false, true]) {
    const evaluation = evaluate(policy, allow, facts, approved);
    evaluations.push(evaluation);
    if (!evaluation.objection) return { verdict: approved ? "HOLD" : "SEAL", evaluations };
    if (!evaluation.run) break;
  }
  return { verdict: "VOID", evaluations };
}

/** Why a call is VOID: what would still stand in its way after an approval. */
export function objectionOf({ evaluations }: Judgment): Failure {
  return evaluations.at(-1)?.objection ?? deny("DENIED", "no policy allows the call");
}

/** The decision on the call as it stands, with the first handoff target that any node names. */
export function decisionOf({ evaluations: [first] }: Judgment): Partial<Omit<Decision, "canonical">> {
  const decisions = first?.run ? [first.run.result, ...first.run.nodes].map((node) => node.observation.decision) : [];
  return {
    disposition: decisions[0]?.disposition,
    handoffTarget: decisions.find(({ handoffTarget }) => handoffTarget)?.handoffTarget,
  };
}

export interface Decided extends Omit<Decision, "canonical"> {
  readonly approved: boolean;
  readonly node: string | undefined;
}

/** One entry for each pack that decided, in each evaluation. */
export function dispositionsOf<T extends object>(
  { evaluations }: Judgment,
  more: (observation: Observation) => T,
): (Decided & T)[] {
  return evaluations.flatMap(({ approved, run }) =>
    (run?.nodes ?? []).map(({ node, observation }) => {
      const { disposition, handoffTarget } = observation.decision;
      return { approved, node, disposition, handoffTarget, ...more(observation) };
    }),
  );
}
