import { describe, expect, test } from "bun:test";
import { readSheetInputs, readSheetMatrix } from "./read-cases.ts";
import { factsOf, fileOf, notesOf, ORDERS, packOf } from "./testing/sheets.ts";

const CLEAN = "id,/order/total,/order/giftWrap,/buyer/city\na,1200.50,true,Zürich\nb,,false,Rome\n";
const FACTS = [
  { order: { total: "1200.50", giftWrap: true }, buyer: { city: "Zürich" } },
  { order: { giftWrap: false }, buyer: { city: "Rome" } },
];
const header = (names) => CLEAN.replace(/.*/, names);
const totals = (text) => {
  const read = factsOf(text);
  return typeof read === "string" ? read : read.map(({ order }) => order.total);
};

describe("saved files", () => {
  test.each([
    ["clean", CLEAN],
    ["a byte-order mark", `\ufeff${CLEAN}`],
    ["UTF-16", Buffer.from(`\ufeff${CLEAN}`, "utf16le")],
    ["big-endian UTF-16", Buffer.from(`\ufeff${CLEAN}`, "utf16le").swap16()],
    ["UTF-16 without a mark", Buffer.from(CLEAN, "utf16le")],
    ["Windows-1252", Buffer.from(CLEAN.replace("1200.50", "1200.50 \x80"), "latin1")],
    ["one line in Windows-1252", Buffer.concat([Buffer.from("Caf\xe9\n", "latin1"), Buffer.from(CLEAN)])],
    ["CRLF", CLEAN.replaceAll("\n", "\r\n")],
    ["CR", CLEAN.replaceAll("\n", "\r")],
    ["no last line ending", CLEAN.trimEnd()],
    ["semicolons", CLEAN.replaceAll(",", ";").replace("1200.50", "1.200,50")],
    ["tabs", CLEAN.replaceAll(",", "\t")],
    ["tabs and quotes", CLEAN.replaceAll(",", "\t").replace("b\t", '"b"\t')],
    ["a sep= line", `sep=^\n${CLEAN.replaceAll(",", "^")}`],
    ["titles", `Orders; March, "final"\nCity,Oslo\n,,,\n${CLEAN}`],
    ["blank rows", CLEAN.replaceAll("\n", "\n\n, ,,\n")],
    ["empty trailing columns", CLEAN.replaceAll("\n", ",,\n")],
    ["a separator after each data row", CLEAN.replace(/(Zürich|Rome)/g, "$1,")],
    ["Markdown fences", `\`\`\`csv\n${CLEAN}\`\`\`\n`],
    ["padding", CLEAN.replaceAll(",", " , ").replace("Rome", '"Rome" ')],
    ["quoted line breaks", CLEAN.replace("a,", '"a\r\n""1"", x",')],
    ["labelled titles", `Year:,2024,,\nPrepared by,Ann,,\n${CLEAN}`],
    ["headings over groups of columns", `Order,,,Buyer\n${CLEAN}`],
    ["a bare quote", CLEAN.replace("a,", '5" pipe,')],
    ["dotted headers", header("ID,order.total,Order.gift_wrap,buyer.city")],
    ["last segments", header("Id,Total,GIFT-WRAP,Buyer City")],
  ])("%s", (_, content) => expect(factsOf(content)).toEqual(FACTS));

  test.each([
    ["", "is empty"],
    ["id,total\n\n", "no data rows"],
    ["a,1200.50,true\n", "no header row"],
    ["id,price\na,1\n", "no column names a fact"],
    [header("id,total,giftWrap,order.total"), "`/order/total` is repeated, as B and D"],
    [header("id,total,giftWrap,evidence:proof"), "names no evidence requirement"],
    [CLEAN.replace("\nb,", "\na,"), "row 3: the row id `a` is repeated: row 2"],
    [CLEAN.replace("1200.50", "1,200.50"), "row 2: it has more cells than the header"],
    [CLEAN.replace("Zürich", '"Zürich'), "row 2: a quoted cell is not closed"],
    [CLEAN.replace("Zürich", '"Zürich').replace("Rome", '"Rome"'), "row 2: a quoted cell is not closed"],
    ["total,city\n1,200.50,\n", "row 2: it has more cells than the header"],
    [`${CLEAN}Total,1200.50,,\n`, "row 4: it is a row of totals"],
    [CLEAN + CLEAN, "row 4: it repeats the header; 2 later rows are refused too"],
    [`c,3,no,Oslo\n${CLEAN}`, "row 1: it holds data, above the header"],
    [`c,3,,\n${CLEAN}`, "row 1: it holds data, above the header"],
    [`c,many,,\n${CLEAN}`, "row 1: it holds data, above the header"],
    [`c,,,Rome\n${CLEAN}`, "row 1: it holds data, above the header"],
    [`c,,,\n${CLEAN}`, "row 1: it holds data, above the header"],
    ["ORD-7,many\nid,total,city,note\nORD-12,4,,", "row 1: it holds data, above the header"],
    ['id, total, note\na, 4, "five\nb, 2, 6"\n', "row 2: a stray quote"],
    ['id,total,note,city\na,4,"five\nb,2,6"\n', "row 2: a stray quote"],
    ['city\nRome\n"\n"\nOslo\n', "row 3: a stray quote"],
    ['city\n"Zürich\nRome"\n', "joined with other lines"],
    ["3\ntotal\n4", "row 1: it holds data, above the header"],
    ["big order,Rome\nid,city\na,Oslo", "row 1: it holds data, above the header"],
    ['id,total,note\na,4,"\nb,2,"\n', "row 2: a stray quote seems to join it with the next 1 row"],
    ['id,total,note\na,",x\nb,",y\n', "row 2: a stray quote"],
    ['id,city\na,"\nb,Rome\nc,"\n', "with the next 2 rows"],
    ['city\n"\nRome\n"\n', "row 2: a stray quote"],
    ['id;total;note\na;4;"five\nb;2;6"\n', "row 2: a stray quote"],
    ['id,total,"note\na,4,6"\nb,2,\n', "row 1: a stray quote"],
    ['id,city,note,total\na,",",4\n', "two stray quotes"],
    ["city\n<<<<<<< HEAD\nOslo", "merge conflict"],
    ["version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 1\n", "Git LFS pointer"],
    ['{"cases": []}', "holds JSON"],
    ["<html><table>", "HTML or XML"],
    [Buffer.from("d0cf11e0a1b11ae1", "hex"), ".xls workbook"],
  ])("%j is refused: %s", (content, cause) => expect(factsOf(content)).toContain(cause));
});

test("an address on several lines is one cell", () => {
  expect(factsOf('id,city\na,"Dock 2\nQuay Road, Oslo"')).toEqual([{ buyer: { city: "Dock 2\nQuay Road, Oslo" } }]);
});

test("a row above the header that is only probably a title is named", () => {
  expect(notesOf(`Orders\nPrepared by,Ann,,\n${CLEAN}`)).toEqual([
    "cases.csv: skipped as a title above the header: row 2",
  ]);
});

test("in a batch's results, a column that was renamed is still the fact", () => {
  expect(factsOf("id,kind,input:kind\na,outcome,parcel", packOf([["/kind", "equals", "x"]]))).toEqual([
    { kind: "parcel" },
  ]);
});

describe("a number like 1,200", () => {
  test("a reading that its own column does not show is named once", () => {
    const guesses = (text) => notesOf(text).filter((note) => note.includes("decimal"));
    expect(guesses("id,total\na,1.200 €\nb,3.500")).toEqual([
      "cases.csv: in the column `total`, `1.200 €` is read as 1.2, going by the separator for a decimal point",
    ]);
    expect(guesses("id;total\na;1.200\nb;2,5")).toEqual([]);
  });

  test.each([
    ['id,total\na,"1,200"\nb,2.5', ["1200", "2.5"]],
    ['id,total\na,"1,200"\nb,"2,5"', ["1.200", "2.5"]],
    ["id;total\na;1.200\nb;2.5", ["1.200", "2.5"]],
    ['id,total\na,"1,200"\nb,1.200', ["1200", "1.200"]],
    ["id;total\na;1,200\nb;1.200", ["1.200", "1200"]],
    ["id;total\na;1,5\nb;2.5", ["1.5", "2.5"]],
  ])("%j is settled", (text, values) => expect(totals(text)).toEqual(values));

  test.each(["id\ttotal\na\t1,200", "id;total\na;1,200\nb;2,5\nc;2.5"])("%j stays ambiguous", (text) => {
    expect(totals(text)).toBe("row 2, column B (`total`): `1,200` may mean 1200 or 1.200");
  });

  test("a file of one column has no separator to settle it", () => {
    expect(totals("total\n1.200")).toContain("may mean 1200 or 1.200");
  });

  test("other columns stand in for a tab, and can put the separator in doubt", () => {
    const pack = packOf(["/a", "/b"].map((path) => [path, "less-than", "1"]));
    expect(factsOf("a\tb\n1.200\t2,5", pack)).toEqual([{ a: "1200", b: "2.5" }]);
    expect(factsOf("a;b\n1.200;2.5", pack)).toContain("may mean 1200 or 1.200");
  });
});

describe("columns", () => {
  const texts = (...paths) => packOf(paths.map((path) => [path, "equals", "x"]));

  test("a name that fits two pointers is refused, unless it is all of one and the other has a column", () => {
    expect(factsOf("city\nx", texts("/from/city", "/to/city"))).toContain("fits `/from/city` and `/to/city`");
    expect(factsOf("city\nx", texts("/city", "/to/city"))).toContain("fits `/city` and `/to/city`");
    expect(factsOf("city,to city\nx,y", texts("/city", "/to/city"))).toEqual([{ city: "x", to: { city: "y" } }]);
  });

  test("any member name is an ordinary one", () => {
    const read = factsOf("/__proto__/a~1b,constructor.c\nx,y", texts("/__proto__/a~1b", "/constructor/c"));
    expect(JSON.stringify(read)).toBe('[{"__proto__":{"a/b":"x"},"constructor":{"c":"y"}}]');
  });

  test("ignored columns and facts without one are named", () => {
    expect(readSheetInputs(fileOf("total,,,Notes,citty\n1,,x,,"), [ORDERS]).value.notes).toEqual([
      "cases.csv: ignored, as the pack does not read it: `Notes` and `citty` (did you mean `city`?)",
      "cases.csv: no column, so unknown in every row: `/order/giftWrap` and `/buyer/city`",
      "cases.csv: ignored, as it has no header: column C",
    ]);
  });

  test("text that is nearly a literal is kept, and named once", () => {
    const { rows, notes } = readSheetInputs(fileOf("total,giftWrap,city\n,,Zürich?\n,,Zürich?\n,,Rome"), [
      ORDERS,
    ]).value;
    expect(rows[0].inputs[0].facts).toEqual({ buyer: { city: "Zürich?" } });
    expect(notes).toEqual(["cases.csv: in the column `city`, `Zürich?` does not match the pack's `Zürich`"]);
  });

  test("each of two packs gets the row in its own types, and only its own evidence", () => {
    const older = packOf([["/order/total", "equals", 5]], { evidenceRequirements: undefined });
    const { rows } = readSheetInputs(fileOf("total,Evidence: Proof of payment\n5,Y"), [older, ORDERS]).value;
    expect(rows[0].inputs).toEqual([
      { facts: { order: { total: 5 } }, evidence: undefined },
      { facts: { order: { total: "5" } }, evidence: { "proof-of-payment": "present" } },
    ]);
  });
});

describe("a matrix", () => {
  const matrix = (text) => readSheetMatrix(fileOf(text), ORDERS);

  test.each([
    ["accept", { kind: "outcome", outcomeId: "accept" }],
    ["hold for REVIEW", { kind: "outcome", outcomeId: "hold" }],
    ["Not applicable", { kind: "not-applicable" }],
    ["unresolved", { kind: "unresolved" }],
    ["Unresolved: unknown + conflict", { kind: "unresolved", reasons: ["conflict", "unknown"] }],
  ])("expects %s", (cell, meaning) => expect(matrix(`total,expect\n1,${cell}`).value.rows[0].expect).toEqual(meaning));

  test.each([
    ["total,expect\n1,acept", "`acept` is not an outcome"],
    ["total,expect\n1,unresolved: unsure", "`unsure`, which is not a reason"],
    ["total,expect\n1,unresolved:", "lacks a reason"],
    ["total,expect\n1,", "the cell is blank"],
    ["total\n1", "no `expect` column"],
  ])("%j is refused: %s", (text, cause) => expect(matrix(text).refusal.message).toContain(cause));

  test("a row without an id is named by its line, and a message gives the spreadsheet's row", () => {
    const text = 'total,origin,notes,expect\r\n1,audit,"a\r\nb",hold\r\n\r\n2,,,hold\r\n';
    const { rows, locate } = matrix(text).value;
    expect(rows.map(({ id, origin }) => [id, origin])).toEqual([
      ["2", "audit"],
      ["5", undefined],
    ]);
    expect(locate(1)).toEqual({ file: "cases.csv", line: 5, column: 1 });
    expect(matrix(text.replace("2,,,hold", "2,,,x")).refusal).toMatchObject({
      message: expect.stringContaining("row 4, column D"),
      location: { line: 5, column: 5 },
    });
  });
});
