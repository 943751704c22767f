// A node that only changed its name is still the same step of the policy.
import { groupBy } from "../json/group-by.ts";
import type { Edge, Graph } from "./graph.ts";
import type { Plan } from "./plan.ts";

/** The new name of each node that only `old` has, where just one such node on each side uses its pack. */
export function renamedNodes(old: Graph, next: Graph): Map<string, string> {
  const ownByPack = (graph: Graph, other: Graph) =>
    groupBy(
      [...graph.nodes].filter(([node]) => !other.nodes.has(node)),
      ([, { pack }]) => pack,
    );
  const added = ownByPack(next, old);
  const names = new Map<string, string>();
  for (const [pack, [gone, ...others]] of ownByPack(old, next)) {
    const [come, ...rivals] = added.get(pack) ?? [];
    if (gone && come && others.length + rivals.length === 0) names.set(gone[0], come[0]);
  }
  return names;
}

/** It keeps its run order, which the new names might not give it, so it decides as before. */
export function withNodesRenamed({ graph, steps }: Plan, names: ReadonlyMap<string, string>): Plan {
  const nameOf = (node: string): string => names.get(node) ?? node;
  const edges = graph.edges.map((edge): Edge => ({ ...edge, from: nameOf(edge.from), to: nameOf(edge.to) }));
  const nodes = new Map(Array.from(graph.nodes, ([node, settings]) => [nameOf(node), settings]));
  return {
    graph: { ...graph, nodes, edges, result: nameOf(graph.result) },
    steps: steps.map((step) => {
      const node = nameOf(step.node);
      return { ...step, node, incoming: edges.filter(({ to }) => to === node) };
    }),
  };
}
