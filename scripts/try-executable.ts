// Puts one executable through the steps of the release trial. See docs/releasing.md.
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { takeSteps } from "./release/steps.ts";

const USAGE = "usage: bun scripts/try-executable.ts [--only=STEP,...] [LAUNCHER [ARGUMENT]...] EXECUTABLE";

/** The steps run in other folders. */
function absolute(word: string): string {
  return /[/\\]/.test(word) && existsSync(word) ? resolve(word) : word;
}

// Any flag but the first is the launcher's.
const words = process.argv.slice(2);
const only = /^--only=(.+)/.exec(words[0] ?? "")?.[1]?.split(",");
const executable = words.at(-1);
if (executable === undefined || !existsSync(executable)) {
  console.error(executable === undefined ? USAGE : `error: there is no file ${executable}\n${USAGE}`);
  process.exit(2);
}
const launcher = words.slice(only ? 1 : 0, -1).map(absolute);
const [program, ...args] = [...launcher, resolve(executable)];

// The caller's own key, token or project must play no part.
const variables = Object.entries(process.env).filter(([name]) => !name.startsWith("JPACK_"));
const env = Object.fromEntries(variables.map(([name, value = ""]) => [name, value]));

const failed = await takeSteps({ argv: [program, ...args], env, isWindows: executable.endsWith(".exe") }, only);
if (failed.length > 0) process.exitCode = 1;
