// Prints what `analyze` and `compare` cost as packs grow, and where the work budget ends.
//   bun scripts/bench/analysis.ts [PACK_FILE...]
// Figures are of dist/jpack, start-up and JSON output included. Build first.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { dice } from "../../cli/core/analysis/testing/dice.ts";
import { documentWith, is, outcomes, pigeonholes } from "../../cli/core/analysis/testing/packs.ts";
import { asJson, asMarkdown, grownTable } from "../../cli/core/analysis/testing/tables.ts";
import { all, exception, fact, rule } from "../../cli/core/evaluate/testing/packs.ts";
import { columns } from "../../cli/report/layout.ts";

interface PackDocument {
  readonly specVersion: string;
  readonly rules: readonly { readonly id: string }[];
  readonly exceptions?: readonly { readonly id: string; readonly targetRule?: string }[];
}

const EXECUTABLE = join(import.meta.dir, "../../dist/jpack");
const RULE_COUNTS = [24, 60, 240, 480];
const HOLE_COUNTS = [6, 7, 8];
const RESULTS = ["accept", "refer", "refuse"];
const LABELS = [2, 2, 3, 4, 4, 6];
const AMOUNTS = 4;
const TABLE_RUNS = 3;
const NOISY = grownTable(1500, 7);
const TABLES = [
  ["Markdown, unique", "unique.pack.md", asMarkdown(NOISY)],
  ["Markdown, first", "first.pack.md", asMarkdown(NOISY, "first")],
  ["Markdown, faultless", "faultless.pack.md", asMarkdown(grownTable(1500, 7, 0))],
  ["JSON", "table.pack.json", JSON.stringify(asJson(NOISY), null, 2)],
] as const;

/** Rules of three to five tests over ten facts. Nothing keeps them apart, so the conflicts grow with the square. */
function tangledPack(rules: number): PackDocument {
  const { below, pick, chance, times } = dice(rules);
  const test = (): object => {
    const which = below(LABELS.length + AMOUNTS);
    const labels = LABELS[which];
    if (labels !== undefined) return is(`/label${which}`, `v${below(labels)}`);
    const operator = pick(["less-than", "less-than-or-equal", "greater-than", "greater-than-or-equal"]);
    return fact(`/amount${which}`, operator, String(100 * (1 + below(9))));
  };
  return documentWith({
    applicability: is("/kind", "order"),
    evidenceRequirements: [{ id: "invoice", description: "An invoice.", required: true }],
    outcomes: outcomes(...RESULTS),
    rules: times(rules, rules, (index) =>
      rule(`r${index}`, all(...times(3, 5, test)), pick(RESULTS), chance(20) ? "escalate" : "ignore"),
    ),
    exceptions: [
      exception("block", all(...times(4, 4, test)), "force-outcome", { outcome: "refuse" }),
      exception("excuse", all(...times(2, 2, test)), "suppress-rule", { targetRule: "r0" }),
    ],
    fallbackOutcome: "refer",
  });
}

function crowdedPack(holes: number): PackDocument {
  return documentWith({ rules: [rule("plain", is("/plain", true), "no"), rule("crowded", pigeonholes(holes), "yes")] });
}

function packIn(path: string): PackDocument {
  const pack: PackDocument = JSON.parse(readFileSync(path, "utf8"));
  // The first draft defines no evaluation, and differs from the second in nothing else.
  return pack.specVersion === "0.1.0-draft" ? { ...pack, specVersion: "0.2.0-draft" } : pack;
}

function withoutOneRule(pack: PackDocument): PackDocument {
  const removed = pack.rules[pack.rules.length >> 1];
  const exceptions = pack.exceptions?.filter(({ targetRule }) => targetRule !== removed?.id);
  return { ...pack, rules: pack.rules.filter((each) => each !== removed), exceptions };
}

const folder = mkdtempSync(join(tmpdir(), "jpack-bench-"));

function measure(command: string, packs: readonly PackDocument[]): string[] {
  const files = packs.map((_, index) => join(folder, `${index}.json`));
  for (const [index, file] of files.entries()) writeFileSync(file, JSON.stringify(packs[index], null, 2));
  const { stdout, exitCode, resourceUsage } = Bun.spawnSync([EXECUTABLE, command, ...files, "--format", "json"]);
  if (exitCode !== 0) throw new Error(`${command} exited with ${exitCode}: ${stdout.toString().slice(0, 500)}`);
  const report = JSON.parse(stdout.toString());
  const found = command === "analyze" ? report.packs[0].findings : report.transitions;
  const seconds = Number(resourceUsage.cpuTime.total) / 1e6;
  return [
    report.exact ? "exact" : "stopped",
    String(found.length),
    seconds.toFixed(2),
    (resourceUsage.maxRSS / 2 ** 20).toFixed(0),
  ];
}

interface Run {
  readonly seconds: number;
  readonly mebibytes: number;
  readonly output: string;
}

function run(command: string, file: string): Run {
  const start = performance.now();
  const { stdout, exitCode, resourceUsage } = Bun.spawnSync([EXECUTABLE, command, file, "--format", "json"]);
  const seconds = (performance.now() - start) / 1000;
  if (exitCode !== 0) throw new Error(`${command} exited with ${exitCode}: ${stdout.toString().slice(0, 500)}`);
  return { seconds, mebibytes: resourceUsage.maxRSS / 2 ** 20, output: stdout.toString() };
}

/** The two commands take turns, and the fastest run of each counts. */
function measureTable(name: string, text: string): string[] {
  const file = join(folder, name);
  writeFileSync(file, text);
  const turns = Array.from({ length: TABLE_RUNS }, () => [run("validate", file), run("analyze", file)] as const);
  const fastest = (runs: readonly Run[]): Run =>
    runs.reduce((best, each) => (each.seconds < best.seconds ? each : best));
  const validation = fastest(turns.map(([first]) => first));
  const analysis = fastest(turns.map(([, second]) => second));
  const { exact, findings } = JSON.parse(analysis.output).packs[0];
  if (!exact) throw new Error(`the analysis of ${name} is not exact`);
  const counts = ["conflict", "overlap", "gap"].map(
    (wanted) => findings.filter(({ kind }: { kind: string }) => kind === wanted).length,
  );
  const times = analysis.seconds / validation.seconds;
  return [
    validation.seconds.toFixed(2),
    analysis.seconds.toFixed(2),
    times.toFixed(1),
    analysis.mebibytes.toFixed(0),
    ...counts.map(String),
  ];
}

try {
  const packs = [
    ...process.argv.slice(2).map((path) => [basename(path), packIn(path)] as const),
    ...RULE_COUNTS.map((rules) => ["generated", tangledPack(rules)] as const),
    ...HOLE_COUNTS.map((holes) => [`pigeonhole, ${holes} holes`, crowdedPack(holes)] as const),
  ];
  const header = ["pack", "rules", "analyze", "findings", "CPU s", "MiB", "compare", "transitions", "CPU s", "MiB"];
  const rows = packs.map(([name, pack]) => [
    name,
    String(pack.rules.length),
    ...measure("analyze", [pack]),
    ...measure("compare", [pack, withoutOneRule(pack)]),
  ]);
  console.log(columns([header, ...rows]).join("\n"));
  const tableHeader = [
    "table of 1,500 by 7",
    "validate s",
    "analyze s",
    "times",
    "MiB",
    "conflicts",
    "overlaps",
    "gaps",
  ];
  console.log(
    `\n${columns([tableHeader, ...TABLES.map(([name, file, text]) => [name, ...measureTable(file, text)])]).join("\n")}`,
  );
} finally {
  rmSync(folder, { recursive: true, force: true });
}
