import { quote } from "../diagnostic/text.ts";
import { extensionFault } from "../evaluate/evaluator.ts";
import { Coverage, type ProbeResult } from "../matrix/coverage.ts";
import type { OpenExpectation } from "../matrix/expectation.ts";
import { type EvidenceRisks, type Probe, resultProbes } from "../matrix/probes.ts";
import type { Pack } from "../pack/pack.ts";
import { expectationsOf } from "./expectations.ts";
import type { Plan, PlanStep } from "./plan.ts";
import type { GraphRow } from "./rows.ts";
import { type RunOptions, runCase } from "./run.ts";

interface Watched {
  readonly probes: readonly Probe[];
  readonly witnesses: readonly {
    readonly rowId: string;
    readonly disposition: OpenExpectation;
    readonly isOwn: boolean;
  }[];
}

/** A requirement that an edge feeds is either present or in the edge's `onUnresolved` state. */
function risksOf({ evidenceRequirements }: Pack, { incoming }: PlanStep): EvidenceRisks {
  const fed = evidenceRequirements
    .filter(({ required }) => required)
    .map(({ id }) => incoming.find(({ evidence }) => evidence?.id === id)?.evidence?.onUnresolved);
  return { absent: fed.some((state) => state !== "unknown"), unknown: fed.some((state) => state !== "absent") };
}

function nodeCoverage(node: string, { probes, witnesses }: Watched): ProbeResult[] {
  const coverage = new Coverage(probes);
  for (const { rowId, disposition, isOwn } of witnesses) if (isOwn) coverage.add(rowId, null, disposition);
  return coverage.results().map(({ probe, status, detail }) => ({
    probe: `node:${node}:${probe}`,
    status,
    detail: `${detail} of node ${quote(node)}`,
  }));
}

function edgeCoverage(index: number, from: string, to: string, { probes, witnesses }: Watched): ProbeResult[] {
  return [true, false].flatMap((resolved): ProbeResult[] => {
    const fits = ({ kind }: { readonly kind: string }): boolean => (kind === "outcome") === resolved;
    if (!probes.some(fits)) return [];
    const probe = `edge:${index}:${resolved ? "resolved" : "unresolved"}`;
    const wish = `expects node ${quote(from)} to ${resolved ? "give an outcome to" : "have no outcome for"} ${quote(to)}`;
    const witness = witnesses.find(({ disposition }) => fits(disposition));
    return witness
      ? [{ probe, status: "covered", detail: `row ${quote(witness.rowId)} ${wish}` }]
      : [{ probe, status: "missing", detail: `no row ${wish}` }];
  });
}

/** What a row expects of a node that it skips says nothing of that node's pack. */
function isSkipped(plan: Plan, row: GraphRow, { node, incoming }: PlanStep, options: RunOptions): boolean {
  if (!incoming.some(({ needsOutcome }) => needsOutcome)) return false;
  const run = runCase(plan, row, options);
  return run.ok && run.value.nodes.some((each) => each.node === node && each.skippedBy);
}

/** Which of each node's results, and which state of each edge, the rows expect, whether or not they pass. */
export function graphCoverage(plan: Plan, rows: readonly GraphRow[], options: RunOptions): ProbeResult[] {
  const { graph, steps } = plan;
  const watched = new Map<string, Watched>();
  for (const step of steps) {
    const loaded = options.load(step.pack);
    const evaluator = loaded.ok ? loaded.value.evaluator : loaded;
    if (!evaluator.ok || extensionFault(evaluator.value.pack, options.supportedExtensions)) continue;
    const { pack } = evaluator.value;
    const witnesses = rows.flatMap((row) =>
      expectationsOf(graph, row, step.node).map(({ disposition }) => ({
        rowId: row.id,
        disposition,
        isOwn: disposition.kind === "outcome" || !isSkipped(plan, row, step, options),
      })),
    );
    watched.set(step.node, { probes: resultProbes(pack, risksOf(pack, step)), witnesses });
  }
  return [
    ...[...watched].flatMap(([node, seen]) => nodeCoverage(node, seen)),
    ...graph.edges.flatMap(({ from, to }, index) => {
      const upstream = watched.get(from);
      return upstream ? edgeCoverage(index, from, to, upstream) : [];
    }),
  ];
}
