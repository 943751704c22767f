import { type AnalysisContext, choicesOf } from "../context.ts";
import type { AnalysisFinding } from "../finding.ts";
import { type Box, intersection, sideOf } from "../geometry/box.ts";
import { merged, someUncovered, uncovered } from "../geometry/uncovered.ts";
import { attempt, Budget, WORK_BUDGET } from "../logic/budget.ts";
import { ALWAYS, type Choice, NEVER, not } from "../logic/logic.ts";
import { isSubset } from "../logic/runs.ts";
import { type Region, regionOfBox } from "../region/region.ts";
import { describeRegion } from "../region/words.ts";
import type { Found } from "../space/finder.ts";
import { GRADE } from "../values/samples.ts";

/** Rules that are not laid out like a table leave a gap that is better told as one region than in so many boxes. */
const BOXES_PER_RULE = 4;
const SPARE_BOXES = 8;
const PIECES_PER_BOX = 4;
const BOXES_BUDGET = WORK_BUDGET / 4;

function describeGap(grade: number): string {
  if (grade >= GRADE.missing) return "some inputs match no rule, but only with a missing or odd value";
  return grade === GRADE.strained
    ? "some complete inputs match no rule, though only with an unusual value such as the witness has"
    : "some ordinary inputs match no rule, and there is no fallback outcome";
}

/** The gaps, if the pack's clauses are boxes: all those among complete inputs, or else one of the others. */
function gapBoxes({ space, model }: AnalysisContext): Box<Choice>[] | undefined {
  const stopping = model.exceptions.map(({ clause, acts, doubts }) =>
    clause.effect === "suppress-rule" ? doubts : acts,
  );
  const acting = [...stopping, ...model.rules.map(({ acts }) => acts)].map((claim) => space.hulls.of(claim));
  const scope = space.hulls.ofAll([model.applies, not(model.lacksEvidence), not(model.isUnsureOfEvidence)]);
  if (space.coherent !== ALWAYS || ![scope, ...acting].every(({ isExact }) => isExact)) return undefined;
  const { box: within } = scope;
  if (!within) return [];
  const boxes = acting.flatMap(({ box }) => box ?? []);
  const most = SPARE_BOXES + BOXES_PER_RULE * boxes.length;
  const budget = new Budget(BOXES_BUDGET);
  const tried = attempt(() => {
    const complete = intersection([space.complete, within]);
    const pieces: Box<Choice>[] = [];
    for (const piece of complete ? uncovered(complete, boxes, budget) : []) {
      if (pieces.push(piece) > PIECES_PER_BOX * most) return undefined;
    }
    const found = merged(pieces, budget);
    if (found.length > 0) return found;
    const odd = someUncovered(within, space.complete, boxes, budget);
    return odd ? [odd] : [];
  });
  return tried.exact && tried.value && tried.value.length <= most ? tried.value : undefined;
}

export function* gaps(context: AnalysisContext): Generator<AnalysisFinding> {
  const { space, model, finder, regions, replay, fewFire } = context;
  if (model.pack.fallbackOutcome !== undefined || model.usesFallback === NEVER) return;
  const gap = ({ witness, grade }: Found, region: Region): AnalysisFinding => ({
    kind: "gap",
    severity: grade < GRADE.missing ? "warning" : "note",
    pointer: "/rules",
    when: describeRegion(space, region),
    witness: replay.confirm(witness, ({ disposition }) => disposition.reasons.includes("no-match")),
    message: describeGap(grade),
  });
  const boxes = gapBoxes(context);
  if (boxes?.length === 0) return;
  const picked = (boxes ?? []).map((box) => ({ box, found: finder.at(finder.pick(box), [space.logic.inside(box)]) }));
  if (picked.some(({ found }) => found.grade < GRADE.missing)) {
    for (const { box, found } of picked) {
      const telling = [...box].filter(([choice, side]) => !isSubset(sideOf(space.complete, choice), side));
      yield gap(found, regionOfBox(new Map(telling)));
    }
    return;
  }
  const found = picked.find(({ found }) => !found.witness.assumes)?.found ?? finder.find([model.usesFallback], fewFire);
  if (!found) return;
  const read = model.pack.rules.flatMap(({ when }) => choicesOf(space, when));
  yield gap(found, regions.regionOf(model.usesFallback, read, found.point));
}
