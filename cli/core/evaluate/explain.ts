import { quote } from "../diagnostic/text.ts";
import type { Derivation } from "../formula/extension.ts";
import { pointerTo } from "../json/pointer.ts";
import type { Json } from "../json/value.ts";
import { type Exception, FACTS_EXTENSION, type Rule } from "../pack/pack.ts";
import { type ShownComparison, shownComparisons } from "./explain-comparisons.ts";
import { explainRows } from "./explain-table.ts";
import { distanceOf, HOLDS, nearestOf } from "./nearness.ts";
import { decidingLeaves, type Observation, type Step } from "./observation.ts";
import { unknownCauses } from "./trace.ts";
import type { Truth } from "./truth.ts";
import { describeClause } from "./words.ts";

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
  /** When another outcome was expected: why the nearest of the clauses that give it did not. */
  readonly whyNot?: readonly Cause[];
  /** Otherwise, when no rule held: why the nearest did not. */
  readonly nearest?: readonly Cause[];
  /** How many more there are than `whyNot` or `nearest` lists. */
  readonly leftOut?: number;
}

/** What the rules, or a table's rows, did in a decision. */
export interface Account {
  readonly causes: readonly Cause[];
  readonly whyNot: readonly Cause[];
  readonly nearest: readonly Cause[];
  readonly leftOut: number;
  /** The inputs and formulas that they read. */
  readonly pointers: readonly string[];
}

const MOST_CAUSES = 20;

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

function verdictWords(step: Step): string {
  const truth = truthOf(step);
  if (truth === "true") return `holds and ${effectOf(step)}`;
  if (truth === "false") return "does not hold";
  if (truth === "suppressed") return "is suppressed";
  if (truth === "skipped") return "is skipped, because an outcome was forced";
  if (step.clause?.onUnknown === "escalate") return "is unknown, and escalates";
  return `is unknown and was ignored; if it holds, it ${effectOf(step)}`;
}

/** By how the clause came out. A batch says the same of it line after line. */
const sentencesOfClause = new WeakMap<Rule | Exception, Map<string, string>>();

function sentence(step: Step): string {
  const truth = truthOf(step);
  if (!step.clause) return truth === "false" ? "the pack does not apply" : "it is unknown whether the pack applies";
  const sentences = sentencesOfClause.get(step.clause) ?? new Map<string, string>();
  const known = sentences.get(truth);
  if (known !== undefined) return known;
  const { id, description } = step.clause;
  const name = `${step.stage} ${quote(id)}`;
  const text = describeClause(name, verdictWords(step), description === id ? undefined : description, truth === "true");
  sentencesOfClause.set(step.clause, sentences.set(truth, text));
  return text;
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
  // The rules come last, if they are reached.
  if (steps.at(-1)?.stage !== "rule") return [];
  if (steps.some((step) => step.stage === "rule" && (truthOf(step) === "true" || truthOf(step) === "skipped")))
    return [];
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

function factsRead(shown: readonly Step[], { computation }: Observation): string[] {
  if (computation === undefined) return [];
  const leaves = shown.flatMap(({ verdict }) => (typeof verdict === "string" ? [] : decidingLeaves(verdict)));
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
  const tellsIgnored = kind === "outcome" || reasons.includes("no-match");
  const deciding: Step[] = [];
  const ignored: Step[] = [];
  for (const step of steps) {
    const truth = truthOf(step);
    if (truth === (step.clause ? "true" : "false") || blocks(step)) deciding.push(step);
    // An ignored unknown is worth a word only where knowing it could have changed the answer.
    else if (truth === "unknown" && tellsIgnored && outcomeOf(step) !== outcomeId) ignored.push(step);
  }
  const held = deciding.slice(0, MOST_CAUSES);
  const passedOver = ignored.slice(0, MOST_CAUSES - held.length);
  const told = [...held, ...passedOver];
  const fallback = noRuleHolds(observation);
  const alternatives = alternativesFor(expectedOutcome, observation).filter((step) => !told.includes(step));
  const failed = fallback.length > 0 ? steps.filter((step) => step.stage === "rule" && truthOf(step) === "false") : [];
  const candidates = alternatives.length > 0 ? alternatives : failed;
  const near = nearestOf(candidates, ({ verdict }) => (typeof verdict === "string" ? HOLDS : distanceOf(verdict)));
  const shown = near.map(causeOf);
  return {
    causes: [...held.map(causeOf), ...fallback, ...passedOver.map(causeOf)],
    whyNot: alternatives.length > 0 ? shown : [],
    nearest: alternatives.length > 0 ? [] : shown,
    leftOut: candidates.length - near.length,
    pointers: factsRead([...told, ...near], observation),
  };
}

/**
 * Why the decision came out as it did and, if `expectedOutcome` differs, why not that. Given the `facts`, it also
 * points out a member that looks like a slip for a missing one.
 */
export function explain(observation: Observation, expectedOutcome?: string, facts?: Json): Explanation {
  const { causes, whyNot, nearest, leftOut, pointers } =
    explainRows(observation, expectedOutcome, facts) ?? explainClauses(observation, expectedOutcome, facts);
  const formulas = formulasBehind(pointers, observation);
  return {
    causes: [...evidenceCauses(observation), ...causes, ...outputCauses(observation)],
    ...(formulas.length > 0 && { formulas }),
    ...(observation.decision.disposition.reasons.includes("unknown") && { needs: needsOf(observation) }),
    ...(whyNot.length > 0 && { whyNot }),
    ...(nearest.length > 0 && { nearest }),
    ...(leftOut > 0 && { leftOut }),
  };
}
