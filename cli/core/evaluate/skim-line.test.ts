import { expect, test } from "bun:test";
import fc from "fast-check";
import { readJson } from "../json/read.ts";
import { stringify } from "../json/stringify.ts";
import { damaged, respelled } from "../json/testing/arbitrary.ts";
import { uncomparableFacts } from "./comparable.ts";
import { lineSkimmer } from "./skim-line.ts";
import { arbitraryEvidence, arbitraryFacts, arbitraryPack } from "./testing/arbitrary.ts";
import { evaluatorOf } from "./testing/packs.ts";

const item = fc
  .record({ id: fc.constantFrom(undefined, "a", "é", "", 7), facts: arbitraryFacts, evidence: arbitraryEvidence })
  .map((value) => stringify(value));
const lines = fc.array(fc.oneof(item, respelled(item), damaged(item)), { minLength: 40, maxLength: 40 });

test("a skimmed line gets the decision that reading it in full gives", () => {
  let skimmed = 0;
  const agrees = fc.property(arbitraryPack, lines, (pack, texts) => {
    const evaluator = evaluatorOf(pack);
    const skimmer = lineSkimmer(evaluator);
    for (const text of texts) {
      const bytes = Buffer.from(`\n${text}}]"`);
      const decision = skimmer.decide(bytes, 1, bytes.length - 3);
      if (decision === undefined) continue;
      skimmed++;
      const { id = "", facts, evidence, ...others } = readJson({ name: "", bytes: bytes.subarray(1, -3) }).value;
      expect([id, others]).toEqual([bytes.toString("utf8", skimmer.idStart, skimmer.idEnd), {}]);
      expect(decision).toBe(evaluator.decide(facts, evidence).value);
      expect(uncomparableFacts(evaluator.pack, facts)).toEqual([]);
    }
  });
  fc.assert(agrees, { seed: 1, numRuns: Number(process.env.JPACK_FUZZ_RUNS ?? 3000) / 15 });
  expect(skimmed).toBeGreaterThan(200);
}, 600_000);
