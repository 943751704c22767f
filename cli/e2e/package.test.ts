// The npm package, laid out as an install leaves it and run by Node.
import { beforeAll, expect, setDefaultTimeout, test } from "bun:test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { runInNewContext } from "node:vm";
import { execa } from "execa";
import manifest from "../../package.json";
import { buildPackage } from "../../scripts/release/npm-package.ts";
import { folderWith, jpack, REPOSITORY } from "../argv/testing/run.ts";
import { loadPack, runMatrix } from "../index.ts";

setDefaultTimeout(120_000);

const PACK = readFileSync(join(REPOSITORY, "packs/refunds.pack.json"), "utf8");
const SHEET = readFileSync(join(REPOSITORY, "matrices/refunds.matrix.csv"), "utf8");
const PROGRAM = `import { loadPack, runMatrix } from "jpack";
const pack = loadPack(${JSON.stringify(PACK)});
if (!pack.ok) throw new Error(pack.refusal.message);
console.log(JSON.stringify([pack.value.decide({}), runMatrix(pack.value, ${JSON.stringify(SHEET)}, { name: "a.csv" })]));`;

const home = folderWith({
  "node_modules/jpack/package.json": manifest,
  "package.json": { type: "module" },
  "use.js": PROGRAM,
  "use.ts": `${PROGRAM}\n// @ts-expect-error\nloadPack(1);`,
});
const bin = join(home, "node_modules/jpack", manifest.bin.jpack);
const node = (args, options = {}) => execa("node", args, { cwd: home, reject: false, ...options });

function expectSameAsSource(printed) {
  const pack = loadPack(PACK).value;
  const expected = [pack.decide({}), runMatrix(pack, SHEET, { name: "a.csv" })];
  expect(expected).toMatchObject([{ ok: true }, { ok: true }]);
  expect(printed).toBe(JSON.stringify(expected));
}

beforeAll(() => buildPackage(join(home, "node_modules/jpack/dist/npm")));

test("the command is executable, and answers as the source does", async () => {
  const { stdout } = await execa(bin, ["check", "--format", "json"], { cwd: REPOSITORY });
  expect(JSON.parse(stdout)).toEqual((await jpack(REPOSITORY, "check --format json")).json);
});

test("it serves MCP", async () => {
  const params = { protocolVersion: "2025-06-18", capabilities: {}, clientInfo: { name: "test", version: "1" } };
  const input = `${JSON.stringify({ jsonrpc: "2.0", id: 1, method: "initialize", params })}\n`;
  const { stdout } = await node([bin, "mcp"], { input });
  expect(JSON.parse(stdout).result.serverInfo.version).toBe(manifest.version);
});

test("a command that starts git either does, or names the Node that it needs", async () => {
  const major = Number.parseInt((await node(["--print", "process.versions.node"])).stdout, 10);
  const { all } = await node([bin, "compare", "--since", "HEAD"], {
    all: true,
    cwd: folderWith({ "packs/a.pack.json": PACK }),
  });
  expect(all).toContain(major < 22 ? "needs Node 22" : "git");
});

test.each([
  ["Node", "node", []],
  ["Bun", process.execPath, []],
  ["Deno", join(REPOSITORY, "node_modules/.bin/deno"), ["run", "--no-lock"]],
])("%s imports the library by the package's name", async (_, runtime, args) => {
  const env = { DENO_NO_UPDATE_CHECK: "1" };
  expectSameAsSource((await execa(runtime, [...args, "use.js"], { cwd: home, env })).stdout);
});

test("the library bundles for a browser, and runs with no global of Node's", async () => {
  const { outputs } = await Bun.build({ entrypoints: [join(home, "use.js")], target: "browser", format: "iife" });
  const printed = [];
  runInNewContext(await outputs[0].text(), { TextDecoder, TextEncoder, console: { log: printed.push.bind(printed) } });
  expectSameAsSource(printed.join());
});

test.each([
  ["nodenext", "nodenext"],
  ["bundler", "esnext"],
])("tsc accepts the declarations under %s resolution", async (resolution, module) => {
  const flags = ["--strict", "--noEmit", "--target", "es2022", "--module", module, "--moduleResolution", resolution];
  const tsc = join(REPOSITORY, "node_modules/.bin/tsc");
  expect(await execa(tsc, [...flags, "use.ts"], { cwd: home, reject: false })).toMatchObject({
    stdout: "",
    exitCode: 0,
  });
});

test("the notices cover what is bundled", () => {
  const notices = readFileSync(join(home, "node_modules/jpack/dist/npm/THIRD-PARTY-NOTICES.txt"), "utf8");
  const readers = ["csv-parse", "diff", "fflate", "pako", "saxen", "unbash"];
  for (const name of ["cac", "execa", "jose", "valibot", "@modelcontextprotocol/server", ...readers]) {
    expect(notices).toContain(`\n${name} ${manifest.devDependencies[name]}\n`);
  }
  expect(notices).toContain("a port of zlib");
});

test("the lock names no registry, so it installs from whichever is configured", () => {
  const { packages } = JSON.parse(readFileSync(join(REPOSITORY, "package-lock.json"), "utf8"));
  expect(Object.keys(packages).filter((path) => packages[path].resolved)).toEqual([]);
});
