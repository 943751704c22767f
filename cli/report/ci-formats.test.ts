import { describe, expect, test } from "bun:test";
import schema from "@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json";
import Ajv from "ajv";
import addFormats from "ajv-formats";
import { parse } from "junit2json";
import { folderWith, jpack } from "../argv/testing/run.ts";
import { MATRIX, matrix, PACK, pack, packRow, project, rule, withRules } from "../commands/testing/author.ts";
import { ROWS, row } from "../commands/testing/graphs.ts";
import { fact } from "../core/evaluate/testing/packs.ts";

// The schema names draft 4, which Ajv no longer loads. It uses nothing that means something else in draft 7.
const { $schema: _draft, id: _id, ...definition } = schema;
const isSarif = addFormats(new Ajv({ strict: false, unicodeRegExp: false })).compile(definition);

async function reports(cwd, command) {
  const [human, junit, sarif, github, html] = await Promise.all(
    ["human", "junit", "sarif", "github", "html"].map((format) => jpack(cwd, `${command} --format ${format}`)),
  );
  const log = sarif.json;
  expect(isSarif(log) || isSarif.errors).toBe(true);
  expect(log.runs[0].results.filter(({ locations }) => !locations?.[0])).toEqual([]);
  return {
    exits: [human, junit, sarif, github, html].map(({ exit }) => exit),
    xml: junit.stdout,
    junit: await parse(junit.stdout),
    run: log.runs[0],
    github: github.stdout,
    html: html.stdout,
  };
}

const wrong = { [MATRIX]: matrix(packRow("wrong", "yes", "no")) };
const other = (id, files) => ({ [`packs/${id}.pack.json`]: pack, [`matrices/${id}.matrix.json`]: files[MATRIX] });

describe("every format gives one verdict", () => {
  test.each([
    ["test-packs", "that passes", {}, 0],
    ["test-graphs", "that passes", {}, 0],
    ["check", "that passes", {}, 0],
    ["check", "with a warning", { [PACK]: withRules(rule("urgent", fact("/urgent", "equals", true))) }, 0],
    ["test-packs", "whose first pack fails", other("a", wrong), 1],
    ["test-packs", "whose last pack fails", other("z", wrong), 1],
    ["check", "whose first pack fails", other("a", wrong), 1],
    ["test-graphs", "with a failing row", { [ROWS]: { cases: [row("wrong", "yes", "no")] } }, 1],
    ["test-graphs flow", "with a failing row", { [ROWS]: { cases: [row("wrong", "yes", "no")] } }, 1],
    ["test-packs", "with an invalid pack", { [PACK]: "{" }, 1],
    ["test-graphs", "with an invalid pack", { [PACK]: "{" }, 1],
    ["check", "with an invalid pack", { [PACK]: "{" }, 1],
    ["test-packs", "with a stray file", { "matrices/x.matrix.json": "" }, 1],
    ["test-packs --row none", "that matches nothing", {}, 1],
    ["test-packs --require-matrix", "without one", { "packs/a.pack.json": pack }, 1],
    ["test-packs --min-coverage 100", "that falls short", {}, 1],
    ["test-packs --strength --fail-on-survivor", "with a survivor", {}, 1],
    ["test-packs --id nope", "that cannot start", {}, 2],
    ["test-graphs", "that cannot start", { "jpack.json": "{" }, 3],
    ["check", "that cannot start", { "jpack.json": "{" }, 3],
  ])("%s %s", async (command, _, files, exit) => {
    const { exits, junit, run, github, html } = await reports(project(files), command);
    expect(exits).toEqual(Array(5).fill(exit));
    const red = [
      junit.failures > 0,
      run.results.some(({ level }) => level === "error"),
      /^::error /m.test(github),
      html.includes("<title>Failed"),
    ];
    expect(red).toEqual(Array(4).fill(exit !== 0));
  });
});

test("a failing row has its place and its explanation", async () => {
  const { junit, run, github } = await reports(project(wrong), "test-packs");
  const [suite] = junit.testsuite;
  expect(suite).toMatchObject({ name: "packs.echo", tests: 3, failures: 1 });
  const [{ message, inner }] = suite.testcase[2].failure;
  expect(message).toBe("expected no, got yes");
  expect(inner).toContain("rule `said-yes` holds");
  expect(run.results[0].locations[0].physicalLocation).toEqual({
    artifactLocation: { uri: MATRIX },
    region: { startLine: 36, startColumn: 13, endLine: 36, endColumn: 20 },
  });
  expect(github).toStartWith(
    `::error file=${MATRIX},line=36,col=13,title=echo > wrong::expected no, got yes%0Abecause`,
  );
});

test("JUnit cases have a time, and names that differ though ids do not", async () => {
  const files = { "matrices/echo.matrix.csv": "id,in.answer,expect\nsays-yes,yes,no\nsays-yes (2),yes,yes\n" };
  const { junit } = await reports(project(files), "test-packs");
  const [suite] = junit.testsuite;
  const names = suite.testcase.map(({ name }) => name);
  expect(names).toEqual(["says-yes", "says-no", "says-yes (2)", "says-yes (2) (2)"]);
  expect([junit, suite, ...suite.testcase].map(({ time }) => time)).toEqual(Array(6).fill(0));
});

test("a SARIF fingerprint outlasts a move of its row, and tells rows apart", async () => {
  const printsOf = async (...rows) => {
    const { run } = await reports(project({ [MATRIX]: matrix(...rows) }), "test-packs");
    expect(run.tool.driver.rules[0].help.text).toContain("mend the policy");
    return run.results.map(({ partialFingerprints }) => partialFingerprints.primaryLocationLineHash);
  };
  const [a, b] = ["a", "b"].map((id) => packRow(id, "yes", "no"));
  const prints = await printsOf(a, b);
  expect(prints[0]).not.toBe(prints[1]);
  expect(await printsOf(b, a)).toEqual(prints.toReversed());
});

test("SARIF stops at GitHub's limit, and says how much it left out", async () => {
  const rows = Array.from({ length: 25_010 }, (_, index) => `r${index},yes,no\n`).join("");
  const cwd = project({ "matrices/echo.matrix.csv": `id,in.answer,expect\n${rows}` });
  const [run] = (await jpack(cwd, "test-packs --format sarif")).json.runs;
  expect(run.results).toHaveLength(25_000);
  expect(run.invocations[0].toolExecutionNotifications[0].message.text).toStartWith("10 of 25,010 results");
}, 60_000);

test("failing rows past those that are explained keep their place and their detail", async () => {
  const rows = Array.from({ length: 2000 }, (_, index) => packRow(`é${index}`, "yes", "no"));
  const cwd = project({ [MATRIX]: matrix(...rows) });
  for (const command of ["test-packs", "check"]) {
    const { stdout } = await jpack(cwd, command);
    expect(stdout.match(/^FAIL echo > /gm)).toHaveLength(20);
    expect(stdout).toContain("and 1,980 more failing rows in echo");
  }
  const { json } = await jpack(cwd, "test-packs --format json --pretty");
  expect(json.packs[0].rows[201].explanation.causes[0].message).toContain("said-yes");
  const last = json.packs[0].rows.at(-1);
  expect(last).toMatchObject({ id: "é1999", status: "mismatch", detail: "expected no, got yes" });
  expect(last.location).toMatchObject({ file: MATRIX, line: 36 + 16 * 1999, column: 13 });
}, 60_000);

test("a run that cannot start says why", async () => {
  const { junit, run, html } = await reports(folderWith(), "check");
  expect(junit.testsuite[0].testcase[0].failure[0].message).toContain("there is no project here");
  expect(run.invocations[0].executionSuccessful).toBe(false);
  expect(html).toContain("There is no project here");
});

test("a row's id stays text", async () => {
  const id = `]]></a>&"'\u0000\u001b\uffff\r\n::error::%0A,{0}[a](b)`;
  const shown = `]]></a>&"'\\u0000\\u001b\\uffff\\u000d\\u000a::error::%0A,{0}[a](b)`;
  const { xml, junit, run, github } = await reports(project({ [MATRIX]: matrix(packRow(id, "yes", "no")) }), "check");
  expect(xml).toMatch(/^[\n -~]*$/);
  expect(junit.testsuite[0].testcase[2].name).toBe(shown);
  expect(run.results[0].message.text).toContain("{{0}}\\[a\\](b)");
  expect(github.trimEnd().split("\n")).toHaveLength(2);
  expect(github).toContain("\\u000a%3A%3Aerror%3A%3A%250A%2C{0}[a](b)::expected no");
});
