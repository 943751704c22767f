import { expect, test } from "bun:test";
import { jpack, REPOSITORY } from "../../argv/testing/run.ts";
import { outcome } from "../../core/evaluate/testing/packs.ts";
import { chain, echo } from "../../core/graph/testing/fixtures.ts";
import { testGraphs } from "../../workspace/test-graphs.ts";
import { onDisk } from "../../workspace/workspace.ts";
import { config, GRAPH, project, ROWS, refusalOf, row } from "../testing/graphs.ts";

const run = (root, args = "", options = {}) => jpack(root, `test-graphs ${args} --format json`.split(/ +/), options);
const many = (length) => ({ cases: Array.from({ length }, (_, n) => row(`r${n}`, "yes")) });

test("the example project's graph passes", async () => {
  const { exit, json } = await run(REPOSITORY);
  expect([exit, json.graphs[0].id, json.summary.mismatched]).toEqual([0, "vendor-expense", 0]);
});

test("a graph is named by id, or by file with its rows", async () => {
  const root = project();
  const [byId, byFile] = [await run(root, "flow"), await run(root, `${GRAPH} --rows ${ROWS}`)];
  expect(byId.json).toEqual(byFile.json);
  expect(byId.json).toMatchObject({ graphPath: GRAPH, graphId: "chain", summary: { passed: 2 } });
  expect((await run(root, "flow --rows -", { stdin: JSON.stringify(many(3)) })).json.summary.total).toBe(3);
});

test.each([
  [GRAPH, "INVOCATION-ROWS 3"],
  [`--rows ${ROWS}`, "INVOCATION-ROWS 3"],
  ["flow --id flow", "INVOCATION-GRAPH-ID 3"],
  ["- --rows -", "INVOCATION-STDIN 3"],
  ["flwo", "PROJECT-UNKNOWN-GRAPH 2"],
  ["--id chain", "PROJECT-UNKNOWN-GRAPH 2"],
  ["flow --rows none.json", "INPUT-READ 4"],
  [`flow --rows ${GRAPH}`, "GRAPH-ROWS-SHAPE 1"],
])("test-graphs %s is refused", async (args, expected) => {
  expect(refusalOf(await run(project(), args))).toBe(expected);
});

test.each([
  [{ [GRAPH]: "{" }, "GRAPH-JSON"],
  [{ [GRAPH]: " ".repeat(2 ** 20 + 1) }, "RESOURCE-GRAPH-BYTE-LIMIT"],
  [{ [GRAPH]: { ...chain, result: "other" } }, "GRAPH-RESULT-NODE"],
  [{ [ROWS]: { cases: [] } }, "GRAPH-ROWS-EMPTY"],
  [{ ...config(), "packs/echo.pack.json": undefined }, "GRAPH-NODE-PACK-READ"],
])("in a walk, a file that will not load is a mismatch (%#)", async (files, code) => {
  const { exit, json } = await run(project(files));
  expect([exit, json.status, json.graphs[0].problems[0].code]).toEqual([1, "mismatch", `JPS-${code}`]);
});

test("a run that tests nothing fails, and so does a misnamed rows file", async () => {
  expect(await run(project({ [ROWS]: undefined }))).toMatchObject({ exit: 1, json: { status: "skipped" } });
  expect((await run(project(), "--row maybe")).json.detail).toBe("no row matches `maybe`");
  expect((await run(project({ "matrices/flwo.rows.json": many(1) }))).json.status).toBe("mismatch");
});

test.each(["", "flow"])("shards share out the rows (%p)", async (graph) => {
  const root = project({ [ROWS]: many(5) });
  const shards = await Promise.all([1, 2].map((index) => run(root, `${graph} --shard ${index}/2`)));
  const ids = shards.flatMap(({ json }) => (json.graphs?.[0] ?? json).rows.map(({ id }) => id));
  expect(ids).toEqual(["r0", "r2", "r4", "r1", "r3"]);
});

test("the report names the newest version among the packs", async () => {
  const { json } = await run(project({ "packs/echo.pack.json": { ...echo, specVersion: "0.5.0" } }));
  expect([json.evaluatorSpecVersion, json.graphs[0].evaluatorSpecVersion]).toEqual(["0.5.0", "0.5.0"]);
});

test("a person is shown the place, the decisions and the cause", async () => {
  const cases = [{ ...row("wrong\u001b[2J", "no", "yes"), expectedNodes: { source: outcome("yes") } }];
  const { stdout } = await jpack(project({ [ROWS]: { cases } }), "test-graphs");
  expect(stdout).toContain(`FAIL flow > wrong?[2J  ${ROWS}:4:13`);
  expect(stdout).toMatch(/source +no\n +end +no\n +first wrong node: source/);
  expect(stdout).toContain("rule `said-no` holds");
});

const asTool = (cwd, proceed, input) =>
  testGraphs({ supportedExtensions: [], ...input }, { ...onDisk({ cwd, env: {} }), reportBytes: 2 ** 24, proceed });

test("a long run reports progress and stops when it is cancelled", async () => {
  const seen = [];
  const result = await asTool(
    project({ [ROWS]: many(1000) }),
    async (done, total) => seen.push(`${done}/${total}`) < 3,
  );
  expect([seen, result.refusal.code]).toEqual([["0/1000", "200/1000", "400/1000"], "JPS-CANCELLED"]);
});

test("over MCP a run stops once its report is too large", async () => {
  const rules = Array.from({ length: 100 }, (_, n) => ({ ...echo.rules[0], id: `${"a".repeat(1000)}${n}` }));
  const cases = many(1000).cases.map((plain) => ({ ...plain, expectedNodes: { source: outcome("yes") } }));
  const root = project({ "packs/echo.pack.json": { ...echo, rules }, [ROWS]: { cases } });
  const result = await asTool(root, async () => true, { includeTraces: true });
  expect(result.refusal.code).toBe("JPS-RESOURCE-REPORT-BYTE-LIMIT");
});
