// Uses what is about to be released as a user would, outside the checkout.
import { strict as assert } from "node:assert";
import { cpSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { execa } from "execa";
import { inScratchFolder, ROOT } from "./folders.ts";

const EXAMPLE_FOLDERS = ["packs", "matrices", "graphs"];
const TIMEOUT_MS = 120_000;

interface Launch {
  readonly command: string;
  readonly args: readonly string[];
  readonly cwd: string;
  readonly env: Record<string, string>;
}

interface TestReport {
  readonly summary: { readonly passed: number };
}

async function testOverMcp(launch: Launch): Promise<TestReport> {
  const client = new Client({ name: "jpack-release", version: "1" });
  await client.connect(new StdioClientTransport({ ...launch, args: [...launch.args, "mcp"] }));
  try {
    // Listing first makes the client hold the answer to the tool's output schema.
    await client.listTools();
    const answer = await client.callTool({ name: "experimental_test_packs", arguments: {} });
    assert(!answer.isError, `the test failed over MCP: ${JSON.stringify(answer.content)}`);
    return answer.structuredContent as TestReport;
  } finally {
    await client.close();
  }
}

/** Tests a copy of `project`, or of the example project, on the command line and over MCP. Returns the rows passed. */
async function testProject(launch: Launch, project: string | undefined): Promise<number> {
  const { command, args, cwd, env } = launch;
  if (project) cpSync(project, cwd, { recursive: true });
  else for (const name of EXAMPLE_FOLDERS) cpSync(join(ROOT, name), join(cwd, name), { recursive: true });
  const options = { cwd, env, extendEnv: false, timeout: TIMEOUT_MS };
  const { stdout } = await execa(command, [...args, "test-packs", "--format", "json"], options);
  const { summary }: TestReport = JSON.parse(stdout);
  assert(summary.passed > 0, "test-packs passed no row");
  assert.deepEqual((await testOverMcp(launch)).summary, summary, "MCP and the command line disagree");
  return summary.passed;
}

/** The executable runs with nothing on its PATH, since it must need nothing else. */
export function tryArchive(archive: string, executable: string, project: string | undefined): Promise<number> {
  return inScratchFolder(async (folder) => {
    await execa("tar", ["-xf", archive], { cwd: folder });
    const launch = { command: join(folder, executable), args: [], cwd: join(folder, "project"), env: { PATH: "" } };
    return testProject(launch, project);
  });
}

/** The install is offline and has an empty cache, so it fails if the package needs anything but itself. */
export function tryTarball(tarball: string, project: string | undefined): Promise<number> {
  return inScratchFolder(async (folder) => {
    writeFileSync(join(folder, "package.json"), "{}");
    const offline = ["--offline", `--cache=${join(folder, "cache")}`];
    await execa("npm", ["install", ...offline, "--no-audit", "--no-fund", tarball], { cwd: folder });
    const env = { PATH: process.env.PATH ?? "" };
    return testProject({ command: "npx", args: [...offline, "jpack"], cwd: join(folder, "project"), env }, project);
  });
}
