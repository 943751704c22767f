import type { Finding } from "../finding.ts";
import { describeRegion } from "../region/words.ts";
import { dimensionsOf, type Study } from "../study.ts";

export function* gaps({ space, model, finder, surveyor, replay, quiet }: Study): Generator<Finding> {
  const found = model.pack.fallbackOutcome === undefined && finder.find([model.usesFallback], quiet);
  if (!found) return;
  const read = model.pack.rules.flatMap(({ when }) => dimensionsOf(space, when));
  yield {
    kind: "gap",
    severity: found.ordinary ? "warning" : "note",
    pointer: "/rules",
    when: describeRegion(surveyor.regionOf(model.usesFallback, read, found.witness)),
    witness: replay.confirm(found.witness, ({ disposition }) => disposition.reasons.includes("no-match")),
    message: found.ordinary
      ? "some ordinary inputs match no rule, and there is no fallback outcome"
      : "some inputs match no rule, but only with a missing or odd value",
  };
}
