import { ok, type Result } from "../../core/diagnostic/result.ts";
import type { Graph } from "../../core/graph/graph.ts";
import { sorted } from "../../core/json/order.ts";
import type { Commit } from "../../host/git.ts";
import type { Project } from "../../workspace/project.ts";
import { graphFrom, loadDeclaredGraph } from "../graphs/files.ts";

export interface GraphChange {
  readonly id: string;
  readonly change: "added" | "removed" | "changed";
}

/** All that bears on what a graph decides, in no particular order. */
function wiringOf({ nodes, edges, result }: Graph): string {
  const parts = [
    ...Array.from(nodes, ([node, { pack }]) => [node, pack]),
    ...edges.map(({ from, to, fact, evidence }) => [from, to, fact, evidence?.id, evidence?.onUnresolved]),
  ];
  return JSON.stringify([result, sorted(parts.map((part) => JSON.stringify(part)))]);
}

/** The graphs that are not wired as in the commit. Their packs may all be the same while their decisions are not. */
export async function graphChanges(
  project: Project,
  commit: Commit,
  oldPaths: ReadonlyMap<string, string>,
): Promise<Result<GraphChange[]>> {
  const changes: GraphChange[] = [];
  for (const id of sorted(new Set([...project.graphs.map((entry) => entry.id), ...oldPaths.keys()]))) {
    const [entry, path] = [project.graphs.find((each) => each.id === id), oldPaths.get(id)];
    const source = path === undefined ? ok(undefined) : await commit.read(path);
    if (!source.ok) return source;
    const [old, next] = [source.value && graphFrom(ok(source.value)), entry && loadDeclaredGraph(project, entry)];
    if (next && !next.ok) return next;
    if (!old && !next) continue;
    if (!old || !next) changes.push({ id, change: old ? "removed" : "added" });
    else if (!old.ok || wiringOf(old.value) !== wiringOf(next.value)) changes.push({ id, change: "changed" });
  }
  return ok(changes);
}
