// Core §8 a second time, for all inputs at once. The evaluator walks one input through the steps; this turns each
// step into a claim, which is a statement that holds for some inputs. Take two rules and no fallback:
//
//   large: /amount > 500   -> review        gold: /tier = "gold" -> approve
//
// `large.fires` is the claim "/amount > 500", and `gold.fires` likewise. The ways to end are then
//
//   review    large.fires and not gold.fires        conflict  large.fires and gold.fires
//   approve   gold.fires and not large.fires        no-match  neither fires
//
// A question about the pack is a claim too. "Can it end in a conflict?" asks the solver for an input where that
// ending holds, and gets /amount = 501, /tier = "gold". The evaluator confirms each such witness before it is shown.

import { type Decision, decided, decisionKey, type Reason, undecided } from "../evaluate/disposition.ts";
import { groupBy } from "../json/group-by.ts";
import type { Exception, Pack, Rule } from "../pack/pack.ts";
import { ALWAYS, type Claim, type Logic, NEVER, not } from "./logic/logic.ts";
import type { Conditions } from "./space/conditions.ts";

/** What a rule or an exception does, supposing that evaluation gets as far as its stage. */
export interface Action<Clause extends Rule | Exception = Rule | Exception> {
  readonly clause: Clause;
  readonly pointer: string;
  /** It is true, and not suppressed. */
  readonly fires: Claim;
  /** It is unknown and not suppressed, and `onUnknown` is `escalate`. */
  readonly doubts: Claim;
}

export interface Ending {
  readonly decision: Decision;
  readonly claim: Claim;
}

/** The resolution steps of Core §8, as claims about the input. */
export interface Model {
  readonly pack: Pack;
  readonly applies: Claim;
  readonly isOutOfScope: Claim;
  readonly lacksEvidence: Claim;
  readonly isUnsureOfEvidence: Claim;
  readonly reachesRules: Claim;
  readonly usesFallback: Claim;
  readonly rules: readonly Action<Rule>[];
  readonly exceptions: readonly Action<Exception>[];
  /** By `decisionKey`. Exactly one holds for any input, and some may hold for none. */
  readonly endings: ReadonlyMap<string, Ending>;
}

export function outcomeOf({ clause }: Action): string | undefined {
  return "outcome" in clause ? clause.outcome : undefined;
}

/** For each outcome that is named, the claim that some action names it. */
function proposals(logic: Logic, actions: readonly Action[]): Map<string, Claim> {
  const claims = new Map<string, Claim>();
  for (const [outcome, group] of groupBy(actions, outcomeOf)) {
    if (outcome !== undefined) claims.set(outcome, logic.any(group.map(({ fires }) => fires)));
  }
  return claims;
}

/** One ending for each set of the reasons that can stand together. They must come in sorted order. */
function unresolvedEndings(logic: Logic, pack: Pack, reasons: readonly [Reason, Claim][]): Ending[] {
  const endings: Ending[] = [];
  for (let set = 1; set < 1 << reasons.length; set++) {
    const has = (index: number): boolean => (set & (1 << index)) !== 0;
    const claim = logic.all(reasons.map(([, holds], index) => (has(index) ? holds : not(holds))));
    const held = reasons.filter((_, index) => has(index)).map(([reason]) => reason);
    if (claim !== NEVER) endings.push({ decision: undecided(held, pack.escalation), claim });
  }
  return endings;
}

/** The rule `without` never acts, as if it were removed. */
export function modelOf(conditions: Conditions, pack: Pack, without?: Rule): Model {
  const { logic, budget } = conditions.space;
  const all = (...claims: Claim[]): Claim => logic.all(claims);
  const any = (...claims: Claim[]): Claim => logic.any(claims);
  budget.spend(2000 + 20 * (pack.rules.length + pack.exceptions.length) + 200 * pack.outcomes.length);
  const act = <Clause extends Rule | Exception>(clause: Clause, pointer: string, live: Claim): Action<Clause> => ({
    clause,
    pointer,
    fires: all(live, conditions.of(clause.when).isTrue),
    doubts: clause.onUnknown === "escalate" ? all(live, conditions.isUnknown(clause.when)) : NEVER,
  });
  const firing = (actions: readonly Action[] = []): Claim => logic.any(actions.map(({ fires }) => fires));
  const doubting = (actions: readonly Action[]): Claim => logic.any(actions.map(({ doubts }) => doubts));

  const scope = pack.applicability ? conditions.of(pack.applicability) : { isTrue: ALWAYS, isFalse: NEVER };
  const applies = scope.isTrue;
  const required = pack.evidenceRequirements.filter((each) => each.required).map(({ id }) => conditions.evidence(id));
  const missing = logic.any(required.map(({ isFalse }) => isFalse));
  const unsure = all(not(missing), not(logic.all(required.map(({ isTrue }) => isTrue))));

  const exceptions = pack.exceptions.map((exception, index) => act(exception, `/exceptions/${index}`, ALWAYS));
  const forced = proposals(logic, exceptions);
  const earlyConflict = logic.atLeastTwo([...forced.values()]);
  const earlyDoubt = any(unsure, doubting(exceptions));
  const escalated = firing(exceptions.filter(({ clause }) => clause.effect === "escalate"));
  const proceeds = all(applies, not(any(missing, earlyConflict, earlyDoubt, escalated)));
  const reachesRules = all(proceeds, not(logic.any([...forced.values()])));

  const suppressors = groupBy(exceptions, ({ clause }) => ("targetRule" in clause ? clause.targetRule : undefined));
  const rules = pack.rules.map((rule, index) =>
    act(rule, `/rules/${index}`, rule === without ? NEVER : not(firing(suppressors.get(rule.id)))),
  );
  const proposed = proposals(logic, rules);
  const lateConflict = logic.atLeastTwo([...proposed.values()]);
  const lateDoubt = doubting(rules);
  const settles = all(reachesRules, not(lateConflict), not(lateDoubt));
  const usesFallback = all(settles, not(logic.any([...proposed.values()])));

  const outcomes = pack.outcomes.map(({ id }) => ({
    decision: decided(id, pack.escalation),
    claim: any(
      all(proceeds, forced.get(id) ?? NEVER),
      all(settles, proposed.get(id) ?? NEVER),
      id === pack.fallbackOutcome ? usesFallback : NEVER,
    ),
  }));
  const endings = [
    ...outcomes,
    ...unresolvedEndings(logic, pack, [["not-applicable", scope.isFalse]]),
    ...unresolvedEndings(logic, pack, [["no-match", pack.fallbackOutcome === undefined ? usesFallback : NEVER]]),
    ...unresolvedEndings(logic, pack, [
      ["conflict", any(all(applies, earlyConflict), all(reachesRules, lateConflict))],
      ["exception-escalation", all(applies, escalated)],
      ["missing-required-evidence", all(applies, missing)],
      ["unknown", any(all(not(applies), not(scope.isFalse)), all(applies, earlyDoubt), all(reachesRules, lateDoubt))],
    ]).sort((a, b) => a.decision.disposition.reasons.length - b.decision.disposition.reasons.length),
  ];
  const byKey = new Map(endings.map((ending) => [decisionKey(ending.decision), ending]));
  const stages = { applies, isOutOfScope: scope.isFalse, lacksEvidence: missing, isUnsureOfEvidence: unsure };
  return { pack, ...stages, reachesRules, usesFallback, rules, exceptions, endings: byKey };
}

/** Holds where the two give different dispositions or handoff targets. */
export function disagreement(logic: Logic, one: Model, other: Model): Claim {
  return logic.any(
    Array.from(one.endings, ([key, { claim }]) => logic.all([claim, not(other.endings.get(key)?.claim ?? NEVER)])),
  );
}

/** Preferences that keep a witness simple: few clauses act, and early ones rather than late. */
export function fewestFiring(...models: Model[]): Claim[] {
  const actions = models.flatMap(({ rules, exceptions }) => [...rules, ...exceptions].reverse());
  return [...new Set(actions.map(({ fires }) => not(fires)))];
}
