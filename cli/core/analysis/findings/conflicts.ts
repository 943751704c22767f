import { abbreviate, listed, quote } from "../../diagnostic/text.ts";
import { describeCondition } from "../../evaluate/words.ts";
import { groupBy } from "../../json/group-by.ts";
import { type AnalysisContext, dimensionsOf } from "../context.ts";
import type { AnalysisFinding } from "../finding.ts";
import { type Claim, not } from "../logic/logic.ts";
import { type Action, outcomeOf } from "../model.ts";
import { overlap, type Region } from "../region/box.ts";
import { describeRegion } from "../region/words.ts";

const LONGEST_CONDITION = 300;
const FINDING_STEPS = 1000;

/** Where one clause is true: as measured, in its author's own terms, and what it costs to say so once more. */
interface MeasuredClause {
  readonly region: Region;
  readonly words: string;
  readonly steps: number;
}

/** What keeps the two from a conflict on some of the inputs where both conditions are true. */
function proviso(
  { space, conditions, model, finder }: AnalysisContext,
  pair: readonly Action[],
  reached: Claim,
): string {
  const { applies, lacksEvidence, isUnsureOfEvidence } = model;
  const both = pair.map(({ clause }) => conditions.of(clause.when).isTrue);
  const occurs = (...claims: Claim[]): boolean => finder.possible([...both, ...claims]);
  const hasEvidence = space.logic.all([not(lacksEvidence), not(isUnsureOfEvidence)]);
  const needs = [reached, ...pair.map(({ fires }) => fires)];
  const obstacles = [
    occurs(not(applies)) && "applicability is not met",
    occurs(applies, not(hasEvidence), not(reached)) && "required evidence is lacking",
    needs.some((need) => occurs(applies, hasEvidence, not(need))) && "an exception acts first",
  ].filter((words) => words !== false);
  return obstacles.length > 0 ? `, unless ${listed(obstacles, "or")}` : "";
}

function* conflictsAmong(
  context: AnalysisContext,
  actions: readonly Action[],
  reached: Claim,
  noun: string,
): Generator<AnalysisFinding> {
  const { space, conditions, finder, regions, replay, fewFire } = context;
  const measuredClauses = new Map<Action, MeasuredClause>();
  const measure = (action: Action): MeasuredClause => {
    const known = measuredClauses.get(action);
    if (known) return known;
    const { when } = action.clause;
    const dimensions = [...new Set(dimensionsOf(space, when))];
    const region = regions.regionOf(conditions.of(when).isTrue, dimensions);
    const size = dimensions.reduce((sum, { samples }) => sum + samples.length, 0);
    const words = abbreviate(describeCondition(when), LONGEST_CONDITION);
    const measured = { region, words, steps: 5 * size * (1 + region.alternatives.length ** 2) };
    measuredClauses.set(action, measured);
    return measured;
  };
  const describe = (first: Action, second: Action): string => {
    const one = measure(first);
    const other = measure(second);
    space.budget.spend(FINDING_STEPS + one.steps + other.steps);
    const measured = one.region.complete && other.region.complete;
    return measured ? describeRegion(overlap(one.region, other.region)) : `(${one.words}) and (${other.words})`;
  };

  const deciding = actions.filter((action) => outcomeOf(action) !== undefined);
  const byOutcome = groupBy(deciding, outcomeOf);
  const firing = Array.from(byOutcome.values(), (group) => space.logic.any(group.map(({ fires }) => fires)));
  const clash = space.logic.atLeastTwo(firing);
  const involved = deciding.filter(({ fires }) => finder.possible([reached, clash, fires]));
  for (const [index, one] of involved.entries()) {
    space.budget.spend(involved.length);
    for (const other of involved.slice(index + 1)) {
      const found = outcomeOf(one) !== outcomeOf(other) && finder.find([one.fires, other.fires, reached], fewFire);
      if (!found) continue;
      const [first, second] = [one, other].map(
        (each) => `${quote(each.clause.id)} (${abbreviate(outcomeOf(each) ?? "")})`,
      );
      yield {
        kind: "conflict",
        severity: "warning",
        pointer: other.pointer,
        rules: [one.clause.id, other.clause.id],
        when: describe(one, other) + proviso(context, [one, other], reached),
        witness: replay.confirm(found.witness, ({ disposition }) => disposition.reasons.includes("conflict")),
        message: `the ${noun} ${first} and ${second} can both hold, which ends in a conflict`,
      };
    }
  }
}

export function* conflicts(context: AnalysisContext): Generator<AnalysisFinding> {
  const { exceptions, applies, rules, reachesRules } = context.model;
  yield* conflictsAmong(context, exceptions, applies, "exceptions");
  yield* conflictsAmong(context, rules, reachesRules, "rules");
}
