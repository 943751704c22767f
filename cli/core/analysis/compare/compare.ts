import type { Disposition } from "../../evaluate/disposition.ts";
import type { Pack, Target } from "../../pack/pack.ts";
import { choicesOf } from "../context.ts";
import { attempt, Budget, type Exactness, exactness } from "../logic/budget.ts";
import { not } from "../logic/logic.ts";
import { disagreement, type Ending, fewestFiring, type Model, modelOf } from "../model.ts";
import { RegionFinder } from "../region/finder.ts";
import { describeRegion } from "../region/words.ts";
import { Replay } from "../replay.ts";
import { Conditions } from "../space/conditions.ts";
import { WitnessFinder } from "../space/finder.ts";
import { GRADE } from "../space/samples.ts";
import { Space } from "../space/space.ts";
import type { Witness } from "../space/witness.ts";
import { refusalsBetween } from "./admission.ts";
import { causesBetween, isHandoffOnly, type Setting } from "./causes.ts";

export interface Transition {
  readonly from: Disposition;
  readonly to: Disposition;
  readonly fromTarget?: Target;
  readonly toTarget?: Target;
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
  readonly refusals?: readonly string[];
}

/** Each pair of different endings that one input has, in the packs' own order. */
function* movesBetween(space: Space, old: Model, next: Model): Generator<readonly [Ending, Ending]> {
  const search = space.search();
  search.demand([disagreement(space.logic, old, next)]);
  const targets = [...next.endings.values()];
  for (const { claim } of targets) search.load(claim);
  for (const from of old.endings.values()) {
    const reached: Ending[] = [];
    while (search.finds([from.claim, ...reached.map(({ claim }) => not(claim))])) {
      reached.push(targets.find(({ claim }) => search.holds(claim)) as Ending);
    }
    for (const to of reached.sort((a, b) => targets.indexOf(a) - targets.indexOf(b))) yield [from, to];
  }
}

function* transitionsBetween(
  oldPack: Pack,
  newPack: Pack,
  budget: Budget,
): Generator<Transition & { ordinary: boolean }> {
  const space = new Space([oldPack, newPack], budget);
  const conditions = new Conditions(space);
  const old = modelOf(conditions, oldPack);
  const next = modelOf(conditions, newPack);
  const finder = new WitnessFinder(space);
  const regions = new RegionFinder(space);
  const before = new Replay(oldPack);
  const after = new Replay(newPack);
  const causes = causesBetween(space.logic, old, next);
  const fewFire = fewestFiring(old, next);
  for (const [from, to] of movesBetween(space, old, next)) {
    const claims = [from.claim, to.claim];
    const { witness, grade, point } = finder.best(claims, fewFire);
    before.confirmEnding(witness, from.decision);
    after.confirmEnding(witness, to.decision);
    const handoffOnly = isHandoffOnly(from, to);
    const active = handoffOnly ? [] : causes.filter(({ shows }) => finder.possible([...claims, shows]));
    const clauses = active.filter((cause) => "rule" in cause);
    const settings = handoffOnly
      ? ["escalation" as const]
      : active.flatMap((each) => ("setting" in each ? each.setting : []));
    const read = clauses.flatMap((cause) => cause.conditions).flatMap((when) => choicesOf(space, when));
    yield {
      from: from.decision.disposition,
      to: to.decision.disposition,
      ...(from.decision.handoffTarget && { fromTarget: from.decision.handoffTarget }),
      ...(to.decision.handoffTarget && { toTarget: to.decision.handoffTarget }),
      rules: [...new Set(clauses.map(({ rule }) => rule))],
      ...(settings.length > 0 && { settings }),
      when: describeRegion(space, regions.regionOf(space.logic.all(claims), read, point)),
      witness,
      ordinary: grade < GRADE.missing,
    };
  }
}

export interface CompareOptions {
  /** Extensions that every caller is known to have. */
  readonly supportedExtensions?: readonly string[] | undefined;
  readonly budget?: Budget;
}

/** What a change does, over all inputs. Transitions that need no missing or odd value come first. */
export function comparePacks(old: Pack, next: Pack, options: CompareOptions = {}): PackComparison {
  const [usual, unusual]: [Transition[], Transition[]] = [[], []];
  const tried = attempt(() => {
    for (const { ordinary, ...transition } of transitionsBetween(old, next, options.budget ?? new Budget())) {
      (ordinary ? usual : unusual).push(transition);
    }
  });
  const transitions = [...usual, ...unusual];
  const refusals = refusalsBetween(old, next, options.supportedExtensions ?? []);
  return {
    equivalent: tried.exact && transitions.length === 0 && refusals.length === 0,
    ...exactness(tried),
    transitions,
    ...(refusals.length > 0 && { refusals }),
  };
}
