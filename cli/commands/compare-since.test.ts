import { expect, setDefaultTimeout, test } from "bun:test";
import { execFileSync } from "node:child_process";
import { existsSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { folderWith, jpack } from "../argv/testing/run.ts";
import { limitPack, matrixOf } from "./testing/analysis.ts";

setDefaultTimeout(60_000);

function committed(files) {
  const root = folderWith(files);
  const env = { PATH: process.env.PATH, GIT_CONFIG_GLOBAL: "/dev/null" };
  const git = (...args) =>
    execFileSync("git", ["-c", "user.name=Test", "-c", "user.email=test@example.com", ...args], {
      cwd: root,
      env,
      stdio: "ignore",
    });
  git("init");
  git("add", ".");
  git("commit", "-m", "Start");
  return { root, save: (path, content) => writeFileSync(join(root, path), JSON.stringify(content)) };
}

test("every pack of a project in a subfolder is compared with the commit", async () => {
  const ids = ["edited", "gone", "kept", "mended", "respelled"];
  const files = Object.fromEntries(
    ids.map((id) => [`policy/packs/${id}.pack.json`, id === "mended" ? {} : limitPack()]),
  );
  const { root, save } = committed({ ...files, "policy/cases.json": matrixOf(400) });
  const cwd = join(root, "policy");
  save("policy/packs/edited.pack.json", limitPack("300"));
  save("policy/packs/fresh.pack.json", limitPack());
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
  expect([review.exit, review.stdout]).toEqual([
    1,
    expect.stringContaining("| 1 | `yes` | `no` | `small`, `large` | 1 |"),
  ]);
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
    json: { equivalent: false, exact: false, graphs: [{ id: "flow", change: "changed" }] },
  });
  expect((await gate(" --id limit")).exit).toBe(0);
  expect((await jpack(root, "compare --since HEAD --format markdown")).stdout).toContain("NOT COMPARED");
  renameSync(join(root, "graphs/flow.graph.json"), join(root, "graphs/stream.graph.json"));
  expect((await gate()).json.graphs.map(({ change }) => change)).toEqual(["removed", "added"]);
});
