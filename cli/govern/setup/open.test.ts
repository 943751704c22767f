import { expect, test } from "bun:test";
import { join } from "node:path";
import { folderWith, jpack } from "../../argv/testing/run.ts";
import { PAY_COMMAND, projectWith } from "../testing/project.ts";

const run = async (cwd, ...args) => (await jpack(cwd, ["govern", ...args, "--format", "json"])).json;

test("--config may name the governor's file, in a project that has no jpack.json", async () => {
  const root = projectWith({ tools: { pay: PAY_COMMAND } }, { ".git/HEAD": "", "sub/jpack.govern.json": "{}" });
  const elsewhere = folderWith({});
  expect((await run(elsewhere, "check", "--config", join(root, "jpack.govern.json"))).status).toBe("valid");
  expect((await run(elsewhere, "holds", "--config", join(root, "jpack.govern.json"))).holds).toEqual([]);
  const stray = await run(root, "check", "--config", "sub/jpack.govern.json");
  expect(stray.diagnostics[0].message).toContain("is not in its project's root");
});

test("a project with no governor is not said to have no holds", async () => {
  const { diagnostics } = await run(folderWith({ "packs/README.md": "" }), "holds");
  expect(diagnostics[0].code).toBe("JPS-GOVERN-CONFIG-READ");
});
