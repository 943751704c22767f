import { expect, test } from "bun:test";
import { csvCell, distinctColumns } from "./write-csv.ts";

test.each([
  ["item-1", "item-1"],
  ["", ""],
  ["-40.5", "-40.5"],
  ["-$1,200", '"-$1,200"'],
  ['say "hi"\nthen', '"say ""hi""\nthen"'],
  ["=A1", "'=A1"],
  [" +A1", "' +A1"],
  ["-2+3", "'-2+3"],
  ["@SUM(A1,B1)", `"'@SUM(A1,B1)"`],
  ["＝A1", "'＝A1"],
  ["\tx", `"'\tx"`],
  ["a;=A1", '"a;=A1"'],
])("%j is written as %j", (text, cell) => expect(csvCell(text)).toBe(cell));

test("no column name is repeated, in any case, and a free one is kept", () => {
  const names = distinctColumns(["id", "kind"], ["Kind", "input:kind", "total", "", "", ""], "input:");
  expect(names).toEqual(["input:Kind (2)", "input:kind", "total", "", "input:", "input: (2)"]);
});
