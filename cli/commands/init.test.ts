import { expect, test } from "bun:test";
import { readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import Ajv from "ajv/dist/2020";
import addFormats from "ajv-formats";
import { folderWith, jpack, REPOSITORY } from "../argv/testing/run.ts";
import { committed, gitIn } from "../host/testing/git.ts";

const read = (...path) => JSON.parse(readFileSync(join(...path), "utf8"));
const listing = (root) => readdirSync(root, { recursive: true }).sort();

test("the new project passes every gate, with full coverage", async () => {
  const root = folderWith();
  expect((await jpack(root, "init a/b")).exit).toBe(0);
  const cwd = join(root, "a/b");
  expect((await jpack(cwd, "check --format json")).json).toMatchObject({
    status: "passed",
    summary: { errors: 0, warnings: 0, notes: 0 },
  });
  expect((await jpack(cwd, "test-packs --min-coverage 100")).exit).toBe(0);
});

test("the editor's schemas accept real files, and refuse a misspelt member", async () => {
  const cwd = folderWith();
  await jpack(cwd, "init");
  const samples = {
    "*.pack.json": read(cwd, "packs/discounts.pack.json"),
    "*.matrix.json": read(REPOSITORY, "matrices/refunds.matrix.json"),
    "*.graph.json": read(REPOSITORY, "graphs/vendor-expense.graph.json"),
    "*.rows.json": read(REPOSITORY, "matrices/vendor-expense.rows.json"),
    "jpack.json": { configVersion: "1", packs: { a: { path: "a.json" } } },
  };
  const mappings = read(cwd, ".vscode/settings.json")["json.schemas"];
  expect(mappings.flatMap(({ fileMatch }) => fileMatch)).toEqual(Object.keys(samples));
  for (const { fileMatch, url } of mappings) {
    const accepts = addFormats(new Ajv({ strict: false })).compile(read(cwd, url));
    const sample = samples[fileMatch[0]];
    expect([url, accepts(sample), accepts({ ...sample, typo: 1 })]).toEqual([url, true, false]);
  }
});

test("settings that exist are kept, and the lines to add are valid settings", async () => {
  const mine = "// mine\n{}";
  const cwd = folderWith({ ".vscode/settings.json": mine });
  const { exit, stdout } = await jpack(cwd, "init");
  expect(exit).toBe(0);
  expect(readFileSync(join(cwd, ".vscode/settings.json"), "utf8")).toBe(mine);
  const added = JSON.parse(`{${stdout.match(/add this to it:\n(.*?)\n\n/s)[1]}}`);
  expect(added["json.schemas"].map(({ url }) => typeof read(cwd, url))).toEqual(Array(5).fill("object"));
});

test.each([
  [{ "jpack.json": "{}" }, "`jpack.json` exists"],
  [{ "packs/mine.pack.json": "{}" }, "`packs` exists"],
  [{ "facts.json": "mine" }, "cannot write `facts.json`: it already exists"],
  [{ matrices: "mine" }, "cannot make the folder `matrices`: a file has that name"],
  [{ ".vscode/jpack": "mine" }, "cannot make the folder `.vscode/jpack`: a file has that name"],
])("with %j in the way, nothing changes", async (files, cause) => {
  const cwd = folderWith(files);
  const before = listing(cwd);
  const { exit, stderr } = await jpack(cwd, "init");
  expect(stderr).toContain(cause);
  expect([exit, listing(cwd)]).toEqual([4, before]);
  for (const [name, text] of Object.entries(files)) expect(readFileSync(join(cwd, name), "utf8")).toBe(text);
});

test("it does not write through a link inside the folder", async () => {
  const [cwd, elsewhere] = [folderWith(), folderWith()];
  symlinkSync(elsewhere, join(cwd, "matrices"));
  expect((await jpack(cwd, "init")).stderr).toContain("it is a symbolic link");
  expect([readdirSync(cwd), listing(elsewhere)]).toEqual([["matrices"], []]);
});

test("a clone that converts line endings keeps the packs' bytes", async () => {
  const { root, commit } = committed({ "note.txt": "A repository.\n" });
  await jpack(root, "init");
  commit();
  const copy = folderWith();
  gitIn(copy)("clone", "-c", "core.autocrlf=true", root, ".");
  const hasCr = (path) => readFileSync(join(copy, path)).includes("\r");
  expect(["note.txt", "packs/discounts.pack.json"].map(hasCr)).toEqual([true, false]);
}, 60_000);
