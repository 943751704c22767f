import { ok, type Result } from "../../core/diagnostic/result.ts";
import type { Graph } from "../../core/graph/graph.ts";
import { sorted } from "../../core/json/order.ts";
import { isGitFault } from "../../host/git.ts";
import { loadDeclaredGraph } from "../load.ts";
import type { ReadableProject } from "../project.ts";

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
export function graphChanges(former: ReadableProject, project: ReadableProject): Result<GraphChange[]> {
  const changes: GraphChange[] = [];
  for (const id of sorted(new Set([...project.graphs, ...former.graphs].map((entry) => entry.id)))) {
    const entry = project.graphs.find((each) => each.id === id);
    // Before the project had a configuration, its graphs may have been where they are now.
    const oldEntry = former.graphs.find((each) => each.id === id) ?? (former.config ? undefined : entry);
    const old = oldEntry && former.folder.exists(oldEntry.path) ? loadDeclaredGraph(former, oldEntry) : undefined;
    const next = entry && loadDeclaredGraph(project, entry);
    if (old && isGitFault(old)) return old;
    if (next && !next.ok) return next;
    if (!old && !next) continue;
    if (!old || !next) changes.push({ id, change: old ? "removed" : "added" });
    else if (!old.ok || wiringOf(old.value) !== wiringOf(next.value)) changes.push({ id, change: "changed" });
  }
  return ok(changes);
}
