import { expect, test } from "bun:test";
import { unwrap } from "../../diagnostic/testing/unwrap.ts";
import { readWorkbook } from "./workbook.ts";
import { writeWorkbook } from "./write.ts";

function readBack(sheets) {
  return unwrap(readWorkbook({ name: "book.xlsx", bytes: unwrap(writeWorkbook(sheets)) }));
}

test("every text comes back as the same text", () => {
  const texts = ["=1+1", "007", "1-5", '<b> & "x"', "a\nb", "a\u0001b", "_x0041_", "_x0041\u0001", "😀", "TRUE"];
  const [sheet] = readBack([{ name: "Texts", rows: [texts, [], ["", "end"]], headings: [0] }]);
  expect(sheet.rows.map(({ row, cells }) => [row, cells])).toEqual([
    [1, texts],
    [3, [undefined, "end"]],
  ]);
});

test("sheet names are made legal and distinct", () => {
  const names = ["a/b", "A B", "", "History", "x".repeat(40), "x".repeat(41)];
  const sheets = readBack(names.map((name) => ({ name, rows: [["x"]] })));
  const expected = ["a b", "A B 2", "Sheet", "History 2", "x".repeat(31), `${"x".repeat(29)} 2`];
  expect(sheets.map(({ name }) => name)).toEqual(expected);
});

test("the bytes depend on no clock", () => {
  const bytes = Buffer.from(unwrap(writeWorkbook([{ name: "A", rows: [["x"]] }])));
  const noonOn1January2000 = [12 << 11, (20 << 9) | (1 << 5) | 1];
  expect([bytes.readUInt16LE(10), bytes.readUInt16LE(12)]).toEqual(noonOn1January2000);
});

test("a text that no cell can hold is refused", () => {
  expect(writeWorkbook([{ name: "A", rows: [["x".repeat(32_768)]] }]).refusal.message).toContain("32,767");
});
