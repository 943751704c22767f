// npm run bench -- [PART...] [--go JPACK] [--opa OPA] [--peers DIR] [--workload DIR] [--project DIR] [--before JPACK]
// docs/performance.md says what each part measures.
import { existsSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { execa, execaSync } from "execa";
import { type Runner, race } from "./bench/race.ts";

const text = { type: "string" } as const;
const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { before: text, go: text, opa: text, peers: text, workload: text, project: text },
});
const jpack = resolve("dist/jpack");
const scratch = mkdtempSync(join(tmpdir(), "jpack-bench-"));

/** In a process of its own: a child's peak memory starts from its parent's, so this one must stay small. */
function generate(...args: string[]): void {
  execaSync(process.execPath, [join(import.meta.dir, "bench/generate.ts"), ...args], { stdio: "inherit" });
}

function generated(packs: number): string {
  const folder = join(scratch, `packs-${packs}`);
  if (!existsSync(folder)) generate("project", folder, String(packs));
  return folder;
}

const workload = (): string => (values.workload ? resolve(values.workload) : generated(20));
const filesIn = (cwd: string, folder: string): string[] =>
  readdirSync(join(cwd, folder)).map((name) => join(folder, name));

function floor(cwd: string, files: readonly string[]): Runner {
  return {
    name: "read and JSON.parse",
    argv: [process.execPath, join(import.meta.dir, "bench/parse-only.ts"), ...files],
    cwd,
  };
}

function go(cwd: string, once: boolean): Runner[] {
  return values.go ? [{ name: "Go runtime", argv: [resolve(values.go), "packs", "test"], cwd, once }] : [];
}

function earlier(cwd: string, args: readonly string[]): Runner[] {
  return values.before ? [{ name: "the earlier build", argv: [resolve(values.before), ...args], cwd }] : [];
}

function opa(): Runner[] {
  if (!values.opa || values.workload) return [];
  const cwd = join(scratch, "rego");
  generate("rego", cwd, generated(20));
  return [{ name: "opa test", argv: [resolve(values.opa), "test", "--timeout", "10m", "."], cwd, once: true }];
}

async function script(name: string, ...args: string[]): Promise<void> {
  console.log(`\n${name}`);
  await execa(process.execPath, [join(import.meta.dir, `bench/${name}.ts`), ...args], { stdio: "inherit" });
}

const PARTS: Readonly<Record<string, () => Promise<void>>> = {
  async matrices() {
    const cwd = workload();
    await race("test-packs on 50,000 rows", 15, [
      floor(cwd, [...filesIn(cwd, "packs"), ...filesIn(cwd, "matrices")]),
      { name: "jpack test-packs", argv: [jpack, "test-packs"], cwd },
      { name: "jpack test-packs --format json", argv: [jpack, "test-packs", "--format", "json"], cwd },
      ...earlier(cwd, ["test-packs"]),
      ...go(cwd, true),
      ...opa(),
    ]);
  },
  async growth() {
    const runners = [20, 200].map((packs) => ({
      name: `${packs} packs`,
      argv: [jpack, "test-packs"],
      cwd: generated(packs),
    }));
    const cwd = generated(200);
    const parsing = floor(cwd, [...filesIn(cwd, "packs"), ...filesIn(cwd, "matrices")]);
    await race("test-packs on ten times the packs", 5, [
      ...runners,
      { ...parsing, name: "200 packs, read and JSON.parse" },
    ]);
  },
  async failures() {
    for (const [form, command] of [
      ["json", "test-packs"],
      ["json", "check"],
      ["packs", "test-packs"],
      ["packs", "check"],
      ["csv", "test-packs"],
      ["graph", "test-graphs"],
    ] as const) {
      const [passing = "", failing = ""] = ["passing", "failing"].map((result) => {
        const folder = join(scratch, `${form}-${result}`);
        if (!existsSync(folder)) generate(result, folder, form);
        return folder;
      });
      const runners = ["human", "junit", "sarif", "json"].map((format) => ({
        name: `failing, as ${format}`,
        argv: [jpack, command, "--format", format],
        cwd: failing,
        exit: 1,
      }));
      await race(`${command} on 150,000 rows (${form})`, 1, [
        { name: "passing", argv: [jpack, command], cwd: passing },
        ...runners,
      ]);
    }
  },
  async batch() {
    const cwd = workload();
    if (!values.workload) generate("batch", join(cwd, "batch.jsonl"), "1000000");
    const evaluate = [jpack, "evaluate", ...filesIn(cwd, "packs").slice(0, 1), "--format", "csv", "--batch"];
    await race("evaluate --batch on 1,000,000 lines", 3, [
      floor(cwd, ["batch.jsonl"]),
      { name: "jpack, to CSV", argv: [...evaluate, "batch.jsonl"], cwd },
      ...earlier(cwd, [...evaluate.slice(1), "batch.jsonl"]),
      {
        name: "jpack, ten times the lines from a pipe",
        argv: [...evaluate, "-"],
        feed: ["cat", ...Array(10).fill("batch.jsonl")],
        cwd,
        once: true,
      },
    ]);
  },
  async traces() {
    const cwd = generated(1);
    generate("batch", join(cwd, "traced.jsonl"), "100000");
    const args = ["evaluate", ...filesIn(cwd, "packs"), "--format", "json", "--batch", "traced.jsonl"];
    await race("evaluate --batch --format json on 100,000 lines", 3, [
      floor(cwd, ["traced.jsonl"]),
      ...earlier(cwd, args),
      { name: "jpack", argv: [jpack, ...args], cwd },
    ]);
  },
  async sheets() {
    const cwd = generated(1);
    generate("sheets", cwd);
    const evaluate = [jpack, "evaluate", ...filesIn(cwd, "packs"), "--format", "csv", "--batch"];
    const runners = ["rows.csv", "rows.xlsx"].map((name) => ({ name, argv: [...evaluate, name], cwd }));
    await race("evaluate --batch on 100,000 rows of a spreadsheet", 3, runners);
  },
  async startup() {
    const cwd = resolve(values.project ?? ".");
    writeFileSync(join(scratch, "empty.js"), "");
    await execa(process.execPath, ["build", "--compile", "--bytecode", "empty.js", "--outfile", "empty"], {
      cwd: scratch,
    });
    await race("a small project, whole process", 60, [
      { name: "empty compiled Bun program", argv: [join(scratch, "empty")], cwd },
      { name: "jpack test-packs", argv: [jpack, "test-packs"], cwd },
      ...earlier(cwd, ["test-packs"]),
      // The Go runtime finds no project without a configuration.
      ...(existsSync(join(cwd, "jpack.json")) ? go(cwd, false) : []),
    ]);
  },
  formulas: () => script("formulas", ...(values.peers ? ["--peers", values.peers] : [])),
  library: () => script("library", ...(values.peers ? ["--peers", values.peers] : [])),
  mcp: () => script("mcp", jpack),
  analysis: () => script("analysis"),
  "graph-analysis": () => script("graph-analysis"),
  govern: () => script("govern", jpack),
  serve: () => script("serve", jpack, ...(values.opa ? [values.opa] : [])),
  audit: () => script("audit"),
};

try {
  for (const name of positionals.length > 0 ? positionals : Object.keys(PARTS)) {
    const part = Object.hasOwn(PARTS, name) ? PARTS[name] : undefined;
    if (!part) throw new Error(`there is no part ${name}; choose from ${Object.keys(PARTS).join(", ")}`);
    await part();
  }
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
