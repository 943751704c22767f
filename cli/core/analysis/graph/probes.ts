import { quote } from "../../diagnostic/text.ts";
import { expectationsOf } from "../../graph/expectations.ts";
import type { GraphRow } from "../../graph/rows.ts";
import type { NodeRun } from "../../graph/run.ts";
import { caseInputs } from "../../graph/shared-inputs.ts";
import type { Json } from "../../json/value.ts";
import { Coverage, type ProbeResult } from "../../matrix/coverage.ts";
import { type Probe, probesOf } from "../../matrix/probes.ts";
import type { ProvenCoverage } from "../gates.ts";
import { attempt, Budget, exactness } from "../logic/budget.ts";
import { type Claim, not } from "../logic/logic.ts";
import { covering } from "../probes.ts";
import type { Space } from "../space/space.ts";
import type { GraphModel, NodeModel } from "./compose.ts";
import { GraphSpace } from "./graph-space.ts";
import { type LoadedGraph, packAt, trialRun } from "./loaded-graph.ts";

export interface GraphProbe {
  /** As in a graph's coverage. */
  readonly name: string;
  /** Unless it is an edge's. */
  readonly ofPack?: Probe;
  /** All hold for just the inputs that would cover it, as a passing row that expects every node. */
  readonly claims: () => Claim[];
}

export function graphProbes(space: Space, { graph, nodes }: GraphModel): GraphProbe[] {
  const ofNodes = [...nodes].flatMap(([node, { model, isEvaluated }]) =>
    probesOf(model.pack).map((probe) => ({
      name: `node:${node}:${probe.name}`,
      ofPack: probe,
      claims: () => [isEvaluated, ...covering({ space, conditions: model.conditions, model }, probe)],
    })),
  );
  const ofEdges = graph.plan.graph.edges.flatMap(({ from }, index) => {
    const { hasOutcome } = nodes.get(from) as NodeModel;
    return [
      { name: `edge:${index}:resolved`, claims: () => [hasOutcome] },
      { name: `edge:${index}:unresolved`, claims: () => [not(hasOutcome)] },
    ];
  });
  return [...ofNodes, ...ofEdges];
}

function factsAsRead({ observation, facts }: NodeRun): Json {
  return observation.computation?.prepared() ?? facts;
}

/** Which of each node's thresholds the rows sit on, where they expect something of that node. */
export function boundaryCoverage(graph: LoadedGraph, rows: readonly GraphRow[]): ProbeResult[] {
  const { plan, load } = graph;
  const boundariesAt = (step: (typeof plan.steps)[number]): Coverage =>
    new Coverage(probesOf(packAt(graph, step)).filter(({ kind }) => kind === "boundary"));
  const coverages = new Map(plan.steps.map((step) => [step.node, boundariesAt(step)]));
  for (const row of rows) {
    const inputs = caseInputs(plan, load, row);
    const run = inputs.ok ? trialRun(graph, inputs.value) : inputs;
    for (const node of run.ok ? run.value.nodes : []) {
      const coverage = coverages.get(node.node);
      if (node.skippedBy || !coverage?.wantsFacts) continue;
      for (const { disposition } of expectationsOf(plan.graph, row, node.node))
        coverage.add(row.id, factsAsRead(node), disposition);
    }
  }
  return [...coverages].flatMap(([node, coverage]) =>
    coverage.results().map(({ probe, status, detail }) => ({
      probe: `node:${node}:${probe}`,
      status,
      detail: `${detail}, and expects something of node ${quote(node)}`,
    })),
  );
}

/** Marks the missing probes that no input of the graph can witness. A probe stays in play unless that is proven. */
export function markUnreachableIn(graph: LoadedGraph, coverage: readonly ProbeResult[]): ProvenCoverage {
  const missing = coverage.filter(({ status }) => status === "missing");
  const unreachable = new Set<ProbeResult>();
  const tried = attempt(() => {
    if (missing.length === 0) return;
    const { accepted, models } = new GraphSpace([graph], new Budget());
    const probes = new Map(graphProbes(accepted, models[0] as GraphModel).map((probe) => [probe.name, probe]));
    const search = accepted.search();
    for (const result of missing) {
      const claims = probes.get(result.probe)?.claims();
      if (claims && !search.finds(claims)) unreachable.add(result);
    }
  });
  const mark = (result: ProbeResult): ProbeResult =>
    unreachable.has(result) ? { ...result, detail: "no input can witness it", reachable: false } : result;
  return { ...exactness(tried), coverage: coverage.map(mark) };
}
