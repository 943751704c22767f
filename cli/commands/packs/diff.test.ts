import { expect, test } from "bun:test";
import { folderWith, jpack } from "../../argv/testing/run.ts";
import { limitPack } from "../testing/analysis.ts";

const root = folderWith({
  "base.json": limitPack(),
  "low.json": limitPack("300"),
  "high.json": limitPack("900"),
  "later.json": limitPack("500", { specVersion: "0.5.0" }),
  "invalid.json": limitPack(500),
});

test("the diff is canonical text, which `compare --structural` repeats", async () => {
  const { json } = await jpack(root, "packs diff base.json low.json --format json");
  expect(json).toMatchObject({ command: "packs diff", status: "compared" });
  const diff = JSON.parse(json.diff);
  expect(Object.keys(diff)).toEqual(Object.keys(diff).sort());
  expect(diff.rules.changes.map(({ id }) => id)).toEqual(["large", "small"]);
  const compared = (await jpack(root, "compare base.json low.json --structural --format json")).json;
  expect([compared.structural, compared.edits]).toEqual([json.diff, json.edits]);
  expect((await jpack(root, "packs diff base.json low.json")).stdout).toContain(
    "the limit in `large` went from 500 to 300",
  );
});

test("with a base, conflicts are counted and placed", async () => {
  const command = "packs diff low.json high.json --base base.json";
  expect(JSON.parse((await jpack(root, `${command} --format json`)).json.threeWayDiff).conflicts).toBe(2);
  expect(await jpack(root, command)).toMatchObject({
    exit: 0,
    stdout: expect.stringContaining("2 conflicts\n  rules large /when/value\n"),
  });
});

test.each([
  ["base.json", 3, "INVOCATION-DIFF"],
  ["base.json low.json high.json", 3, "INVOCATION-DIFF"],
  ["base.json -", 3, "INVOCATION-STDIN"],
  ["base.json later.json", 2, "DIFF-MIXED-SPEC-VERSION"],
  ["base.json absent.json", 4, "INPUT-READ"],
  ["base.json invalid.json", 1, "EVALUATION-PACK-NOT-CONFORMANT"],
])("packs diff %s is refused", async (args, exit, code) => {
  expect(await jpack(root, `packs diff ${args} --format json`)).toMatchObject({
    exit,
    json: { diagnostics: [{ code: `JPS-${code}` }] },
  });
});
