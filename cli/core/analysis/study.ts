import type { Comparison, Condition, Pack } from "../pack/pack.ts";
import { visitLeaves } from "../pack/sites.ts";
import type { Budget } from "./logic/budget.ts";
import type { Claim } from "./logic/circuit.ts";
import { type Model, modelOf, quietness } from "./model.ts";
import { Surveyor } from "./region/survey.ts";
import { Replay } from "./replay.ts";
import { Conditions } from "./space/conditions.ts";
import { Finder } from "./space/finder.ts";
import { type Dimension, Space } from "./space/space.ts";
import type { Witness } from "./space/witness.ts";

/** The means to ask questions about one pack. */
export interface Study {
  readonly space: Space;
  readonly conditions: Conditions;
  readonly model: Model;
  readonly finder: Finder;
  readonly surveyor: Surveyor;
  readonly replay: Replay;
  readonly quiet: readonly Claim[];
}

export function studyOf(pack: Pack, budget: Budget, extra?: readonly Comparison[], base?: Witness): Study {
  const space = new Space([pack], budget, extra);
  const conditions = new Conditions(space);
  const model = modelOf(conditions, pack);
  const [finder, surveyor] = [new Finder(space, base), new Surveyor(space)];
  return { space, conditions, model, finder, surveyor, replay: new Replay(pack), quiet: quietness(model) };
}

/** What a condition reads, in its own order. */
export function dimensionsOf(space: Space, condition: Condition): Dimension[] {
  const found: Dimension[] = [];
  visitLeaves(condition, "", (leaf) => {
    const dimension = leaf.op === "fact" ? space.facts.get(leaf.path) : space.evidence.get(leaf.evidenceRequirement);
    if (dimension) found.push(dimension);
  });
  return found;
}
