import type { Comparison, Condition, Pack, Rule } from "../pack/pack.ts";
import { visitLeaves } from "../pack/sites.ts";
import type { Budget } from "./logic/budget.ts";
import type { Choice, Claim } from "./logic/logic.ts";
import { ActionIndex, fewestFiring, type Model, modelOf } from "./model.ts";
import { RegionFinder } from "./region/finder.ts";
import { Replay } from "./replay.ts";
import { Conditions } from "./space/conditions.ts";
import { WitnessFinder } from "./space/finder.ts";
import { Space } from "./space/space.ts";
import type { Witness } from "./space/witness.ts";

/** The means to ask questions about one pack. */
export interface AnalysisContext {
  readonly space: Space;
  readonly conditions: Conditions;
  readonly model: Model;
  readonly finder: WitnessFinder;
  readonly regions: RegionFinder;
  readonly replay: Replay;
  /** Preferences that keep a witness simple. */
  readonly fewFire: readonly Claim[];
  readonly actingRules: ActionIndex<Rule>;
}

export function contextOf(pack: Pack, budget: Budget, extra?: readonly Comparison[], base?: Witness): AnalysisContext {
  const space = new Space([pack], budget, extra);
  const conditions = new Conditions(space);
  const model = modelOf(conditions, pack);
  const finder = new WitnessFinder(space, base);
  const regions = new RegionFinder(space);
  return {
    space,
    conditions,
    model,
    finder,
    regions,
    replay: new Replay(pack),
    fewFire: fewestFiring(model),
    actingRules: new ActionIndex(space, model.rules),
  };
}

/** What a condition reads, in its own order. */
export function choicesOf(space: Space, condition: Condition): Choice[] {
  const found: Choice[] = [];
  visitLeaves(condition, "", (leaf) => {
    const dimension = leaf.op === "fact" ? space.facts.get(leaf.path) : space.evidence.get(leaf.evidenceRequirement);
    if (dimension) found.push(dimension.choice);
  });
  return found;
}
