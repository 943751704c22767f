import { expect, test } from "bun:test";
import { folderWith, jpack } from "../../argv/testing/run.ts";
import { edited, samplePack } from "../../core/pack/testing/sample.ts";

const root = folderWith({
  "good.json": samplePack(),
  "bad.json": edited(samplePack(), { "/title": "", "/rules/0/when/value": 500 }),
  "future.json": { specVersion: "9.0.0" },
});

test("a person sees each fault in file order, with its line and a hint", async () => {
  const { exit, stdout } = await jpack(root, "validate bad.json");
  expect(exit).toBe(1);
  expect(stdout).toStartWith(
    'error: `title` must not be empty\n --> bad.json:5:12\n5 |   "title": "",\n  |            ^^\n',
  );
  expect(stdout).toContain('hint: thresholds are decimal strings: write "500"');
  expect(stdout).toContain("FAIL  2 errors");
});

test("one file, or stdin, gives one report", async () => {
  const stdin = JSON.stringify(samplePack("0.3.0"));
  const { exit, json } = await jpack(root, "validate - --through structural --format json", { stdin });
  expect(exit).toBe(0);
  expect(json).toMatchObject({
    command: "spec validate",
    validationScope: { requestedThrough: "structural", fullDocumentConformance: false },
    artifact: { specVersion: "0.3.0" },
  });
  const future = await jpack(root, "validate future.json --format json");
  expect([future.exit, future.json.specVersion, future.json.artifact]).toEqual([2, "9.0.0", undefined]);
});

test("with several files, none hides another and the highest exit wins", async () => {
  const { exit, json } = await jpack(root, "validate bad.json absent.json good.json --format json");
  expect([exit, json.status, json.summary]).toEqual([4, "error", { total: 3, passed: 1, failed: 2 }]);
  expect(json.files.map(({ path, status }) => `${path} ${status}`)).toEqual([
    "bad.json invalid",
    "absent.json error",
    "good.json valid",
  ]);
  expect((await jpack(root, "validate bad.json good.json")).exit).toBe(1);
});

test("--quiet is silent only when every pack is valid", async () => {
  expect(await jpack(root, "validate good.json good.json --quiet").then(({ exit, stdout }) => [exit, stdout])).toEqual([
    0,
    "",
  ]);
  expect((await jpack(root, "validate good.json bad.json --quiet")).stdout).toContain("bad.json:5:12");
});

test.each([
  ["good.json --max-bytes 10", 4, "RESOURCE-INPUT-BYTE-LIMIT"],
  ["good.json --max-bytes 0", 3, "INVOCATION-MAX-BYTES"],
  ["good.json --through all", 3, "INVOCATION-THROUGH"],
  ["good.json --quiet", 3, "INVOCATION-OPTIONS"],
  ["- -", 3, "INVOCATION-STDIN"],
  ["https://example.invalid/a.json", 3, "INVOCATION-INPUT"],
])("validate %s is refused", async (args, status, code) => {
  const { exit, json } = await jpack(root, `validate ${args} --format json`);
  expect([exit, json.diagnostics[0].code]).toEqual([status, `JPS-${code}`]);
});
