import { describe, expect, test } from "bun:test";
import { execFileSync } from "node:child_process";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { folderWith } from "../argv/testing/run.ts";
import { folderAt } from "../host/files.ts";
import { findProject, openProject } from "./open.ts";

const open = (cwd, config, env = {}) => openProject({ cwd, env }, config);
const packs = { a: { path: "a.json" } };

describe("configuration", () => {
  test.each([
    ["{", "PROJECT-CONFIG-JSON", 3],
    [[], "PROJECT-CONFIG-SCHEMA", 1],
    [{ packs }, "PROJECT-CONFIG-VERSION", 1],
    [{ configVersion: "9", packs }, "PROJECT-CONFIG-VERSION", 2],
    [{ configVersion: "2", packs, audit: { dir: "audit" } }, "PROJECT-CONFIG-SCHEMA", 1],
    [{ configVersion: "1", packs: [] }, "PROJECT-CONFIG-SCHEMA", 1],
    [{ configVersion: "1", packs, constructor: 1 }, "PROJECT-CONFIG-SCHEMA", 1],
    [{ configVersion: "1", packs: { Bad: packs.a } }, "PROJECT-CONFIG-SCHEMA", 1],
    [{ configVersion: "1", packs: { a: { path: "a", facts: { "/a": {} } } } }, "PROJECT-CONFIG-SCHEMA", 1],
    [{ configVersion: "6", packs, audit: { dir: "audit", timestampAuthority: "x" } }, "CAPABILITY-UNSUPPORTED", 2],
    [{ configVersion: "6", packs, audit: { dir: "a", chain: false, signingKey: "/key" } }, "PROJECT-CONFIG-SCHEMA", 1],
    [
      { configVersion: "8", packs, audit: { dir: "a", chain: false, requireSigning: true } },
      "PROJECT-CONFIG-SCHEMA",
      1,
    ],
    [{ configVersion: "7", packs, audit: { dir: "a", requireSigning: true } }, "PROJECT-CONFIG-SCHEMA", 1],
    [{ configVersion: "6", packs, audit: { dir: "a", signingPublicKey: "a".repeat(64) } }, "PROJECT-CONFIG-SCHEMA", 1],
  ])("%j is refused with its place", (config, code, exit) => {
    const { refusal } = open(folderWith({ "jpack.json": config }));
    expect([refusal.code, refusal.exit, refusal.location.file]).toEqual([`JPS-${code}`, exit, "jpack.json"]);
  });

  test("a pack may be called constructor", () => {
    const project = open(folderWith({ "jpack.json": { configVersion: "1", packs: { constructor: packs.a } } })).value;
    expect(project.packs.map(({ id }) => id)).toEqual(["constructor"]);
  });

  test("the flag outranks the environment, and a missing flagged file is an error", () => {
    const cwd = folderWith({ "ci/a.json": { configVersion: "1", packs }, "b.json": { configVersion: "2", packs } });
    expect(open(cwd, " ci/a.json ", { JPACK_CONFIG: "b.json" }).value.configPath).toBe("ci/a.json");
    expect(open(cwd, "", { JPACK_CONFIG: "b.json" }).value.configVersion).toBe("2");
    expect(findProject({ cwd, env: {} }, "gone.json", "configured").refusal.code).toBe("JPS-PROJECT-CONFIG-READ");
  });

  test("a packs folder is a project of its own, unless the configuration above declares its packs", () => {
    const root = folderWith({
      ".git/HEAD": "",
      "jpack.json": { configVersion: "1", packs: { a: { path: "./policy/packs/a.pack.json" } } },
      "policy/packs/a.pack.json": "",
      "other/packs/a.pack.json": "",
    });
    expect(["policy", "other"].map((name) => open(join(root, name)).value.configPath)).toEqual(["../jpack.json", ""]);
  });

  test("a configuration above that will not load may declare them, so it is not passed over", () => {
    const root = folderWith({ ".git/HEAD": "", "jpack.json": "{", "policy/packs/a.pack.json": "" });
    expect(open(join(root, "policy")).refusal.location.file).toBe("../jpack.json");
  });

  test("parent folders are searched only inside a git repository", () => {
    const files = { "jpack.json": { configVersion: "1", packs }, "deep/er/x": "" };
    expect(open(join(folderWith({ ...files, ".git/HEAD": "" }), "deep/er")).value.configPath).toBe("../../jpack.json");
    expect(open(join(folderWith(files), "deep/er")).refusal.code).toBe("JPS-PROJECT-CONFIG-READ");
  });
});

test("discovery takes every matrix of a pack, and names files that would be dropped", () => {
  const names = ["packs/a.pack.json", "packs/B.json", "packs/README.md", "graphs/g.graph.json"];
  const tests = [
    "a.matrix.json",
    "a.matrix.CSV",
    "g.rows.json",
    "aa.matrix.json",
    "a.matrix.jsn",
    "~$a.matrix.xlsx",
    "a.matrix",
    "old/2025/a.matrix.csv",
    "old/facts.json",
  ].map((name) => `matrices/${name}`);
  const project = open(folderWith(Object.fromEntries([...names, ...tests].map((name) => [name, ""])))).value;
  expect(project.packs[0].matrices).toEqual(["matrices/a.matrix.json", "matrices/a.matrix.CSV"]);
  expect(project.graphs).toEqual([{ id: "g", path: "graphs/g.graph.json", rows: "matrices/g.rows.json" }]);
  expect(project.strayFiles.map(({ path }) => path)).toEqual([
    "packs/B.json",
    "matrices/a.matrix",
    "matrices/a.matrix.jsn",
    "matrices/aa.matrix.json",
    "matrices/old/2025/a.matrix.csv",
  ]);
});

describe("reads", () => {
  const outer = folderWith({ secret: "no", "root/real/file": "yes" });
  const root = join(outer, "root");
  const links = {
    inside: "real",
    "real/up": "..",
    out: "..",
    absolute: join(root, "real"),
    last: "real/file",
    loop: "loop",
  };
  for (const [name, target] of Object.entries(links)) symlinkSync(target, join(root, name));
  execFileSync("mkfifo", [join(root, "pipe")]);
  const read = (path, limit = 10) => folderAt(root, ".").read(path, limit);

  test.each(["real/file", "gone/../real/file", "inside/file", "real/up/real/file"])("%s is inside", (path) => {
    expect(read(path).value.bytes.toString()).toBe("yes");
  });

  test.each([
    "",
    "../secret",
    "real/../../secret",
    join(outer, "secret"),
    "\\a",
    "out/secret",
    "absolute/file",
    "loop/file",
  ])("%p escapes", (path) => {
    expect(read(path).refusal.code).toBe("JPS-PROJECT-PATH");
  });

  test.each([
    ["last", "symbolic link"],
    ["pipe", "not a regular file"],
    ["real", "it is a folder"],
    ["gone/file", "no such file"],
  ])("%s names its one cause", (path, cause) => {
    expect(read(path).refusal.message).toContain(cause);
  });

  test.each([
    ["out/secret", "symbolic link"],
    ["../secret", "relative to the folder"],
    ["real/File", "did you mean `file`?"],
    ["real\\file", "write /"],
  ])("%s comes with a hint", (path, words) => {
    expect(read(path).refusal.hint).toContain(words);
  });

  test("a folder that cannot be listed is named as it was given", () => {
    expect(folderAt(root, ".").list("out").refusal.message).toBe("`out` is not a path inside the project");
  });

  test("the size limit allows its own value", () => {
    expect([read("real/file", 3).ok, read("real/file", 2).refusal.code]).toEqual([
      true,
      "JPS-RESOURCE-INPUT-BYTE-LIMIT",
    ]);
  });
});
