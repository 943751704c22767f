import { compareGraphs, type GraphTransition } from "../../core/analysis/graph/compare-graphs.ts";
import { type LoadedGraph, loadedGraph, withPack } from "../../core/analysis/graph/loaded-graph.ts";
import { describeProblem, ok, type Result } from "../../core/diagnostic/result.ts";
import { listed } from "../../core/diagnostic/text.ts";
import { type Edit, named } from "../../core/diff/edit.ts";
import { graphEdits } from "../../core/diff/graph-edits.ts";
import type { Graph } from "../../core/graph/graph.ts";
import type { Plan } from "../../core/graph/plan.ts";
import { groupBy } from "../../core/json/group-by.ts";
import { sorted } from "../../core/json/order.ts";
import { pointerTo } from "../../core/json/pointer.ts";
import { digestOf } from "../../host/digest.ts";
import { isGitFault } from "../../host/git.ts";
import { loadDeclaredGraph, loadGraphRows, loadNodePacks, planIn } from "../load.ts";
import { inputsOfRows, ownGraphRows } from "../own-rows.ts";
import { findPack, type GraphEntry, type ReadableProject, rowFilesOf } from "../project.ts";
import { type Change, type ChangeOptions, type CountedTransition, type VersionSide, withCases } from "./change.ts";
import { fromGraphCases, type GraphCaseReport, type GraphCaseSource } from "./graph-cases.ts";
import { isSameText } from "./history.ts";
import type { PackChange, ProjectEntryChange } from "./since.ts";
import { type TestFiles, testChanges } from "./tests.ts";

/** The key of a graph's two versions, for a renderer that draws them. A symbol, so that no JSON report holds it. */
export const PLANS = Symbol("plans");

export interface GraphChange extends Change, ProjectEntryChange {
  readonly transitions: readonly (GraphTransition & CountedTransition)[];
  /** The decision ids of its packs that were edited. */
  readonly editedPacks?: readonly string[] | undefined;
  readonly [PLANS]?: { readonly old: Plan | undefined; readonly next: Plan | undefined };
}

/** A graph on one side of a change. */
interface GraphVersion {
  readonly project: ReadableProject;
  readonly entry: GraphEntry;
  readonly graph: Graph;
  readonly plan: Result<Plan>;
  readonly loaded: Result<LoadedGraph>;
}

export interface GraphPair {
  readonly id: string;
  readonly old: Result<GraphVersion> | undefined;
  readonly next: GraphVersion | undefined;
  /** The packs that both versions use, and whose text is not the same in both. */
  readonly editedPacks: readonly string[];
  readonly change: GraphChange["change"];
}

async function versionOf(project: ReadableProject, entry: GraphEntry): Promise<Result<GraphVersion>> {
  const graph = loadDeclaredGraph(project, entry);
  if (!graph.ok) return graph;
  const plan = planIn(project, graph.value);
  const loaded = plan.ok ? loadedGraph(plan.value, await loadNodePacks(project, graph.value)) : plan;
  return ok({ project, entry, graph: graph.value, plan, loaded });
}

function packsOf({ graph }: GraphVersion): string[] {
  return [...new Set(Array.from(graph.nodes.values(), ({ pack }) => pack))];
}

/** The decision ids that either version uses. */
export function packsUsedBy({ old, next }: GraphPair): string[] {
  return [old?.ok ? old.value : undefined, next].flatMap((version) => (version ? packsOf(version) : []));
}

/** A pack that only one side can read, or has, counts as edited. */
async function packsEdited(old: GraphVersion, next: GraphVersion): Promise<string[]> {
  const [before, after] = await Promise.all([old, next].map(({ project, graph }) => loadNodePacks(project, graph)));
  return packsOf(next).filter((id) => {
    if (!packsOf(old).includes(id)) return false;
    const [one, other] = [before?.(id), after?.(id)];
    return one?.ok && other?.ok ? !isSameText(one.value.source, other.value.source) : one?.ok !== other?.ok;
  });
}

/** Each graph of the project or of the commit, or only the one with this id. */
export async function graphPairs(
  former: ReadableProject,
  project: ReadableProject,
  only: string | undefined,
): Promise<Result<GraphPair[]>> {
  const pairs: GraphPair[] = [];
  for (const id of sorted(new Set([...project.graphs, ...former.graphs].map((entry) => entry.id)))) {
    if (only !== undefined && id !== only) continue;
    const entry = project.graphs.find((each) => each.id === id);
    // Before the project had a configuration, its graphs may have been where they are now.
    const oldEntry = former.graphs.find((each) => each.id === id) ?? (former.config ? undefined : entry);
    const old = oldEntry && former.folder.exists(oldEntry.path) ? await versionOf(former, oldEntry) : undefined;
    const read = entry && (await versionOf(project, entry));
    if (old && isGitFault(old)) return old;
    if (read && !read.ok) return read;
    const next = read?.value;
    const editedPacks = old?.ok && next ? await packsEdited(old.value, next) : [];
    const isSame = old?.ok && next && editedPacks.length === 0 && isSameText(old.value.graph.source, next.graph.source);
    const change = !old ? "added" : !next ? "removed" : isSame ? "unchanged" : "changed";
    if (old || next) pairs.push({ id, old, next, editedPacks, change });
  }
  return ok(pairs);
}

/** Undefined unless both versions can run. */
export function runCases(
  { old, next }: GraphPair,
  cases: GraphCaseSource,
  supported: readonly string[],
): Promise<Result<GraphCaseReport>> | undefined {
  return old?.ok && old.value.loaded.ok && next?.loaded.ok
    ? cases(old.value.loaded.value, next.loaded.value, supported)
    : undefined;
}

function sideOf({ entry, graph }: GraphVersion): VersionSide {
  return { path: entry.path, graphId: graph.id, graphVersion: graph.version, digest: digestOf(graph.source.bytes) };
}

function testFilesOf({ project, entry, graph }: GraphVersion): TestFiles {
  return { folder: project.folder, paths: rowFilesOf(entry), load: (path) => loadGraphRows(project, graph, [path]) };
}

function packEdits({ graph: { nodes }, project }: GraphVersion, editedPacks: readonly string[]): Edit[] {
  const users = groupBy(nodes, ([, { pack }]) => pack);
  return editedPacks.map((id) => {
    const names = users.get(id)?.map(([node]) => node) ?? [];
    const steps = `${names.length > 1 ? "steps" : "step"} ${listed(names.map(named))}`;
    const message = `the pack ${named(id)}, which decides the ${steps}, was ${findPack(project, id).ok ? "edited" : "removed"}`;
    return { pointer: pointerTo(["nodes", names[0] ?? "", "pack"]), message };
  });
}

/** The old graph, with today's pack wherever that is known to decide alike. The comparison passes over those nodes. */
function withPacksShared(old: LoadedGraph, next: LoadedGraph, isAlike: (id: string) => boolean): LoadedGraph {
  const alike = [...next.packs].filter(([id]) => old.packs.has(id) && isAlike(id));
  return alike.reduce((graph, [id]) => withPack(graph, id, next.load(id)), old);
}

type Answers = Pick<
  GraphChange,
  "equivalent" | "exact" | "reason" | "transitions" | "refusals" | "inputs" | "differences"
>;

async function answersBetween(
  old: GraphVersion,
  next: GraphVersion,
  isAlike: (id: string) => boolean,
  given: GraphCaseReport | undefined,
  { supportedExtensions }: ChangeOptions,
): Promise<Answers> {
  const unproven = (side: string, refusal: Parameters<typeof describeProblem>[0]): Answers => ({
    equivalent: false,
    exact: false,
    reason: `the ${side} graph cannot run, so its answers were NOT COMPARED: ${describeProblem(refusal)}`,
    transitions: [],
  });
  if (!old.loaded.ok) return unproven("old", old.loaded.refusal);
  if (!next.loaded.ok) return unproven("new", next.loaded.refusal);
  const before = old.loaded.value;
  const after = next.loaded.value;
  const rows = await ownGraphRows(next.project, next.entry, next.graph);
  const cases = inputsOfRows(after, rows);
  const comparison = compareGraphs(withPacksShared(before, after, isAlike), after, { supportedExtensions, cases });
  if (given || comparison.exact || rows.length === 0) return withCases(comparison, given);
  // Where the proof falls short, the graph's own rows show who moves.
  const own = await fromGraphCases("matrix", rows)(before, after, supportedExtensions);
  return withCases(comparison, own.ok ? { ...own.value, inputs: { ...own.value.inputs, ownTests: true } } : undefined);
}

/** `packs` is what the comparison of the project's packs found, and `given` what the user's cases did. */
export async function graphChange(
  { id, old: read, next, editedPacks, change }: GraphPair,
  packs: readonly PackChange[],
  given: GraphCaseReport | undefined,
  options: ChangeOptions,
): Promise<GraphChange> {
  const old = read?.ok ? read.value : undefined;
  const [before, after] = [old, next].map((version) => (version?.plan.ok ? version.plan.value : undefined));
  const sides = { old: old && sideOf(old), new: next && sideOf(next), [PLANS]: { old: before, next: after } };
  const unproven = { id, change, ...sides, equivalent: false, transitions: [] };
  if (!read || !next) return { ...unproven, exact: true };
  if (!read.ok) return { ...unproven, exact: false, reason: describeProblem(read.refusal) };
  const isAlike = (pack: string): boolean =>
    !editedPacks.includes(pack) || packs.some((each) => each.id === pack && each.equivalent && !each.renamedFrom);
  const answers =
    change === "unchanged"
      ? withCases({ equivalent: true, exact: true, transitions: [] }, given)
      : await answersBetween(read.value, next, isAlike, given, options);
  const { graph } = read.value;
  const isRewritten = !isSameText(graph.source, next.graph.source);
  return {
    ...unproven,
    ...answers,
    editedPacks: editedPacks.length > 0 ? editedPacks : undefined,
    edits: [...graphEdits(graph, next.graph), ...packEdits(next, editedPacks)],
    ...(await testChanges(testFilesOf(read.value), testFilesOf(next))),
    sameVersion: (isRewritten && !answers.equivalent && graph.version === next.graph.version) || undefined,
  };
}
