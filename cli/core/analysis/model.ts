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
import { type Box, BoxIndex } from "./geometry/box.ts";
import { ALWAYS, type Choice, type Claim, type Logic, NEVER, not } from "./logic/logic.ts";
import { Conditions } from "./space/conditions.ts";
import type { Space } from "./space/space.ts";

/** What a rule or an exception does, supposing that evaluation gets as far as its stage. */
export interface Action<Clause extends Rule | Exception = Rule | Exception> {
  readonly clause: Clause;
  readonly pointer: string;
  /** It is true, and not suppressed. */
  readonly fires: Claim;
  /** It is unknown and not suppressed, and `onUnknown` is `escalate`. */
  readonly doubts: Claim;
  /** It fires or doubts. Everywhere else, the pack would decide alike without it. */
  readonly acts: Claim;
}

/** Finds the few actions that can act where some claims hold. */
export class ActionIndex<Clause extends Rule | Exception> {
  private readonly space: Space;
  private readonly actions: readonly Action<Clause>[];
  private readonly found = new WeakMap<Box<Choice>, readonly Action<Clause>[]>();
  private index: BoxIndex<Choice> | undefined;

  constructor(space: Space, actions: readonly Action<Clause>[]) {
    this.space = space;
    this.actions = actions;
  }

  /** In the pack's order. Some may only seem to, but none is left out. */
  within(claims: readonly Claim[]): readonly Action<Clause>[] {
    const { hulls, budget } = this.space;
    this.index ??= new BoxIndex(this.actions.map(({ acts }) => hulls.of(acts).box));
    const { box } = hulls.ofAll(claims);
    const known = box && this.found.get(box);
    if (known) return known;
    const found = box ? this.index.meeting(box) : [];
    budget.spend((this.actions.length >> 2) + 10 * found.length);
    const actions = found.map((at) => this.actions[at] as Action<Clause>);
    if (box) this.found.set(box, actions);
    return actions;
  }
}

export interface Ending {
  readonly decision: Decision;
  readonly claim: Claim;
  /** The part of `claim` that is not the doing of the rules or the fallback. */
  readonly apartFromRules: Claim;
}

/** The resolution steps of Core §8, as claims about the input. */
export interface Model {
  readonly pack: Pack;
  readonly conditions: Conditions;
  /** No output is unknown, so an outcome stands. */
  readonly hasOutputs: Claim;
  readonly applies: Claim;
  readonly isOutOfScope: Claim;
  readonly lacksEvidence: Claim;
  readonly isUnsureOfEvidence: Claim;
  readonly reachesRules: Claim;
  readonly rulesConflict: Claim;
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

/** Where a reason arises: apart from the rules, and among them. */
type Cause = readonly [reason: Reason, apartFromRules: Claim, amongRules: Claim];

/** One ending for each set of the reasons that can stand together. They must come in sorted order. */
function unresolvedEndings(logic: Logic, pack: Pack, causes: readonly Cause[]): Ending[] {
  const endings: Ending[] = [];
  for (let set = 1; set < 1 << causes.length; set++) {
    const has = (index: number): boolean => (set & (1 << index)) !== 0;
    const exactly = (claims: readonly Claim[]): Claim =>
      logic.all(claims.map((claim, index) => (has(index) ? claim : not(claim))));
    const claim = exactly(causes.map(([, apart, among]) => logic.any([apart, among])));
    const apartFromRules = exactly(causes.map(([, apart]) => apart));
    const reasons = causes.filter((_, index) => has(index)).map(([reason]) => reason);
    if (claim !== NEVER) endings.push({ decision: undecided(reasons, pack.escalation), claim, apartFromRules });
  }
  return endings;
}

export function modelOf(space: Space, pack: Pack, conditions = new Conditions(space, pack)): Model {
  const { logic, budget } = space;
  const hasOutputs = conditions.prepared?.hasOutputs ?? ALWAYS;
  const all = (...claims: Claim[]): Claim => logic.all(claims);
  const any = (...claims: Claim[]): Claim => logic.any(claims);
  budget.spend(2000 + 20 * (pack.rules.length + pack.exceptions.length) + 200 * pack.outcomes.length);
  const act = <Clause extends Rule | Exception>(clause: Clause, pointer: string, live: Claim): Action<Clause> => {
    const { isTrue, isFalse } = conditions.of(clause.when);
    const fires = all(live, isTrue);
    const acts = clause.onUnknown === "escalate" ? all(live, not(isFalse)) : fires;
    return { clause, pointer, fires, doubts: all(acts, not(fires)), acts };
  };
  const firing = (actions: readonly Action[] = []): Claim => logic.any(actions.map(({ fires }) => fires));
  const doubting = (actions: readonly Action[]): Claim => logic.any(actions.map(({ doubts }) => doubts));

  const scope = pack.applicability ? conditions.of(pack.applicability) : { isTrue: ALWAYS, isFalse: NEVER };
  const applies = scope.isTrue;
  const required = pack.evidenceRequirements
    .filter((each) => each.required)
    .map(({ id }) => conditions.of({ op: "evidence-present", evidenceRequirement: id }));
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
  const rules = pack.rules.map((rule, index) => act(rule, `/rules/${index}`, not(firing(suppressors.get(rule.id)))));
  const proposed = proposals(logic, rules);
  const lateConflict = logic.atLeastTwo([...proposed.values()]);
  const lateDoubt = doubting(rules);
  const settles = all(reachesRules, not(lateConflict), not(lateDoubt));
  const usesFallback = all(settles, not(logic.any([...proposed.values()])));

  const outcomes = pack.outcomes.map(({ id }): Ending => {
    const apartFromRules = all(proceeds, forced.get(id) ?? NEVER);
    const byRules = all(settles, proposed.get(id) ?? NEVER);
    const claim = any(apartFromRules, byRules, id === pack.fallbackOutcome ? usesFallback : NEVER);
    return {
      decision: decided(id, pack.escalation),
      claim: all(claim, hasOutputs),
      apartFromRules: all(apartFromRules, hasOutputs),
    };
  });
  const isDecided = any(
    all(proceeds, logic.any([...forced.values()])),
    pack.fallbackOutcome === undefined ? all(settles, not(usesFallback)) : settles,
  );
  const isUnsureOfScope = all(not(applies), not(scope.isFalse));
  const endings = [
    ...outcomes,
    ...unresolvedEndings(logic, pack, [["not-applicable", scope.isFalse, NEVER]]),
    ...unresolvedEndings(logic, pack, [["no-match", NEVER, pack.fallbackOutcome === undefined ? usesFallback : NEVER]]),
    ...unresolvedEndings(logic, pack, [
      ["conflict", all(applies, earlyConflict), all(reachesRules, lateConflict)],
      ["exception-escalation", all(applies, escalated), NEVER],
      ["missing-required-evidence", all(applies, missing), NEVER],
      [
        "unknown",
        any(isUnsureOfScope, all(applies, earlyDoubt), all(isDecided, not(hasOutputs))),
        all(reachesRules, lateDoubt),
      ],
    ]).sort((a, b) => a.decision.disposition.reasons.length - b.decision.disposition.reasons.length),
  ];
  const byKey = new Map(endings.map((ending) => [decisionKey(ending.decision), ending]));
  const stages = { applies, isOutOfScope: scope.isFalse, lacksEvidence: missing, isUnsureOfEvidence: unsure };
  return {
    pack,
    conditions,
    hasOutputs,
    ...stages,
    reachesRules,
    rulesConflict: lateConflict,
    usesFallback,
    rules,
    exceptions,
    endings: byKey,
  };
}

/** For each output, where the two packs would give different values for it. */
export function outputChanges(one: Model, other: Model): Map<string, Claim> {
  const { prepared } = one.conditions;
  return prepared && other.conditions.prepared ? other.conditions.prepared.changesFrom(prepared) : new Map();
}

/** Holds where the two give different dispositions, handoff targets or outputs. */
export function disagreement(logic: Logic, one: Model, other: Model): Claim {
  const outputsDiffer = logic.any([...outputChanges(one, other).values()]);
  const claims = Array.from(one.endings, ([key, { claim, decision }]) => {
    const differs = decision.disposition.kind === "outcome" ? outputsDiffer : NEVER;
    return logic.all([claim, logic.any([not(other.endings.get(key)?.claim ?? NEVER), differs])]);
  });
  return logic.any(claims);
}

/** Preferences that keep a witness simple: few clauses act, and early ones rather than late. */
export function fewestFiring(...models: Model[]): Claim[] {
  const actions = models.flatMap(({ rules, exceptions }) => [...rules, ...exceptions].reverse());
  return [...new Set(actions.map(({ fires }) => not(fires)))];
}
