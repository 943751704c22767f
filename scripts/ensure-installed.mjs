// Installs the locked dependencies if any is missing. Plain JavaScript, because Bun is one of them.
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";

const read = (path) => JSON.parse(readFileSync(path, "utf8"));
const { dependencies, devDependencies } = read("package.json");

function isInstalled([name, version]) {
  const manifest = `node_modules/${name}/package.json`;
  return existsSync(manifest) && read(manifest).version === version;
}

/** The settings of an enclosing npm command reach this one through the environment, so the harmful ones are undone. */
function npm(command) {
  const line = `npm ${command} --global=false --dry-run=false --loglevel=error`;
  return spawnSync(line, { shell: true, stdio: ["ignore", 2, 2] }).status === 0;
}

// Asked for a global install from git, npm links to its temporary clone, deletes the clone and reports success.
const { npm_config_global, npm_config_install_links } = process.env;
if (npm_config_global === "true" && npm_config_install_links !== "true" && /git-clone\w+$/.test(process.cwd())) {
  console.error("error: a global install of jpack from a git URL needs --install-links");
  process.exit(1);
}

if (!Object.entries({ ...dependencies, ...devDependencies }).every(isInstalled)) {
  // --ignore-scripts keeps the install from running `prepare`, and so this script, again.
  if (!npm("ci --include=dev --ignore-scripts --no-audit --no-fund")) process.exit(1);
}
// Until its install script has run, Bun's package holds a placeholder.
if (spawnSync("node_modules/bun/bin/bun.exe", ["--version"]).status !== 0) {
  if (!npm("rebuild bun --ignore-scripts=false")) process.exit(1);
  // There is no Deno for musl, and only tests use it.
  if (!npm("rebuild deno --ignore-scripts=false")) console.error("warning: Deno is not installed; some tests need it");
}
