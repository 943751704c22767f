import { describe, expect, test } from "bun:test";
import fc from "fast-check";
import { comparePacks } from "../analysis/compare/compare.ts";
import { unwrap } from "../diagnostic/testing/unwrap.ts";
import { explain } from "../evaluate/explain.ts";
import { traceOf } from "../evaluate/trace.ts";
import { testPointer } from "../formula/table.ts";
import { sourceFromText } from "../json/source.ts";
import { writeWorkbook } from "../sheet/xlsx/write.ts";
import { convertPack } from "./convert.ts";
import { formatOf } from "./format.ts";
import { faultsOf, load, page, run } from "./testing/pages.ts";

const Inputs = ["Input|Type", "n|decimal", "tier|text", "day|date", "evidence:receipt|optional"];
const withDecision = (lines, more = {}, heading = "Decision (first)") => page({ Inputs, ...more, [heading]: lines });
const PLAIN = withDecision(["Rule|n|tier|-> outcome|-> fee|Why", 'big|> 5|"a"|yes|n * 2|Large.', "rest|-|-|no|0|"]);
const results = (text, ...cases) => cases.map((facts) => run(load(text), facts).result);

describe("the same page, as people and programs save it", () => {
  const utf16 = (text) => new Uint8Array(Buffer.from(`\ufeff${text}`, "utf16le"));
  test.each(
    Object.entries({
      CRLF: PLAIN.replaceAll("\n", "\r\n"),
      "a byte-order mark": `\ufeff---\nversion: "2.0.0" # new\nlayout: page\ntags:\n  - a\n---\n${PLAIN}`,
      "UTF-16": utf16(PLAIN),
      "no outer pipes": PLAIN.replace("| big | > 5", "big | > 5").replace("Large. |", "Large."),
      "a real arrow": PLAIN.replaceAll("->", "→"),
      backticks: PLAIN.replace("> 5", "`> 5`").replace("-> fee", "`-> fee`"),
      "a formatter's escapes": PLAIN.replace("> 5", "\\> 5").replace("n * 2", "n \\* 2").replace("-> fee", "-&gt; fee"),
      "bold headers": PLAIN.replace("| Rule | n |", "| **Rule** | **n** |"),
      "an underlined heading": PLAIN.replace("## Inputs\n", "inputs\n------\n"),
      "no reason in the last cell": PLAIN.replace("| 0 |  |", "| 0 |"),
      "a table in a code block": `${PLAIN}\n\`\`\`\n${PLAIN}\`\`\`\n\n<!--\n${PLAIN}-->\n`,
      "a ruled line after a table": `${PLAIN}---\n`,
      "a table of prose": `${page({ "History (draft)": ["When|What", "May|first"] })}\n${PLAIN}`,
    }),
  )("%s", (_, content) => {
    const loaded = load(content);
    expect(run(loaded, { n: 6, tier: "a" })).toEqual({ result: "yes", outputs: { fee: "12" }, values: { fee: "12" } });
    expect(run(loaded, { n: 5 }).result).toBe("no");
  });
});

describe("nothing that looks meant for jpack is skipped", () => {
  const extra = (heading, lines) => `${PLAIN}\n${page({ [heading]: lines })}`;
  test.each([
    [PLAIN.replace("\n| rest", "\n\n| rest"), "16:1 this looks like a row, but it is in no table"],
    [PLAIN.replace("\n| rest", "\n<!-- | old | -->\n| rest"), "16:1 this looks like a row"],
    [
      PLAIN.replace("| - | - |", "| - |").replace("| 0 |  |", "| 0 |"),
      "row 2 of `Decision` has 4 cells, but the header has 6",
    ],
    [PLAIN.replace('"a"', '"a|b"'), "row 1 of `Decision` has 7 cells"],
    [PLAIN.replace("(first)", "(frist)"), "`frist` is not a hit policy (did you mean `first`?)"],
    [PLAIN.replace("Decision", "Desicion"), "no Decision table (did you mean `Decision`?)"],
    [PLAIN.replace("## Inputs", "## Input"), "looks like the pack's Inputs"],
    [extra("Sums", ["Name|Formula", "x|1"]), "looks like the pack's Formulas"],
    [extra("rate", ["n|-> rate", "1|2"]), "its heading has no hit policy"],
    [extra("rate (first)", ["n|rate", "1|2"]), "`rate` has no output column"],
    [extra("rate (priority)", ["n|-> rate", "1|2"]), "only for DMN models"],
    [extra("fee (first)", ["n|-> fee", "1|2"]), "the name `fee` is used twice"],
    [`${PLAIN}\n## Formulas\n\nLater.\n`, "there is no table under `Formulas`"],
    [`\`\`\`\n${PLAIN}`, "1:1 this code block is never closed"],
    [`---\nhandof: Lead\n---\n${PLAIN}`, "2:1 there is no setting `handof` (did you mean `handoff`?)"],
    [`---\nversion: 2\n---\n${PLAIN}`, "2:10 "],
    [PLAIN.replace("\n| rest", "\n<!-- new --> | rest"), "15:14 after a comment on the same line"],
    [extra("More", ["Rule|n|tier|outcome|fee|Why", "x|1|-|no|0|"]), "has the columns of the one above"],
    [extra("rate", ["n|=> rate", "1|2"]), "no other arrow"],
    [PLAIN.replace("## Decision (first)", "**Decision (first)**"), "stands under `Inputs`"],
    [`# Fees\n\n---\nhandoff: Lead\n---\n${PLAIN}`, "4:1 this looks like front matter"],
    [PLAIN.replace("-> fee", "-> Outcome"), "two columns `-> outcome`"],
    [PLAIN.replace("| no |", "| hand-off |"), "a slip for `handoff`"],
    [PLAIN.replace("| 0 |", "| 1/2/2026 |"), "would be a division"],
    [
      extra("rate (first)", ["Rule|n|-> rate", "Small orders||", "one|1|2"]),
      "row 1 of `rate` has no test and no value",
    ],
    [PLAIN.replace("rest", "big"), "rows 1 and 2 of `Decision` are both called `big`"],
    [PLAIN.replace("(first)", "(collect)"), "cannot have the hit policy `collect`"],
    [PLAIN.replace("(first)", "").replace("| no |", "| handoff |"), "`handoff` needs the hit policy `first`"],
    [extra("Outcomes", ["Outcome|Label", "yes|Yes", "not|No"]), "`no` is not in the Outcomes table"],
    [PLAIN.replace("| 0 |", '| "0" |'), "this is text, but a row above gives a number"],
    [new Uint8Array(Buffer.from(PLAIN.replace("Large", "Größe"), "latin1")), "the file is not UTF-8 text"],
  ])("%#", (content, wanted) => {
    expect(faultsOf(content)).toEqual([expect.stringContaining(wanted)]);
  });

  test("a missing Inputs table is drafted, and the draft works", () => {
    const text = page({ Decision: ["a.n|kind|due|ok|-> outcome", "> 5|gift-card|< 2026-01-01|true|yes"] });
    const drafted = faultsOf(text)[0].slice(faultsOf(text)[0].indexOf("## Inputs"), -1);
    const facts = { a: { n: 5.5 }, kind: "gift-card", due: "2025-12-31", ok: true };
    expect(results(`${drafted}\n\n${text}`, facts)).toEqual(["yes"]);
  });
});

describe("cells", () => {
  const Formulas = ["Name|Formula", 'paying|["gold", "silver"]', "limit|10"];
  const withCell = (header, cell) => withDecision([`${header}|-> outcome`, `${cell}|yes`, "-|no"], { Formulas });

  test.each([
    ["n", "> 1,000", "21:5 row 1 of `Decision`, column `n`: the comma"],
    ["n", "1-5", "[1..5]"],
    ["n", "[1-5]", "would be a subtraction"],
    ["n", "> 1,5", "write 1.5"],
    ["n", "1.000,50", "write 1000.50"],
    ["n", "> 1,00,000", "write 100000"],
    ["n", "[1, 5]", "write [1..5]"],
    ["n", "≥ 5", "write `<=`, `>=`"],
    ["n", "007", "leading zero"],
    ["n", "2026-01-01", "row 1 of `Decision`, column `n`"],
    ["n", "<= limt", "did you mean `limit`?"],
    ["tier", "payng", "could be a text, or a slip for `paying`"],
    ["teir", "a", "the header `teir` of `Decision`"],
    ["evidence:receipt", "null", "evidence is never `null`"],
  ])("%s refuses %s", (header, cell, wanted) => {
    expect(faultsOf(withCell(header, cell))).toEqual([expect.stringContaining(wanted)]);
  });

  test.each([
    ["tier", "gift-card, voucher", { tier: "gift-card" }, { tier: "gift" }],
    ["tier", "paying", { tier: "gold" }, { tier: "paying" }],
    ["tier", "not(paying)", { tier: "free" }, { tier: "gold" }],
    ["tier", '>= "m"', { tier: "z" }, { tier: "b" }],
    ["day", "2026-01-01", { day: "2026-01-01" }, { day: "2026-01-02" }],
    ["day", "[2026-01-01..2026-02-01)", { day: "2026-01-31" }, { day: "2026-02-01" }],
    ["n", "4.50", { n: 4.5 }, { n: 45 }],
    ["n", "1,5", { n: 5 }, { n: 1.5 }],
    ["n", "!= 4", { n: 5 }, { n: "4.0" }],
    ["n", "< limit - 1, 20", { n: 20 }, { n: 9 }],
    ["n > 1 or n < -1", "true", { n: -2 }, { n: 0 }],
    ["n > 1 or n < -1", "n > 0", { n: 2 }, { n: -2 }],
  ])("%s reads %s", (header, cell, passing, failing) => {
    expect(results(withCell(header, cell), passing, failing, {})).toEqual(["yes", "no", "unknown"]);
  });

  test("an evidence column decides the outcome and the outputs", () => {
    const loaded = load(withDecision(["evidence:receipt|-> outcome|-> fee", "false|no|1", "-|yes|2"]));
    const answers = ["present", "absent", "unknown"].map((receipt) => run(loaded, {}, { receipt }));
    expect(answers.map(({ result, outputs }) => [result, outputs?.fee])).toEqual([
      ["yes", "2"],
      ["no", "1"],
      ["unknown", undefined],
    ]);
  });

  test("rows that agree on the outcome keep the parts of a record on which they agree", () => {
    const band = { "band (any)": ["n|-> low|-> high", "> 0|1|2", "> 1|1.0|3"] };
    const text = withDecision(["band.low|-> outcome", "1|yes"], band);
    expect(run(load(text), { n: 2 })).toMatchObject({ result: "yes", values: { band: { low: "1", high: null } } });
  });
});

test("an explanation speaks of rows and cells, and every pointer leads into the page", () => {
  const loaded = load(PLAIN);
  const evaluator = unwrap(loaded.evaluator);
  const told = (facts, expected) => explain(unwrap(evaluator.observe(facts)), expected);
  const { causes, whyNot } = told({ n: 6, tier: "a" }, "no");
  expect(causes.map(({ message }) => message)).toEqual(["row `big` holds and gives `yes`: Large."]);
  expect(told({ n: 1 }).causes).toMatchObject([
    { message: "row `rest` holds and gives `no`" },
    { message: "row `big` (Large) does not hold", comparisons: [{ condition: "n > 5", found: "1" }] },
  ]);
  expect(causes[0].comparisons.map(({ condition }) => condition)).toEqual(["n > 5", 'tier is "a"']);
  expect(whyNot.map(({ message }) => message)).toEqual(["row `rest` holds, but row `big` comes first"]);
  expect(told({ n: 6 })).toMatchObject({
    causes: [{ message: "row `big` (Large) is unknown" }],
    needs: { facts: ["/tier"] },
  });
  const places = [
    causes[0].pointer,
    "/rules/1",
    "/rules/0/when/conditions/1",
    testPointer(evaluator.pack.tables.decision, 0, 0),
  ];
  expect(places.map((pointer) => loaded.locate(pointer)).map(({ line, column }) => `${line}:${column}`)).toEqual([
    "14:3",
    "15:3",
    "14:15",
    "14:9",
  ]);
});

test("a trace and a comparison name inputs and rows, and nothing made from them", () => {
  const rows = ["Rule|n|-> outcome", "Too Few|< day.year|not-applicable", "The Rest|-|no"];
  const [old, next] = [rows, rows.with(1, "Too Few|< 3|not-applicable")].map((lines) =>
    unwrap(load(withDecision(lines)).evaluator),
  );
  expect(traceOf(unwrap(old.observe({ n: 1 })))[0].unknownCauses).toEqual([{ path: "/day", cause: "absent" }]);
  const { transitions } = comparePacks(old.pack, next.pack);
  expect(new Set(transitions.flatMap(({ rules, settings = [] }) => [...rules, ...settings]))).toEqual(
    new Set(["The Rest", "Too Few"]),
  );
});

test.each(["{a: 1, b: 1 / n}", "pair"])(
  "two rows that give %s agree only if all of it is known, in analysis too",
  (value) => {
    const Formulas = ["Name|Formula", "pair|{a: 1, b: 1 / n}"];
    const withRows = (...rows) =>
      load(withDecision(["band.a|-> outcome", "1|yes"], { Formulas, "band (any)": ["tier|-> band", ...rows] }));
    const one = withRows(`-|${value}`);
    const two = withRows(`-|${value}`, `-|${value}`);
    expect([one, two].map((loaded) => run(loaded, { n: 0 }).result)).toEqual(["yes", "unknown"]);
    const { transitions } = comparePacks(unwrap(one.evaluator).pack, unwrap(two.evaluator).pack);
    expect(transitions).toMatchObject([{ from: { outcomeId: "yes" }, to: { reasons: ["unknown"] } }]);
  },
);

describe("workbooks", () => {
  const book = (...sheets) =>
    unwrap(
      writeWorkbook([
        {
          name: "Inputs",
          rows: [
            ["Input", "Type"],
            ["ok", "boolean"],
          ],
        },
        ...sheets,
      ]),
    );

  test("a title, a margin, a spreadsheet's Booleans and a sheet of notes change nothing", () => {
    const rows = [
      ["Our policy"],
      [],
      ["", "ok", "→ outcome", "Why"],
      ["", "TRUE", "yes"],
      ["", "", "no", "Otherwise."],
    ];
    const loaded = load(book({ name: "decision (first)", rows }, { name: "Notes", rows: [["a", "b"]] }), "p.pack.xlsx");
    expect([true, false].map((ok) => run(loaded, { ok }).result)).toEqual(["yes", "no"]);
  });

  test("a title merged across a sheet is not its header", async () => {
    const { default: write } = await import("write-excel-file/node");
    const title = [{ value: "What we ask for", columnSpan: 2 }, null];
    const bytes = await write([
      { sheet: "Inputs", data: [title, ["Input", "Type"], ["ok", "boolean"]] },
      { sheet: "Decision", data: [title, ["ok", "-> outcome"], ["true", "yes"]] },
    ]).toBuffer();
    expect(run(load(new Uint8Array(bytes), "p.pack.xlsx"), { ok: true }).result).toBe("yes");
  });

  test("a cell that the spreadsheet made a date fits only a column of dates", async () => {
    const { default: write } = await import("write-excel-file/node");
    const date = { value: new Date(Date.UTC(2026, 0, 5)), type: Date, format: "d-mmm" };
    const withType = (type) =>
      write([
        {
          sheet: "Inputs",
          data: [
            ["Input", "Type"],
            ["x", type],
          ],
        },
        {
          sheet: "Decision",
          data: [
            ["x", "-> outcome"],
            [date, "yes"],
          ],
        },
      ]).toBuffer();
    expect(run(load(await withType("date"), "p.xlsx"), { x: "2026-01-05" }).result).toBe("yes");
    expect(faultsOf(await withType("text"), "p.xlsx")).toEqual([
      expect.stringContaining("cannot be compared with a date"),
    ]);
  });

  test("a setting that is not understood is a fault", () => {
    const bytes = book({
      name: "Pack",
      rows: [
        ["Key", "Value"],
        ["Support lead", "handoff"],
      ],
    });
    expect(faultsOf(bytes, "p.xlsx")).toEqual([expect.stringContaining("2:1 there is no setting `Support lead`")]);
  });

  test("a bad cell is named by its sheet and address", () => {
    const bytes = book({
      name: "Decision",
      rows: [
        ["Rule", "ok", "-> outcome"],
        ["a", "maybe", "yes"],
      ],
    });
    const [{ location }] = unwrap(load(bytes, "p.pack.xlsx").validation).diagnostics;
    expect(location).toMatchObject({ line: 2, column: 2, excerpt: { text: "Decision!B2: maybe" } });
  });

  test("Markdown comes back from a workbook as the same pack", () => {
    const long = {
      "a name that no sheet could have (collect max)": ["tier|-> v", '`"a\\|b*c", "<b>"`|1'.replace("\\|", "¦")],
    };
    const text = `---\nhandoff: "Lead: EU"\n---\n# Fees\n\nWho pays?\n\n${PLAIN}\n${page(long).replace("¦", "\\|")}`;
    const original = load(text);
    const workbook = load(unwrap(convertPack(original, "markdown", "xlsx")), "p.pack.xlsx");
    const back = load(unwrap(convertPack(workbook, "xlsx", "markdown")));
    expect(JSON.stringify(original.document)).toContain("a|b*c");
    expect([workbook.document, back.document]).toEqual([original.document, original.document]);
  });
});

test.each([
  ["pack", PLAIN, "markdown"],
  ["pack", "<?xml?>\n<dmn:definitions >", "dmn"],
  ["pack", "not a pack", "json"],
  ["a.md", ' {"a": 1}', "json"],
  ["a.json", PLAIN, "json"],
  ["A.DMN", "", "dmn"],
])("the format of %s is told by name and content (%#)", (name, text, format) => {
  expect(formatOf(sourceFromText(name, text))).toBe(format);
});

test("a damaged page is a pack or a located fault, and never a crash", () => {
  const pieces = fc.constantFrom(
    "|",
    "\n",
    "`",
    '"',
    "\\",
    "-",
    "(",
    "#",
    "null",
    "__proto__",
    "->",
    " ",
    ",",
    "?",
    "evidence:",
    "",
  );
  const edits = fc.array(fc.tuple(fc.nat(PLAIN.length), fc.nat(4), pieces), { minLength: 1, maxLength: 3 });
  const property = fc.property(edits, (all) => {
    const loaded = load(
      all.reduce((text, [at, cut, piece]) => text.slice(0, at) + piece + text.slice(at + cut), PLAIN),
    );
    if (loaded.evaluator.ok) expect(loaded.evaluator.value.observe({}).ok).toBe(true);
    else expect(loaded.evaluator.refusal.location.line).toBeGreaterThan(0);
  });
  fc.assert(property, { seed: 13, numRuns: 600 });
});
