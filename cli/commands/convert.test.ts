import { expect, test } from "bun:test";
import { createHash } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { folderWith, jpack, REPOSITORY } from "../argv/testing/run.ts";
import { decision, decisionTable, literal, model, page } from "../core/source/testing/pages.ts";
import { loadPack } from "../index.ts";
import { exchange, request } from "../mcp/testing/session.ts";

const example = (path) => readFileSync(join(REPOSITORY, path), "utf8");
const Inputs = ["Input|Type", "n|integer"];
const PAGE = page({ Inputs, "Decision (first)": ["Rule|n|-> outcome|Why", "big|> 5|yes|It is large.", "rest|-|no|"] });
const MODEL = model(
  decision(
    "D",
    decisionTable(
      "FIRST",
      ["n:number"],
      ["v"],
      [
        ["> 5", '"Yes"'],
        ["-", '"No"'],
      ],
    ),
  ),
);

async function everyForm() {
  const cwd = folderWith({ "packs/a.pack.md": PAGE, "packs/c.dmn": MODEL, "facts.json": { n: 6 } });
  expect((await jpack(cwd, "convert a --write packs/b.pack.xlsx")).exit).toBe(0);
  return cwd;
}

test.each(["flight-compensation", "means-test-table"])("every form of %s passes its rows", async (id) => {
  const rows = example(`matrices/${id}.matrix.csv`);
  const matrices = Object.fromEntries(["a", "b", "c", "d"].map((name) => [`matrices/${name}.matrix.csv`, rows]));
  const cwd = folderWith({ "packs/a.pack.md": example(`packs/${id}.pack.md`), ...matrices });
  for (const step of ["a --write packs/b.pack.xlsx", "b --write packs/c.pack.md", "c --write packs/d.pack.json"]) {
    expect((await jpack(cwd, `convert ${step} --format json`)).json.status).toBe("converted");
  }
  const total = 4 * (rows.trim().split("\n").length - 1);
  expect((await jpack(cwd, "test-packs --format json")).json.summary).toMatchObject({ total, passed: total });
});

test("the means test as a page passes the rows of the means test in JSON", async () => {
  const cwd = folderWith({
    "packs/a.pack.md": example("packs/means-test-table.pack.md"),
    "matrices/a.matrix.json": example("matrices/means-test.matrix.json"),
  });
  expect((await jpack(cwd, "test-packs --format json")).json.status).toBe("passed");
});

test("the JSON has the oldest Core version, and the rows' names and reasons", async () => {
  const { json } = await jpack(folderWith({ "a.pack.md": PAGE }), "convert a.pack.md --write -");
  expect(json).toMatchObject({
    specVersion: "0.2.0-draft",
    rules: [{ id: "big", description: "It is large." }, { id: "rest" }],
  });
});

test.each([
  ["a.pack.json --write b.pack.md", "a JSON pack cannot be converted to a table"],
  ["a.pack.md --write b.dmn", "jpack cannot write `b.dmn`"],
  ["bad.pack.md --write b.pack.md", "row 1 of `Decision`, column `n`"],
  ["lacking.dmn --write b.pack.md", "the function `string` is not supported"],
  ["a.pack.md --write a.pack.json", "cannot write `a.pack.json`"],
])("convert %s is refused, and writes nothing", async (words, cause) => {
  const json = example("packs/refunds.pack.json");
  const lacking = model(decision("D", literal("string(1)")));
  const cwd = folderWith({
    "a.pack.json": json,
    "a.pack.md": PAGE,
    "bad.pack.md": PAGE.replace("> 5", "1-5"),
    "lacking.dmn": lacking,
  });
  const { exit, stdout, stderr } = await jpack(cwd, `convert ${words}`);
  expect([exit > 0, stdout + stderr]).toEqual([true, expect.stringContaining(cause)]);
  expect([existsSync(join(cwd, "b.pack.md")), readFileSync(join(cwd, "a.pack.json"), "utf8")]).toEqual([false, json]);
});

test("each form is found by its name, shown by get-pack, and loaded by the library from its bytes alone", async () => {
  const cwd = await everyForm();
  const { packs } = (await jpack(cwd, "list-packs --format json")).json;
  expect(packs.map(({ path }) => path)).toEqual(["packs/a.pack.md", "packs/b.pack.xlsx", "packs/c.dmn"]);
  for (const { id, path } of packs) {
    const shown = (await jpack(cwd, `get-pack ${id}`)).stdout;
    for (const content of [readFileSync(join(cwd, path)), shown]) {
      expect(loadPack(content).value.decide({ n: 6 }).value.disposition.outcomeId).toBe("yes");
    }
  }
});

test("as an MCP resource, each form has the type of its text", async () => {
  const reads = ["a", "b", "c"].map((id) => request(id, "resources/read", { uri: `jpack://packs/${id}` }));
  const [listed, ...read] = (await exchange(await everyForm(), request(1, "resources/list"), ...reads)).messages;
  const types = ["text/markdown", "text/markdown", "application/xml"];
  expect(listed.result.resources.map(({ mimeType }) => mimeType)).toEqual(types);
  expect(read.map(({ result }) => result.contents[0].mimeType)).toEqual(types);
});

test("an edit to a DMN output that leaves its id alone is still a change", async () => {
  const cwd = folderWith({ "old.dmn": MODEL, "new.dmn": MODEL.replace("Yes", "YES!") });
  expect((await jpack(cwd, "compare old.dmn new.dmn --format json")).json).toMatchObject({
    equivalent: false,
    exact: true,
    transitions: [{ fromOutputs: { D: "Yes" }, toOutputs: { D: "YES!" } }],
  });
});

test("two files of one id are an error, and not a silent choice", async () => {
  const cwd = folderWith({ "packs/a.pack.md": PAGE, "packs/a.dmn": MODEL });
  const { exit, stdout } = await jpack(cwd, "check");
  expect([exit, stdout]).toEqual([1, expect.stringContaining("`a.dmn` has the same id as `a.pack.md`")]);
});

test("the lock and the records digest each form as it was written, and its decisions replay", async () => {
  const made = await everyForm();
  const paths = { a: "packs/a.pack.md", b: "packs/b.pack.xlsx", c: "packs/c.dmn" };
  const cwd = folderWith({
    ...Object.fromEntries(
      [...Object.values(paths), "facts.json"].map((path) => [path, readFileSync(join(made, path))]),
    ),
    "jpack.json": {
      configVersion: "3",
      packs: Object.fromEntries(Object.entries(paths).map(([id, path]) => [id, { path }])),
      audit: { dir: "audit" },
    },
  });
  expect((await jpack(cwd, "packs lock")).exit).toBe(0);
  for (const [id, path] of Object.entries(paths)) {
    expect((await jpack(cwd, `evaluate --pack-id ${id} --facts facts.json`)).exit).toBe(0);
    const digest = createHash("sha256")
      .update(readFileSync(join(cwd, path)))
      .digest("hex");
    for (const file of ["jpack.lock.json", "audit/evaluations.jsonl"])
      expect(readFileSync(join(cwd, file), "utf8")).toContain(digest);
  }
  const replayed = await jpack(cwd, "audit replay");
  expect([replayed.exit, replayed.stdout]).toEqual([0, expect.stringContaining("3 ")]);
});

test("validate and check warn of two bounds that let everything through", async () => {
  const text = PAGE.replace("> 5", ">= 5, < 10")
    .replace("integer", "integer > 0, <= 20")
    .replace("| - |", "| < 5, > 10 |");
  const cwd = folderWith({ "packs/a.pack.md": text });
  const { status, warnings } = (await jpack(cwd, "validate packs/a.pack.md --format json")).json;
  expect(status).toBe("valid");
  expect(warnings.map(({ location, hint }) => [location.line, hint.split(" ").at(-1)])).toEqual([
    [5, "(0..20]"],
    [11, "[5..10)"],
  ]);
  expect((await jpack(cwd, "check")).stdout).toContain("row 1 of `Decision`, column `n`: `>= 5, < 10` is always true");
});

test("a drafted Inputs table is printed so that it can be pasted", async () => {
  const cwd = folderWith({ "a.pack.md": PAGE.slice(PAGE.indexOf("## Decision")) });
  expect((await jpack(cwd, "validate a.pack.md")).stdout).toContain(
    "\n## Inputs\n\n| Input | Type    |\n|-------|---------|\n| n     | decimal |\n",
  );
});

test("the table starter passes its rows, which cover it", async () => {
  const cwd = folderWith();
  await jpack(cwd, "init --table");
  expect((await jpack(cwd, "test-packs --min-coverage 100")).exit).toBe(0);
  expect((await jpack(cwd, "evaluate --pack-id discounts --facts facts.json")).stdout).toContain("row `partner` holds");
});
