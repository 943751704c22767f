import { type AnalysisContext, dimensionsOf } from "../context.ts";
import type { AnalysisFinding } from "../finding.ts";
import { describeRegion } from "../region/words.ts";
import { GRADE } from "../space/samples.ts";

function describeGap(grade: number): string {
  if (grade >= GRADE.missing) return "some inputs match no rule, but only with a missing or odd value";
  return grade === GRADE.strained
    ? "some complete inputs match no rule, though only with an unusual value such as the witness has"
    : "some ordinary inputs match no rule, and there is no fallback outcome";
}

export function* gaps({ space, model, finder, regions, replay, fewFire }: AnalysisContext): Generator<AnalysisFinding> {
  const found = model.pack.fallbackOutcome === undefined && finder.find([model.usesFallback], fewFire);
  if (!found) return;
  const read = model.pack.rules.flatMap(({ when }) => dimensionsOf(space, when));
  yield {
    kind: "gap",
    severity: found.grade < GRADE.missing ? "warning" : "note",
    pointer: "/rules",
    when: describeRegion(regions.regionOf(model.usesFallback, read, found.witness)),
    witness: replay.confirm(found.witness, ({ disposition }) => disposition.reasons.includes("no-match")),
    message: describeGap(found.grade),
  };
}
