import { expect, test } from "bun:test";
import { unwrap } from "../diagnostic/testing/unwrap.ts";
import { compile } from "../evaluate/evaluator.ts";
import { load, page } from "./testing/pages.ts";
import { withTable } from "./with-table.ts";

const packOf = (limit, ...rows) =>
  unwrap(
    load(
      page({
        Inputs: ["Input|Type", "n|integer"],
        "limit (first)": ["n|-> limit", `-|${limit}`],
        "Decision (first)": ["n|-> outcome|-> fee", ...rows, "> 8|no|3", "-|yes|4"],
      }),
    ).evaluator,
  ).pack;

function answers(pack) {
  const evaluator = compile(pack);
  return [0, 2, 4, 6, 9]
    .map((n) => unwrap(evaluator.decide({ n })))
    .map(({ canonical, outputs }) => [canonical, outputs]);
}

test("a pack with one table replaced answers as the page so edited does", () => {
  const before = packOf(3, "0|not-applicable|0", "<= limit|no|1");
  const rowsEdited = packOf(3, "> limit + 2|handoff|0", "2|no|n");
  const limitEdited = packOf(5, "0|not-applicable|0", "<= limit|no|1");
  expect(answers(withTable(before, rowsEdited.tables.decision))).toEqual(answers(rowsEdited));
  expect(answers(withTable(before, limitEdited.tables.formulas[0]))).toEqual(answers(limitEdited));
  expect(answers(before)).not.toEqual(answers(limitEdited));
});
