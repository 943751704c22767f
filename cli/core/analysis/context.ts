import type { Comparison, Condition, Pack, Rule } from "../pack/pack.ts";
import { leavesOf } from "../pack/sites.ts";
import type { FindingKind } from "./finding.ts";
import type { Budget } from "./logic/budget.ts";
import type { Choice, Claim } from "./logic/logic.ts";
import { ActionIndex, fewestFiring, type Model, modelOf } from "./model.ts";
import { RegionFinder } from "./region/finder.ts";
import { Replay } from "./replay.ts";
import type { Conditions } from "./space/conditions.ts";
import { type KnownInputs, WitnessFinder } from "./space/finder.ts";
import { Space } from "./space/space.ts";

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
  /** For each kind of finding that may be incomplete though its search ended, why. */
  readonly doubts: Map<FindingKind, string>;
}

export function contextOf(
  pack: Pack,
  budget: Budget,
  extra?: readonly Comparison[],
  known?: KnownInputs,
): AnalysisContext {
  const space = new Space([pack], budget, extra);
  const model = modelOf(space, pack);
  return {
    space,
    conditions: model.conditions,
    model,
    finder: new WitnessFinder(space, known),
    regions: new RegionFinder(space),
    replay: new Replay(pack),
    fewFire: fewestFiring(model),
    actingRules: new ActionIndex(space, model.rules),
    doubts: new Map(),
  };
}

/** What a condition reads, in its own order. */
export function choicesOf(space: Space, condition: Condition): Choice[] {
  const found: Choice[] = [];
  for (const leaf of leavesOf([condition])) {
    const dimension = leaf.op === "fact" ? space.facts.get(leaf.path) : space.evidence.get(leaf.evidenceRequirement);
    if (dimension) found.push(dimension.choice);
  }
  return found;
}
