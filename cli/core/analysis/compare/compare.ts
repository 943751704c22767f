import { abbreviate, listed, quote } from "../../diagnostic/text.ts";
import { type Decision, type Disposition, decisionKey } from "../../evaluate/disposition.ts";
import { equalityKey, stringify } from "../../json/stringify.ts";
import { type JsonObject, member } from "../../json/value.ts";
import type { Pack, Target } from "../../pack/pack.ts";
import { choicesOf } from "../context.ts";
import { attempt, Budget, type Exactness } from "../logic/budget.ts";
import { ALWAYS, type Claim, not } from "../logic/logic.ts";
import { disagreement, type Ending, fewestFiring, modelOf, outputChanges } from "../model.ts";
import { RegionFinder } from "../region/finder.ts";
import { describeRegion } from "../region/words.ts";
import { endingKey, Replay } from "../replay.ts";
import { WitnessFinder } from "../space/finder.ts";
import { Space } from "../space/space.ts";
import type { Witness } from "../space/witness.ts";
import { GRADE } from "../values/samples.ts";
import { refusalsBetween } from "./admission.ts";
import { type Cause, causesBetween, isHandoffOnly, type Setting } from "./causes.ts";
import { hiddenChange, inputChanges, unfollowedChanges } from "./changes.ts";
import { type ComparisonContext, type ListChange, listChanges } from "./lists.ts";
import { casesAndNearby } from "./nearby.ts";

export interface Transition {
  readonly from: Disposition;
  readonly to: Disposition;
  readonly fromTarget?: Target;
  readonly toTarget?: Target;
  /** If the outcome stays: the outputs that change for some of these inputs, and all outputs on the witness. */
  readonly outputs?: readonly string[];
  readonly fromOutputs?: JsonObject;
  readonly toOutputs?: JsonObject;
  /** The rules and exceptions that act differently on some of these inputs. */
  readonly rules: readonly string[];
  readonly settings?: readonly Setting[];
  readonly when: string;
  readonly witness: Witness;
}

export interface PackComparison extends Exactness {
  /** True only when proven. */
  readonly equivalent: boolean;
  readonly transitions: readonly Transition[];
  readonly listChanges?: readonly ListChange[];
  readonly refusals?: readonly string[];
}

export interface CompareOptions {
  /** Extensions that every caller is known to have. */
  readonly supportedExtensions?: readonly string[] | undefined;
  /** Real cases, such as the project's rows. They and their neighbours are run where a proof falls short. */
  readonly cases?: readonly Witness[] | undefined;
  readonly budget?: Budget;
}

/** A transition, and whether it needs no missing or odd value. */
interface Move {
  readonly transition: Transition;
  readonly isOrdinary: boolean;
}

/** Holds wherever the packs can differ. It adds nothing to `disagreement`, but spares the solver most of a large pack. */
function nearAChange({ space, old, next }: ComparisonContext, causes: readonly Cause[]): Claim {
  const { logic } = space;
  if (stringify(old.model.pack.escalation ?? null) !== stringify(next.model.pack.escalation ?? null)) return ALWAYS;
  const outputs = [
    logic.differ(old.model.hasOutputs, next.model.hasOutputs),
    ...outputChanges(old.model, next.model).values(),
  ];
  return logic.any([...causes.map(({ shows }) => shows), ...outputs]);
}

/** Each pair of endings that one input has, with different answers, in the packs' own order. */
function* endingsMoved({ space, old, next }: ComparisonContext, near: Claim): Generator<readonly [Ending, Ending]> {
  const search = space.search();
  search.demand([near]);
  search.demand([disagreement(space.logic, old.model, next.model)]);
  const targets = [...next.model.endings.values()];
  for (const { claim } of targets) search.load(claim);
  for (const from of old.model.endings.values()) {
    const reached: Ending[] = [];
    while (search.finds([from.claim, ...reached.map(({ claim }) => not(claim))])) {
      reached.push(targets.find(({ claim }) => search.holds(claim)) as Ending);
    }
    for (const to of reached.sort((a, b) => targets.indexOf(a) - targets.indexOf(b))) yield [from, to];
  }
}

export function sidesOf(from: Decision, to: Decision): Omit<Transition, "rules" | "when" | "witness"> {
  const staysPut = endingKey(from) === endingKey(to);
  return {
    from: from.disposition,
    to: to.disposition,
    ...(from.handoffTarget && { fromTarget: from.handoffTarget }),
    ...(to.handoffTarget && { toTarget: to.handoffTarget }),
    ...(staysPut && from.outputs && { fromOutputs: from.outputs }),
    ...(staysPut && to.outputs && { toOutputs: to.outputs }),
  };
}

function* movesIn(context: ComparisonContext): Generator<Move> {
  const { space, finder, regions, old, next } = context;
  const causes = causesBetween(space.logic, old.model, next.model);
  const near = nearAChange(context, causes);
  const fewFire = fewestFiring(old.model, next.model);
  const changes = [...outputChanges(old.model, next.model)];
  for (const [from, to] of endingsMoved(context, near)) {
    const staysPut = endingKey(from.decision) === endingKey(to.decision);
    const claims = [
      from.claim,
      to.claim,
      near,
      ...(staysPut ? [space.logic.any(changes.map(([, differs]) => differs))] : []),
    ];
    const { witness, grade, point } = finder.best(claims, fewFire);
    old.replay.confirmEnding(witness, from.decision);
    const before = witness.assumes ? from.decision : old.replay.decide(witness);
    next.replay.confirmEnding(witness, to.decision);
    next.replay.confirm(witness, (decision) => decisionKey(decision) !== decisionKey(before));
    const handoffOnly = !staysPut && isHandoffOnly(from, to);
    const active = handoffOnly ? [] : causes.filter(({ shows }) => finder.possible([shows, ...claims]));
    const clauses = active.filter((cause) => "rule" in cause);
    const settings = handoffOnly
      ? ["escalation" as const]
      : active.flatMap((each) => ("setting" in each ? each.setting : []));
    const read = clauses.flatMap((cause) => cause.conditions).flatMap((when) => choicesOf(space, when));
    const outputs =
      staysPut && changes.filter(([, differs]) => finder.possible([differs, ...claims])).map(([name]) => name);
    const transition: Transition = {
      ...sidesOf(before, witness.assumes ? to.decision : next.replay.decide(witness)),
      ...(outputs && { outputs }),
      rules: [...new Set(clauses.map(({ rule }) => rule))],
      ...(settings.length > 0 && { settings }),
      when: describeRegion(space, regions.regionOf(space.logic.all(claims), read, point)),
      witness,
    };
    yield { transition, isOrdinary: grade < GRADE.missing };
  }
}

/** Gives a real witness to the transitions that lack one, and adds those that the proof did not reach. */
function withCasesRun(known: readonly Move[], old: Replay, next: Replay, cases: readonly Witness[]): Move[] {
  const keyOf = ({ from, to }: Pick<Transition, "from" | "to">): string => stringify([from, to]);
  const moves = new Map(known.map((move) => [keyOf(move.transition), move]));
  for (const witness of casesAndNearby(old.evaluator.pack, next.evaluator.pack, cases)) {
    const before = old.answer(witness);
    const after = next.answer(witness);
    if (!before.ok || !after.ok || decisionKey(before.value) === decisionKey(after.value)) continue;
    const sides = sidesOf(before.value, after.value);
    const move = moves.get(keyOf(sides));
    if (move && !move.transition.witness.assumes) continue;
    const { fromOutputs = {}, toOutputs = {} } = sides;
    const differs = (name: string): boolean =>
      equalityKey([member(fromOutputs, name) ?? []]) !== equalityKey([member(toOutputs, name) ?? []]);
    const outputs = Object.keys({ ...fromOutputs, ...toOutputs }).filter(differs);
    const seen = { ...(outputs.length > 0 && { outputs }), rules: [], when: "further conditions (see the witness)" };
    moves.set(keyOf(sides), {
      transition: { ...seen, ...move?.transition, ...sides, witness },
      isOrdinary: move?.isOrdinary ?? true,
    });
  }
  return [...moves.values()];
}

function named(noun: string, names: readonly string[]): string {
  return `the ${noun}${names.length > 1 ? "s" : ""} ${abbreviate(listed(names.map(quote)), 300)}`;
}

/** What a change does, over all inputs. Transitions that are real and need no missing or odd value come first. */
export function comparePacks(oldPack: Pack, newPack: Pack, options: CompareOptions = {}): PackComparison {
  const { supportedExtensions = [], cases = [], budget = new Budget() } = options;
  const before = new Replay(oldPack);
  const after = new Replay(newPack);
  let moves: Move[] = [];
  const lists: ListChange[] = [];
  const doubts: string[] = [];
  const tried = attempt(() => {
    const space = new Space([oldPack, newPack], budget);
    const old = { model: modelOf(space, oldPack), replay: before };
    const next = { model: modelOf(space, newPack), replay: after };
    const context = { space, finder: new WitnessFinder(space, { cases }), regions: new RegionFinder(space), old, next };
    const changed = unfollowedChanges(space, oldPack, newPack);
    for (const move of movesIn(context)) {
      if (moves.push(move) === 1 && changed.length > 0)
        doubts.push(`${named("formula", changed)} changed in a way that cannot be followed for all inputs`);
    }
    const hidden = hiddenChange(space, oldPack, newPack, moves.length > 0);
    if (hidden) doubts.push(hidden);
    if (moves.length > 0) for (const change of listChanges(context)) lists.push(change);
  });
  const inputs = inputChanges(oldPack, newPack);
  if (inputs.length > 0)
    doubts.unshift(
      `${named(
        "input",
        inputs.map(({ name }) => name),
      )} changed, and only what both packs accept was compared`,
    );
  if (!tried.exact) doubts.push(tried.reason);
  const hasAssumptions = (): boolean =>
    [...moves.map(({ transition }) => transition), ...lists].some(({ witness }) => witness.assumes);
  if ((oldPack.facts || newPack.facts) && (doubts.length > 0 || hasAssumptions()))
    moves = withCasesRun(moves, before, after, cases);
  if (hasAssumptions()) doubts.push("no real input was found for a change that seems possible");

  const rank = ({ transition, isOrdinary }: Move): number => (transition.witness.assumes ? 2 : isOrdinary ? 0 : 1);
  const transitions = moves.sort((a, b) => rank(a) - rank(b)).map(({ transition }) => transition);
  const refusals = [
    ...inputs.flatMap((change) => change.refusals),
    ...refusalsBetween(oldPack, newPack, supportedExtensions),
  ];
  const exact = doubts.length === 0;
  return {
    equivalent: exact && transitions.length === 0 && refusals.length === 0,
    exact,
    ...(!exact && { reason: doubts.join("; ") }),
    transitions,
    ...(lists.length > 0 && { listChanges: lists }),
    ...(refusals.length > 0 && { refusals }),
  };
}
