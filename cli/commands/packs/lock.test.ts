import { expect, test } from "bun:test";
import * as fs from "node:fs";
import { sha256 } from "../../audit/testing/scratch.ts";
import { CONFIG, contrary, project } from "../testing/records.ts";

const LOCK = "jpack.lock.json";

test("the lock has a fixed layout, and replaces the old file rather than writing into it", async () => {
  const { run, read, path, root } = project({}, { [LOCK]: "old" });
  const reader = fs.openSync(path(LOCK), "r");
  expect(await run("packs lock")).toMatchObject({ exit: 0, writtenTo: LOCK, summary: { total: 2 } });
  const pin = (name) => ({ path: name, digest: sha256(read(name)) });
  const lock = {
    lockVersion: "1",
    config: { digest: sha256(read("jpack.json")) },
    packs: { echo: pin("packs/echo.json") },
    graphs: { chain: pin("chain.json") },
  };
  expect(read(LOCK)).toBe(`${JSON.stringify(lock, null, 2)}\n`);
  expect(fs.readFileSync(reader, "utf8")).toBe("old");
  fs.closeSync(reader);
  expect(fs.statSync(path(LOCK)).mode & 0o777).toBe(0o644);
  expect(fs.readdirSync(root).sort()).toEqual(["chain.json", "jpack.json", LOCK, "packs"]);
  expect(await run("packs verify")).toMatchObject({ exit: 0, status: "valid", findings: [] });
});

test("a lock is named after its configuration", async () => {
  const { run } = project({}, { "ci.json": CONFIG, "ci.conf": CONFIG, ".json": CONFIG });
  expect((await run("packs lock --config ci.json")).writtenTo).toBe("ci.lock.json");
  expect((await run("packs verify")).refusal).toBe("LOCK-ABSENT 4");
  for (const name of ["ci.conf", ".json"])
    expect((await run(`packs lock --config ${name}`)).refusal).toBe("LOCK-CONFIG-NAME 3");
});

test.each([
  ["LOCK-PATH 1", { packs: { echo: { path: "packs/echo.json", matrix: "packs/../JPACK.lock.json" } } }],
  ["LOCK-PATH 1", { packs: { echo: { path: `here/${LOCK}` } } }],
  ["LOCK-PATH 1", { audit: { dir: `${LOCK}/trail` } }],
  ["LOCK-READ 4", { packs: { echo: { path: "gone.json" } } }],
  ["LOCK-READ 4", { packs: { echo: { path: "../outside.json" } } }],
])("%s leaves the old lock alone (%j)", async (refusal, config) => {
  const { run, read, path } = project(config, { [LOCK]: "old" });
  fs.symlinkSync(".", path("here"));
  expect([(await run("packs lock")).refusal, read(LOCK)]).toEqual([refusal, "old"]);
});

test.each([fs.symlinkSync, fs.linkSync])("a linked lock is not written (%#)", async (link) => {
  const { run, read, path } = project({}, { other: "kept" });
  link(path("other"), path(LOCK));
  expect([(await run("packs lock")).refusal, read(LOCK)]).toEqual(["LOCK-WRITE 4", "kept"]);
});

test("verify lists the configuration, then packs, then graphs, with stale entries last in each", async () => {
  const entry = { path: "packs/echo.json" };
  const { run, write, human } = project({ packs: { a: entry, echo: entry, moved: entry, lost: entry } });
  await run("packs lock");
  write("copy.json", contrary);
  write("chain.json", "{}");
  const packs = {
    echo: { path: "./packs//echo.json" },
    moved: { path: "copy.json" },
    lost: { path: "x" },
    new: { path: "x" },
  };
  write("jpack.json", { ...CONFIG, packs });
  const report = await run("packs verify");
  expect(report).toMatchObject({ exit: 1, staleEntries: 1, summary: { total: 5, passed: 1, failed: 4 } });
  expect(report.findings.map(({ name, id = "" }) => `${name} ${id}`)).toEqual([
    "config-drift ",
    "document-missing lost",
    "path-mismatch moved",
    "document-drift moved",
    "lock-entry-missing new",
    "document-missing new",
    "locked-but-undeclared a",
    "document-drift chain",
  ]);
  expect(await human("packs verify")).toContain("the graph `chain` has changed since it was locked");
});

test("a change of line endings is named as that", async () => {
  const { run, read, write } = project();
  await run("packs lock");
  write("packs/echo.json", read("packs/echo.json").replaceAll("\n", "\r\n"));
  expect((await run("packs verify")).findings[0].detail).toEndWith("in its line endings only");
});

test.each([
  ["{", "LOCK-JSON 1"],
  ["[]", "LOCK-SHAPE 1"],
  ['{"lockVersion":1}', "LOCK-VERSION 1"],
  ['{"lockVersion":"2"}', "LOCK-VERSION 2"],
  ['{"lockVersion":"1","config":{"digest":"abc"}}', "LOCK-SHAPE 1"],
])("the lock %s stops verify and decisions with %s, but no rehearsal", async (text, refusal) => {
  const { run, decide } = project({}, { [LOCK]: text });
  expect([(await run("packs verify")).refusal, (await decide()).refusal]).toEqual([refusal, refusal]);
  expect((await decide("--rehearsal")).exit).toBe(0);
});

test("a dangling link in the lock's place is not taken for no lock", async () => {
  const { decide, path } = project();
  fs.symlinkSync("nowhere", path(LOCK));
  expect((await decide()).refusal).toBe("LOCK-READ 4");
});

test.each(["jpack.json/", "jpack.json/.", "jpack.json/x/..", "packs/../jpack.json"])(
  "--config %s has the lock of jpack.json",
  async (spelling) => {
    const { run, read, write, decide } = project();
    const config = read("jpack.json");
    expect((await run(`packs lock --config ${spelling}`)).writtenTo).toEndWith(LOCK);
    expect([read("jpack.json"), (await run("packs verify")).exit]).toEqual([config, 0]);
    write("packs/echo.json", contrary);
    expect((await decide(`--config ${spelling}`)).refusal).toBe("LOCK-VERIFY 1");
  },
);

test("`packs covers` judges a copy by its bytes, and opens no project unless it is named", async () => {
  const { run, read, write } = project();
  await run("packs lock");
  write("copy", read("packs/echo.json"));
  const covers = (flags) => run(`packs covers --lock jpack.lock.json ${flags}`);
  const found = async (flags) => (await covers(flags)).findings.map(({ name }) => name);
  expect(await covers("--id echo --pack copy --config jpack.json")).toMatchObject({
    exit: 0,
    status: "valid",
    lockDigest: sha256(read("jpack.lock.json")),
    entry: { path: "packs/echo.json", digest: sha256(read("copy")) },
  });
  expect(await found("--graph-id chain --graph copy")).toEqual(["document-drift"]);
  expect(await found("--id other --pack copy")).toEqual(["lock-entry-missing"]);
  write("jpack.json", { configVersion: "1", packs: { echo: { path: "moved.json" } } });
  expect(await found("--id echo --pack copy")).toEqual([]);
  expect(await found("--id echo --pack copy --config jpack.json")).toEqual(["config-drift", "path-mismatch"]);
  expect(await found("--graph-id chain --graph chain.json --config jpack.json")).toEqual([
    "config-drift",
    "locked-but-undeclared",
  ]);
  expect([(await covers("--id echo --pack gone")).exit, (await covers("--id echo --graph copy")).exit]).toEqual([4, 3]);
  write("jpack.lock.json", read("jpack.lock.json").replace('"path"', '"Path": "x", "path"'));
  expect((await covers("--id echo --pack copy")).refusal).toBe("LOCK-SHAPE 1");
});
