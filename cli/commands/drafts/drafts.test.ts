import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { EXECUTABLE, folderWith, jpack, REPOSITORY } from "../../argv/testing/run.ts";
import { PACK, rows } from "../../mcp/testing/project.ts";
import { asLines, callOnce, request, toolCall } from "../../mcp/testing/session.ts";

const read = (path) => readFileSync(join(REPOSITORY, path), "utf8");
const call = async (name, args) => (await callOnce(folderWith(), `experimental_${name}`, args)).structuredContent;
const [ROW] = rows(1).cases;

test.each(["json", "csv"])("rows given as %s run as the same files in a project do", async (ending) => {
  const [pack, matrix] = [read("packs/refunds.pack.json"), read(`matrices/refunds.matrix.${ending}`)];
  const root = folderWith({ "packs/a.pack.json": pack, [`matrices/a.matrix.${ending}`]: matrix });
  const { rows, coverage, summary, status } = (await jpack(root, "test-packs --format json")).json.packs[0];
  expect(await call("test_cases", { pack, matrix })).toMatchObject({
    configPath: "",
    packs: [{ path: "", rows, coverage, summary, status }],
  });
});

test("a matrix that cannot run is a tool error, and a failing row is not", async () => {
  for (const matrix of [{ cases: [] }, "", "nonsense"]) {
    expect((await callOnce(folderWith(), "experimental_test_cases", { pack: PACK, matrix })).isError).toBe(true);
  }
  const matrix = { cases: [ROW, { ...rows(1, "no").cases[0], id: "wrong" }] };
  const { summary, packs } = await call("test_cases", { pack: PACK, matrix, failures_only: true });
  expect([summary, packs[0].rows.map(({ id }) => id)]).toEqual([{ total: 2, passed: 1, mismatched: 1 }, ["wrong"]]);
  expect(packs[0].coverage.filter(({ status }) => status === "covered")).toEqual([]);
});

test("an agent is told of a column that was ignored", async () => {
  const matrix = "id,amount,selller,expect\na,5,shop,unresolved\n";
  const { notes } = await call("test_cases", { pack: read("packs/refunds.pack.json"), matrix });
  expect(notes).toContainEqual(expect.stringContaining("`selller`"));
});

test("`failures_only` keeps the project's reports short", async () => {
  for (const [name, kind] of [
    ["test_packs", "packs"],
    ["test_graphs", "graphs"],
  ]) {
    const { structuredContent: report } = await callOnce(REPOSITORY, `experimental_${name}`, { failures_only: true });
    expect([report.summary.passed > 0, report[kind].flatMap(({ rows }) => rows)]).toEqual([true, []]);
  }
});

test.each([
  ["{", "MATRIX-JSON", ""],
  ["[]", "MATRIX-SHAPE", ""],
  [{ cases: [] }, "MATRIX-SHAPE", "/cases"],
  [{ matrixVersion: "9", rows: [] }, "MATRIX-VERSION", "/matrixVersion"],
  [{ cases: [ROW], "a/b": 1 }, "MATRIX-MEMBER", "/a~1b"],
])("a fault of the whole matrix stops the check (%#)", async (matrix, code, path) => {
  expect(await call("validate_test_matrix", { matrix })).toMatchObject({
    status: "invalid",
    findings: [{ code, path }],
    results: [],
  });
});

test("every row of a matrix gets its own findings", async () => {
  const cases = [
    ROW,
    7,
    { id: ROW.id, extra: 1 },
    { id: "both", facts: {}, expectedDisposition: ROW.expectedDisposition, expectedErrorClass: "malformed-input" },
    { id: "illegal", facts: {}, expectedDisposition: { kind: "outcome" } },
  ];
  const { results, factChecks } = await call("validate_test_matrix", { matrix: { cases }, pack: PACK });
  expect(results.map(({ findings }) => findings.map(({ code, path }) => `${code} ${path}`))).toEqual([
    [],
    ["MATRIX-SHAPE /cases/1"],
    ["MATRIX-MEMBER /cases/2/extra", "MATRIX-ID /cases/2/id", "MATRIX-FACTS /cases/2/facts"],
    ["MATRIX-ROW /cases/3"],
    ["MATRIX-EXPECTATION /cases/4/expectedDisposition"],
  ]);
  expect(factChecks).toBeUndefined();
});

test("a fact that can never match is found, alone or in a matrix", async () => {
  const facts = { amount: 50 };
  const findings = [
    { code: "FACT-NOT-COMPARABLE", path: "/amount", factType: "number", expectedTypes: ["decimal-string"] },
  ];
  expect(await call("check_fact_types", { pack: PACK, facts })).toMatchObject({ status: "complete", findings });
  expect(await call("check_fact_types", { pack: {}, facts })).toMatchObject({ status: "unavailable", findings: [] });
  const checked = await call("validate_test_matrix", { pack: PACK, matrix: { cases: [{ ...ROW, facts }] } });
  expect(checked).toMatchObject({
    status: "valid",
    factChecks: [{ index: 0, id: ROW.id, status: "complete", findings }],
  });
});

test("`mcp` takes a project's folder from anywhere, and serves the tools that are named", async () => {
  const home = folderWith();
  await jpack(home, "init policies");
  const input = asLines([request(1, "tools/list"), toolCall(2, "list_packs"), toolCall(3, "get_schema")]);
  const ways = [
    { args: ["--config", join(home, "policies")] },
    { args: [], env: { JPACK_CONFIG: join(home, "policies") } },
  ];
  for (const { args, env } of ways) {
    const { stdout } = await execa(EXECUTABLE, ["mcp", "--tools", "list_packs,validate", ...args], {
      cwd: "/",
      env,
      input,
    });
    const [list, packs, refused] = stdout.split("\n").map((line) => JSON.parse(line));
    expect(list.result.tools.map(({ name }) => name)).toEqual(["validate", "list_packs"]);
    expect([packs.result.structuredContent.packs[0].id, refused.error.code]).toEqual(["discounts", -32602]);
  }
  expect((await jpack(home, "mcp --tools list_pack")).stderr).toContain("did you mean `list_packs`");
});
