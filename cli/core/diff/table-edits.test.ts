import { expect, test } from "bun:test";
import fc from "fast-check";
import { decision, decisionTable, load, model, page } from "../source/testing/pages.ts";
import { diffGrids } from "./grid.ts";
import { packEdits } from "./pack-edits.ts";

const INPUTS = ["Input|Type", "tier|text", "price|decimal"];
const DECISION = ["Rule|price|-> outcome", "large|> 500|deny", "other|-|refund"];
const WINDOW = ["tier|-> window", '"basic"|30', '"gold"|60'];

function told(old, next, name) {
  const [before, after] = [old, next].map((text) => load(text, name).validation.value);
  return packEdits(before, after).map(({ message }) => message);
}

function edited(changes) {
  const sections = {
    Inputs: INPUTS,
    Formulas: ["Name|Formula", "net|price * 0.8"],
    "window (unique)": WINDOW,
    "Decision (first)": DECISION,
  };
  const next = Object.entries({ ...sections, ...changes }).filter(([, lines]) => lines);
  return told(page(sections), page(Object.fromEntries(next)));
}

test.each([
  [
    { "Decision (first)": DECISION.with(1, "large|> 750|deny") },
    ["`price` in the row `large` of `Decision` went from `> 500` to `> 750`"],
  ],
  [
    { "Decision (first)": DECISION.with(1, "big|> 500|deny") },
    ["the name of row 1 of `Decision` went from `large` to `big`"],
  ],
  [
    { "Decision (first)": ["Rule|price|tier|-> outcome", 'large|> 500|"basic"|deny', "other|-|-|refund"] },
    [
      "the column `tier` was added to `Decision`",
      '`tier` in the row `large` of `Decision` went from anything to `"basic"`',
    ],
  ],
  [
    { "window (unique)": [WINDOW[0], WINDOW[1], '"silver"|45', '"gold"|90'] },
    [
      'row 2 was added to `window`: when `tier` is `"silver"`, `window` is `45`',
      '`window` in row 3 (`"gold"`) of `window` went from 60 to 90',
    ],
  ],
  [
    { "window (unique)": undefined, "window (first)": WINDOW },
    ["the hit policy of `window` went from `unique` to `first`"],
  ],
  [{ "window (unique)": undefined }, ["the table `window`, of 2 rows, was removed"]],
  [{ Formulas: ["Name|Formula", "net|price * 0.75"] }, ["the formula `net` went from `price * 0.8` to `price * 0.75`"]],
  [
    { Inputs: INPUTS.with(2, "price|decimal >= 0") },
    ["the type of the input `price` went from `decimal` to `decimal >= 0`"],
  ],
  [{ "Decision (first)": DECISION.with(2, "other||refund") }, []],
])("%# a table pack's edit", (changes, messages) => {
  expect(edited(changes)).toEqual(messages);
});

test("a row that moved is one edit", () => {
  expect(edited({ "window (unique)": [WINDOW[0], WINDOW[2], WINDOW[1]] })).toEqual([
    expect.stringContaining("moved from position"),
  ]);
});

test("a DMN model's cells are told by their row", () => {
  const dish = (most) =>
    model(
      decision(
        "Dish",
        decisionTable(
          "FIRST",
          ["guests:number"],
          ["dish"],
          [
            [`<= ${most}`, '"Steak"'],
            ["-", '"Stew"'],
          ],
        ),
      ),
    );
  expect(told(dish(8), dish(9), "dish.dmn")).toEqual(["`guests` in row 1 of `Dish` went from `<= 8` to `<= 9`"]);
});

test("every row of either version is in the alignment once, and the new ones keep their order", () => {
  const columns = ["a", "b", "c"].map((header) => ({ header, role: header === "c" ? "result" : "test" }));
  const row = fc.record({
    name: fc.constant(undefined),
    cells: fc.array(fc.constantFrom("1", "2", "3"), { minLength: 3, maxLength: 3 }),
  });
  const aligned = fc.property(fc.array(row), fc.array(row), (old, next) => {
    const { rows } = diffGrids({ columns, rows: old }, { columns, rows: next });
    expect(rows.flatMap((each) => each.next ?? [])).toEqual([...next.keys()]);
    expect(rows.flatMap((each) => each.old ?? []).sort((a, b) => a - b)).toEqual([...old.keys()]);
  });
  fc.assert(aligned, { seed: 1, numRuns: 200 });
});

test("a formula that lists texts is told as a set, unless its order changes too", () => {
  const having = (list) =>
    page({ Inputs: INPUTS, Formulas: ["Name|Formula", `eu|${list}`], "Decision (first)": DECISION });
  const old = having('["DE", "GB", "FR"]');
  expect(told(old, having('["DE", "FR", "HR"]'))).toEqual(["`GB` left the set `eu`", "`HR` joined the set `eu`"]);
  expect(told(old, having('["FR", "DE"]'))).toEqual([
    'the formula `eu` went from `["DE", "GB", "FR"]` to `["FR", "DE"]`',
  ]);
});
