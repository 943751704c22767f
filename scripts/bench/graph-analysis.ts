// Prints what `analyze` and `compare --since` cost for a graph of 16 nodes with 24 rules each.
//   bun scripts/bench/graph-analysis.ts
// Each figure is one run of dist/jpack, start-up and JSON output included. Build first.
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { devNull, tmpdir } from "node:os";
import { join } from "node:path";
import { dice } from "../../cli/core/analysis/testing/dice.ts";
import { documentWith, is, outcomes } from "../../cli/core/analysis/testing/packs.ts";
import { all, fact, rule } from "../../cli/core/evaluate/testing/packs.ts";
import { columns } from "../../cli/report/layout.ts";

const EXECUTABLE = join(import.meta.dir, "../../dist/jpack");
const NODES = 16;
const RULES = 24;
const RESULTS = ["accept", "refer", "refuse"];
const ESCALATION = { triggers: ["unknown", "conflict"], target: { kind: "queue", name: "Desk" } };

/** The rules of one node. `limit` is a threshold of the first, for the comparison to move. */
type Rules = (node: number, limit: number) => object[];

const nameOf = (node: number): string => `n${String(node).padStart(2, "0")}`;

/** Each node is fed by the two before it. */
const feedersOf = (node: number): number[] => [node - 1, node - 2].filter((feeder) => feeder >= 0);

function fedTest(node: number, which: number, outcome: string): object {
  const feeder = feedersOf(node)[which];
  return is(feeder === undefined ? `/start${which}` : `/from/${nameOf(feeder)}`, outcome);
}

/** Three outcomes of one feeder, two of the other, and four bands of an amount that all nodes read. */
const tableRules: Rules = (node, limit) => {
  const { pick } = dice(node);
  const cuts = [limit, 400 + node, 700 + node];
  return Array.from({ length: RULES }, (_, index) => {
    const band = index % 4;
    const low = band > 0 ? [fact("/amount", "greater-than-or-equal", String(cuts[band - 1]))] : [];
    const high = band < 3 ? [fact("/amount", "less-than", String(cuts[band]))] : [];
    const second = fedTest(node, 1, "accept");
    const fed = [
      fedTest(node, 0, RESULTS[index >> 3] as string),
      index & 4 ? second : { op: "not", condition: second },
    ];
    return rule(`r${index}`, all(...fed, ...low, ...high), pick(RESULTS), "escalate");
  });
};

/** Four or five tests of the feeders and six facts. Nothing keeps the rules apart, so most nodes have many conflicts. */
const tangledRules: Rules = (node, limit) => {
  const { below, pick, times, chance } = dice(node);
  const test = (): object =>
    chance(50)
      ? is(`/label${below(3)}`, `v${below(3)}`)
      : fact(`/amount${below(3)}`, pick(["less-than", "greater-than"]), String(100 * (1 + below(9))));
  return Array.from({ length: RULES }, (_, index) => {
    const own = index === 0 ? [fact("/amount0", "less-than", String(limit))] : times(3, 4, test);
    return rule(`r${index}`, all(fedTest(node, below(2), pick(RESULTS)), ...own), pick(RESULTS));
  });
};

const folder = mkdtempSync(join(tmpdir(), "jpack-bench-"));

function savePack(root: string, node: number, rules: Rules, limit: number): void {
  const members = {
    outcomes: outcomes(...RESULTS),
    rules: rules(node, limit),
    fallbackOutcome: "refer",
    escalation: ESCALATION,
  };
  const pack = documentWith({ ...members, id: `urn:example:${nameOf(node)}` });
  writeFileSync(join(root, `packs/${nameOf(node)}.pack.json`), JSON.stringify(pack, null, 2));
}

function committedProject(name: string, rules: Rules): string {
  const root = join(folder, name);
  const nodes = [...Array(NODES).keys()];
  for (const part of ["packs", "graphs"]) mkdirSync(join(root, part), { recursive: true });
  for (const node of nodes) savePack(root, node, rules, 100);
  const graph = {
    formatVersion: "1",
    id: "flow",
    version: "1.0.0",
    nodes: Object.fromEntries(nodes.map((node) => [nameOf(node), { pack: nameOf(node) }])),
    edges: nodes.flatMap((node) =>
      feedersOf(node).map((from) => ({ from: nameOf(from), to: nameOf(node), fact: `/from/${nameOf(from)}` })),
    ),
    result: nameOf(NODES - 1),
  };
  writeFileSync(join(root, "graphs/flow.graph.json"), JSON.stringify(graph));
  const git = ["git", "-c", "user.name=Bench", "-c", "user.email=bench@example.com"];
  const env = { PATH: process.env.PATH, GIT_CONFIG_GLOBAL: devNull };
  for (const step of [["init"], ["add", "-A"], ["commit", "-m", "Start"]])
    Bun.spawnSync([...git, ...step], { cwd: root, env });
  return root;
}

function measure(root: string, ...command: string[]): string[] {
  const { stdout, exitCode, resourceUsage } = Bun.spawnSync(
    [EXECUTABLE, ...command, "--id", "flow", "--format", "json"],
    { cwd: root },
  );
  if (exitCode !== 0) throw new Error(`${command[0]} exited with ${exitCode}: ${stdout.toString().slice(0, 500)}`);
  const [graph] = JSON.parse(stdout.toString()).graphs;
  return [
    graph.exact ? "exact" : "stopped",
    String((graph.findings ?? graph.transitions).length),
    (Number(resourceUsage.cpuTime.total) / 1e6).toFixed(2),
    (resourceUsage.maxRSS / 2 ** 20).toFixed(0),
  ];
}

try {
  const rows = Object.entries({ tables: tableRules, tangled: tangledRules }).flatMap(([name, rules]) => {
    const root = committedProject(name, rules);
    const analysed = [name, "analyze", ...measure(root, "analyze")];
    const compared = [0, NODES / 2, NODES - 1].map((node) => {
      savePack(root, node, rules, 250);
      const row = [name, `compare, a limit moved in node ${node + 1}`, ...measure(root, "compare", "--since", "HEAD")];
      savePack(root, node, rules, 100);
      return row;
    });
    return [analysed, ...compared];
  });
  console.log(columns([["rules", "command", "proof", "found", "CPU s", "MiB"], ...rows]).join("\n"));
} finally {
  rmSync(folder, { recursive: true, force: true });
}
