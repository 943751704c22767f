// Builds dist/jpack: bun scripts/build.ts [--release | --if-stale]
// `--release` builds it as a release would. Otherwise it is bytecode, which is ready in two seconds.
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { buildExecutable, fastestCodeFor } from "./release/executable.ts";
import { ROOT } from "./release/folders.ts";
import { HOST } from "./release/platforms.ts";

const OUTFILE = "dist/jpack";
/** Some of the example's packs are compiled in. */
const SOURCE_FOLDERS = ["cli", "packs", "scripts"];

function modified(path: string): number {
  return statSync(join(ROOT, path), { throwIfNoEntry: false })?.mtimeMs ?? 0;
}

function isStale(): boolean {
  const built = modified(OUTFILE);
  const files = SOURCE_FOLDERS.flatMap((folder) =>
    readdirSync(join(ROOT, folder), { recursive: true, encoding: "utf8" }).map((name) => join(folder, name)),
  );
  return ["package.json", "package-lock.json", ...SOURCE_FOLDERS, ...files].some((path) => modified(path) >= built);
}

const { values } = parseArgs({ options: { release: { type: "boolean" }, "if-stale": { type: "boolean" } } });
if (!values["if-stale"] || isStale())
  await buildExecutable(OUTFILE, values.release ? fastestCodeFor(HOST) : "bytecode");
