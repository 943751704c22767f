import { expect, test } from "bun:test";
import { stringify } from "../json/stringify.ts";
import { factsOf, notesOf, packOf } from "./testing/sheets.ts";

const THRESHOLD = ["greater-than", "10"];

function typed(cell, ...uses) {
  const read = factsOf(`x\n"${cell.replaceAll('"', '""')}"`, packOf(uses.map((use) => ["/x", ...use])));
  return typeof read === "string" ? read : stringify(read[0].x);
}

test.each([
  ["TRUE", [["equals", true]], "true"],
  ["n", [["equals", true]], "false"],
  ["1", [["not-equals", false]], "true"],
  ["$1,200.50", [THRESHOLD], '"1200.50"'],
  ["9007199254740993", [["equals", 3]], "9007199254740993"],
  ["(40)", [["equals", 3]], "-40"],
  ["GOLD\u200b", [["equals", "gold"]], '"gold"'],
  ["Zu\u0308rich", [["equals", "Zürich"]], '"Zürich"'],
  ["Möller", [["equals", "Müller"]], '"Möller"'],
  ["серебро", [["equals", "золото"]], '"серебро"'],
  ["007", [["equals", "gold"]], '"007"'],
  ["100.0", [THRESHOLD, ["equals", "100"]], '"100"'],
  ["'007", [["equals", "007"]], '"007"'],
  ['="007"', [["equals", "007"]], '"007"'],
  ["O’Brien", [["equals", "O'Brien"]], `"O'Brien"`],
  ["1–10", [["equals", "1-10"]], '"1-10"'],
  ["#SALE!", [["equals", "#SALE!"]], '"#SALE!"'],
  ["NULL", [["equals", "NULL"]], '"NULL"'],
  ["no", [["in", ["NO", "SE"]]], '"NO"'],
  ["N/A", [THRESHOLD, ["equals", "n/a"]], '"n/a"'],
  ["12,5", [THRESHOLD, ["equals", "n/a"]], '"12.5"'],
  ["yes", [["in", [true, "pending"]]], "true"],
  ["null", [["equals", null]], "null"],
  ["other", [["equals", null]], '"other"'],
  ['["a", 1.0]', [["equals", ["a"]]], '["a",1.0]'],
])("%s, compared as %j, is %s", (cell, uses, value) => expect(typed(cell, ...uses)).toBe(value));

test.each([
  ["GOLD", [["in", ["gold", "Gold"]]], "may mean `gold` or `Gold`"],
  ["-", [THRESHOLD], "may mean 0 or a missing value"],
  ["17.02.2005", [THRESHOLD], "is a date, not a number"],
  ['"', [["equals", "gold"]], "is a ditto mark"],
  ["maybe", [["equals", true]], "is not true or false"],
  ["ten", [THRESHOLD], "row 2, column A (`x`): `ten` is not a number"],
  ["15%", [THRESHOLD], "is a percentage"],
  ["1.23457E+11", [THRESHOLD], "has lost some of its digits"],
  ["1.23457E+11", [["equals", "123456789012"]], "has lost some of its digits"],
  ["#N/A", [["equals", "gold"]], "is a spreadsheet error"],
  ["2134", [["equals", "02134"]], "with its zeros dropped"],
  ["3/1/2024", [["equals", "2024-03-01"]], "is not a date as the pack writes them"],
  ["ZÃ¼rich", [["equals", "Zürich"]], "in another encoding"],
  ["ZŸrich", [["equals", "Zürich"]], "in another encoding"],
  ["Z?rich", [["equals", "Zürich"]], "in another encoding"],
  ["çîëîòî", [["equals", "золото"]], "in another encoding"],
  ["1O0", [THRESHOLD, ["equals", "n/a"]], "is not a number"],
  ["1", [["in", [true, 1]]], "fits more than one of the types"],
  ["5", [THRESHOLD, ["equals", 5]], "fits more than one of the types"],
  ["a, b", [["equals", ["a"]]], "is not a JSON array"],
])("%s, compared as %j, is refused: %s", (cell, uses, cause) => expect(typed(cell, ...uses)).toContain(cause));

const RESPELLINGS = {
  7995: [
    "7995.0",
    "7995,00",
    "7,995",
    "7.995,00",
    "7 995",
    "07995",
    "7.995E+03",
    "$7,995.00",
    "8.00E+03",
    "7994.99999999999999",
  ],
  "3.10": ["3.1", "3,1", "03. Okt", "03.10.2025", "3.1000000000000001"],
  Zürich: ["Zurich", "ZURICH", "Zuerich", "Z&uuml;rich", "Z%C3%BCrich", "Z\\u00fcrich"],
  Łódź: ["Lodz"],
  shop: ["shop.", '"shop"', "shop;", "shop_x000D_"],
  "in progress": ["in_progress", "in-progress", "InProgress"],
  "R&D": ["R&amp;D"],
  "-high": ["=-high"],
  NO: ["FALSE"],
  123456789012: ["1.23457e+11", "1.23457E11"],
  "+4930123": ["4930123"],
  "12E3": ["12000", "1.20E+04"],
  "10%": ["0.1", "10.00%", "10,0 %"],
  "1 1/2": ["1.5"],
  "4111111111111111": ["4111111111111110", "4.11111E+15", "4111111111111110.0"],
  "1-10": [
    "10.I",
    "10.1.",
    "10-Ιαν",
    "10-Jan",
    "01. Okt",
    "1-oct.",
    "10-janv",
    "01.окт",
    "1/10/2025",
    "2025-01-10",
    "45667",
    "1月10日",
    "01-10",
  ],
  "11-50": ["Nov-50", "nov. 50", "11/1/1950", "18568"],
  "1/2": ["2-Jan", "01-Feb"],
  "1.2.3": ["01.02.2003"],
  SEPT2: ["2-Sep"],
  "2024-12": ["Dec-24", "2024-12-01", "December 2024"],
  "12/25/2024": ["25.12.2024", "12/25/24", "25-Dec"],
  "9:30": ["09:30:00", "9:30 AM", "0.395833333"],
  true: ["WAHR", "VERDADERO", "1"],
  "2024-12-25": [
    ...["2024-12-25 00:00:00", "2024-12-25T00:00:00.000Z", "2024-12-24T23:00:00Z", "45651", "45651.0", "20241225"],
    ...["25-Dec", "Dec 25", "Wednesday, December 25, 2024", "Mittwoch, 25. Dezember 2024", "25 de diciembre de 2024"],
    ...["12/25/24 12:00 AM", "2024/12/25", "2024年12月25日", "2024. 12. 25.", "12/25", "25.12."],
    ...["45,651", "1735084800", "25.12.2024 г.", "Wed Dec 25 2024 00:00:00 GMT+0100 (CET)", "٢٥/١٢/٢٠٢٤"],
  ],
  "2024-12-25T09:30:00Z": ["2024-12-25 09:30", "2024-12-25", "12/25/2024 9:30"],
};
const OTHER_VALUES = {
  7995: ["5411", "79950", "7995a"],
  "3.10": ["3.11", "3.10.2", "10.3"],
  $5: ["€5"],
  "A+": ["A", "A-"],
  "<5": [">5", "5"],
  "1.5": ["15"],
  NO: ["NE"],
  が: ["か"],
  "4111111111111111": ["4111111111111112"],
  "1-10": ["51-200", "10-pack", "10 kg", "11-Jan", "May"],
  "02/01/2024": ["01/02/2024"],
  "9:30": ["9:30 PM"],
  "2024-12-25": ["2024-12-24", "never"],
  "2024-12-25T09:30:00Z": ["2024-12-25T09:30:05Z"],
  voucher: ["#A17", "#FFF", "#general", "#1", "Error: late"],
};
const pairs = (cells) => Object.entries(cells).flatMap(([literal, texts]) => texts.map((text) => [text, literal]));

test.each(pairs(RESPELLINGS))("%s is refused as a respelling of %s", (cell, literal) => {
  expect(typed(cell, ["equals", literal])).toMatch(/may be the pack's|as the pack writes them|lost some of its digits/);
});

test.each(pairs(OTHER_VALUES))("%s is another value than %s", (cell, literal) => {
  expect(typed(cell, ["equals", literal])).toBe(JSON.stringify(cell));
});

test.each([
  ...["#WERT!", "#BEZUG!", "#NV", "#VALEUR!", "#NOM?", "#N/D", "#¡VALOR!", "#¿NOMBRE?", "#¡DIV/0!", "#N/B"],
  ...[
    "#DEEL/0!",
    "#ЗНАЧ!",
    "#Н/Д",
    "#ÉRTÉK!",
    "#YOK",
    "#NENÍ_K_DISPOZICI",
    "#GETTING_DATA",
    "#n/a",
    "#REF",
    "Fehler:502",
    "Err :522",
  ],
])("%s is an error", (cell) => expect(typed(cell, ["equals", "gold"])).toContain("is a spreadsheet error"));

test.each(["NULL", "\\N", "NaN", "<NA>", "(null)"])("%s is no text", (cell) => {
  expect(typed(cell, ["equals", "gold"])).toContain("mark for a missing value");
});

test.each([
  ["WAHR", "FALSCH"],
  ["VRAI", "FAUX"],
  ["Verdadero", "Falso"],
  ["ИСТИНА", "ЛОЖЬ"],
  ["DOĞRU", "YANLIŞ"],
  ["PRAWDA", "FAŁSZ"],
  ["ΑΛΗΘΕΣ", "ΨΕΥΔΕΣ"],
  ["t", "f"],
])("%s and %s are Booleans", (yes, no) => {
  expect([yes, no].map((cell) => typed(cell, ["equals", true]))).toEqual(["true", "false"]);
});

test.each([" $-   ", "$ -", " -   € ", "£-", "CHF -", " -   "])("%j is zero", (cell) => {
  expect(typed(cell, THRESHOLD)).toBe('"0"');
});

test.each([
  ["mW", "MW", "`mW` is read as the pack's `MW`"],
  ["admın", "admin", "`admın` is read as the pack's `admin`"],
  ["NA", "XK", "`NA` is read as text"],
  ["None", "XK", "`None` is read as text"],
])("%s, compared with %s, is named", (cell, literal, note) => {
  expect(notesOf(`x\n${cell}\n${cell}`, packOf([["/x", "equals", literal]]))).toEqual([expect.stringContaining(note)]);
});

test("notes on a column stop, and say so", () => {
  const cells = Array.from({ length: 30 }, (_, dots) => `gold${"!".repeat(dots + 1)}`);
  const notes = notesOf(["x", ...cells].join("\n"), packOf([["/x", "equals", "gold"]]));
  expect(notes).toHaveLength(21);
  expect(notes.at(-1)).toContain("more cells are in doubt");
});
