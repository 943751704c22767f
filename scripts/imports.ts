import { posix } from "node:path";

const CORE = [
  "diagnostic",
  "json",
  "formula",
  "pack",
  "evaluate",
  "matrix",
  "graph",
  "sheet",
  "source",
  "analysis",
  "diff",
];

/** The folders under cli/, in the order of docs/architecture.md. Each may import only those before it. */
const FOLDERS = [
  ...CORE.map((name) => `core/${name}`),
  "library",
  "host",
  "audit",
  "workspace",
  "report",
  "door",
  "protocol",
  "argv",
  "mcp",
  "serve",
  "govern",
  "commands",
];

const IMPORT = /(?:\bfrom|^import|\bimport\()\s*"([^"]+)"/gm;
const COMMENT = /^\s*(?:\/\/|\/?\*).*$/gm;
const IMPURE = /\b(?:process\.|Buffer\.|Date\.now|new Date\(\)|performance\.now|Math\.random)/;

/** Files directly in cli/ put the folders together, and come last. */
function rank(path: string): number {
  return path.includes("/") ? FOLDERS.findIndex((folder) => path.startsWith(`${folder}/`)) : FOLDERS.length;
}

function isPure(path: string): boolean {
  return path === "index.ts" || rank(path) <= FOLDERS.indexOf("library");
}

function specifiersIn(code: string): string[] {
  return Array.from(code.matchAll(IMPORT), ([, specifier = ""]) => specifier);
}

/** The files under cli/ that a file imports. */
function targetsOf(path: string, code: string): string[] {
  return specifiersIn(code)
    .filter((specifier) => specifier.startsWith("."))
    .map((specifier) => posix.join(posix.dirname(path), specifier))
    .filter((target) => !target.startsWith(".."));
}

function faultsIn(path: string, code: string): string[] {
  if (rank(path) < 0) return ["is in a folder that docs/architecture.md does not list"];
  const faults: string[] = [];
  for (const target of targetsOf(path, code)) {
    if (target.split("/").includes("testing")) faults.push(`imports the test support ${target}`);
    else if (rank(target) > rank(path)) faults.push(`imports ${target}, which is below it`);
    else if (isPure(path) && !isPure(target)) faults.push(`is pure, but imports ${target}`);
  }
  if (isPure(path)) {
    const impurity = specifiersIn(code).find((specifier) => specifier.startsWith("node:")) ?? IMPURE.exec(code)?.[0];
    if (impurity) faults.push(`is pure, but uses ${impurity}`);
  }
  if (/\bBun\./.test(code)) faults.push("uses Bun's own API");
  return faults;
}

/** The folders in which two paths part, if those are siblings. A folder and its own subfolder are one unit. */
function siblingFolders(from: string, to: string): readonly [string, string] | undefined {
  const left = from.split("/").slice(0, -1);
  const right = to.split("/").slice(0, -1);
  const depth = left.findIndex((name, index) => name !== right[index]);
  if (depth < 0 || depth >= right.length) return undefined;
  return [left.slice(0, depth + 1).join("/"), right.slice(0, depth + 1).join("/")];
}

function mutualImports(files: ReadonlyMap<string, string>): string[] {
  const examples = new Map<string, string>();
  const faults: string[] = [];
  for (const [path, code] of files) {
    for (const target of targetsOf(path, code)) {
      const [from, to] = siblingFolders(path, target) ?? [];
      if (from === undefined || examples.has(`${from} ${to}`)) continue;
      const example = `${path} imports ${target}`;
      examples.set(`${from} ${to}`, example);
      const back = examples.get(`${to} ${from}`);
      if (back) faults.push(`cli/${to} and cli/${from} import each other: ${back}, and ${example}`);
    }
  }
  return faults;
}

/** `files` maps each path below cli/ to its text. */
export function importFaults(files: ReadonlyMap<string, string>): string[] {
  const code = new Map(Array.from(files, ([path, text]) => [path, text.replace(COMMENT, "")]));
  const ordered = Array.from(code, ([path, text]) => faultsIn(path, text).map((fault) => `cli/${path} ${fault}`));
  return [...ordered.flat(), ...mutualImports(code)];
}
