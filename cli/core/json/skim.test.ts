import { expect, test } from "bun:test";
import fc from "fast-check";
import { select } from "./pointer.ts";
import { readJson } from "./read.ts";
import { Skimmer } from "./skim.ts";
import { Plan } from "./skim-plan.ts";
import { valueIn } from "./skim-scalar.ts";
import { damagedJsonText, jsonText } from "./testing/arbitrary.ts";

test("a skimmer that has learned from earlier texts accepts exactly what the strict reader does, and finds the same parts", () => {
  const agrees = fc.property(
    fc.array(fc.oneof(jsonText, damagedJsonText), { minLength: 30, maxLength: 30 }),
    (texts) => {
      const [skimmer, root] = [new Skimmer(), new Plan()];
      const plans = { "/a": root.part("a"), "/1": root.part("1"), "/1/0": root.part("1").part("0") };
      const meanings = root.part("0").interpret((value) => value);
      for (const bytes of [...texts, ...texts].map((text) => Buffer.from(text))) {
        for (const plan of Object.values(plans)) plan.start = -1;
        const parsed = readJson({ name: "", bytes });
        meanings.last = undefined;
        expect(skimmer.skim(root, bytes, 0, bytes.length)).toBe(parsed.ok);
        if (parsed.ok) expect(meanings.last).toEqual(select(parsed.value, "/0"));
        for (const [pointer, { start, end }] of parsed.ok ? Object.entries(plans) : []) {
          expect(start < 0 ? undefined : valueIn(bytes.subarray(start, end))).toEqual(select(parsed.value, pointer));
        }
      }
    },
  );
  fc.assert(agrees, { seed: 1, numRuns: Number(process.env.JPACK_FUZZ_RUNS ?? 3000) / 15 });
}, 600_000);

test("bytes that are not UTF-8 are refused", () => {
  const bytes = Buffer.from('{"a":"\xe9"}', "latin1");
  expect(new Skimmer().skim(new Plan(), bytes, 0, bytes.length)).toBe(false);
});
