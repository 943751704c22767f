import { expect, test } from "bun:test";
import { folderWith, jpack } from "../../argv/testing/run.ts";
import { checkExpectation } from "../../core/matrix/check-expectation.ts";

const handoff = { state: "none" };
const outcome = { kind: "outcome", outcomeId: "approve", reasons: [], handoff };
const unresolved = (...reasons) => ({ kind: "unresolved", reasons, handoff });
const routed = { ...outcome, handoff: { ...handoff, routes: [] } };
const text = (value) => (typeof value === "string" ? value : JSON.stringify(value));

test.each([
  ["at the size limit", text(outcome).padEnd(16_384), undefined],
  ["past it", text(outcome).padEnd(16_385), "LIMIT"],
  ["too deep", "[".repeat(17), "LIMIT"],
  ["too many values", Array(1024).fill(0), "LIMIT"],
  ["a long string", { ...outcome, outcomeId: "a".repeat(8193) }, "LIMIT"],
  ["not JSON", "", "INVALID"],
  ["a repeated member", '{"kind": 1, "kind": 1}', "INVALID"],
  ["no reason", unresolved(), "INVALID"],
  ["unresolved for not applying", unresolved("not-applicable"), "UNREACHABLE"],
  ["no match and more", unresolved("no-match", "unknown"), "UNREACHABLE"],
  ["an outcome that is no id", { ...outcome, outcomeId: "Approve" }, "UNREACHABLE"],
  ["routes", routed, undefined],
])("%s", (_, value, code) => {
  expect(checkExpectation(text(value), "0.6.0").code).toBe(code && `JPS-EXPECTATION-${code}`);
});

test("routes need Core 0.3.0", () => {
  expect(checkExpectation(text(routed), "0.2.0-draft").code).toBe("JPS-EXPECTATION-INVALID");
});

test("the command takes values or texts, and answers in order", async () => {
  const run = (items) => jpack(folderWith(), "validate-expectations - --format json", { stdin: text(items) });
  const { exit, json } = await run([unresolved("unknown", "conflict", "unknown"), text(outcome), "{"]);
  expect([exit, json.status, json.specVersion]).toEqual([1, "invalid", "0.6.0"]);
  expect(json.results).toMatchObject([
    { index: 0, canonical: '{"handoff":{"state":"none"},"kind":"unresolved","reasons":["conflict","unknown"]}' },
    { index: 1, status: "valid" },
    { index: 2, status: "invalid" },
  ]);
  expect((await run([outcome])).exit).toBe(0);
  for (const items of [[], [1], outcome, Array(257).fill(outcome)]) expect((await run(items)).exit).toBe(3);
});
