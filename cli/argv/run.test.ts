import { describe, expect, test } from "bun:test";
import { registry } from "../commands/registry.ts";
import { fact, outcome, packWith, rule } from "../core/evaluate/testing/packs.ts";
import { folderWith, jpack } from "./testing/run.ts";

const pack = packWith({
  rules: [rule("small", fact("/amount", "less-than", "500"), "yes", "escalate")],
  fallbackOutcome: "no",
});
const rows = (...ids) => ({
  cases: ids.map((id) => ({ id, facts: { amount: "1" }, expectedDisposition: outcome("yes") })),
});
const files = {
  "packs/a.pack.json": pack,
  "packs/b.pack.json": pack,
  "matrices/a.matrix.json": rows("small-1", "small-2", "smallest"),
  "matrices/b.matrix.json": rows("007", "other (x)"),
};
const cwd = folderWith(files);
const ranRows = async (...flags) =>
  (await jpack(cwd, ["test-packs", "--format", "json", ...flags])).json.packs.flatMap((entry) =>
    entry.rows.map(({ id }) => id),
  );

describe("arguments", () => {
  test("flags may come anywhere, and the last repeat wins", async () => {
    const { json } = await jpack(cwd, "--format=json packs --id a test --require-matrix=false --id b");
    expect([json.command, json.packs.map(({ id }) => id), json.requireMatrix]).toEqual([
      "packs test",
      ["b"],
      undefined,
    ]);
  });

  test.each([
    ["tset-packs", "jpack", "did you mean `jpack test-packs`?"],
    ["govern chek", "govern", "did you mean `jpack govern check`?"],
    ["tset", "jpack", "did you mean `jpack test-packs`?"],
    ["packs tset", "packs", "did you mean `jpack packs test`?"],
    ["tests", "jpack", "did you mean `jpack test-packs`?"],
    ["test-packs --idd a", "packs test", "did you mean `--id`?"],
    ["get-pack", "get-pack", "for example: jpack get-pack refunds"],
    ["list-packs extra", "packs list", "for example: jpack list-packs"],
  ])("%p is an argument error", async (line, command, hint) => {
    const { exit, json } = await jpack(cwd, `${line} --format json`);
    expect([exit, json.command, json.diagnostics[0].code, json.diagnostics[0].hint]).toEqual([
      3,
      command,
      "JPS-INVOCATION-ARGUMENTS",
      hint,
    ]);
  });

  test("every command has help with an example, and a bare group lists its commands", async () => {
    for (const { name } of Object.values(registry.sections).flat()) {
      expect(await jpack(cwd, `${name} --help`)).toMatchObject({
        exit: 0,
        stdout: expect.stringMatching(/Example\n +.*jpack /),
      });
    }
    expect(await jpack(cwd, "packs")).toMatchObject({ exit: 0, stdout: expect.stringContaining("packs list") });
  }, 30_000);

  test.each(["--pretty help packs list", "packs help list", "help help list-packs"])("%p is help", async (line) => {
    expect(await jpack(cwd, line)).toMatchObject({ exit: 0, stdout: expect.stringContaining("jpack list-packs [") });
  });

  test.each([
    ["evaluate a --facts -", "--pack-id a"],
    ['evaluate --pack-id a --facts {"amount":"1"}', "write - in its place"],
    ["evaluate --pack-id a --facts /dev/fd/987", "write - for stdin"],
  ])("%p says what to write instead", async (line, words) => {
    expect(await jpack(cwd, line)).toMatchObject({ exit: 4, stderr: expect.stringContaining(words) });
  });

  test("an unsupported request goes to stdout, and any other refusal to stderr", async () => {
    expect(await jpack(cwd, "get-pack c")).toMatchObject({
      exit: 2,
      stdout: expect.stringMatching(/^unsupported: /),
      stderr: "",
    });
    expect(await jpack(cwd, "evaluate --pack-id a")).toMatchObject({
      exit: 3,
      stdout: "",
      stderr: expect.stringMatching(/^error: --facts/),
    });
  });
});

describe("test-packs", () => {
  test.each([
    ["007", ["007"]],
    ["small-*", ["small-1", "small-2"]],
    ["^small.*[2t]$", ["small-2", "smallest"]],
    ["other (x)", ["other (x)"]],
  ])("--row %s", async (pattern, ids) => {
    expect(await ranRows("--row", pattern)).toEqual(ids);
  });

  test("a run of no rows fails", async () => {
    expect(await jpack(cwd, "test-packs --row nothing")).toMatchObject({
      exit: 1,
      stdout: expect.stringContaining("no row matches"),
    });
    expect(await jpack(folderWith({ "packs/a.pack.json": pack }), "test-packs")).toMatchObject({
      exit: 1,
      stdout: expect.stringContaining("Nothing was tested: `a` has no matrix."),
    });
    expect((await jpack(cwd, "test-packs --shard 9/9")).stdout).toContain("there is no row in shard 9/9");
  });

  test.each([1, 2, 3, 4, 5])("%d shards run each row once", async (count) => {
    const shards = await Promise.all(
      Array.from({ length: count }, (_, index) => ranRows("--shard", `${index + 1}/${count}`)),
    );
    expect(shards.flat().sort()).toEqual((await ranRows()).sort());
    expect(shards.every((ids) => ids.length > 0)).toBe(true);
  });

  test("the limit on handoff targets gives one exit status, whether or not passing rows are shown", async () => {
    const target = { kind: "queue", name: "q".repeat(230) };
    const handoff = { state: "requested", triggeredBy: ["unknown"] };
    const expectedDisposition = { kind: "unresolved", reasons: ["unknown"], handoff };
    const row = (_, id) => ({ id: `${id}`, facts: {}, expectedDisposition, expectedHandoffTarget: target });
    const large = folderWith({
      "packs/a.pack.json": { ...pack, escalation: { triggers: ["unknown"], target } },
      "matrices/a.matrix.json": { matrixVersion: "2", cases: Array.from({ length: 8400 }, row) },
    });
    for (const format of ["human", "json"]) expect((await jpack(large, `test-packs --format ${format}`)).exit).toBe(4);
  }, 30_000);

  test("a broken pack, a broken matrix and a stray file hide no other result", async () => {
    const broken = {
      "packs/c.pack.json": { ...pack, fallbackOutcome: "noo" },
      "matrices/c.matrix.json": rows("c"),
      "matrices/b.matrix.json": "{",
      "matrices/d.matrix.json": rows("d"),
    };
    const { exit, stdout } = await jpack(folderWith({ ...files, ...broken }), "test-packs");
    expect(exit).toBe(1);
    for (const words of [
      "did you mean `no`?",
      "matrices/b.matrix.json:1:2",
      "belongs to no pack",
      "3 rows passed, 1 failed",
    ]) {
      expect(stdout).toContain(words);
    }
  });

  test("users' text cannot act on the terminal, and colour needs one without NO_COLOR", async () => {
    const cases = [{ id: "a\u001b[2J\nb", facts: { amount: "\u202e9" }, expectedDisposition: outcome("yes") }];
    const failing = folderWith({ ...files, "matrices/a.matrix.json": { cases } });
    const { stdout } = await jpack(failing, "test-packs", { isTerminal: true, env: { NO_COLOR: "1" } });
    expect(stdout).toContain("a > a?[2J?b");
    expect(stdout.replaceAll("\n", "")).not.toMatch(/[\p{Cc}\p{Cf}]/u);
    expect((await jpack(failing, "test-packs", { isTerminal: true })).stdout).toContain("\u001b[31m");
  });
});

test("evaluate says why, what to supply, and which fact is mistyped", async () => {
  const { exit, stdout } = await jpack(cwd, "evaluate --pack-id a --facts -", { stdin: '{"amount": 42.5}' });
  expect(exit).toBe(0);
  for (const words of ["unresolved (unknown)", "/amount < 500", "fact /amount", 'write "42.5", not 42.5'])
    expect(stdout).toContain(words);
});
