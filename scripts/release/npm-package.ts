import { chmodSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { bunBuild } from "./bun-build.ts";
import { writeDeclarations } from "./declarations.ts";
import { NOTICES_FILE, packageNotices } from "./notices.ts";

/** csv-parse's main build needs Node's Buffer. Its browser build brings its own, which fails under Deno. */
const BROWSER_PATHS = { "csv-parse/sync": ["./node_modules/csv-parse/dist/esm/sync.js"] };
const BROWSER_FLAGS = [
  "--target=browser",
  `--tsconfig-raw=${JSON.stringify({ compilerOptions: { paths: BROWSER_PATHS } })}`,
];

/** Split, so that MCP and execa stay lazy: execa cannot even be loaded on Node 20. */
async function buildCommand(folder: string): Promise<string[]> {
  const inputs = await bunBuild(["--target=node", "--splitting", "--minify", "cli/main.ts", "--outdir", folder]);
  const main = join(folder, "main.js");
  writeFileSync(main, `#!/usr/bin/env node\n${readFileSync(main, "utf8")}`);
  chmodSync(main, 0o755);
  return inputs;
}

function buildForBrowsers(outfile: string): Promise<string[]> {
  return bunBuild([...BROWSER_FLAGS, "--format=esm", "cli/index.ts", "--outfile", outfile]);
}

/** Both entries in one build, so that they share their classes: `jpack/node` must know what `parseFacts` gives. */
function buildEntries(folder: string): Promise<string[]> {
  return bunBuild(["--target=node", "--format=esm", "--splitting", "cli/index.ts", "cli/node.ts", "--outdir", folder]);
}

/** Replaces `folder` with what package.json's `bin` and `exports` name. Every dependency is bundled. */
export async function buildPackage(folder: string): Promise<void> {
  rmSync(folder, { recursive: true, force: true });
  const [command, library, browser] = await Promise.all([
    buildCommand(join(folder, "bin")),
    buildEntries(folder),
    buildForBrowsers(join(folder, "browser.js")),
    writeDeclarations(folder),
  ]);
  writeFileSync(join(folder, NOTICES_FILE), packageNotices([...command, ...library, ...browser]));
}
