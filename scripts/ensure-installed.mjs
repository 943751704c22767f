// Installs the locked dependencies if any is missing. Plain JavaScript, because Bun is one of them.
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";

const read = (path) => JSON.parse(readFileSync(path, "utf8"));
const { dependencies, devDependencies } = read("package.json");

function isInstalled([name, version]) {
  const manifest = `node_modules/${name}/package.json`;
  return existsSync(manifest) && read(manifest).version === version;
}

if (!Object.entries({ ...dependencies, ...devDependencies }).every(isInstalled)) {
  // --ignore-scripts keeps the install from running this project's own lifecycle scripts again.
  const flags = "--global=false --include=dev --ignore-scripts --no-audit --no-fund --loglevel=error";
  const steps = [`npm ci ${flags}`, "npm rebuild --global=false bun deno"];
  const failed = steps.some((step) => spawnSync(step, { shell: true, stdio: ["ignore", 2, 2] }).status !== 0);
  process.exitCode = failed ? 1 : 0;
}
