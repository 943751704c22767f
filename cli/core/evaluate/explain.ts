import { quote } from "../diagnostic/text.ts";
import type { Derivation } from "../formula/extension.ts";
import { pointerTo } from "../json/pointer.ts";
import type { Json } from "../json/value.ts";
import { FACTS_EXTENSION } from "../pack/pack.ts";
import { type ShownComparison, shownComparisons } from "./explain-comparisons.ts";
import { explainRows } from "./explain-table.ts";
import { decidingLeaves, type Observation, type Step } from "./observation.ts";
import { unknownCauses } from "./trace.ts";
import type { Truth } from "./truth.ts";

/** One part that the pack played in a decision. All of its text is safe to print. */
export interface Cause {
  /** Where it stands in the pack. */
  readonly pointer: string;
  readonly message: string;
  readonly comparisons: readonly ShownComparison[];
}

export interface Explanation {
  readonly causes: readonly Cause[];
  /** For reason `unknown`: what to supply next. */
  readonly needs?: { readonly facts: readonly string[]; readonly evidence: readonly string[] };
  /** The formulas behind the causes and the outputs, down to the inputs. */
  readonly formulas?: readonly Derivation[];
  /** When another outcome was expected: why the clauses that give it did not. */
  readonly whyNot?: readonly Cause[];
}

/** What the rules, or a table's rows, did in a decision. */
export interface Account {
  readonly causes: readonly Cause[];
  readonly whyNot: readonly Cause[];
  /** The inputs and formulas that they read. */
  readonly pointers: readonly string[];
}

const [MOST_CAUSES, MOST_ALTERNATIVES] = [20, 3];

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

function needsOf({ steps, unmetEvidence, computation, unknownOutputs = [] }: Observation): Explanation["needs"] {
  const causes = steps
    .filter(blocks)
    .flatMap(({ verdict }) => (typeof verdict === "string" ? [] : unknownCauses(verdict)));
  const required = unmetEvidence.filter(({ state }) => state === "unknown").map(({ requirement }) => requirement);
  const tested = causes.flatMap(({ evidenceRequirement }) => evidenceRequirement ?? []);
  const paths = new Set([
    ...causes.flatMap(({ path }) => path ?? []),
    ...unknownOutputs.map((name) => pointerTo([name])),
  ]);
  const lacking = Array.from(paths, (path) => computation?.needs(path) ?? { facts: [path], evidence: [] });
  return {
    facts: [...new Set(lacking.flatMap(({ facts }) => facts))],
    evidence: [...new Set([...required, ...tested, ...lacking.flatMap(({ evidence }) => evidence)])],
  };
}

function outputCauses({ pack, computation, unknownOutputs = [] }: Observation): Cause[] {
  return unknownOutputs.slice(0, MOST_CAUSES).map((name) => ({
    pointer: `/extensions/${FACTS_EXTENSION}/outputs/${pack.facts?.outputs.findIndex((output) => output.name === name)}`,
    message: `there is no outcome, because the output ${quote(name)} is ${computation?.describe(pointerTo([name]))}`,
    comparisons: [],
  }));
}

function factsRead(told: readonly Step[], observation: Observation): string[] {
  const { steps, computation } = observation;
  if (computation === undefined) return [];
  // Where no rule holds, it is the rules that failed that need explaining.
  const clauses = noRuleHolds(observation).length > 0 ? [...told, ...steps] : told;
  const leaves = clauses.flatMap(({ verdict }) => (typeof verdict === "string" ? [] : decidingLeaves(verdict)));
  return leaves.flatMap(({ condition }) => (condition.op === "fact" ? [condition.path] : []));
}

function formulasBehind(read: readonly string[], observation: Observation): readonly Derivation[] {
  const { decision, computation, unknownOutputs = [] } = observation;
  const outputs = [...unknownOutputs, ...Object.keys(decision.outputs ?? {})].map((name) => pointerTo([name]));
  return computation?.derivations([...read, ...outputs]) ?? [];
}

/** The clauses that could have given the outcome, unless what stopped the evaluation before them is the whole reason. */
function alternativesFor(outcomeId: string | undefined, { pack, steps, decision }: Observation): Step[] {
  if (outcomeId === undefined || outcomeId === decision.disposition.outcomeId) return [];
  const ruled = outcomeId === pack.fallbackOutcome || pack.rules.some(({ outcome }) => outcome === outcomeId);
  if (ruled && !steps.some(({ stage }) => stage === "rule")) return [];
  return steps.filter((step) => outcomeOf(step) === outcomeId);
}

function explainClauses(
  observation: Observation,
  expectedOutcome: string | undefined,
  facts: Json | undefined,
): Account {
  const { steps, decision } = observation;
  const causeOf = (step: Step): Cause => ({
    pointer: step.pointer,
    message: sentence(step),
    comparisons: typeof step.verdict === "string" ? [] : shownComparisons(step.verdict, observation, facts),
  });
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
  const alternatives = alternativesFor(expectedOutcome, observation)
    .filter((step) => !told.includes(step))
    .map((step) => ({ step, size: typeof step.verdict === "string" ? 0 : decidingLeaves(step.verdict).length }))
    .sort((a, b) => a.size - b.size)
    .slice(0, MOST_ALTERNATIVES)
    .map(({ step }) => causeOf(step));
  const causes = [...held.map(causeOf), ...noRuleHolds(observation), ...passedOver.map(causeOf)];
  return { causes, whyNot: alternatives, pointers: factsRead(told, observation) };
}

/**
 * Why the decision came out as it did and, if `expectedOutcome` differs, why not that. Given the `facts`, it also
 * points out a member that looks like a slip for a missing one.
 */
export function explain(observation: Observation, expectedOutcome?: string, facts?: Json): Explanation {
  const { causes, whyNot, pointers } =
    explainRows(observation, expectedOutcome, facts) ?? explainClauses(observation, expectedOutcome, facts);
  const formulas = formulasBehind(pointers, observation);
  return {
    causes: [...evidenceCauses(observation), ...causes, ...outputCauses(observation)],
    ...(formulas.length > 0 && { formulas }),
    ...(observation.decision.disposition.reasons.includes("unknown") && { needs: needsOf(observation) }),
    ...(whyNot.length > 0 && { whyNot }),
  };
}
