import { expect, setDefaultTimeout, test } from "bun:test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { folderWith, REPOSITORY } from "../argv/testing/run.ts";
import { follow, shell } from "./testing/walkthrough.ts";

setDefaultTimeout(120_000);

const page = (name) => readFileSync(join(REPOSITORY, "docs", name), "utf8");

test("the tutorial shows what its commands print, and both workflows pass on the project that it makes", async () => {
  const { text, cwd } = await follow(page("tutorial.md"));
  expect(text).toBe(page("tutorial.md"));

  const steps = [...(page("tutorial.md") + page("ci.md")).matchAll(/run: (jpack .*)/g)].map(([, command]) => command);
  expect(steps).toHaveLength(4);
  await shell(cwd, "git update-ref refs/remotes/origin/main HEAD~1");
  for (const step of steps) {
    const { exitCode } = await shell(cwd, step, { GITHUB_BASE_REF: "main", GITHUB_STEP_SUMMARY: "summary.md" });
    expect([step, exitCode]).toEqual([step, 0]);
  }
  expect(readFileSync(join(cwd, "summary.md"), "utf8")).toContain("`decline` → `approve`");
  expect(readFileSync(join(cwd, "review.html"), "utf8")).toContain("Anyone may have up to 15%.");
});

test.each(["tables.md", "proving.md"])("%s shows what its commands print", async (name) => {
  expect((await follow(page(name))).text).toBe(page(name));
});

test("annotations are placed from the repository's root, whichever folder the command runs in", async () => {
  const root = folderWith({ ".git/HEAD": "" });
  await shell(root, "jpack init 'my, rules' && rm 'my, rules'/matrices/*");
  const inside = join(root, "my, rules/packs");
  const { stdout, exitCode } = await shell(inside, "jpack check --format github");
  expect(stdout).toStartWith("::error file=my%2C rules/packs/discounts.pack.json,line=1,col=1,");
  expect(exitCode).toBe(1);
  const [result] = JSON.parse((await shell(inside, "jpack check --format sarif")).stdout).runs[0].results;
  expect(result.locations[0].physicalLocation.artifactLocation.uri).toBe("my%2C%20rules/packs/discounts.pack.json");
});

test("what init says to run next can be pasted into a shell", async () => {
  const root = folderWith();
  const { stdout } = await shell(root, 'jpack init -- "$NAME"', { NAME: "-it's $HOME; a" });
  const next = await shell(root, `set -e\n${stdout.split("Next:\n")[1]}`);
  expect(next.stdout).toContain("Check passed");
  expect(next.stdout).toContain("outcome approve");
  expect(next.exitCode).toBe(0);
});
