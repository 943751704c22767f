import { expect, setDefaultTimeout, test } from "bun:test";
import { openSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { EXECUTABLE, folderWith, REPOSITORY } from "../argv/testing/run.ts";
import { outcome, packWith } from "../core/evaluate/testing/packs.ts";

setDefaultTimeout(60_000);

const matrix = (count, outcomeId = "yes") => ({
  cases: Array.from({ length: count }, (_, index) => ({
    id: `row-${index}`,
    facts: {},
    expectedDisposition: outcome(outcomeId),
  })),
});
const project = (count, more = {}) =>
  folderWith({ "packs/a.pack.json": packWith(), "matrices/a.matrix.json": matrix(count), ...more });

test("the example project passes", async () => {
  const { stdout } = await execa(EXECUTABLE, ["test-packs"], { cwd: REPOSITORY });
  expect(stdout).toMatch(/\d+ rows passed, 0 failed$/);
});

test("output to a slow pipe is whole", async () => {
  const { stdout } = await execa("sh", ["-c", '"$0" test-packs --format json | (sleep 0.3; cat)', EXECUTABLE], {
    cwd: project(5000),
  });
  expect(JSON.parse(stdout).packs[0].rows).toHaveLength(5000);
});

test.skipIf(process.platform !== "linux").each(["human", "json"])("a failed write of %s output exits 4", (format) => {
  const { exitCode } = Bun.spawnSync([EXECUTABLE, "test-packs", "--format", format], {
    cwd: project(1),
    stdout: openSync("/dev/full", "w"),
  });
  expect(exitCode).toBe(4);
});

test.skipIf(process.platform !== "linux")("a full stderr does not change the exit status", () => {
  const options = { cwd: project(1), stdin: Buffer.from("{}"), stderr: openSync("/dev/full", "w") };
  expect(
    Bun.spawnSync([EXECUTABLE, ..."evaluate --pack-id a --facts - --require-outcome no".split(" ")], options).exitCode,
  ).toBe(1);
});

test("a test run writes nothing, and runs no code from the project", async () => {
  const cwd = project(1, {
    "bunfig.toml": 'preload = ["./planted.js"]',
    "planted.js": 'require("fs").writeFileSync("ran", "")',
    ".env": "JPACK_CONFIG=gone.json",
  });
  const snapshot = () =>
    readdirSync(cwd, { recursive: true, withFileTypes: true })
      .map((entry) => `${entry.name} ${entry.isFile() && readFileSync(join(entry.parentPath, entry.name), "hex")}`)
      .sort();
  const before = snapshot();
  await execa(EXECUTABLE, ["test-packs"], { cwd });
  expect(snapshot()).toEqual(before);
});

test("endless input is refused at its limit", async () => {
  const line = 'yes | "$0" evaluate --pack-id a --facts - --format json';
  const { exitCode, stdout } = await execa("sh", ["-c", line, EXECUTABLE], { cwd: project(1), reject: false });
  expect([exitCode, JSON.parse(stdout).diagnostics[0].code]).toEqual([4, "JPS-RESOURCE-INPUT-BYTE-LIMIT"]);
});

test("a working folder that has been removed is named as the cause", async () => {
  const line = 'rmdir "$PWD" && "$0" test-packs';
  const { exitCode, stderr } = await execa("sh", ["-c", line, EXECUTABLE], { cwd: folderWith(), reject: false });
  expect([exitCode, stderr]).toEqual([4, "error: cannot use the working folder: it has been removed"]);
});

test("--watch runs again after an edit", async () => {
  const cwd = project(1);
  const watcher = execa(EXECUTABLE, ["test-packs", "--watch", "--format", "json"], {
    cwd,
    reject: false,
    timeout: 50_000,
  });
  const statuses = [];
  for await (const line of watcher) {
    if (statuses.push(JSON.parse(line).status) > 1) watcher.kill();
    else writeFileSync(join(cwd, "matrices/a.matrix.json"), JSON.stringify(matrix(1, "no")));
  }
  expect(statuses).toEqual(["passed", "mismatch"]);
});
