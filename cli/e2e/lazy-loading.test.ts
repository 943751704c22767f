import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { folderWith, REPOSITORY } from "../argv/testing/run.ts";

// A process of its own, because this one has loaded everything.
const SCRIPT = `
const { runCommandLine } = await import(${JSON.stringify(join(REPOSITORY, "cli/argv/run.ts"))});
const { registry } = await import(${JSON.stringify(join(REPOSITORY, "cli/commands/registry.ts"))});
const { processTerminal } = await import(${JSON.stringify(join(REPOSITORY, "cli/host/terminal.ts"))});
const silent = { write() {}, isTerminal: false };
const exit = await runCommandLine(registry, JSON.parse(process.env.ARGS), { ...processTerminal(), stdout: silent });
console.log(JSON.stringify({ exit, paths: Object.keys(require.cache) }));`;

const HEAVY =
  /^(?:core\/(?:formula|source|sheet|analysis|diff)|audit|govern|mcp|serve|protocol|report\/(?:html|review)|workspace\/(?:compare|signing|pack-signature)|host\/git)\b/;

/** Names and small tests that the rest needs in order to tell whether the heavy part is wanted, or to word its result. */
const LIGHT = ["audit/binding.ts", "core/formula/table.ts", "core/sheet/file-kind.ts", "core/source/format.ts"];
const LIGHT_PACKAGES = ["@noble/hashes", "cac", "valibot"];

const example = (path) => readFileSync(join(REPOSITORY, path), "utf8");

function heavyModules(cwd, args) {
  const env = { ...process.env, JPACK_CONFIG: "", ARGS: JSON.stringify(args) };
  const { exit, paths } = JSON.parse(String(Bun.spawnSync([process.execPath, "-e", SCRIPT], { cwd, env }).stdout));
  expect(exit).toBe(0);
  const files = paths.map((path) => path.replaceAll("\\", "/"));
  const packages = files.flatMap((path) => /.*node_modules\/((?:@[^/]+\/)?[^/]+)/.exec(path)?.[1] ?? []);
  const own = files.filter((path) => !path.includes("node_modules/")).map((path) => path.replace(/.*\/cli\//, ""));
  expect(own).toContain("argv/run.ts");
  return [
    ...own.filter((path) => HEAVY.test(path) && !LIGHT.includes(path)),
    ...packages.filter((name) => !LIGHT_PACKAGES.includes(name)),
  ];
}

test.each(["test-packs", "list-packs", "packs validate", "evaluate --pack-id refunds --facts facts.json", "version"])(
  "%s on a plain JSON pack loads no heavy module",
  (line) => {
    const cwd = folderWith({
      "packs/refunds.pack.json": example("packs/refunds.pack.json"),
      "matrices/refunds.matrix.json": example("matrices/refunds.matrix.json"),
      "facts.json": "{}",
    });
    expect(heavyModules(cwd, line.split(" "))).toEqual([]);
  },
  60_000,
);

test("a pack with jpack.facts loads the formula language, however it spells the name", () => {
  const escaped = example("packs/means-test.pack.json").replaceAll("jpack.facts", "jpack\\u002efacts");
  const cwd = folderWith({ "packs/means-test.pack.json": escaped });
  expect(heavyModules(cwd, ["packs", "validate"])).toContain("core/formula/parser.ts");
}, 60_000);
