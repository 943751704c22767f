import { expect, test } from "bun:test";
import { readdirSync } from "node:fs";
import { jpack, REPOSITORY } from "../argv/testing/run.ts";
import { ASK_OVER_100, capped, PAID } from "./testing/history.ts";
import { JUDGED, PAY_COMMAND, projectWith } from "./testing/project.ts";

const pay = (amount, expect, more) => JSON.stringify({ tool: "pay", arguments: { amount }, expect, ...more });

const projectOf = (...scenarios) =>
  projectWith(
    { tools: { pay: PAY_COMMAND }, hooks: { Pay: JUDGED }, history: { paid: { ...PAID, tools: ["pay", "Pay"] } } },
    {
      "packs/payments.pack.json": capped("300", ASK_OVER_100),
      ...Object.fromEntries(scenarios.map((lines, index) => [`matrices/day-${index}.calls.jsonl`, lines.join("\r\n")])),
    },
  );

test("history carries from line to line, and not from file to file", async () => {
  const day = [
    pay(100, "SEAL"),
    pay(200, "HOLD", { at: "2026-03-01T09:00:00Z" }),
    "",
    pay(200, "HOLD", { tool: "Pay" }),
    pay(1, "VOID"),
    pay(1, "SEAL", { caller: "other" }),
    pay(1, "SEAL", { caller: { subject: "third", authority: "high", claims: { groups: [] } } }),
    pay(1, "VOID", { at: "2026-03-02T09:59:59+01:00" }),
    pay(1, "SEAL", { at: "2026-03-02T09:00:00Z" }),
  ];
  const root = projectOf(day, day);
  const before = readdirSync(root);
  const { exit, json } = await jpack(root, "govern test --format json");
  expect([exit, json.status, json.summary]).toEqual([0, "passed", { total: 16, passed: 16, mismatched: 0 }]);
  expect(readdirSync(root)).toEqual(before);
});

test("a wrong verdict fails `govern test` and `check`, at its line and with its reason", async () => {
  const root = projectOf([pay(100, "SEAL"), pay(201, "SEAL")]);
  for (const command of ["govern test", "check"]) {
    const { exit, stdout } = await jpack(root, command);
    expect(exit).toBe(1);
    expect(stdout).toContain("matrices/day-0.calls.jsonl:2");
    expect(stdout).toContain("At most 300 a day.");
  }
});

test("`check` passes with scenarios that pass", async () => {
  const { exit, json } = await jpack(projectOf([pay(100, "SEAL")]), "check --format json");
  expect(json.steps).toContainEqual({ name: "govern-tests", status: "passed", detail: "1 call" });
  expect(exit).toBe(0);
});

test("a line that passes only because its tool is misspelled is pointed out", async () => {
  const { stderr } = await jpack(projectOf([pay(1, "VOID", { tool: "pya" })]), "govern test");
  expect(stderr).toContain("line 1, is VOID only because there is no tool `pya`");
});

test.each([
  ["{", "calls.jsonl:2"],
  [pay(1, "seal"), '"SEAL"'],
  [pay(1, undefined), "`expect` is missing"],
  [pay(1, "SEAL", { args: {} }), "unknown member `args`"],
  [pay(1, "SEAL", { at: "2026-02-30T00:00:00Z" }), "must be a time"],
  [pay(1, "SEAL", { at: "2026-01-01T00:00:00Z" }), "is earlier"],
])("the line %s is refused", async (line, words) => {
  const root = projectOf([pay(1, "SEAL", { at: "2026-03-01T09:00:00Z" }), line]);
  const { exit, stderr } = await jpack(root, "govern test");
  expect([exit, stderr.includes("day-0.calls.jsonl:2"), stderr]).toEqual([1, true, expect.stringContaining(words)]);
  expect((await jpack(root, "check")).exit).toBe(1);
});

test("having nothing to test is a failure", async () => {
  for (const root of [projectOf(), projectOf([""])]) expect((await jpack(root, "govern test")).exit).toBe(1);
});

test("the example's policy passes its scenarios, and reads only facts that its tools have", async () => {
  const { status, summary } = (await jpack(REPOSITORY, "govern test --format json")).json;
  expect([status, summary.total > 40]).toEqual(["passed", true]);
  expect((await jpack(REPOSITORY, "govern check --format json")).json.findings).toEqual([]);
});
