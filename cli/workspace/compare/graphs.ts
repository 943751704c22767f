import { describeProblem, ok, type Result } from "../../core/diagnostic/result.ts";
import { graphEdits } from "../../core/diff/graph-edits.ts";
import type { Graph } from "../../core/graph/graph.ts";
import type { Plan } from "../../core/graph/plan.ts";
import { sorted } from "../../core/json/order.ts";
import { digestOf } from "../../host/digest.ts";
import { isGitFault } from "../../host/git.ts";
import { loadDeclaredGraph, loadGraphRows, planIn } from "../load.ts";
import { type GraphEntry, type ReadableProject, rowFilesOf } from "../project.ts";
import type { Change, VersionSide } from "./change.ts";
import { isSameText } from "./history.ts";
import type { ProjectEntryChange } from "./since.ts";
import { type TestFiles, testChanges } from "./tests.ts";

/** The key of a graph's two versions, for a renderer that draws them. A symbol, so that no JSON report holds it. */
export const PLANS = Symbol("plans");

export interface GraphChange extends Change, ProjectEntryChange {
  readonly [PLANS]?: { readonly old: Plan | undefined; readonly next: Plan | undefined };
}

/** A graph on one side of a change. */
interface GraphVersion {
  readonly project: ReadableProject;
  readonly entry: GraphEntry;
  readonly graph: Graph;
}

/** All that bears on what a graph decides, in no particular order. */
function wiringOf({ nodes, edges, result }: Graph): string {
  const parts = [
    ...Array.from(nodes, ([node, { pack }]) => [node, pack]),
    ...edges.map((edge) => ({ ...edge, description: undefined })),
  ];
  return JSON.stringify([result, sorted(parts.map((part) => JSON.stringify(part)))]);
}

function versionOf(project: ReadableProject, entry: GraphEntry): Result<GraphVersion> {
  const graph = loadDeclaredGraph(project, entry);
  return graph.ok ? ok({ project, entry, graph: graph.value }) : graph;
}

function sideOf({ entry, graph }: GraphVersion): VersionSide {
  return { path: entry.path, graphId: graph.id, graphVersion: graph.version, digest: digestOf(graph.source.bytes) };
}

function planOf(version: GraphVersion | undefined): Plan | undefined {
  const plan = version && planIn(version.project, version.graph);
  return plan?.ok ? plan.value : undefined;
}

function testFilesOf({ project, entry, graph }: GraphVersion): TestFiles {
  return { folder: project.folder, paths: rowFilesOf(entry), load: (path) => loadGraphRows(project, graph, [path]) };
}

async function changeOf(
  id: string,
  read: Result<GraphVersion> | undefined,
  next: GraphVersion | undefined,
): Promise<GraphChange> {
  const old = read?.ok ? read.value : undefined;
  const sides = {
    old: old && sideOf(old),
    new: next && sideOf(next),
    [PLANS]: { old: planOf(old), next: planOf(next) },
  };
  const unproven = { ...sides, equivalent: false, transitions: [] };
  if (!read || !next) return { id, change: next ? "added" : "removed", ...unproven, exact: true };
  if (!read.ok) return { id, change: "changed", ...unproven, exact: false, reason: describeProblem(read.refusal) };
  const { graph } = read.value;
  const change = isSameText(graph.source, next.graph.source) ? "unchanged" : "changed";
  const review = {
    edits: graphEdits(graph, next.graph),
    ...(await testChanges(testFilesOf(read.value), testFilesOf(next))),
  };
  if (wiringOf(graph) === wiringOf(next.graph))
    return { id, change, ...unproven, equivalent: true, exact: true, ...review };
  const reason = "the graph is wired differently, and its answers were NOT COMPARED";
  const sameVersion = graph.version === next.graph.version || undefined;
  return { id, change, ...unproven, exact: false, reason, ...review, sameVersion };
}

/** The graphs whose file or tests are not as in the commit. */
export async function graphChanges(former: ReadableProject, project: ReadableProject): Promise<Result<GraphChange[]>> {
  const changes: GraphChange[] = [];
  for (const id of sorted(new Set([...project.graphs, ...former.graphs].map((entry) => entry.id)))) {
    const entry = project.graphs.find((each) => each.id === id);
    // Before the project had a configuration, its graphs may have been where they are now.
    const oldEntry = former.graphs.find((each) => each.id === id) ?? (former.config ? undefined : entry);
    const old = oldEntry && former.folder.exists(oldEntry.path) ? versionOf(former, oldEntry) : undefined;
    const next = entry && versionOf(project, entry);
    if (old && isGitFault(old)) return old;
    if (next && !next.ok) return next;
    const change = (old || next) && (await changeOf(id, old, next?.value));
    if (change && (change.change !== "unchanged" || change.tests?.length !== 0)) changes.push(change);
  }
  return ok(changes);
}
