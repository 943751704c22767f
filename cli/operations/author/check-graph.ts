import { quote } from "../../core/diagnostic/text.ts";
import type { Disposition } from "../../core/evaluate/disposition.ts";
import type { PackLoader } from "../../core/graph/graph.ts";
import type { GraphRowResult } from "../../core/graph/judge.ts";
import type { Plan } from "../../core/graph/plan.ts";
import type { ProbeResult } from "../../core/matrix/coverage.ts";
import type { GraphEntry } from "../../workspace/project.ts";
import { graphFindings, packFindings } from "../analysis/project-findings.ts";
import { planDeclaredGraph } from "../graphs/files.ts";
import type { GraphTest } from "../graphs/test-report.ts";
import { validateDeclaredGraph } from "../graphs/validate.ts";
import { gradeAnalysis } from "./check-analysis.ts";
import { type Checked, type Checking, concluded } from "./check-report.ts";
import { type CheckFinding, errorOf, startOf } from "./finding.ts";

/** What a pack can never do alone, it cannot do as a node. Whatever else the graph rules out stays in play. */
function markUnreachableNodes(
  { graph, steps }: Plan,
  coverage: readonly ProbeResult[],
  load: PackLoader,
): ProbeResult[] {
  const open = new Set<string>();
  const doubtful: string[] = [];
  for (const { node, pack } of steps) {
    const { exact, dispositions } = packFindings({ id: pack, path: "" }, load(pack));
    const edges = graph.edges.flatMap(({ from }, index) => (from === node ? `edge:${index}:` : []));
    const probesOf = ({ outcomeId, reasons }: Disposition): string[] => [
      ...(outcomeId === undefined ? reasons : [`outcome:${outcomeId}`]).map((probe) => `node:${node}:${probe}`),
      ...edges.map((edge) => edge + (outcomeId === undefined ? "unresolved" : "resolved")),
    ];
    if (!exact) doubtful.push(`node:${node}:`, ...edges);
    for (const probe of dispositions.flatMap(({ disposition }) => probesOf(disposition))) open.add(probe);
  }
  return coverage.map((result) =>
    result.status === "covered" || open.has(result.probe) || doubtful.some((lead) => result.probe.startsWith(lead))
      ? result
      : { ...result, detail: "no input can witness it", reachable: false },
  );
}

function untested({ id, path }: GraphEntry, { project }: Checking): CheckFinding {
  const hint = project.config
    ? "write its rows, and name them as `rows` in the graph's entry in the configuration"
    : `write its rows in matrices/${id}.rows.json`;
  const message = `the graph ${quote(id)} has no tests`;
  return { kind: "untested", severity: "warning", message, hint, location: startOf(project, path) };
}

export function checkOneGraph(
  entry: GraphEntry,
  { summary, rows = [], coverage, problems = [] }: GraphTest,
  load: PackLoader,
  checking: Checking,
): Checked<GraphRowResult> {
  const { project, failOn } = checking;
  const start = startOf(project, entry.path);
  const plan = planDeclaredGraph(project, entry);
  const broken = (plan.ok ? [...new Set(plan.value.steps.map(({ pack }) => pack))] : []).filter((id) => {
    const loaded = load(id);
    return !(loaded.ok && loaded.value.evaluator.ok);
  });
  const invalid = [
    ...validateDeclaredGraph(project, entry, load).diagnostics.filter(
      ({ code }) => code !== "JPS-GRAPH-NODE-PACK-READ",
    ),
    // Once rows have run, their problems are those of the packs, which are reported there.
    ...(summary.total === 0 ? problems : []),
    ...broken.map((id) => ({ message: `the graph ${quote(entry.id)} cannot run until the pack ${quote(id)} does` })),
  ];
  const sound = plan.ok && broken.length === 0;
  const analysed = sound ? gradeAnalysis(graphFindings(project, entry, load), start, failOn) : undefined;
  const findings = [
    ...invalid.map((problem) => errorOf("invalid", problem, start)),
    ...(entry.rows === undefined ? [untested(entry, checking)] : []),
    ...(analysed?.findings ?? []),
  ];
  const proven = sound && coverage ? markUnreachableNodes(plan.value, coverage, load) : coverage;
  return concluded(entry, { summary, rows, coverage: proven, analysis: analysed?.analysis, findings });
}
