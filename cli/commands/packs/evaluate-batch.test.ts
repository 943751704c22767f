import { describe, expect, test } from "bun:test";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "csv-parse/sync";
import fc from "fast-check";
import { jpack } from "../../argv/testing/run.ts";
import { factsPack } from "../../core/evaluate/testing/packs.ts";
import { sheetOf, textCell, workbookOf } from "../../core/sheet/testing/sheets.ts";
import { item, ordersProject, parseLines } from "../testing/orders.ts";

const HEADER = "id,kind,outcome,reasons,handoff";
const LINES = item("a", "5") + item("é", "1000.01") + item(undefined, undefined);
const RESULTS = `${HEADER}\na,outcome,accept,,none\né,outcome,hold,,none\n3,unresolved,,unknown,none\n`;

function batch(content, flags = "--format csv", { name = "batch", config = {} } = {}) {
  return jpack(ordersProject({ [name]: content }, config), `evaluate --pack-id orders --batch ${name} ${flags}`.trim());
}

describe("JSON Lines", () => {
  test.each([
    ["as it is", LINES],
    ["without the last newline", LINES.trimEnd()],
    ["with CRLF and a byte-order mark", `\ufeff${LINES.replaceAll("\n", "\r\n")}`],
    ["in UTF-16", Buffer.from(`\ufeff${LINES}`, "utf16le")],
  ])("is decided in order %s", async (_, content) => {
    expect(await batch(content)).toMatchObject({ exit: 0, stdout: RESULTS, stderr: "" });
  });

  test.each([
    ['{"order": {"total": "5"}}', '{"proof-of-payment": "present"}'],
    ['{"order": {"total": 5.10, "giftWrap": "true"}}', undefined],
    ["null", undefined],
    ['{"a": 1, "a": 2}', undefined],
    ['"\\ud800"', undefined],
    ["[".repeat(128) + "]".repeat(128), undefined],
    ["[".repeat(129) + "]".repeat(129), undefined],
    ["{}", '{"receipt": "present"}'],
    ["{}", "null"],
  ])("case %# gets the result of evaluating it alone, in every format", async (facts, evidence) => {
    const line = `{"facts": ${facts}${evidence ? `, "evidence": ${evidence}` : ""}}`;
    const root = ordersProject({ facts, evidence: evidence ?? "", batch: line });
    const run = (flags) => jpack(root, `evaluate orders.json ${flags}`);
    const alone = await run(`--facts facts --format json${evidence ? " --evidence evidence" : ""}`);
    const unplaced = (result) => JSON.stringify(result, (name, value) => (name === "location" ? undefined : value));
    const { json } = await run("--batch batch --format json");
    expect([json.line, json.exitCode, unplaced(json.result)]).toEqual([1, alone.exit, unplaced(alone.json)]);
    const csv = await run("--batch batch --format csv");
    expect(csv.stdout).toContain(alone.json.disposition?.kind ?? alone.json.diagnostics[0].code);
  });

  test.each([
    ["", "blank"],
    ["oops", "not JSON"],
    ["7", "not a JSON object"],
    ["[", "an array"],
    ['{"facts": 1}\r{"facts": 2}', "carriage returns"],
    ['{"id": "x"}', "no `facts`"],
    ['{"facts": {}, "notes": 1}', "no member `notes`"],
    ['{"facts": {}, "facts": {}}', "twice"],
    ['{"id": "x", "facts": {}, "id": "y"}', "twice"],
    ['{"id": 7, "facts": {}}', "1 to 256 bytes"],
    ['{"id": "", "facts": {}}', "1 to 256 bytes"],
    [`{"id": "${"é".repeat(129)}", "facts": {}}`, "1 to 256 bytes"],
    [Buffer.from('{"facts": "\xe9"}', "latin1"), "not UTF-8"],
  ])("bad line %# costs only itself, first or not", async (line, cause) => {
    const content = Buffer.concat(
      [line, `\n${item("a", "5")}`, line, `\n${item("b", "5")}`].map((part) => Buffer.from(part)),
    );
    const { exit, stdout } = await batch(content, "--format json");
    const results = parseLines(stdout);
    expect([exit, ...results.map(({ exitCode }) => exitCode)]).toEqual([1, 3, 0, 3, 0]);
    expect(results[2].result.diagnostics[0]).toMatchObject({
      code: "JPS-INVOCATION-BATCH-ITEM",
      message: expect.stringContaining(cause),
      location: { line: 3 },
    });
  });

  test("a line over the limit costs only itself", async () => {
    const { stdout } = await batch(`{"facts":${" ".repeat(21 * 2 ** 20)}1}\n${item("a", "5")}`);
    expect(stdout).toBe(`${HEADER}\n1,error,,JPS-RESOURCE-BATCH-LINE-BYTE-LIMIT,\na,outcome,accept,,none\n`);
  });

  test("lines keep their order and numbers across chunks", async () => {
    const ids = Array.from({ length: 5000 }, (_, index) => (index % 1500 ? undefined : `é${index}`));
    const { stdout } = await batch(ids.map((id, index) => item(id, String(index))).join(""));
    const expected = ids.map((id, index) => `${id ?? index + 1},outcome,${index > 1000 ? "hold" : "accept"},,none\n`);
    expect(stdout).toBe(`${HEADER}\n${expected.join("")}`);
  });

  test("CSV, which skims its lines, agrees with JSON on damaged ones", async () => {
    const line = '{"id":"é1","facts":{"order":{"total":"1000.5","n":[1e2]}},"evidence":{"proof-of-payment":"absent"}}';
    const insert = fc.constantFrom(
      "",
      " ",
      '"',
      "\\",
      "\\u0030",
      "\t",
      ",",
      "}",
      "0",
      "\r",
      '"id":"x",',
      '"total":"1",',
    );
    const edits = fc.sample(fc.tuple(fc.nat(line.length), fc.nat(2), insert), { seed: 7, numRuns: 1500 });
    const content = line.concat(
      ...edits.map(([at, cut, text]) => `\n${line.slice(0, at)}${text}${line.slice(at + cut)}`),
    );
    const expected = parseLines((await batch(content, "--format json")).stdout).map(({ line, id, result }) => {
      const { kind = "error", outcomeId = "", reasons = [result.diagnostics[0].code] } = result.disposition ?? {};
      return [id ?? String(line), kind, outcomeId, reasons.join("+")];
    });
    const rows = parse((await batch(content)).stdout, { from: 2 });
    expect(rows.map((row) => row.slice(0, 4))).toEqual(expected);
  }, 30_000);

  test("no items is not an error", async () => {
    expect(await batch("", "--format json")).toMatchObject({ exit: 0, stdout: "" });
    expect(await batch("\ufeff")).toMatchObject({ exit: 0, stdout: `${HEADER}\n` });
  });

  test("a fact of the wrong type is named once, beside unchanged results", async () => {
    const { exit, stdout, stderr } = await batch(item("a", "5") + item("b", 5) + item("c", 6));
    expect([exit, stdout.split("\n")[2]]).toEqual([0, "b,unresolved,,unknown,none"]);
    expect(stderr).toContain("`/order/total` is a number");
    expect(stderr).toContain("in 2 items, the first on line 2");
  });
});

describe("a spreadsheet", () => {
  const SHEET = 'Total;ID;Notes\n1.200,50;a;=1+1\nten;b;"x, ""y"""\n-4;@c;\n';

  test("keeps its own columns, and text that would run stays text", async () => {
    const { exit, stdout, stderr } = await batch(SHEET);
    expect(stdout.split("\n")).toEqual([
      `${HEADER},Total,Notes`,
      `a,outcome,hold,,none,"1.200,50",'=1+1`,
      'b,error,,JPS-TABLE-CELL,,ten,"x, ""y"""',
      "'@c,outcome,accept,,none,-4,",
      "",
    ]);
    expect(exit).toBe(1);
    expect(stderr.match(/`Notes`/g)).toHaveLength(1);
    expect(stderr).toContain("row 3, column A (`Total`): `ten` is not a number");
  });

  test("is told from JSON Lines by its content", async () => {
    const run = (stdin) => jpack(ordersProject(), "evaluate orders.json --batch - --format csv", { stdin });
    expect((await run(SHEET)).stdout).toBe((await batch(SHEET)).stdout);
    expect((await run(LINES)).stdout).toBe(RESULTS);
    expect((await batch(LINES, "--format csv", { name: "wrong.csv" })).stdout).toBe(RESULTS);
    const workbook = workbookOf({ Cases: sheetOf([textCell("total"), "<c><v>1000.5</v></c>"]) });
    expect((await batch(workbook)).stdout).toBe(`${HEADER},total\n2,outcome,hold,,none,1000.5\n`);
  });

  test("with a bad header decides nothing", async () => {
    const { exit, stdout, stderr } = await batch("a,b\n1,2\n", "--format csv", { name: "cases.csv" });
    expect([exit, stdout]).toEqual([1, ""]);
    expect(stderr).toContain("no header row");
  });

  test("cannot steer a terminal", async () => {
    const stdin = "id,total\n\u001b[2J,5\n";
    for (const format of ["csv", "human"]) {
      const args = `evaluate orders.json --batch - --no-color --format ${format}`;
      expect((await jpack(ordersProject(), args, { stdin, isTerminal: true })).stdout).toContain("?[2J");
    }
  });
});

test("the summary counts each result", async () => {
  const { exit, stdout } = await batch(`${LINES}${item("d", "6")}\n`, "");
  expect(exit).toBe(1);
  expect(stdout).toMatch(/^2 +40\.0% +accept +a, d$/m);
  expect(stdout).toContain("5 items: 3 with an outcome, 1 without, 1 refused");
});

test("--max-items stops at the first item too many", async () => {
  const { exit, stdout } = await batch(LINES, "--format json --max-items 2");
  expect(parseLines(stdout).map((line) => line.id ?? line.diagnostics[0].code)).toEqual([
    "a",
    "é",
    "JPS-RESOURCE-BATCH-ITEMS",
  ]);
  expect([exit, (await batch(LINES, "--max-items 3")).exit]).toEqual([4, 0]);
});

test.each([
  ["orders.json --batch b --facts b", "INVOCATION-BATCH", 3],
  ["orders.json --batch b --evidence b", "INVOCATION-BATCH", 3],
  ["orders.json --batch b --cites b", "INVOCATION-BATCH", 3],
  ["orders.json --batch b --pretty", "INVOCATION-BATCH", 3],
  ["orders.json --batch b --max-items 0", "INVOCATION-MAX-ITEMS", 3],
  ["orders.json --facts b --max-items 1", "INVOCATION-MAX-ITEMS", 3],
  ["--rehearsal", "INVOCATION-PACK-ID", 3],
  ["orders.json --pack-id orders", "INVOCATION-PACK-ID", 3],
  ["orders.json", "INVOCATION-FACTS", 3],
  ["- --batch -", "INVOCATION-STDIN", 3],
  ["orders.json --batch missing", "INPUT-READ", 4],
  ["jpack.json --batch b", "EVALUATION-PACK-NOT-CONFORMANT", 1],
])("evaluate %s is refused once, with %s", async (args, code, exit) => {
  const run = await jpack(ordersProject({ b: LINES }), `evaluate ${args} --format json`);
  expect([run.json.diagnostics[0].code, run.exit]).toEqual([`JPS-${code}`, exit]);
});

describe("the project's rules", () => {
  test("every decision is recorded under one run id, as it was spelled", async () => {
    const content = `{"facts": {"2": 1.0, "1": "\\u0041"}}\n\n${item("a", "5").repeat(600)}`;
    const root = ordersProject({ content }, { audit: { dir: "audit" } });
    const trail = join(root, "audit/evaluations.jsonl");
    await jpack(root, "evaluate --pack-id orders --batch content --format csv");
    await jpack(root, "evaluate --pack-id orders --batch content --format csv --rehearsal");
    const text = readFileSync(trail, "utf8");
    expect(text).toContain('"facts":{"2":1.0,"1":"\\u0041"}');
    expect([parseLines(text).length, new Set(parseLines(text).map(({ run }) => run)).size]).toEqual([601, 1]);

    writeFileSync(trail, text.trimEnd());
    const unrecorded = await jpack(root, "evaluate --pack-id orders --batch content --format json");
    expect([unrecorded.exit, unrecorded.json.diagnostics[0].code]).toEqual([4, "JPS-AUDIT-WRITE"]);
  }, 30_000);

  test("requireComparableFacts refuses an item in every format", async () => {
    const { stdout } = await batch(item("a", 5), "--format csv", { config: { requireComparableFacts: true } });
    expect(stdout).toContain("a,error,,JPS-FACTS-COMPARABLE-REQUIRED,");
  });
});

describe("outputs", () => {
  const pack = factsPack(
    { inputs: { price: "decimal >= 0" }, formulas: { total: "price * 2", kind: '["a"]' }, outputs: ["total", "kind"] },
    {
      rules: [
        {
          id: "any",
          description: "Any.",
          when: { op: "fact", path: "/total", operator: "greater-than", value: "0" },
          outcome: "yes",
          onUnknown: "escalate",
        },
      ],
    },
  );
  const run = (format) => {
    const files = { "p.json": JSON.stringify(pack), "b.csv": "id,price,total,Outcome\na,2.5,9,x\nb,,,\nc,-1,,\n" };
    return jpack(ordersProject(files), `evaluate p.json --batch b.csv --format ${format}`);
  };

  test("are columns after the decision's, and no name is repeated", async () => {
    expect((await run("csv")).stdout.split("\n")).toEqual([
      `${HEADER},total,output:kind,price,input:total,input:Outcome`,
      'a,outcome,yes,,none,5,"[""a""]",2.5,9,x',
      "b,unresolved,,unknown,none,,,,,",
      "c,error,,JPS-FACTS-INPUT,,,,-1,,",
      "",
    ]);
  });

  test("are a member of each JSON result with an outcome", async () => {
    const results = parseLines((await run("json")).stdout).map(({ result }) => result.outputs);
    expect(results).toEqual([{ total: "5", kind: ["a"] }, undefined, undefined]);
  });
});
