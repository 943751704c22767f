import { expect, test } from "bun:test";
import fc from "fast-check";
import { SheetReader } from "./reader.ts";
import { factsOf, ORDERS, packOf, sheetOf, textCell, workbookOf } from "./testing/sheets.ts";

const RUNS = { seed: 20_260_101, numRuns: Number(process.env.FUZZ_RUNS ?? 300) };

/** What a reader gives for bytes that arrive `size` at a time. */
function streamed(bytes, size, lookahead = Number.POSITIVE_INFINITY) {
  const reader = new SheetReader("cases.csv", [ORDERS], lookahead);
  const rows = [];
  for (let at = 0; at <= bytes.length; at += size) {
    const ready = reader.push(bytes.subarray(at, at + size), at + size > bytes.length);
    if (!ready.ok) return ready.refusal.message;
    rows.push(
      ...Array.from(ready.value, ({ id, inputs }) => [id, inputs.ok ? inputs.value[0].facts : inputs.refusal.code]),
    );
  }
  return rows;
}

test("a row is ready as soon as its line ends", () => {
  const reader = new SheetReader("-", [ORDERS]);
  expect([...reader.push(Buffer.from("total,giftWrap,city\n1,y,Oslo\n2,"), false).value]).toHaveLength(1);
  expect([...reader.push(Buffer.from("n,Oslo\n"), false).value]).toHaveLength(1);
});

test("a broken quote costs only its own row", () => {
  const rows = streamed(Buffer.from('id,city\na,"Oslo\nb,Rome\nc,"Bern"\nd,"x"y\ne,"Oslo\nf,Rome'), 5);
  expect(rows.map(([, facts]) => facts.buyer?.city ?? "refused").join()).toBe("refused,Rome,Bern,refused,refused,Rome");
});

test("a stream waits for the cells that settle a number, and stops if a later one unsettles it", () => {
  const bytes = Buffer.from(`total;giftWrap;city\n1.200\n${"7\n".repeat(50)}2.5\n`);
  expect(streamed(bytes, 8, 200)[0]).toEqual(["2", { order: { total: "1.200" } }]);
  expect(streamed(bytes, 8, 20)).toContain("row 53: its decimal mark is not the one");
});

function verdicts(text, encoding = "utf8") {
  return streamed(Buffer.from(text, encoding), 2 ** 16).map(([id, facts]) => (typeof facts === "string" ? facts : id));
}

test.each(["utf8", "utf16le"])("a line that is too long costs only its own row (%s)", (encoding) => {
  const long = "x".repeat(5 * 2 ** 20);
  const limit = "JPS-RESOURCE-TABLE-BYTE-LIMIT";
  const text = `id,city\n"a",Oslo\nb,"${long}"\nc,Rome\nd,${long}`;
  expect(verdicts(text, encoding)).toEqual(["a", limit, "c", limit]);
});

test("a quote that is never closed gives the later rows back", () => {
  const rest = Array.from({ length: 1500 }, (_, at) => `r${at},${"x".repeat(1000)}\n`);
  const rows = verdicts(`id,city\na,"Oslo\n${rest.join("")}`);
  expect(rows).toEqual(["JPS-TABLE-ROW", ...rest.map((_, at) => `r${at}`)]);
});

test("a line that is not a case is refused, and is not decided with no facts", () => {
  const refused = "JPS-TABLE-ROW";
  expect(verdicts("id,total,city\na,1\nExported on Monday\nb;2000;Oslo\nc,,\n\x1a")).toEqual([
    "a",
    refused,
    refused,
    "c",
  ]);
  expect(verdicts("city,total\nOslo\nOslo;2000\n")).toEqual(["2", refused]);
  expect(verdicts("total;city\n1,5\n")).toEqual(["2"]);
});

test("stray quotes that join whole rows are refused, and a note of several lines is not", () => {
  const header = "id,total,city,note\n";
  expect(factsOf(`${header}a,1,",x\nb,2000,",y\n`)).toBe("row 2: a stray quote seems to join it with the next 1 row");
  expect(factsOf(`${header}a,1,Oslo,"rush\nb,2000,Oslo,\nc,3,Oslo,a 5"\n`)).toContain("the next 2 rows");
  expect(verdicts(`${header}a,1,Oslo,"to pack:\nred, green, blue, black"\n`)).toEqual(["a"]);
});

test("a Markdown table is read without its ruler", () => {
  expect(verdicts("| id | total | city |\n|---|--:|:-:|\n| a | 1 | Oslo |\n")).toEqual(["a"]);
});

test("whatever is written as CSV is read back", () => {
  const pack = packOf(["/a", "/b"].map((path) => [path, "equals", "x"]));
  // A cell with both a line break and a separator can look like rows between stray quotes, and is then refused.
  const cellOf = (units) => fc.string({ unit: fc.constantFrom(...units), maxLength: 6 }).map((text) => `<${text}>`);
  const cell = fc.oneof(cellOf('p é😀,;\t"'), cellOf('p é😀"\n'));
  const rows = fc.array(fc.tuple(cell, cell), { minLength: 1, maxLength: 100, size: "medium" });
  const property = fc.property(
    rows,
    fc.constantFrom(",", ";", "\t"),
    fc.constantFrom("\n", "\r\n", "\r"),
    (cells, separator, end) => {
      const quoted = (text) => (/[,;\t"\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text);
      const text = [["a", "b"], ...cells].map((row) => row.map(quoted).join(separator)).join(end);
      expect(factsOf(text, pack)).toEqual(cells.map(([a, b]) => ({ a, b })));
    },
  );
  fc.assert(property, { ...RUNS, numRuns: RUNS.numRuns / 5 });
});

test("any text gives the same answer however it is cut, and never throws", () => {
  const piece = fc.constantFrom(
    ...',,,;\n\n\r"" 0.(\0€é'.split(""),
    "1,200",
    "1.200",
    "2.5",
    "yes",
    "Oslo",
    "total",
    "\r\n",
  );
  const text = fc.array(piece, { maxLength: 60, size: "max" }).map((pieces) => pieces.join(""));
  const start = fc.constantFrom("", "id,total,giftWrap,city\n", "\ufefftotal;giftWrap;city\r\n", "city,total\n");
  const encoding = fc.constantFrom("utf8", "latin1", "utf16le");
  const property = fc.property(start, text, encoding, fc.integer({ min: 1, max: 20 }), (head, body, as, size) => {
    const bytes = Buffer.from(head + body, as);
    expect(streamed(bytes, size)).toEqual(streamed(bytes, 2 ** 20));
  });
  fc.assert(property, RUNS);
});

test("a byte-order mark at the start of any line is dropped, however the text is cut", () => {
  const lines = ["id,total,city\n", '"a,1",5,Oslo\n', "b,5,Zürich\n"];
  for (const encoding of ["utf8", "latin1"]) {
    const parts = lines.map((line) => Buffer.from(line, encoding));
    const marked = Buffer.concat(parts.flatMap((part) => [Buffer.from("\ufeff"), part]));
    for (const size of [1, 2 ** 20]) expect(streamed(marked, size)).toEqual(streamed(Buffer.concat(parts), size));
  }
});

const SHEET = sheetOf([
  textCell("total") + textCell("city"),
  `<c r="A2" s="3"><f>1</f><v>12.5</v></c>${textCell("Oslo")}`,
]);

test("a workbook with changed bytes is refused or read as it was", () => {
  const workbook = workbookOf({ Cases: SHEET });
  const property = fc.property(fc.nat(workbook.length - 1), fc.nat(255), (at, byte) => {
    const read = factsOf(workbook.with(at, byte));
    if (typeof read !== "string") expect(read).toEqual([{ order: { total: "12.5" }, buyer: { city: "Oslo" } }]);
  });
  fc.assert(property, RUNS);
});

test("a workbook with changed XML never throws", () => {
  const insert = fc.constantFrom(
    "",
    "<",
    ">",
    '"',
    "&#x110000;",
    "9999999",
    "e999",
    "-",
    "</c>",
    "<row>",
    "<![CDATA[",
    "<!--",
  );
  const property = fc.property(fc.nat(SHEET.length), fc.nat(8), insert, (at, cut, text) => {
    const read = factsOf(workbookOf({ Cases: SHEET.slice(0, at) + text + SHEET.slice(at + cut) }, { level: 0 }));
    expect(read.length).toBeGreaterThan(0);
  });
  fc.assert(property, RUNS);
});

test("a row with no fact is decided, and named", () => {
  const reader = new SheetReader("cases.csv", [ORDERS]);
  const rows = [...reader.push(Buffer.from("id,total,giftWrap,city\na,1,,\nExported on Monday,,,\n"), true).value];
  expect(rows.map(({ inputs }) => inputs.ok)).toEqual([true, true]);
  expect(reader.sheet.notes).toEqual(["cases.csv: row 3 gives no fact; remove it if it is not a case"]);
});

test("a long code that a workbook stored as a number is refused", () => {
  const pack = packOf([["/card", "equals", "4111111111111111"]]);
  const workbook = workbookOf({ Cases: sheetOf([textCell("card"), "<c><v>4.11111111111111E+15</v></c>"]) });
  expect(factsOf(workbook, pack)).toContain("`4111111111111110` has lost some of its digits");
});
