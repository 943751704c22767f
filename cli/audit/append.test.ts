import { expect, spyOn, test } from "bun:test";
import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { join } from "node:path";
import { unwrap } from "../core/diagnostic/testing/unwrap.ts";
import { append, repair } from "./append.ts";
import { timestamp } from "./stamp.ts";
import { scratchTrails, sha256 } from "./testing/scratch.ts";

const scratch = scratchTrails();
const LEGACY = '{"recordVersion":"1","note":"a"}\n{"recordVersion":"1","note":"b"}\n';

test.each([0, 4000, 4096, 300_000, 600_000])("each line links to the bytes before it (padding %d)", (padding) => {
  const trail = scratch();
  const note = "é".repeat(padding / 2);
  for (const run of [[note], [note, note], [note]]) unwrap(trail.add(...run));
  const lines = trail.lines();
  const id = JSON.parse(lines[0]).trail;
  expect(id).toMatch(/^[0-9a-f]{32}$/);
  const expected = lines.map((_, index) =>
    JSON.stringify({
      recordVersion: "1",
      trail: id,
      sequence: index + 1,
      previous: sha256(lines[index - 1] ?? ""),
      note,
    }),
  );
  expect(lines).toEqual(expected);
  expect(trail.verify()).toMatchObject({ status: "valid", lines: 4 });
});

test("an unchained trail is sealed as one block and continued", () => {
  const trail = scratch(LEGACY);
  unwrap(trail.add("c"));
  expect(trail.text()).toStartWith(LEGACY);
  expect(JSON.parse(trail.lines()[2])).toMatchObject({ sequence: 3, previous: sha256(LEGACY) });
});

test("the id survives a stretch without chaining", () => {
  const trail = scratch();
  unwrap(trail.add("a"));
  unwrap(append(trail, ['{"note":"b"}'], { chain: false }));
  const before = trail.text();
  unwrap(trail.add("c"));
  const [first, second, third] = trail.lines().map((line) => JSON.parse(line));
  expect(second).toEqual({ recordVersion: "1", note: "b" });
  expect(third).toMatchObject({ trail: first.trail, sequence: 3, previous: sha256(before) });
});

test("a link is continued wherever its members stand, and hashed as it is spelled", () => {
  const line = `{"note": 1.10, "previous":"${sha256("")}", "sequence":1, "trail":"${"ab".repeat(16)}"}`;
  const trail = scratch(`${line}\n`);
  unwrap(trail.add("next"));
  expect(JSON.parse(trail.lines()[1])).toMatchObject({ trail: "ab".repeat(16), sequence: 2, previous: sha256(line) });
});

test("an append does not read what lies before the last line", () => {
  const trail = scratch();
  unwrap(trail.add("a"));
  const line = trail.text();
  // A terabyte of holes, which no scan would get through.
  fs.truncateSync(trail.path, 2 ** 40);
  fs.appendFileSync(trail.path, `\n${line}`);
  unwrap(trail.add("b"));
  expect(fs.statSync(trail.path).size).toBe(2 ** 40 + 1 + 2 * line.length);
});

test.each([true, false])("nothing is glued onto a torn line (chain %p)", (chain) => {
  const trail = scratch(`${LEGACY}{"recordVer`);
  expect(append(trail, ['{"note":"c"}'], { chain }).refusal).toMatchObject({ code: "JPS-AUDIT-WRITE", exit: 4 });
  expect(trail.text()).toBe(`${LEGACY}{"recordVer`);
});

test("wherever a run is cut, repair keeps every byte and the trail goes on", () => {
  const whole = scratch();
  unwrap(whole.add("a", "b"));
  const text = whole.text();
  const firstEnd = text.indexOf("\n");
  for (const cut of [1, 40, firstEnd - 1, firstEnd, firstEnd + 2, text.length - 2, text.length - 1]) {
    const trail = scratch(text.slice(0, cut));
    expect(trail.verify().findings).toMatchObject([{ name: "incomplete-last-line" }]);
    const line = cut > firstEnd ? 2 : 1;
    expect(unwrap(repair(trail)).discontinuity).toMatchObject({ reason: "incomplete-last-line", line });
    expect(unwrap(repair(trail))).toBeUndefined();
    unwrap(trail.add("c"));
    expect(trail.text()).toStartWith(`${text.slice(0, cut)}\n`);
    expect(trail.verify()).toMatchObject({
      status: "segmented",
      discontinuities: [{ line: line + 1, damagedLine: line }],
    });
  }
});

test("a repair that was itself cut short can be repaired", () => {
  for (const rest of ["torn\n", 'torn\n{"recordVersion":"1","tr']) {
    const trail = scratch();
    unwrap(trail.add("a"));
    fs.appendFileSync(trail.path, rest);
    expect(trail.add("b").ok).toBe(false);
    unwrap(repair(trail));
    unwrap(trail.add("b"));
    expect(trail.verify()).toMatchObject({ status: "segmented", segments: [{ lastLine: 1 }, {}] });
  }
});

test("records are synced after they are written and before they are reported", () => {
  const trail = scratch();
  const { fsyncSync } = fs;
  const synced = [];
  using _ = spyOn(fs, "fsyncSync").mockImplementation((fd) => {
    synced.push(fs.fstatSync(fd).isDirectory() ? "folder" : trail.lines().length);
    fsyncSync(fd);
  });
  unwrap(trail.add("a", "b"));
  unwrap(trail.add("c"));
  expect(synced).toEqual([2, "folder", 3]);
});

test("a record that cannot be synced is refused and taken back", () => {
  const trail = scratch();
  unwrap(trail.add("a"));
  using _ = spyOn(fs, "fsyncSync").mockImplementation(() => {
    throw Object.assign(new Error("no space"), { code: "ENOSPC" });
  });
  expect(trail.add("b").refusal.message).toEndWith("the disk is full");
  expect(trail.lines()).toHaveLength(1);
});

test("the file is made private on every write", () => {
  const trail = scratch(LEGACY);
  fs.chmodSync(trail.path, 0o666);
  unwrap(trail.add("c"));
  expect(fs.statSync(trail.path).mode & 0o777).toBe(0o600);
});

test.each([
  ["a symbolic link", (path, other) => fs.symlinkSync(other, path)],
  ["a symbolic link", (path, other) => fs.symlinkSync(`${other}.absent`, path)],
  ["more than one hard link", (path, other) => fs.linkSync(other, path)],
  ["a folder", (path) => fs.mkdirSync(path)],
  ["not a regular file", (path) => execFileSync("mkfifo", [path])],
  ["lock file is a symbolic link", (path, other) => fs.symlinkSync(other, `${path}.lock`)],
  ["lock file cannot be used", (path) => fs.writeFileSync(`${path}.lock`, "text ".repeat(100))],
])("refuses: %s", (cause, arrange) => {
  const trail = scratch();
  const other = join(trail.folder, "other");
  fs.writeFileSync(other, "");
  arrange(trail.path, other);
  expect(trail.add("a").refusal.message).toContain(cause);
  expect(fs.readFileSync(other, "utf8")).toBe("");
  expect(fs.existsSync(`${other}.absent`)).toBe(false);
});

test("a long-lived writer follows a trail that was moved away with its lock", () => {
  const trail = scratch();
  unwrap(trail.add("a"));
  for (const path of [trail.path, `${trail.path}.lock`]) fs.renameSync(path, `${path}.old`);
  unwrap(trail.add("b"));
  expect(trail.verify()).toMatchObject({ status: "valid", lines: 1 });
  expect(fs.existsSync(`${trail.path}.lock`)).toBe(true);
});

test.each([
  ["10.000", "10"],
  ["00.120", "00.12"],
  ["00.001", "00.001"],
])("second %s is written %s", (given, written) => {
  expect(timestamp(new Date(`2026-01-01T00:00:${given}Z`))).toBe(`2026-01-01T00:00:${written}Z`);
});
