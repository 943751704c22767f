import { expect, test } from "bun:test";
import fc from "fast-check";
import { ok } from "../diagnostic/result.ts";
import { arbitraryEvidence, arbitraryFacts, arbitraryPack } from "../evaluate/testing/arbitrary.ts";
import { model } from "../evaluate/testing/model.ts";
import { evaluatorOf, outcome, packWith } from "../evaluate/testing/packs.ts";
import { sourceFromText } from "../json/source.ts";
import { stringify } from "../json/stringify.ts";
import { damaged, respelled } from "../json/testing/arbitrary.ts";
import { readMatrix } from "./read-matrix.ts";
import { runMatrices } from "./run.ts";
import { skimMatrix } from "./skim-matrix.ts";

const extras = fc.oneof(
  { weight: 12, arbitrary: fc.constant({}) },
  fc.constantFrom(
    { origin: "past" },
    { focus: "why" },
    { expectedDisposition: outcome("no") },
    { evidenceAvailability: null },
  ),
);
const inputs = fc.array(fc.tuple(arbitraryFacts, arbitraryEvidence, extras), { minLength: 25, maxLength: 25 });

const cases = fc.tuple(arbitraryPack, inputs, fc.boolean()).chain(([pack, given, indent]) => {
  const rows = given.map(([facts, evidenceAvailability, more], index) => ({
    id: `r${index}${index % 3 === 0 ? "é" : ""}`,
    facts,
    evidenceAvailability,
    expectedDisposition: model(pack, facts, evidenceAvailability),
    ...more,
  }));
  const text = fc.constant(stringify({ cases: rows }, { indent }));
  return fc.tuple(fc.constant(pack), fc.oneof(text, respelled(text), damaged(text)));
});

test("a skimmed matrix runs exactly as one read in full", () => {
  let repeats = 0;
  const agrees = fc.property(cases, fc.boolean(), ([pack, text], omitPassedRows) => {
    const [evaluator, source] = [evaluatorOf(pack), sourceFromText("m.json", text)];
    const matrix = skimMatrix(source, evaluator);
    if (matrix === undefined) return;
    repeats += matrix.skimmed.rows.filter((row) => row && !("id" in row)).length;
    const run = (one) =>
      stringify(runMatrices(ok(evaluator), [one], { omitPassedRows, select: (id) => !id.endsWith("0") }));
    expect(run(matrix)).toBe(run(readMatrix(source).value));
  });
  fc.assert(agrees, { seed: 1, numRuns: Number(process.env.JPACK_FUZZ_RUNS ?? 3000) / 20 });
  expect(repeats).toBeGreaterThan(500);
}, 600_000);

test("many failing rows are reported alike, skimmed or read in full", () => {
  const many = fc.tuple(arbitraryPack, fc.array(arbitraryFacts, { minLength: 8, maxLength: 8 }));
  const agrees = fc.property(many, ([pack, facts]) => {
    const cases = Array.from({ length: 400 }, (_, index) => ({
      id: `é${index}`,
      facts: facts[index % facts.length],
      expectedDisposition: outcome(index % 3 === 0 ? "yes" : "no"),
    }));
    const [evaluator, source] = [evaluatorOf(pack), sourceFromText("m.json", stringify({ cases }))];
    const run = (matrix) => stringify(runMatrices(ok(evaluator), [matrix]));
    const whole = readMatrix(source).value;
    expect(run(skimMatrix(source, evaluator) ?? whole)).toBe(run(whole));
  });
  fc.assert(agrees, { seed: 1, numRuns: 12 });
}, 600_000);

const row = (id, more = "") => `{"id":${id},"facts":{},"expectedDisposition":${stringify(outcome("yes"))}${more}}`;

test.each([
  `{"cases":[${row('"a"')},${row('"b"')},${row('"a"')}]}`,
  `{"cases":[${row('"a"')},${row('"\\u0061"')}]}`,
  `{"cases":[${row('"a"')},${row('""')}]}`,
  `{"cases":[${row('"a"')},${row("1")}]}`,
  `{"cases":[${row('"a"')},${row('"b"', ',"focus":1')}]}`,
  `{"cases":[${row('"a"')},${row('"b"', ',"Origin":""')}]}`,
  `{"cases":[${row('"a"')},${row('"b"', ',"facts":1')}]}`,
  `{"cases":[${row('"a"')},${row('"b"').replace('"facts":{},', "")}]}`,
  `{"cases":[${row('"a"')}],"matrixVersion":1}`,
  `{"cases":[${row('"a"')}],"more":1}`,
  `{"cases":{"0":${row('"a"')}}}`,
  `[{"cases":[${row('"a"')}]}]`,
])("an invalid matrix is left to the full reader: %#", (text) => {
  const source = sourceFromText("m.json", text);
  expect([skimMatrix(source, evaluatorOf(packWith())), readMatrix(source).ok]).toEqual([undefined, false]);
});
