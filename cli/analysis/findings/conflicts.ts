import { abbreviate, quote } from "../../diagnostic/text.ts";
import { describeCondition } from "../../evaluate/words.ts";
import type { Finding } from "../finding.ts";
import { groupBy } from "../group-by.ts";
import type { Claim } from "../logic/circuit.ts";
import { type Action, outcomeOf } from "../model.ts";
import { overlap, type Region } from "../region/box.ts";
import { describeRegion } from "../region/words.ts";
import { dimensionsOf, type Study } from "../study.ts";

const LONGEST_CONDITIONS = 600;
const FINDING_STEPS = 1000;

function* conflictsAmong(study: Study, actions: readonly Action[], reached: Claim, noun: string): Generator<Finding> {
  const { space, conditions, finder, surveyor, replay, quiet } = study;
  const regions = new Map<Action, Region>();
  const regionOf = (action: Action): Region => {
    const { when } = action.clause;
    const region = regions.get(action) ?? surveyor.regionOf(conditions.of(when).isTrue, dimensionsOf(space, when));
    regions.set(action, region);
    return region;
  };
  const describe = (one: Action, other: Action): string =>
    regionOf(one).complete && regionOf(other).complete
      ? describeRegion(overlap(regionOf(one), regionOf(other)))
      : abbreviate(
          describeCondition({ op: "all", conditions: [one.clause.when, other.clause.when] }),
          LONGEST_CONDITIONS,
        );

  const deciding = actions.filter((action) => outcomeOf(action) !== undefined);
  const byOutcome = groupBy(deciding, outcomeOf);
  const firing = Array.from(byOutcome.values(), (group) => space.circuit.any(group.map(({ fires }) => fires)));
  const clash = space.circuit.atLeastTwo(firing);
  const involved = deciding.filter(({ fires }) => finder.possible([reached, clash, fires]));
  for (const [index, one] of involved.entries()) {
    space.budget.spend(involved.length);
    for (const other of involved.slice(index + 1)) {
      const found = outcomeOf(one) !== outcomeOf(other) && finder.find([one.fires, other.fires, reached], quiet);
      if (!found) continue;
      space.budget.spend(FINDING_STEPS);
      const [first, second] = [one, other].map(
        (each) => `${quote(each.clause.id)} (${abbreviate(outcomeOf(each) ?? "")})`,
      );
      yield {
        kind: "conflict",
        severity: "warning",
        pointer: other.pointer,
        rules: [one.clause.id, other.clause.id],
        when: describe(one, other),
        witness: replay.confirm(found.witness, ({ disposition }) => disposition.reasons.includes("conflict")),
        message: `the ${noun} ${first} and ${second} can both hold, which ends in a conflict`,
      };
    }
  }
}

export function* conflicts(study: Study): Generator<Finding> {
  const { exceptions, applies, rules, reachesRules } = study.model;
  yield* conflictsAmong(study, exceptions, applies, "exceptions");
  yield* conflictsAmong(study, rules, reachesRules, "rules");
}
