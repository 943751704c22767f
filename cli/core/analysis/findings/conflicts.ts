import { abbreviate, listed, quote } from "../../diagnostic/text.ts";
import { describeCondition } from "../../evaluate/words.ts";
import type { Exception, Rule } from "../../pack/pack.ts";
import { type AnalysisContext, choicesOf } from "../context.ts";
import type { AnalysisFinding } from "../finding.ts";
import { type Claim, not } from "../logic/logic.ts";
import { type Action, ActionIndex, outcomeOf } from "../model.ts";
import { overlap, type Region } from "../region/region.ts";
import { describeRegion } from "../region/words.ts";

const LONGEST_CONDITION = 300;
const FINDING_STEPS = 1000;

/** Where one clause is true: as measured, and what it costs to say so once more. */
interface MeasuredClause {
  readonly region: Region;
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
  index: ActionIndex<Rule | Exception>,
  reached: Claim,
  noun: string,
): Generator<AnalysisFinding> {
  const { space, conditions, finder, regions, replay, fewFire } = context;
  const measuredClauses = new Map<Action, MeasuredClause>();
  const measure = (action: Action): MeasuredClause => {
    const known = measuredClauses.get(action);
    if (known) return known;
    const { when } = action.clause;
    const choices = [...new Set(choicesOf(space, when))];
    const region = regions.regionOf(conditions.of(when).isTrue, choices);
    const measured = { region, steps: 100 * choices.length * (1 + region.alternatives.length ** 2) };
    measuredClauses.set(action, measured);
    return measured;
  };
  const describe = (first: Action, second: Action): string => {
    const one = measure(first);
    const other = measure(second);
    space.budget.spend(FINDING_STEPS + one.steps + other.steps);
    if (one.region.complete && other.region.complete) return describeRegion(space, overlap(one.region, other.region));
    const words = [first, second].map(({ clause }) => abbreviate(describeCondition(clause.when), LONGEST_CONDITION));
    return `(${words.join(") and (")})`;
  };

  const deciding = actions.filter((action) => outcomeOf(action) !== undefined);
  const later = new Set(deciding);
  for (const one of deciding) {
    later.delete(one);
    for (const other of index.within([one.fires])) {
      if (!later.has(other) || outcomeOf(one) === outcomeOf(other)) continue;
      const claims = [one.fires, other.fires, reached];
      const point = finder.guess(claims);
      const found = point ? finder.at(point, claims) : finder.find(claims, fewFire);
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
  yield* conflictsAmong(context, exceptions, new ActionIndex(context.space, exceptions), applies, "exceptions");
  yield* conflictsAmong(context, rules, context.actingRules, reachesRules, "rules");
}
