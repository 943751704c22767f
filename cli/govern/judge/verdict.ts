import { describeProblem, type Failure } from "../../core/diagnostic/result.ts";
import { abbreviate, listed, quote, sanitize } from "../../core/diagnostic/text.ts";
import type { Decision } from "../../core/evaluate/disposition.ts";
import { explain } from "../../core/evaluate/explain.ts";
import { contributorsOf, type Observation, type Step } from "../../core/evaluate/observation.ts";
import type { JsonObject } from "../../core/json/value.ts";
import { deny } from "../denial.ts";
import type { Evaluated, Policy, Run } from "../setup/policy.ts";
import type { Governed } from "../setup/setup.ts";

export const VERDICTS = ["SEAL", "HOLD", "VOID"] as const;
export type Verdict = (typeof VERDICTS)[number];

export interface Evaluation {
  readonly approved: boolean;
  /** Absent after an error. */
  readonly run: Run | undefined;
  /** Absent if it passes. */
  readonly objection: Failure | undefined;
  /** The descriptions of the clauses behind the objection. */
  readonly words?: string;
}

export interface Judgment {
  readonly verdict: Verdict;
  readonly evaluations: readonly Evaluation[];
}

function placeOf({ node }: Evaluated): string {
  return node === undefined ? "" : ` in node ${quote(node)}`;
}

/** A clause that was ignored for want of a fact might have forbidden the call. */
function ignoredClause(evaluated: Evaluated, harmless: readonly string[]): Objection | undefined {
  for (const { stage, clause, verdict } of evaluated.observation.steps) {
    if (typeof verdict === "string" || verdict.truth !== "unknown" || clause?.onUnknown !== "ignore") continue;
    if (stage === "rule" && "outcome" in clause && harmless.includes(clause.outcome)) continue;
    const words = inOwnWords(evaluated.observation, (step) => step.clause === clause);
    return because(`the ${stage} ${quote(clause.id)}${placeOf(evaluated)} was ignored as unknown`, words);
  }
  return undefined;
}

const MOST_REASONS = 3;
const REASON_LENGTH = 500;

/** The clauses' own descriptions, to follow a sentence. */
function inOwnWords({ steps }: Observation, isWanted: (step: Step, truth: string) => boolean): string {
  const descriptions = steps.flatMap((step) => {
    const { clause, verdict } = step;
    return clause && typeof verdict !== "string" && isWanted(step, verdict.truth) ? clause.description : [];
  });
  const shown = [...new Set(descriptions)].slice(0, MOST_REASONS);
  return shown.map((text) => sanitize(abbreviate(text.replace(/\s+/g, " "), REASON_LENGTH))).join(" / ");
}

/** What stands in a call's way, and what the deciding clauses say of it. */
interface Objection {
  readonly sentence: string;
  readonly words: string;
}

function because(sentence: string, words = ""): Objection {
  return { sentence, words };
}

function givesOutcome({ clause }: Step, truth: string): boolean {
  return truth === "true" && clause !== undefined && "outcome" in clause;
}

function whyNoOutcome(evaluated: Evaluated, allow: readonly string[]): Objection {
  const { observation } = evaluated;
  const { reasons } = observation.decision.disposition;
  const policy = `the policy${placeOf(evaluated)}`;
  if (reasons.includes("unknown")) {
    const { facts = [], evidence = [] } = explain(observation).needs ?? {};
    const needs = [...facts, ...evidence].slice(0, MOST_REASONS).map(quote);
    const words = inOwnWords(observation, ({ clause }, truth) => {
      const wouldAllow = clause !== undefined && "outcome" in clause && allow.includes(clause.outcome);
      return truth === "unknown" && clause?.onUnknown !== "ignore" && !wouldAllow;
    });
    return because(`${policy} cannot decide${needs.length > 0 ? ` without ${listed(needs)}` : ""}`, words);
  }
  if (reasons.includes("exception-escalation")) {
    const escalates = ({ clause }: Step, truth: string): boolean =>
      truth === "true" && clause !== undefined && "effect" in clause && clause.effect === "escalate";
    return because(`${policy} hands the call off`, inOwnWords(observation, escalates));
  }
  if (reasons.includes("conflict"))
    return because(`rules of ${policy} disagree`, inOwnWords(observation, givesOutcome));
  return reasons.includes("missing-required-evidence")
    ? because(`${policy} lacks evidence that it requires`)
    : because(`no rule of ${policy} covers the call`);
}

function objectionTo({ nodes, result }: Run, allow: readonly string[]): Objection | undefined {
  const { outcomeId } = result.observation.decision.disposition;
  // A node that gave no outcome is the likelier cause: those after it only lack what it would have fed them.
  const undecided = nodes.find(({ observation }) => observation.decision.disposition.handoff.state === "requested");
  if (outcomeId === undefined) return whyNoOutcome(undecided ?? result, allow);
  if (!allow.includes(outcomeId)) {
    const sentence = `the outcome ${quote(outcomeId)} is not allowed`;
    return contributorsOf(result.observation)
      ? because(sentence, inOwnWords(result.observation, givesOutcome))
      : because(`${sentence}: it is the fallback, as no rule covers the call`);
  }
  if (undecided) return whyNoOutcome(undecided, allow);
  for (const evaluated of nodes) {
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
  if (!objection) return { approved, run: run.value, objection };
  const { sentence, words } = objection;
  return { approved, run: run.value, objection: deny("DENIED", words ? `${sentence}: ${words}` : sentence), words };
}

/** What the policy says of a call, whatever has been approved. */
export function judge({ policy, entry: { tier, allow = [] } }: Governed, facts: JsonObject): Judgment {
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

/** Why a call is held: what stands in its way until it is approved. */
export function holdReason({ evaluations: [first] }: Judgment): string {
  if (first?.words) return `the policy says: ${first.words}`;
  return first?.objection?.refusal.message ?? "the tool is irreversible";
}

/** The decision that the verdict's reason speaks of, with the first handoff target that any node names. */
export function decisionOf({
  verdict,
  evaluations,
}: Judgment): Partial<Pick<Decision, "disposition" | "handoffTarget">> {
  const run = evaluations.at(verdict === "VOID" ? -1 : 0)?.run;
  const decisions = run ? [run.result, ...run.nodes].map((node) => node.observation.decision) : [];
  return {
    disposition: decisions[0]?.disposition,
    handoffTarget: decisions.find(({ handoffTarget }) => handoffTarget)?.handoffTarget,
  };
}

export interface Decided extends Pick<Decision, "disposition" | "handoffTarget"> {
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
