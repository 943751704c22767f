import type { AnalysisFinding } from "../core/analysis/finding.ts";
import { analyzeWholeGraph } from "../core/analysis/graph/analyze-graph.ts";
import { loadedGraph } from "../core/analysis/graph/loaded-graph.ts";
import { type AnalysedGraph, outOfReach, REACHED_KINDS } from "../core/analysis/graph/reach.ts";
import { ok, type Result } from "../core/diagnostic/result.ts";
import { loadDeclaredGraph, loadNodePacks, planDeclaredGraph } from "./load.ts";
import { inputsOfRows, ownGraphRows } from "./own-rows.ts";
import type { GraphEntry, Project } from "./project.ts";

const analyses = new WeakMap<Project, Map<string, Promise<Result<AnalysedGraph>>>>();

async function analyse(project: Project, entry: GraphEntry): Promise<Result<AnalysedGraph>> {
  const plan = planDeclaredGraph(project, entry);
  if (!plan.ok) return plan;
  const loaded = loadedGraph(plan.value, await loadNodePacks(project, plan.value.graph));
  if (!loaded.ok) return loaded;
  const graph = loaded.value;
  const hasFormulas = [...graph.packs.values()].some(({ facts }) => facts);
  const rows = hasFormulas ? await ownGraphRows(project, entry, plan.value.graph) : [];
  return ok({ graph, analysis: analyzeWholeGraph(graph, { cases: inputsOfRows(graph, rows) }) });
}

/** Analyses a graph once for as long as the project is open. */
export function analysedGraph(project: Project, entry: GraphEntry): Promise<Result<AnalysedGraph>> {
  const known = analyses.get(project) ?? new Map<string, Promise<Result<AnalysedGraph>>>();
  const analysed = known.get(entry.id) ?? analyse(project, entry);
  analyses.set(project, known.set(entry.id, analysed));
  return analysed;
}

/** A pack's findings, of which those that no graph using the pack can reach say so. */
export async function withGraphReach(
  project: Project,
  id: string,
  findings: readonly AnalysisFinding[],
): Promise<readonly AnalysisFinding[]> {
  if (!findings.some(({ kind }) => REACHED_KINDS.includes(kind))) return findings;
  const graphs: AnalysedGraph[] = [];
  for (const entry of project.graphs) {
    const graph = loadDeclaredGraph(project, entry);
    if (graph.ok && ![...graph.value.nodes.values()].some(({ pack }) => pack === id)) continue;
    const analysed = await analysedGraph(project, entry);
    // A graph that cannot be analysed may reach anything.
    if (!analysed.ok) return findings;
    graphs.push(analysed.value);
  }
  const unreached = outOfReach(id, findings, graphs);
  return findings.map((finding) =>
    unreached.has(finding)
      ? {
          ...finding,
          message: `${finding.message}; no graph that uses the pack can reach it`,
          reachableInGraphs: false,
        }
      : finding,
  );
}
