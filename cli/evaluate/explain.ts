import { quote } from "../diagnostic/text.ts";
import { isDecimal } from "../json/decimal.ts";
import { showValue } from "../json/stringify.ts";
import { isOrdered } from "../pack/pack.ts";
import { AVAILABILITY_OF } from "./evidence.ts";
import { decidingLeaves, type Observation, type Step, type Verdict } from "./observation.ts";
import { unknownCauses } from "./trace.ts";
import type { Truth } from "./truth.ts";
import { describeCondition } from "./words.ts";

/** One part that the pack played in a decision. All of its text is safe to print. */
export interface Cause {
  /** Where it stands in the pack. */
  readonly pointer: string;
  readonly message: string;
  readonly comparisons: readonly { readonly condition: string; readonly result: Truth; readonly found: string }[];
}

export interface Explanation {
  readonly causes: readonly Cause[];
  /** For reason `unknown`: what to supply next. */
  readonly needs?: { readonly facts: readonly string[]; readonly evidence: readonly string[] };
  /** When another outcome was expected: why the clauses that give it did not. */
  readonly whyNot?: readonly Cause[];
}

const [MOST_CAUSES, MOST_COMPARISONS, MOST_ALTERNATIVES] = [20, 12, 3];

function found({ condition, truth, fact }: Verdict): string {
  if (condition.op === "evidence-present") return AVAILABILITY_OF[truth];
  if (condition.op !== "fact") return "";
  if (fact === undefined) return "missing";
  return showValue(fact) + (isOrdered(condition) && !isDecimal(fact) ? ", which is not a decimal string" : "");
}

function leavesOf({ verdict }: Step): Verdict[] {
  return typeof verdict === "string" ? [] : decidingLeaves(verdict).filter((leaf) => leaf.condition.op !== "literal");
}

function truthOf({ verdict }: Step): Truth | "suppressed" | "skipped" {
  return typeof verdict === "string" ? verdict : verdict.truth;
}

function outcomeOf({ clause }: Step): string | undefined {
  return clause && "outcome" in clause ? clause.outcome : undefined;
}

function effectOf({ clause }: Step): string {
  if (!clause || !("effect" in clause)) return `gives ${quote(clause?.outcome ?? "")}`;
  if (clause.effect === "suppress-rule") return `suppresses rule ${quote(clause.targetRule)}`;
  return clause.effect === "force-outcome" ? `forces ${quote(clause.outcome)}` : "asks for a handoff";
}

function sentence(step: Step): string {
  const truth = truthOf(step);
  if (!step.clause) return truth === "false" ? "the pack does not apply" : "it is unknown whether the pack applies";
  const name = `${step.stage} ${quote(step.clause.id)}`;
  if (truth === "true") return `${name} holds and ${effectOf(step)}`;
  if (truth === "false") return `${name} does not hold`;
  if (truth === "suppressed") return `${name} is suppressed`;
  if (truth === "skipped") return `${name} is skipped, because an outcome was forced`;
  if (step.clause.onUnknown === "escalate") return `${name} is unknown, and escalates`;
  return `${name}, which ${effectOf(step)}, is unknown and was ignored`;
}

function causeOf(step: Step): Cause {
  const comparisons = leavesOf(step)
    .slice(0, MOST_COMPARISONS)
    .map((leaf) => ({ condition: describeCondition(leaf.condition), result: leaf.truth, found: found(leaf) }));
  return { pointer: step.pointer, message: sentence(step), comparisons };
}

function blocks(step: Step): boolean {
  return truthOf(step) === "unknown" && step.clause?.onUnknown !== "ignore";
}

function evidenceCauses({ pack, unmetEvidence }: Observation): Cause[] {
  return unmetEvidence.slice(0, MOST_CAUSES).map(({ requirement, state }) => ({
    pointer: `/evidenceRequirements/${pack.evidenceRequirements.findIndex(({ id }) => id === requirement)}`,
    message: `the required evidence ${quote(requirement)} is ${state}`,
    comparisons: [],
  }));
}

function noRuleHolds({ pack, steps, decision }: Observation): Cause[] {
  const rules = steps.filter(({ stage }) => stage === "rule").map(truthOf);
  if (rules.length === 0 || rules.includes("true") || rules.includes("skipped")) return [];
  if (decision.disposition.reasons.includes("unknown")) return [];
  const message = `no rule holds, ${pack.fallbackOutcome ? `so the fallback ${quote(pack.fallbackOutcome)} applies` : "and the pack has no fallback"}`;
  return [{ pointer: pack.fallbackOutcome ? "/fallbackOutcome" : "/rules", message, comparisons: [] }];
}

function needsOf({ steps, unmetEvidence }: Observation): Explanation["needs"] {
  const causes = steps
    .filter(blocks)
    .flatMap(({ verdict }) => (typeof verdict === "string" ? [] : unknownCauses(verdict)));
  const required = unmetEvidence.filter(({ state }) => state === "unknown").map(({ requirement }) => requirement);
  return {
    facts: [...new Set(causes.flatMap(({ path }) => path ?? []))],
    evidence: [...new Set([...required, ...causes.flatMap(({ evidenceRequirement }) => evidenceRequirement ?? [])])],
  };
}

/** Why the decision came out as it did and, if `expectedOutcome` differs, why not that. */
export function explain(observation: Observation, expectedOutcome?: string): Explanation {
  const { steps, decision } = observation;
  const { kind, outcomeId, reasons } = decision.disposition;
  const deciding = steps.filter((step) => blocks(step) || truthOf(step) === (step.clause ? "true" : "false"));
  // An ignored unknown is worth a word only where knowing it could have changed the answer.
  const ignored = steps.filter((step) => truthOf(step) === "unknown" && !blocks(step) && outcomeOf(step) !== outcomeId);
  const told = [...deciding, ...(kind === "outcome" || reasons.includes("no-match") ? ignored : [])].slice(
    0,
    MOST_CAUSES,
  );
  const [held, passedOver] = [
    told.filter((step) => deciding.includes(step)),
    told.filter((step) => !deciding.includes(step)),
  ];
  const alternatives = steps
    .filter(
      (step) => expectedOutcome !== undefined && expectedOutcome !== outcomeId && outcomeOf(step) === expectedOutcome,
    )
    .filter((step) => !told.includes(step))
    .map(causeOf)
    .sort((a, b) => a.comparisons.length - b.comparisons.length)
    .slice(0, MOST_ALTERNATIVES);
  return {
    causes: [
      ...evidenceCauses(observation),
      ...held.map(causeOf),
      ...noRuleHolds(observation),
      ...passedOver.map(causeOf),
    ],
    ...(reasons.includes("unknown") && { needs: needsOf(observation) }),
    ...(alternatives.length > 0 && { whyNot: alternatives }),
  };
}
