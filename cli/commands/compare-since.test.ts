import { expect, setDefaultTimeout, test } from "bun:test";
import { existsSync, renameSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { folderWith, jpack } from "../argv/testing/run.ts";
import { sha256Hex } from "../host/digest.ts";
import { committed, gitIn } from "../host/testing/git.ts";
import { limitPack, matrixOf } from "./testing/analysis.ts";

setDefaultTimeout(60_000);

test("every pack of a project in a subfolder is compared with the commit", async () => {
  const ids = ["edited", "gone", "kept", "mended", "respelled"];
  const files = Object.fromEntries(
    ids.map((id) => [`policy/packs/${id}.pack.json`, id === "mended" ? {} : limitPack()]),
  );
  const { root, save } = committed({ ...files, "policy/cases.json": matrixOf(400) });
  const cwd = join(root, "policy");
  save("policy/packs/edited.pack.json", limitPack("300"));
  save("policy/packs/fresh.pack.json", { ...limitPack(), id: "urn:example:fresh", title: "Fresh" });
  save("policy/packs/mended.pack.json", limitPack());
  save("policy/packs/respelled.pack.json", limitPack("500.0"));
  rmSync(join(cwd, "packs/gone.pack.json"));

  const { exit, json } = await jpack(cwd, "compare --since HEAD --format json", {
    env: { GIT_DIR: join(root, ".git") },
  });
  expect([exit, json.equivalent]).toEqual([0, false]);
  expect(
    json.packs.map(({ id, change, equivalent, exact, transitions }) => [
      id,
      change,
      equivalent,
      exact,
      transitions.length,
    ]),
  ).toEqual([
    ["edited", "changed", false, true, 1],
    ["fresh", "added", false, true, 0],
    ["gone", "removed", false, true, 0],
    ["kept", "unchanged", true, true, 0],
    ["mended", "changed", false, false, 0],
    ["respelled", "changed", true, true, 0],
  ]);
  expect((await jpack(cwd, "compare --since HEAD --id respelled --fail-on-change")).exit).toBe(0);
  expect((await jpack(cwd, "compare --since HEAD --inputs cases.json")).stderr).toContain("choose it with --id");
  const review = await jpack(
    cwd,
    "compare --since HEAD --id edited --inputs cases.json --format markdown --fail-on-change",
  );
  expect([review.exit, review.stdout]).toEqual([1, expect.stringContaining("**1 case**: `yes` → `no`")]);
});

test("a pack that has moved is found through the commit's own configuration", async () => {
  const config = (path) => ({ configVersion: "1", packs: { limit: { path } } });
  const { root, save } = committed({ "jpack.json": config("./a.json"), "a.json": limitPack() });
  renameSync(join(root, "a.json"), join(root, "b.json"));
  save("jpack.json", config("b.json"));
  expect((await jpack(root, "compare --since HEAD --format json")).json.packs).toMatchObject([{ change: "unchanged" }]);
});

test("a ref that is no commit is refused, and never read as a flag", async () => {
  const { root } = committed({ "packs/a.pack.json": limitPack() });
  for (const ref of ["nowhere", "--output=made", "^HEAD", "HEAD:packs"]) {
    expect((await jpack(root, ["compare", `--since=${ref}`])).exit).toBeOneOf([3, 4]);
  }
  expect(existsSync(join(root, "made"))).toBe(false);
});

test("a graph that is wired differently is never called equivalent", async () => {
  const graph = (edge) => ({
    formatVersion: "1",
    id: "flow",
    version: "1.0.0",
    nodes: { up: { pack: "limit" }, down: { pack: "limit" } },
    edges: [{ from: "up", to: "down", fact: "/up", ...edge }],
    result: "down",
  });
  const { root, save } = committed({ "packs/limit.pack.json": limitPack(), "graphs/flow.graph.json": graph() });
  const gate = (more = "") => jpack(root, `compare --since HEAD --fail-on-change --format json${more}`);

  save("graphs/flow.graph.json", graph({ description: "Only words." }));
  expect(await gate()).toMatchObject({ exit: 0, json: { equivalent: true } });
  save("graphs/flow.graph.json", graph({ fact: "/amount" }));
  expect(await gate()).toMatchObject({
    exit: 1,
    json: { equivalent: false, exact: true, graphs: [{ id: "flow", change: "changed" }] },
  });
  expect((await gate(" --id limit")).exit).toBe(0);
  expect((await jpack(root, "compare --since HEAD --format markdown")).stdout).toContain("only the new graph refuses");
  renameSync(join(root, "graphs/flow.graph.json"), join(root, "graphs/stream.graph.json"));
  expect((await gate()).json.graphs.map(({ change }) => change)).toEqual(["removed", "added"]);
});

const LIMIT = "packs/limit.pack.json";

async function changes(cwd, ref = "HEAD") {
  const { json } = await jpack(cwd, `compare --since ${ref} --format json`);
  return (
    json.packs?.map(({ id, change, transitions }) => `${id} ${change} ${transitions.length}`) ?? json.diagnostics[0]
  );
}

function cloneOf(root, ...flags) {
  const copy = folderWith();
  gitIn(copy)("clone", ...flags, `file://${root}`, ".");
  return copy;
}

test("`REF...` leaves out what REF did after the branch left it", async () => {
  const { root, git, save, commit } = committed({ [LIMIT]: limitPack() });
  git("branch", "topic");
  save(LIMIT, limitPack("300"));
  commit();
  git("checkout", "topic");
  expect(await changes(root, "main")).toEqual(["limit changed 1"]);
  expect(await changes(root, "main...")).toEqual(["limit unchanged 0"]);
  save("note.txt", "More.");
  commit();
  const shallow = cloneOf(root, "--depth=1", "--no-single-branch");
  expect((await changes(shallow, "origin/main...")).hint).toContain("--unshallow");
});

test("a renamed pack is compared, under either of its ids", async () => {
  const { root, git, save } = committed({ [LIMIT]: limitPack() });
  git("mv", LIMIT, "packs/cap.pack.json");
  save("packs/cap.pack.json", limitPack("300"));
  for (const ref of ["HEAD", "HEAD --id cap", "HEAD --id limit"])
    expect(await changes(root, ref)).toEqual(["cap changed 1"]);
  expect((await jpack(root, "compare --since HEAD --format json")).json.packs[0].renamedFrom).toBe("limit");
});

test("a project that moved is found, and so is a pack that came from another project", async () => {
  const other = (id) => ({ ...limitPack(), id: `urn:example:${id}`, title: id });
  const { root, git, save } = committed({
    [`rules/${LIMIT}`]: limitPack(),
    "rules/packs/gone.pack.json": other("gone"),
    "next-door/packs/fee.pack.json": other("fee"),
    "next-door/packs/stays.pack.json": other("stays"),
  });
  git("mv", "rules", "policy");
  git("rm", "-f", "policy/packs/gone.pack.json");
  git("mv", "next-door/packs/fee.pack.json", "policy/packs");
  save(`policy/${LIMIT}`, limitPack("300"));
  expect(await changes(join(root, "policy"))).toEqual(["fee unchanged 0", "gone removed 0", "limit changed 1"]);
});

test("a linked folder is followed, and a linked file is declined", async () => {
  const { root, save, commit } = committed({ "policy/limit.pack.json": limitPack() });
  symlinkSync("policy", join(root, "packs"));
  symlinkSync("limit.pack.json", join(root, "policy/twin.pack.json"));
  commit();
  rmSync(join(root, "policy/twin.pack.json"));
  for (const id of ["limit", "twin"]) save(`policy/${id}.pack.json`, limitPack("300"));
  const { json } = await jpack(root, "compare --since HEAD --format json");
  expect(json.packs).toMatchObject([
    { change: "changed", transitions: [{}] },
    { change: "changed", exact: false, reason: expect.stringContaining("symbolic link") },
  ]);
});

test("a pack in a submodule is compared with the commit that the project pinned", async () => {
  const library = committed({ "limit.pack.json": limitPack() });
  const { root, git, save, commit } = committed({ "note.txt": "An app." });
  git("submodule", "add", library.root, "packs");
  commit();
  expect(await changes(root)).toEqual(["limit unchanged 0"]);
  save(LIMIT, limitPack("300"));
  gitIn(join(root, "packs"))("commit", "-am", "Lower");
  expect(await changes(root)).toEqual(["limit changed 1"]);
  rmSync(join(root, "packs/.git"));
  expect((await changes(root)).hint).toContain("git submodule update");
});

test("line endings are no change", async () => {
  const { root } = committed({ [LIMIT]: limitPack() });
  expect(await changes(cloneOf(root, "-c", "core.autocrlf=true"))).toEqual(["limit unchanged 0"]);
});

test.each(["blob:none", "tree:0"])("a clone filtered by %s is told how to fetch what it lacks", async (filter) => {
  const { root, git, save, commit } = committed({ [LIMIT]: limitPack() });
  save(LIMIT, limitPack("300"));
  commit();
  git("config", "uploadpack.allowFilter", "true");
  const copy = cloneOf(root, `--filter=${filter}`);
  const answer = await changes(copy, "HEAD~1");
  // A git too old to know GIT_NO_LAZY_FETCH fetches by itself.
  if (!Array.isArray(answer)) expect(answer.hint).toContain("git archive");
  gitIn(copy)("archive", "HEAD~1");
  expect(await changes(copy, "HEAD~1")).toEqual(["limit changed 1"]);
});

test("a file kept in Git LFS is read from the local store, and its pointer is never taken for it", async () => {
  const text = JSON.stringify(limitPack());
  const object = sha256Hex(Buffer.from(text));
  const pointer = `version https://git-lfs.github.com/spec/v1\noid sha256:${object}\nsize ${text.length}\n`;
  const { root, save } = committed({ [LIMIT]: pointer });
  expect((await changes(root)).hint).toContain("git lfs pull");
  save(LIMIT, limitPack("300"));
  expect((await changes(root)).hint).toContain("git lfs fetch");
  save(`.git/lfs/objects/${object.slice(0, 2)}/${object.slice(2, 4)}/${object}`, text);
  expect(await changes(root)).toEqual(["limit changed 1"]);
});

test("a pack behind a link that the commit lacks is compared with the link's target", async () => {
  const { root, save } = committed({ "policy/limit.pack.json": limitPack() });
  symlinkSync("policy", join(root, "packs"));
  save("policy/limit.pack.json", limitPack("300"));
  const { packs } = (await jpack(root, "compare --since HEAD --format json")).json;
  expect(packs).toMatchObject([{ change: "changed", exact: true, transitions: [{}] }]);
});

test("a pack in a repository that the commit knows nothing of is not called added", async () => {
  const { root } = committed({ README: "An app." });
  renameSync(committed({ "limit.pack.json": limitPack() }).root, join(root, "packs"));
  const { packs } = (await jpack(root, "compare --since HEAD --format json")).json;
  expect(packs).toMatchObject([{ change: "changed", exact: false, reason: expect.stringContaining("`packs`") }]);
});
