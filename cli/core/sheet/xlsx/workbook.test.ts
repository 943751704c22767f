import { expect, test } from "bun:test";
import fc from "fast-check";
import { strToU8, zipSync } from "fflate";
import writeXlsxFile from "write-excel-file/node";
import { readSheetInputs } from "../read-cases.ts";
import { factsOf, fileOf, ORDERS, packOf, sheetOf, textCell, workbookOf } from "../testing/sheets.ts";
import { readWorkbook } from "./workbook.ts";

const AMOUNT = packOf([["/x", "less-than", "1"]]);
const DAY = packOf([["/x", "equals", "2024-03-01"]]);
const CODE = packOf([["/x", "equals", "007"]]);
const CASES = sheetOf([textCell("total") + textCell("city"), `<c><v>5</v></c>${textCell("Oslo")}`]);

function valueIn(cell, pack, options) {
  const read = factsOf(workbookOf({ Cases: sheetOf([textCell("x"), cell]) }, options), pack);
  return typeof read === "string" ? read : read[0].x;
}

test("a workbook from another writer is read", async () => {
  const rows = [
    ["March orders"],
    [],
    ["Total", "Gift wrap", "City"],
    [1200.5, true, "Zürich"],
    [0.1 + 0.2, false, null],
  ];
  expect(factsOf(await writeXlsxFile(rows).toBuffer())).toEqual([
    { order: { total: "1200.5", giftWrap: true }, buyer: { city: "Zürich" } },
    { order: { total: "0.3", giftWrap: false } },
  ]);
});

test.each([
  ["<c><v>1200.5099999999999</v></c>", AMOUNT, "1200.51"],
  ["<c><v>-999.99999999999989</v></c>", AMOUNT, "-1000"],
  ["<c><v>7.0000000000000007E-2</v></c>", AMOUNT, "0.07"],
  ["<c><v>9007199254740993</v></c>", AMOUNT, "9007199254740993"],
  ["<c><v>1.5E+20</v></c>", AMOUNT, "150000000000000000000"],
  ["<c><v>-0</v></c>", AMOUNT, "0"],
  ['<c s="3"><v>1.125</v></c>', AMOUNT, "1.125"],
  ["<c><f>A1*2</f><v>24</v></c>", AMOUNT, "24"],
  [textCell("1.200,50 €"), AMOUNT, "1200.50"],
  ['<c s="1"><v>45352</v></c>', DAY, "2024-03-01"],
  ['<c s="1"><v>45352.5</v></c>', packOf([["/x", "equals", "2024-01-01T09:00:00"]]), "2024-03-01T12:00:00"],
  [textCell("a\r\nb_x000D_\nc&#13;d"), CODE, "a\nb\nc\nd"],
  ['<c t="d"><v>2024-03-01T00:00:00.000Z</v></c>', DAY, "2024-03-01"],
  ['<x:c t="str"><x:f>B1</x:f><x:v>a &amp;lt; &#x1F600;_x000A_b</x:v></x:c>', CODE, "a &lt; 😀\nb"],
])("%s is read", (cell, pack, value) => expect(valueIn(cell, pack)).toBe(value));

test.each([
  ['<c t="e"><f>1/0</f><v>#DIV/0!</v></c>', CODE, "`#DIV/0!` is a spreadsheet error"],
  ["<c><f>A1*2</f><v/></c>", AMOUNT, "`=A1*2` is a formula with no saved result"],
  ['<c s="2"><v>0.15</v></c>', AMOUNT, "`15%` is a percentage"],
  ['<c s="1"><v>45352</v></c>', AMOUNT, "`2024-03-01` is a date, not a number"],
  ['<c s="1"><v>45352</v></c>', CODE, "is stored as a date"],
  ["<c><v>7</v></c>", CODE, "with its zeros dropped"],
  [textCell("1,200"), AMOUNT, "may mean 1200 or 1.200"],
  ['<c s="1"><v>45352.5</v></c>', DAY, "is not a date as the pack writes them"],
  ["<c><v>NaN</v></c>", AMOUNT, "row 2, column A (`x`): `NaN` is a spreadsheet error"],
  ["<c><v>3.1</v></c>", packOf([["/x", "in", ["3.1", "3.10"]]]), "may mean `3.1` or `3.10`"],
  ['<c t="s"><v>3</v></c>', CODE, "damaged"],
])("%s is refused", (cell, pack, cause) => expect(valueIn(cell, pack)).toContain(cause));

test("a formula's 0 is not a result if the writer left the computing to the reader", () => {
  const cell = "<c><f>1000+249</f><v>0</v></c>";
  expect(valueIn(cell, AMOUNT, { properties: '<calcPr fullCalcOnLoad="1"/>' })).toContain("no saved result");
  expect(valueIn(cell, AMOUNT)).toBe("0");
});

test("the 1904 date system is honoured", () => {
  expect(valueIn('<c s="1"><v>43890</v></c>', DAY, { properties: '<workbookPr date1904="1"/>' })).toBe("2024-03-01");
});

test("shared text is its runs, without the phonetic guide", () => {
  const strings =
    '<si><t/></si><si><r><t>New</t></r><r><t xml:space="preserve"> </t></r><r><t>York</t></r><rPh><t>x</t></rPh></si>';
  expect(valueIn('<c t="s"><v>1</v></c>', CODE, { strings })).toBe("New York");
});

test("a cell merged down belongs to each of its rows", () => {
  const rows = [textCell("city") + textCell("total"), `${textCell("Oslo")}<c><v>1</v></c>`, "<c/><c><v>2</v></c>"];
  const read = factsOf(workbookOf({ Cases: sheetOf(rows, '<mergeCell ref="A2:A3"/>') }));
  expect(read.map(({ buyer }) => buyer.city)).toEqual(["Oslo", "Oslo"]);
});

test("a merged cell is what it shows, in every column, and hides what lies beneath", () => {
  const pack = packOf(["/a", "/b"].map((path) => [path, "equals", "x"]));
  const row = (...texts) => texts.map((text) => (text ? textCell(text) : "<c/>")).join("");
  const read = (rows, ...ranges) => {
    const merges = ranges.map((range) => `<mergeCell ref="${range}"/>`).join("");
    return factsOf(workbookOf({ Cases: sheetOf(rows, merges) }), pack);
  };
  const header = row("id", "a", "b");
  expect(read([header, row("1", "x", "hidden")], "B2:C2")).toEqual([{ a: "x", b: "x" }]);
  expect(read([header, row("1", "", "hidden")], "B2:C2")).toEqual([{}]);
  expect(read([header, row("1", "x", "y"), row("", "hidden")], "B2:B3")).toEqual([{ a: "x", b: "y" }]);
  expect(read([row("Title"), row("a", "", "b"), row("x", "", "y")], "A1:C1", "A2:B2", "A3:B3")).toEqual([
    { a: "x", b: "y" },
  ]);
  expect(read([header, row("Source: the ledger")], "A2:C2")).toContain("its id is merged with the next column");
});

test.each([
  ["[&lt;=1]0%;#,##0.00", "250", "250"],
  ["[&lt;=1]0%;#,##0.00", "0.5", "`50%` is a percentage"],
  ["0.0;0%", "3", "3"],
  ["0.0;0%", "-3", "`-300%` is a percentage"],
  ["0.0;-0.0;0%", "3", "3"],
  ["[&gt;9999]yyyy-mm-dd;0", "45352", "is a date"],
  ["0&quot;%;&quot;", "15", "15"],
])("under the format %s, %s gives %s", (code, stored, answer) => {
  const styles = `<s><numFmts><numFmt numFmtId="170" formatCode="${code}"/></numFmts><cellXfs><xf numFmtId="170"/></cellXfs></s>`;
  const value = valueIn(`<c><v>${stored}</v></c>`, AMOUNT, { styles });
  expect(value).toEqual(answer === stored ? stored : expect.stringContaining(answer));
});

test.each(["<mc:Fallback><xf/></mc:Fallback>", ""])("a style with alternatives counts once: %s", (fallback) => {
  const first = `<mc:AlternateContent><mc:Choice><xf/></mc:Choice><mc:Choice><xf/></mc:Choice>${fallback}</mc:AlternateContent>`;
  const styles = `<s><cellXfs>${first}<xf numFmtId="9"/></cellXfs></s>`;
  expect(valueIn('<c s="1"><v>0.15</v></c>', AMOUNT, { styles })).toContain("is a percentage");
});

test("a workbook that lacks its styles is read without them", () => {
  expect(valueIn("<c><v>5</v></c>", AMOUNT, { styles: "" })).toBe("5");
});

test("the one visible sheet with cases is read, and two are refused", () => {
  const sheets = { About: sheetOf([textCell("City")]), Old: CASES, Cases: CASES };
  const { rows, notes } = readSheetInputs(fileOf(workbookOf(sheets, { hidden: ["Old"] })), [ORDERS]).value;
  expect(rows).toHaveLength(1);
  expect(notes).toContain("cases.csv: only the sheet `Cases` is read, not `About`");
  expect(factsOf(workbookOf(sheets))).toBe("the sheets `Old` and `Cases` each hold cases");
});

function declaring(size) {
  const bytes = Buffer.from(workbookOf({ Cases: CASES + " ".repeat(2 ** 20) }));
  bytes.writeUInt32LE(size, bytes.lastIndexOf("PK\x01\x02") + 24);
  return bytes;
}

test("a workbook is held to the matrix limit, and to the sizes that it declares", () => {
  expect(factsOf(declaring(2 ** 27))).toBe("the workbook unpacks to over 128 MiB");
  expect(factsOf(declaring(CASES.length))).toContain("does not have the size and checksum that it declares");
  const merges = '<mergeCell ref="Z1:Z9999999"/>'.repeat(4);
  expect(factsOf(workbookOf({ Cases: sheetOf([], merges) }))).toBe("the workbook spreads over too many cells");
});

test.each([
  ["content.xml", "OpenDocument"],
  ["Index/Document.iwa", "Numbers"],
  ["cases.csv", "a zip archive"],
])("an archive holding %s is named for what it is", (name, cause) => {
  expect(factsOf(zipSync({ [name]: strToU8("x") }))).toContain(cause);
});

test("a workbook cut short is refused", () => {
  expect(factsOf(workbookOf({ Cases: CASES }).subarray(0, 600))).toBe("the workbook is damaged: it stops early");
});

const PLAIN_CELLS = [
  '<c r="@" s="1"><v>45352</v></c>',
  '<c r="@" t="s"><v>0</v></c>',
  '<c r="@" t="b"><v>1</v></c>',
  '<c r="@" s="2"/>',
  '<c r="@"><f>A1&amp;1</f></c>',
  '<c r="@"><f t="shared" si="0"/><v>2</v></c>',
  '<c r="@" t="str"><f>A1</f><v></v></c>',
  '<c r="@" t="inlineStr"><is><t xml:space="preserve"> é_x000D_😀 </t></is></c>',
  '<c r="@" t="inlineStr"><is><t>a &amp; b</t></is></c>',
  '<c r="@" t="str"><v><![CDATA[</row><row r="9"><c r="A9"><v>1</v></c></row>]]></v></c>',
  '<!-- </row><row r="9"><c r="A9"><v>1</v></c></row> -->',
];

test("the shortcut for plain rows reads what the parser does, wherever the text is cut", () => {
  const rows = fc.array(fc.array(fc.constantFrom(...PLAIN_CELLS), { maxLength: 3 }), { minLength: 1, maxLength: 12 });
  const property = fc.property(rows, fc.nat(600), (cells, shift) => {
    const read = (padding, endTag) => {
      const xml = cells.map((row, at) => {
        const inner = row.map((cell, column) => cell.replace("@", `${"ABC"[column]}${at + 1}`));
        return `<row r="${at + 1}">${inner.join("")}${endTag}`;
      });
      const sheet = `<worksheet>${" ".repeat(padding)}<sheetData>${xml.join("")}</sheetData></worksheet>`;
      const bytes = workbookOf({ Cases: sheet }, { strings: "<si><t>x</t></si>", level: 0 });
      return readWorkbook({ name: "cases.xlsx", bytes }).value[0].rows;
    };
    expect(read(2 ** 16 - shift, "</row>")).toEqual(read(0, "</row >"));
  });
  fc.assert(property, { seed: 1, numRuns: 150 });
});

test("a large sheet gives its rows as they are read, and damage in it ends them with a refusal", () => {
  const row = (number, cell) => `<row r="${number}">${cell}</row>${" ".repeat(5000)}`;
  const totals = Array.from({ length: 1000 }, (_, at) => row(at + 2, `<c><v>${at}</v></c>`));
  const read = (last) => {
    const sheet = `<worksheet><sheetData>${row(1, textCell("total"))}${totals.join("")}${last}</sheetData></worksheet>`;
    return factsOf(workbookOf({ Cases: sheet }, { level: 0 }));
  };
  expect(read("").map(({ order }) => order.total)).toEqual(totals.map((_, at) => String(at)));
  expect(read(row(1002, '<c t="s"><v>7</v></c>'))).toContain("from here on, no row was read: the workbook is damaged");
  expect(read(row(5, "<c><v>7</v></c>"))).toContain("its rows are out of order");
});
