import { expect, test } from "bun:test";
import { jpack } from "../argv/testing/run.ts";
import { project, refusalOf } from "./testing/graphs.ts";

const URL = "https://files.invalid/a.json";

test.each([
  [["validate", ""], "INPUT-READ 4"],
  [["experimental", "graph", "validate", ""], "INPUT-READ 4"],
  [["evaluate-graph", ""], "INPUT-READ 4"],
  [["test-graphs", ""], "INVOCATION-ROWS 3"],
  [["list-packs", "--config", URL], "PROJECT-CONFIG-READ 4"],
  [["packs", "schema", "--write", URL], "SCHEMA-WRITE 4"],
  [["packs", "suggest", "--write", URL], "SUGGEST-WRITE 4"],
  [["experimental", "evaluate-corpus", "--spec-version", "7"], "CAPABILITY-SPEC-VERSION 2"],
])("%j is refused with %s", async (args, refusal) => {
  expect(refusalOf(await jpack(project(), [...args, "--format", "json"]))).toBe(refusal);
});

test("an empty name among several files is not passed over", async () => {
  const { exit, json } = await jpack(project(), ["validate", "packs/echo.pack.json", "", "--format", "json"]);
  expect([exit, json.summary]).toEqual([4, { total: 2, passed: 1, failed: 1 }]);
});
