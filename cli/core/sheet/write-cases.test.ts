import { expect, test } from "bun:test";
import { unwrap } from "../diagnostic/testing/unwrap.ts";
import { readSheetInputs } from "./read-cases.ts";
import { packOf } from "./testing/sheets.ts";
import { writeCases } from "./write-cases.ts";

const PACK = packOf([
  ["/order/total", "greater-than", "1000"],
  ["/id", "equals", "=1+1"],
  ["/city", "in", ["Zürich", "007"]],
  ["/to/city", "equals", ["a", "b"]],
  ["/gift", "equals", true],
]);
const caseOf = (id, facts) => ({ id, origin: "generated", facts, rationale: "It sits on a limit, as none does." });
const CASES = [
  caseOf("a", { order: { total: "-2.5" }, id: "=1+1", city: "007", to: { city: ["a", "b"] }, gift: false }),
  { ...caseOf("b", { city: "Zürich" }), evidenceAvailability: { "proof-of-payment": "absent" } },
  caseOf("c", {}),
];

function readBack(name, cases) {
  const { bytes, leftOut } = unwrap(writeCases(name, PACK, cases));
  return { rows: unwrap(readSheetInputs({ name, bytes }, [PACK])).rows, leftOut };
}

test.each(["x.csv", "x.tsv", "x.xlsx"])("%s reads back as the same inputs", (name) => {
  const { rows, leftOut } = readBack(name, CASES);
  expect(leftOut).toEqual([]);
  expect(rows.map(({ id, inputs }) => [id, inputs[0].facts, inputs[0].evidence])).toEqual(
    CASES.map(({ id, facts, evidenceAvailability = {} }) => [id, facts, evidenceAvailability]),
  );
});

test("a number that could be a thousand is written so that it cannot", () => {
  const { rows } = readBack("x.xlsx", [caseOf("a", { order: { total: "1.125" } })]);
  expect(rows[0].inputs[0].facts.order.total).toBe("1.1250");
});

test("a case that no cell can hold is left out, and named", () => {
  const odd = [caseOf("empty", { city: "" }), caseOf("folded", { city: "zürich" }), caseOf("typed", { gift: "maybe" })];
  const { rows, leftOut } = readBack("x.csv", [...odd, ...CASES]);
  expect(leftOut).toEqual(["empty", "folded", "typed"]);
  expect(rows).toHaveLength(CASES.length);
});
