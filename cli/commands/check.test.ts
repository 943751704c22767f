import { describe, expect, test } from "bun:test";
import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { folderWith, jpack, REPOSITORY } from "../argv/testing/run.ts";
import { fact } from "../core/evaluate/testing/packs.ts";
import { chain, echo } from "../core/graph/testing/fixtures.ts";
import { gradeAnalysis } from "../workspace/check.ts";
import { MATRIX, matrix, PACK, pack, packRow, project, rule, withRules } from "./testing/author.ts";
import { GRAPH, ROWS, row } from "./testing/graphs.ts";

async function check(cwd, flags = "") {
  const { exit, json } = await jpack(cwd, `check --format json ${flags}`.trim());
  const findings = [json, ...json.packs, ...json.graphs].flatMap((owner) => owner.findings);
  const failed = json.steps.filter(({ status }) => status === "failed").map(({ name }) => name);
  return { exit, json, findings, failed, kinds: findings.map(({ severity, kind }) => `${severity} ${kind}`) };
}

const configured = (members = {}, entry = {}) => ({
  "jpack.json": { configVersion: "5", packs: { echo: { path: PACK, matrix: MATRIX, ...entry } }, ...members },
});
const NO_GRAPH = { [GRAPH]: undefined, [ROWS]: undefined };

test("a sound project passes with nothing to say, and so does the example project", async () => {
  expect(await check(project())).toMatchObject({ exit: 0, kinds: [], json: { summary: { total: 4, passed: 4 } } });
  // The agent's pack is unknown on purpose for a command or a URL that it cannot read, and the analysis says so.
  const { exit, findings } = await check(REPOSITORY);
  expect([exit, findings.filter(({ location }) => location?.file !== "packs/agent.pack.md")]).toEqual([0, []]);
});

describe("an error exits 1 and fails its own step", () => {
  const invalid = "error invalid";
  test.each([
    ["a failing pack row", { [MATRIX]: matrix(packRow("wrong", "yes", "no")) }, [], ["pack-tests"]],
    ["a failing graph row", { [ROWS]: { cases: [row("wrong", "yes", "no")] } }, [], ["graph-tests"]],
    ["an undeclared outcome", { [MATRIX]: matrix(packRow("typo", "yes", "yess")) }, [], ["pack-tests"]],
    ["one in a graph's row", { [ROWS]: { cases: [row("typo", "yes", "yess")] } }, [], ["graph-tests"]],
    ["a pack with no tests", { [MATRIX]: undefined, ...NO_GRAPH }, ["error untested"], ["pack-tests"]],
    ["a stray matrix", { "matrices/ecko.matrix.json": matrix() }, ["error stray-file"], ["validation"]],
    ["a matrix that does not parse", { [MATRIX]: "{" }, [invalid], ["validation", "pack-tests"]],
    ["rows that do not parse", { [ROWS]: "[" }, [invalid], ["validation", "graph-tests"]],
    ["an invalid graph", { [GRAPH]: { ...chain, result: "x" } }, [invalid], ["validation", "graph-tests"]],
    [
      "one without rows",
      { [GRAPH]: "", [ROWS]: undefined },
      [invalid, "warning untested"],
      ["validation", "graph-tests"],
    ],
    [
      "an invalid pack",
      { [PACK]: { ...pack, rules: [] } },
      [invalid, invalid],
      ["validation", "pack-tests", "graph-tests"],
    ],
    ["a missing pack", { ...configured(), [PACK]: undefined }, [invalid], ["validation", "pack-tests"]],
    ["a pack outside", configured({}, { path: "../a.json" }), [invalid], ["validation", "pack-tests"]],
    ["a wrong version pin", configured({}, { expectedVersion: "2.0.0" }), [invalid], ["validation"]],
    ["an audit folder outside", configured({ audit: { dir: "../trail" } }), [invalid], ["validation"]],
    ["a required lock that is absent", configured({ requireReviewed: true }), ["error lock-drift"], ["lock"]],
    ["an unreadable lock", { ...configured(), "jpack.lock.json": "{" }, ["error lock-drift"], ["lock"]],
    ["no pack at all", configured({ packs: {} }), ["error untested"], ["pack-tests"]],
    [
      "an edge that nothing reads",
      { [GRAPH]: { ...chain, edges: [...chain.edges, { ...chain.edges[0], fact: "/in/anser" }] } },
      ["error unread-edge"],
      ["analysis"],
    ],
    [
      "a value that no edge can bring",
      { [PACK]: withRules(rule("maybe", fact("/in/answer", "equals", "maybe"), "yes")) },
      ["error impossible-value", "warning dead-rule"],
      ["analysis"],
    ],
  ])("%s", async (_, files, kinds, failed) => {
    const result = await check(project(files));
    expect(result).toMatchObject({ exit: 1, kinds, failed, json: { status: "failed" } });
    expect(result.findings.filter(({ location }) => !location)).toEqual([]);
  });
});

describe("a warning passes unless --fail-on names it", () => {
  test.each([
    ["conflict", withRules(rule("urgent", fact("/urgent", "equals", true)))],
    ["gap", { ...echo, specVersion: "0.6.0" }],
    ["dead-rule", withRules(rule("never", { op: "literal", value: false }))],
  ])("%s", async (kind, document) => {
    const cwd = project({ [PACK]: document });
    expect(await check(cwd)).toMatchObject({ exit: 0, kinds: [`warning ${kind}`] });
    expect(await check(cwd, "--fail-on mixed-types")).toMatchObject({ exit: 0 });
    expect(await check(cwd, `--fail-on ${kind}`)).toMatchObject({
      exit: 1,
      kinds: [`error ${kind}`],
      failed: ["analysis"],
    });
  });
});

test("an analysis that is not exact never passes a gate", () => {
  const inexact = { id: "a", path: "", exact: false, reason: "the budget ran out", findings: [] };
  const severities = (failOn) => gradeAnalysis(inexact, undefined, failOn).findings.map(({ severity }) => severity);
  expect(severities([])).toEqual(["warning"]);
  expect(severities(["gap"])).toEqual(["error"]);
});

test("lock drift is placed in the file that drifted", async () => {
  const cwd = project(configured());
  await jpack(cwd, "packs lock");
  expect((await check(cwd)).json.steps).toContainEqual({ name: "lock", status: "passed", detail: "no drift" });
  appendFileSync(join(cwd, PACK), "\n");
  expect(await check(cwd)).toMatchObject({ exit: 1, findings: [{ kind: "lock-drift", location: { file: PACK } }] });
});

test("the lint runs only with --producers", async () => {
  const manifest = (facts) => ({ producersVersion: "1", facts, evidence: [] });
  const cwd = project({ "all.json": manifest(["/in/answer"]), "none.json": manifest(["/other"]) });
  expect(await check(cwd, "--producers all.json")).toMatchObject({ exit: 0, kinds: [] });
  for (const file of ["none.json", "lost.json"]) {
    expect(await check(cwd, `--producers ${file}`)).toMatchObject({ exit: 1, kinds: ["error lint"], failed: ["lint"] });
  }
  expect((await jpack(cwd, "check --producers=")).exit).toBe(3);
});

test("a required extension fails the check until it is declared supported", async () => {
  const name = "com.example.audit";
  const cases = matrix().cases.map((each) => ({ ...each, supportedExtensions: [name] }));
  const needy = { ...pack, extensions: { [name]: {} }, metadata: { requiredExtensions: [name] } };
  const cwd = project({ [PACK]: needy, [MATRIX]: { cases } });
  expect(await check(cwd)).toMatchObject({ exit: 1, kinds: ["error invalid"] });
  expect(await check(cwd, `--supported-extension ${name}`)).toMatchObject({ exit: 0, kinds: [] });
});

test("probes that no input can reach are set aside, in packs and in graphs", async () => {
  const { json } = await check(project({ [PACK]: { ...echo, specVersion: "0.6.0" } }));
  const aside = ({ coverage }) => coverage.filter(({ reachable }) => reachable === false).map(({ probe }) => probe);
  expect(aside(json.packs[0])).toEqual(["conflict"]);
  expect(aside(json.graphs[0])).toEqual(["node:source:conflict", "node:end:conflict", "node:end:no-match"]);
});

test("an invalid pack is told once, and not again for each row that it fails", async () => {
  const { stdout } = await jpack(project({ ...NO_GRAPH, [PACK]: { ...pack, fallbackOutcome: "nope" } }), "check");
  expect(stdout.match(/^(error|FAIL echo)/gm)).toEqual(["error"]);
  expect(stdout).toEndWith("Check failed: 0 rows passed, 2 failed, 1 error, 0 warnings\n");
});

test("without a project there is no report", async () => {
  expect(await jpack(folderWith(), "check")).toMatchObject({ exit: 4, stdout: "" });
});

test("the JSON report lists failing rows only", async () => {
  const { json } = await check(project({ [MATRIX]: matrix(packRow("wrong", "yes", "no")) }));
  expect([...json.packs, ...json.graphs].flatMap(({ rows }) => rows.map(({ id }) => id))).toEqual(["wrong"]);
});
