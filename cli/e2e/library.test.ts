// The examples of docs/library.md, as one program. A comment at the start of a line is what the program prints.
import { beforeAll, expect, setDefaultTimeout, test } from "bun:test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { folderWith, jpack, REPOSITORY } from "../argv/testing/run.ts";
import { compilerErrors } from "../library/testing/compiler.ts";

setDefaultTimeout(120_000);

const manual = readFileSync(join(REPOSITORY, "docs/library.md"), "utf8");
const examples = Array.from(manual.matchAll(/^```ts\n(.*?)^```/gms), ([, code]) => code).join("");
const promised = Array.from(examples.matchAll(/^\/\/ (?!@ts)(.*)/gm), ([, line]) => line);
const program = examples.replace('"jpack"', JSON.stringify(join(REPOSITORY, "cli/index.ts")));
const home = folderWith({ "program.ts": program });

beforeAll(() =>
  Bun.build({ entrypoints: [join(home, "program.ts")], target: "node", outdir: home, naming: "bundle.mjs" }),
);

test.each([
  ["Node", "node", ["--disallow-code-generation-from-strings"]],
  ["Bun", process.execPath, []],
  ["Deno", join(REPOSITORY, "node_modules/.bin/deno"), ["run", "--no-lock", "--no-config", "--allow-read"]],
])("on %s they print what the manual says", async (_, runtime, args) => {
  const env = { DENO_NO_UPDATE_CHECK: "1", NO_COLOR: "1" };
  const { stdout } = await execa(runtime, [...args, join(home, "bundle.mjs")], { cwd: REPOSITORY, env });
  expect(promised.length).toBeGreaterThan(8);
  expect(stdout.split("\n")).toEqual(promised);
});

test("they compile, and each mistake in them is a compile error", async () => {
  const { stdout } = await jpack(REPOSITORY, "types --id refunds");
  expect(await compilerErrors({ "program.ts": program, "refunds.ts": stdout })).toBe("");
});
