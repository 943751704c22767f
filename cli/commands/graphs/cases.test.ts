import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { jpack } from "../../argv/testing/run.ts";
import { unwrap } from "../../core/diagnostic/testing/unwrap.ts";
import { outcome } from "../../core/evaluate/testing/packs.ts";
import { chain, PACKS, said } from "../../core/graph/testing/fixtures.ts";
import { writeWorkbook } from "../../core/sheet/xlsx/write.ts";
import { loadGraph, loadPack } from "../../index.ts";
import { claim, claimProject, config, FARE, GRAPH, payPack, project, refusalOf } from "../testing/graphs.ts";

const NEAR = { covered: true, km: 900, rerouted: true };
const SHEET = `id,covered,km,rerouted,expect,expect:fare,expect:due
near,yes,1500,yes,half,short,125.00
far,yes,2000,no,full,long,400
abroad,no,,,not-applicable,not-applicable,
negative,yes,-1,no,error,,
`;
const json = async (root, line, stdin) => (await jpack(root, `${line} --format json`, { stdin })).json;
const lines = (...items) => items.map((item) => `${JSON.stringify(item)}\n`).join("");
const sideBySide = { ...chain, nodes: { end: { pack: "signed" }, source: { pack: "echo" } }, edges: [] };

test("every node gets the same facts, and each the evidence that it declares", async () => {
  const root = project({
    [GRAPH]: sideBySide,
    "packs/signed.pack.json": PACKS.signed,
    "form.json": { form: "present" },
    "stray.json": { from: "present" },
  });
  const decide = (evidence) =>
    jpack(root, `evaluate-graph flow --facts - --evidence ${evidence} --format json`, {
      stdin: '{"in": {"answer": "no"}}',
    });
  expect((await decide("form.json")).json.nodes.map(({ disposition }) => disposition.outcomeId)).toEqual(["no", "no"]);
  expect((await decide("stray.json")).json.diagnostics[0]).toMatchObject({
    code: "JPS-GRAPH-INPUTS-EVIDENCE",
    location: { file: "stray.json", line: 2 },
  });
});

test("shared facts cannot stand in for an edge, or be given with inputs", async () => {
  const root = claimProject({ "facts.json": { ...NEAR, fare: { amount: 1 } }, "bad.json": { km: -1 } });
  const refused = (flags) => jpack(root, `evaluate-graph claim ${flags} --format json`);
  expect(refusalOf(await refused("--facts facts.json"))).toBe("GRAPH-FACT-CONFLICT 3");
  expect((await refused("--facts facts.json --inputs facts.json")).json.diagnostics[0].message).toContain("not both");
  expect((await refused("--facts bad.json")).json.diagnostics[0].location).toMatchObject({ file: "bad.json", line: 2 });
});

test("the library decides on shared facts", () => {
  const packs = { fare: unwrap(loadPack(FARE)), pay: unwrap(loadPack(payPack())) };
  const graph = unwrap(loadGraph(JSON.stringify(claim), packs));
  expect(graph.decide(NEAR).value.outputs).toEqual({ due: "125" });
  expect(graph.decide({ covered: false }).value.nodes[1].skippedBy).toBe("fare");
  expect(graph.decide("{}").refusal.errorClass).toBe("malformed-input");
});

test("rows may be in JSON, CSV and a workbook at once", async () => {
  const cells = SHEET.trimEnd()
    .split("\n")
    .map((line) => line.split(","));
  const row = { id: "j", facts: NEAR, expectedDisposition: outcome("half"), expectedOutputs: { due: 125 } };
  const root = claimProject({
    "matrices/claim.rows.json": { cases: [row] },
    "matrices/claim.rows.csv": SHEET,
    "matrices/claim.rows.xlsx": unwrap(writeWorkbook([{ name: "Rows", rows: cells }])),
  });
  for (const line of ["test-graphs", "test-graphs claim"]) {
    expect((await json(root, line)).summary).toEqual({ total: 9, passed: 9, mismatched: 0 });
  }
  expect((await json(root, "test-graphs claim --rows matrices/claim.rows.csv")).summary.passed).toBe(4);
});

test("a failing row of a sheet has its line, and blames a node only if it shows which", async () => {
  const sheet = SHEET.replace("125.00", "100").replace("full,long", "full,short");
  const { rows } = await json(claimProject({ "matrices/claim.rows.csv": sheet }), "test-graphs claim");
  expect(rows[0]).toMatchObject({
    detail: "expected the output `due` to be 100, got 125",
    location: { file: "matrices/claim.rows.csv", line: 2 },
    suspectNodes: ["fare", "pay"],
  });
  expect(rows[0].firstWrongNode).toBeUndefined();
  expect(rows[1].firstWrongNode).toMatchObject({ node: "fare", detail: "expected short, got long" });
});

test("a skipped node is not blamed for the disposition that it took", async () => {
  const root = claimProject({ "matrices/claim.rows.csv": "covered,expect\nno,unresolved\n" });
  expect((await json(root, "test-graphs claim")).rows[0].firstWrongNode.node).toBe("fare");
});

test("a misspelt node's column, and a row with both kinds of input, are refused", async () => {
  const detail = async (files) => (await json(claimProject(files), "test-graphs")).graphs[0].detail;
  expect(await detail({ "matrices/claim.rows.csv": SHEET.replace(":fare", ":faer") })).toContain("did you mean `fare`");
  const row = { id: "r", facts: {}, inputs: {}, expectedDisposition: outcome("half") };
  expect(await detail({ "matrices/claim.rows.json": { cases: [row] } })).toContain("cannot have both");
});

test("graph rows test their packs in `check`, and not in `test-packs`", async () => {
  const root = claimProject({ "matrices/claim.rows.csv": SHEET });
  const { status, packs } = await json(root, "check");
  const covered = packs.map(({ coverage }) =>
    coverage.filter((each) => each.status === "covered").map(({ probe }) => probe),
  );
  expect(status).toBe("passed");
  expect(covered[0]).toEqual(expect.arrayContaining(["outcome:short", "outcome:long", "not-applicable"]));
  expect(covered[0].some((probe) => probe.endsWith(":1500"))).toBe(true);
  expect(covered[1]).toEqual(["outcome:half", "outcome:full"]);
  expect((await jpack(root, "test-packs --min-coverage 1")).exit).toBe(1);
});

test("a pack that every row skips is untested", async () => {
  const root = claimProject({ "matrices/claim.rows.csv": "covered,expect\nno,not-applicable\n" });
  const { packs } = await json(root, "check");
  expect(packs.map(({ findings }) => findings.some(({ kind }) => kind === "untested"))).toEqual([false, true]);
});

test("a batch takes facts, inputs or a sheet, and gives the outputs as columns", async () => {
  const root = claimProject({ "cases.csv": "id,covered,km,rerouted\na,yes,2000,yes\nb,no,,\n" });
  const stdin = lines(
    { id: "a", facts: NEAR },
    { id: "b", inputs: { fare: { facts: NEAR }, pay: { facts: { rerouted: false } } } },
    { id: "c", facts: {}, inputs: {} },
  );
  expect(await jpack(root, "evaluate-graph claim --batch - --format csv", { stdin })).toMatchObject({
    exit: 1,
    stdout:
      "id,kind,outcome,reasons,handoff,due\na,outcome,half,,none,125\nb,outcome,full,,none,250\nc,error,,JPS-INVOCATION-BATCH-ITEM,,\n",
  });
  expect(
    (await jpack(root, "evaluate-graph claim --batch cases.csv --format csv")).stdout.split("\n").slice(1, 3),
  ).toEqual(["a,outcome,half,,none,200,yes,2000,yes", "b,not-applicable,,not-applicable,none,,no,,"]);
});

test("each item of a batch is recorded under its id, and has the place of its composite", async () => {
  const root = project(config({ audit: { dir: "audit" } }));
  const stdin = lines({ id: "a", inputs: said("yes") }, { id: "bad" }, { id: "b", inputs: said("no") });
  const { stdout } = await jpack(root, "evaluate-graph flow --batch - --format json", { stdin });
  const results = stdout
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line).result);
  expect(results.map(({ record }) => record?.sequence)).toEqual([3, undefined, 6]);
  expect((await json(root, "audit show --ref b")).decisions).toMatchObject([{ line: 6, disposition: outcome("no") }]);
  expect((await json(root, "audit replay")).summary).toMatchObject({ total: 2, same: 2 });
});

test("a batch does not hide the handoff of a node beside the result", async () => {
  const root = project({ [GRAPH]: { ...chain, nodes: { ...chain.nodes, aside: { pack: "echo" } } } });
  const { stdout, stderr } = await jpack(root, "evaluate-graph flow --batch - --format csv", {
    stdin: lines({ inputs: said("yes") }),
  });
  expect(stdout).toEndWith("1,outcome,yes,,requested\n");
  expect(stderr).toContain("node `aside` requests a handoff on line 1");
});

test("the outcome gate judges the result, of one case or of a batch", async () => {
  const root = claimProject({
    "near.json": NEAR,
    "cases.jsonl": lines({ facts: NEAR }, { facts: { covered: false } }),
  });
  const gate = async (flags) => (await jpack(root, `evaluate-graph claim ${flags}`)).exit;
  expect(await gate("--facts near.json --require-outcome half")).toBe(0);
  expect(await gate("--facts near.json --require-outcome full")).toBe(1);
  expect(await gate("--facts near.json --require-outcome short")).toBe(2);
  expect(await gate("--batch cases.jsonl --require-outcome half --gate-summary gate.json")).toBe(1);
  const summary = JSON.parse(readFileSync(join(root, "gate.json"), "utf8"));
  expect(summary).toMatchObject({ graphId: "claim", failing: [{ line: 2, kind: "not-applicable" }] });
  expect(summary.inputs.map(({ covers }) => covers)).toEqual(["graph", "pack", "pack", "batch"]);
});

test("a graph's types leave out what its edges feed", async () => {
  const { typescript, jsonSchema } = await json(claimProject(), "types claim");
  expect(typescript).toContain("export type ClaimGraphFacts = ClaimGraphFareFacts & ClaimGraphPayFacts;");
  expect(Object.keys(jsonSchema.$defs.ClaimGraphPayFacts.properties)).toEqual(["rerouted"]);
  expect(Object.keys(jsonSchema.$defs.ClaimGraphOutputs.properties)).toEqual(["due"]);
  const all = (await json(project(), "types")).jsonSchema;
  expect(Object.keys(all.properties)).toEqual(["echo", "flow"]);
  expect(all.$defs.FlowGraphEndFacts).toEqual({ type: "object" });
});
