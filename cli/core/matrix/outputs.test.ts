import { expect, test } from "bun:test";
import { ok } from "../diagnostic/result.ts";
import { unwrap } from "../diagnostic/testing/unwrap.ts";
import { evaluatorOf, factsPack } from "../evaluate/testing/packs.ts";
import { sourceFromText } from "../json/source.ts";
import { readMatrix } from "./read-matrix.ts";
import { runMatrices } from "./run.ts";

const EVALUATOR = evaluatorOf(
  factsPack(
    {
      inputs: { price: "decimal >= 0", code: "text", at: "date-time" },
      formulas: { total: "price * 2", parts: "[price, 1]", label: "code", due: "at", nothing: "null" },
      outputs: ["total", "parts", "label", "due", "nothing"],
    },
    {
      rules: [
        {
          id: "large",
          description: "Large.",
          when: { op: "fact", path: "/total", operator: "greater-than-or-equal", value: "5" },
          outcome: "yes",
          onUnknown: "escalate",
        },
      ],
    },
  ),
);
const FACTS = { price: 2.5, code: "1.0", at: "2026-03-01T09:00:00+01:00" };
const YES = { kind: "outcome", outcomeId: "yes", reasons: [], handoff: { state: "none" } };

function read(row) {
  const cases = [{ id: "a", facts: FACTS, expectedDisposition: YES, ...row }];
  return readMatrix(sourceFromText("m.json", JSON.stringify({ cases })));
}

const run = (row) => unwrap(runMatrices(ok(EVALUATOR), [unwrap(read(row))]));

test.each([
  { total: 5 },
  { total: "5.00" },
  { parts: ["2.50", 1] },
  { label: "1.0" },
  { due: "2026-03-01T10:00:00.0+02:00" },
  { nothing: null },
  {},
])("the outputs %j are met", (expectedOutputs) => expect(run({ expectedOutputs }).summary.passed).toBe(1));

test.each([
  [{ total: "5.01" }, "expected the output `total` to be 5.01, got 5"],
  [{ total: null }, "expected the output `total` to be null, got 5"],
  [{ parts: [2.5] }, 'expected the output `parts` to be [2.5], got ["2.5","1"]'],
  [{ label: "1" }, 'expected the output `label` to be "1", got "1.0"'],
  [{ due: "2026-03-01T09:00:00Z" }, "expected the output `due`"],
  [{ totl: 5 }, "the pack has no output `totl` (did you mean `total`?)"],
])("the outputs %j are not", (expectedOutputs, detail) => {
  expect(run({ expectedOutputs }).rows[0]).toMatchObject({
    status: "mismatch",
    detail: expect.stringContaining(detail),
  });
});

test("a failure holds both sets of outputs, and the formulas behind them", () => {
  const [row] = run({ expectedOutputs: { total: 6 } }).rows;
  expect(row).toMatchObject({ expectedOutputs: { total: 6 }, actualOutputs: { total: "5" } });
  expect(row.explanation.formulas[0]).toMatchObject({ name: "total", formula: "price * 2" });
});

test("only a row that expects an outcome can expect outputs", () => {
  const error = { expectedDisposition: undefined, expectedErrorClass: "malformed-input" };
  expect(read({ ...error, expectedOutputs: { total: 5 } }).refusal.message).toContain("expects no outcome");
  expect(read({ expectedOutputs: [] }).refusal.message).toContain("must be an object");
  expect(run({ ...error, facts: { price: -1 } }).summary.passed).toBe(1);
});

test("a row covers the boundary that a formula's value sits on", () => {
  const boundary = (facts) => run({ facts }).coverage.find(({ probe }) => probe.startsWith("boundary")).status;
  expect(boundary(FACTS)).toBe("covered");
  expect(boundary({ ...FACTS, price: 3, total: "5" })).toBe("missing");
});
