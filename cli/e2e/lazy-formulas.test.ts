import { expect, test } from "bun:test";
import { REPOSITORY } from "../argv/testing/run.ts";

// A process of its own, because this one has loaded everything.
const SCRIPT = `
await import("./cli/commands/packs/evaluate.ts");
await import("./cli/commands/packs/test.ts");
const { loadPackFrom } = await import("./cli/workspace/load.ts");
const isLoaded = () => Object.keys(require.cache).some((path) => /formula.(decimal|parser|compile)/.test(path));
const refunds = await Bun.file("packs/refunds.pack.json").text();
const escaped = (await Bun.file("packs/means-test.pack.json").text()).replaceAll("jpack.facts", "jpack\\\\u002efacts");
for (const text of [refunds, escaped]) {
  const { evaluator } = await loadPackFrom({ name: "a.pack.json", bytes: Buffer.from(text) });
  console.log(String(evaluator.ok), String(isLoaded()));
}`;

test("only a pack with jpack.facts loads the formula language, however it spells the name", () => {
  const { stdout } = Bun.spawnSync([process.execPath, "-e", SCRIPT], { cwd: REPOSITORY });
  expect(String(stdout)).toBe("true false\ntrue true\n");
}, 60_000);
