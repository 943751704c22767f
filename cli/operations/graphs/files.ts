import { EXIT, type Result, recode } from "../../core/diagnostic/result.ts";
import type { LoadedPack } from "../../core/evaluate/admit.ts";
import { classify } from "../../core/evaluate/errors.ts";
import { GRAPH_BYTES, type Graph, type PackLoader } from "../../core/graph/graph.ts";
import { type Plan, planGraph } from "../../core/graph/plan.ts";
import { readGraph } from "../../core/graph/read-graph.ts";
import { type GraphRows, readRows } from "../../core/graph/rows.ts";
import type { Source } from "../../core/json/source.ts";
import { isOversized } from "../../host/read-file.ts";
import { loadDeclaredPack } from "../../workspace/load.ts";
import { findPack, type GraphEntry, type Project } from "../../workspace/project.ts";
import { remembering } from "../../workspace/remember.ts";
import type { Review } from "../records/review.ts";

const readGraphOnce = remembering(readGraph);

/** Each kind of graph file has its own code for being too big. */
export function withSizeCode(source: Result<Source>, code: string): Result<Source> {
  return !source.ok && isOversized(source) ? recode(source, code) : source;
}

export function graphFrom(read: Result<Source>): Result<Graph> {
  const source = withSizeCode(read, "RESOURCE-GRAPH-BYTE-LIMIT");
  return source.ok ? readGraphOnce(source.value) : source;
}

export function rowsFrom(read: Result<Source>): Result<GraphRows> {
  const source = withSizeCode(read, "RESOURCE-GRAPH-ROWS-BYTE-LIMIT");
  return source.ok ? readRows(source.value) : source;
}

export function loadDeclaredGraph({ folder }: Project, { path }: GraphEntry): Result<Graph> {
  return graphFrom(folder.read(path, GRAPH_BYTES));
}

export function decisionIds({ packs }: Project): string[] {
  return packs.map(({ id }) => id);
}

export function planIn(project: Project, graph: Graph): Result<Plan> {
  return planGraph(graph, decisionIds(project));
}

export function planDeclaredGraph(project: Project, entry: GraphEntry): Result<Plan> {
  const graph = loadDeclaredGraph(project, entry);
  return graph.ok ? planIn(project, graph.value) : graph;
}

/** Reads each pack once, so that every node and row of one call sees the bytes that `check` saw. */
export function packLoader(project: Project, check?: Review["checkPack"]): PackLoader {
  const known = new Map<string, Result<LoadedPack>>();
  const read = (id: string): Result<LoadedPack> => {
    const entry = findPack(project, id);
    if (!entry.ok) return entry;
    const loaded = loadDeclaredPack(project, entry.value);
    if (!loaded.ok && isOversized(loaded)) return classify(loaded, "pack-not-conformant", undefined);
    if (!loaded.ok) return recode(loaded, "GRAPH-NODE-PACK-READ", EXIT.io);
    return check?.(entry.value, loaded.value.source) ?? loaded;
  };
  return (id) => {
    const loaded = known.get(id) ?? read(id);
    known.set(id, loaded);
    return loaded;
  };
}
