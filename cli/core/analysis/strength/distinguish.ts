import { decisionKey } from "../../evaluate/disposition.ts";
import type { Pack } from "../../pack/pack.ts";
import { type Budget, WORK_BUDGET } from "../logic/budget.ts";
import { disagreement, fewestFiring, modelOf } from "../model.ts";
import type { Replay } from "../replay.ts";
import { Conditions } from "../space/conditions.ts";
import { WitnessFinder } from "../space/finder.ts";
import { Space } from "../space/space.ts";
import type { Witness } from "../space/witness.ts";

/** Steps for all the variants of one pack. */
export const VARIANTS_BUDGET = 5 * WORK_BUDGET;
export const VARIANT_BUDGET = WORK_BUDGET / 10;

/** An input on which two packs differ, or undefined as the proof that there is none. */
export function distinguish(one: Replay, other: Replay, budget: Budget, base?: Witness): Witness | undefined {
  const packs: [Pack, Pack] = [one.evaluator.pack, other.evaluator.pack];
  const space = new Space(packs, budget);
  const conditions = new Conditions(space);
  const first = modelOf(conditions, packs[0]);
  const second = modelOf(conditions, packs[1]);
  const found = new WitnessFinder(space, base).find([disagreement(space.logic, first, second)], fewestFiring(first));
  if (!found) return undefined;
  const original = decisionKey(one.decide(found.witness));
  return other.confirm(found.witness, (decision) => decisionKey(decision) !== original);
}
