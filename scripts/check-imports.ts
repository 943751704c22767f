// Enforces docs/architecture.md: imports point up the list of folders, and the first block stays pure.
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";

const PURE = ["diagnostic", "json", "pack", "evaluate", "matrix", "graph", "analysis", "table", "library"];
const FOLDERS = [...PURE, "project", "audit", "operations", "report", "argv", "mcp", "govern"];
const IMPORT = /(?:\bfrom|^import|\bimport\()\s*"([^"]+)"/gm;
const IMPURE = /\b(?:process\.|Buffer\.|Date\.now|new Date\(\)|performance\.now|Math\.random)/;

/** Files directly in cli/ put the folders together, and come last. */
function rank(path: string): number {
  const [folder = "", ...rest] = path.split(sep);
  return rest.length === 0 ? FOLDERS.length : FOLDERS.indexOf(folder);
}

function faultsIn(path: string): string[] {
  const code = readFileSync(join("cli", path), "utf8").replace(/^\s*(?:\/\/|\/?\*).*$/gm, "");
  if (rank(path) < 0) return ["is in a folder that docs/architecture.md does not list"];
  const pure = rank(path) < PURE.length || path === "index.ts";
  const faults = Array.from(code.matchAll(IMPORT), ([, specifier = ""]) => {
    if (!specifier.startsWith("."))
      return pure && specifier.startsWith("node:") ? `is pure, but imports ${specifier}` : "";
    const target = relative("cli", join("cli", dirname(path), specifier));
    if (target.startsWith("..")) return "";
    if (target.split(sep).includes("testing")) return `imports the test support ${target}`;
    return rank(target) > (path === "index.ts" ? PURE.length - 1 : rank(path))
      ? `imports ${target}, which is below it`
      : "";
  });
  const impurity = pure && IMPURE.exec(code)?.[0];
  return [
    ...faults,
    impurity ? `is pure, but uses ${impurity}` : "",
    /\bBun\./.test(code) ? "uses Bun's own API" : "",
  ].filter(Boolean);
}

const sources = readdirSync("cli", { recursive: true, encoding: "utf8" }).filter(
  (path) => path.endsWith(".ts") && !path.endsWith(".test.ts") && !/(?:^|[/\\])(?:testing|e2e)[/\\]/.test(path),
);
const faults = sources.flatMap((path) => faultsIn(path).map((fault) => `cli/${path} ${fault}`));
console.log(faults.length > 0 ? faults.join("\n") : `${sources.length} files import only what they may`);
process.exitCode = faults.length > 0 ? 1 : 0;
