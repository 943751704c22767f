import { expect, test } from "bun:test";
import fc from "fast-check";
import { uncomparableFacts } from "./comparable.ts";
import { MOST_NEAREST, nearestOf } from "./nearness.ts";
import { arbitraryEvidence, arbitraryFacts, arbitraryPack } from "./testing/arbitrary.ts";
import { evaluatorOf } from "./testing/packs.ts";
import { doubtfulEntries, traceOf } from "./trace.ts";

const withDoubts = (entries) => entries.filter(({ unknownCauses, typeMismatches }) => unknownCauses || typeMismatches);

test("what is skipped for facts of fitting types would have found nothing", () => {
  const seen = { fitting: 0, misfitting: 0, doubts: 0 };
  const cases = fc.array(fc.tuple(arbitraryFacts, arbitraryEvidence), { minLength: 12, maxLength: 12 });
  const agrees = fc.property(arbitraryPack, cases, (pack, inputs) => {
    const evaluator = evaluatorOf(pack);
    for (const [facts, evidence] of inputs) {
      const observation = evaluator.observe(facts, evidence).value;
      const fullTrace = traceOf({ ...observation, hasFittingTypes: false });
      expect(traceOf(observation)).toEqual(fullTrace);
      expect(withDoubts(doubtfulEntries(observation))).toEqual(withDoubts(fullTrace));
      if (observation.hasFittingTypes) expect(uncomparableFacts(evaluator.pack, facts, "some")).toEqual([]);
      seen[observation.hasFittingTypes ? "fitting" : "misfitting"]++;
      seen.doubts += withDoubts(fullTrace).length;
    }
  });
  fc.assert(agrees, { seed: 1, numRuns: 200 });
  expect(Math.min(...Object.values(seen))).toBeGreaterThan(100);
}, 60_000);

test("the nearest few are the first of a stable sort", () => {
  const distances = fc.array(fc.record({ failing: fc.nat(2), gap: fc.constantFrom(0, 0.5, 1) }));
  const agrees = fc.property(distances, (all) => {
    const positions = [...all.keys()];
    const sorted = positions.toSorted((a, b) => all[a].failing - all[b].failing || all[a].gap - all[b].gap);
    expect(nearestOf(positions, (position) => all[position])).toEqual(sorted.slice(0, MOST_NEAREST));
  });
  fc.assert(agrees, { seed: 1 });
});
