import { decisionKey } from "../../evaluate/disposition.ts";
import { type Budget, Unproven, WORK_BUDGET } from "../logic/budget.ts";
import { disagreement, fewestFiring, modelOf } from "../model.ts";
import type { Replay } from "../replay.ts";
import { type KnownInputs, WitnessFinder } from "../space/finder.ts";
import { Space } from "../space/space.ts";
import type { Witness } from "../space/witness.ts";

/** Steps for all the variants of one pack. */
export const VARIANTS_BUDGET = 5 * WORK_BUDGET;
export const VARIANT_BUDGET = WORK_BUDGET / 10;

/** A real input on which two packs differ, or undefined as the proof that there is none. */
export function distinguish(one: Replay, other: Replay, budget: Budget, known?: KnownInputs): Witness | undefined {
  const space = new Space([one.pack, other.pack], budget);
  const first = modelOf(space, one.pack);
  const second = modelOf(space, other.pack);
  const found = new WitnessFinder(space, known).find([disagreement(space.logic, first, second)], fewestFiring(first));
  if (!found) return undefined;
  if (found.witness.assumes) throw new Unproven("no real input was found on which it differs");
  const original = decisionKey(one.decide(found.witness));
  return other.confirm(found.witness, (decision) => decisionKey(decision) !== original);
}
