import { sorted } from "../json/order.ts";
import type { Graph } from "./graph.ts";

/** Self-edges and edges to nowhere are faults of their own, and play no part in the order. */
function predecessors({ nodes, edges }: Graph, node: string): string[] {
  return edges.filter(({ from, to }) => to === node && from !== node && nodes.has(from)).map(({ from }) => from);
}

/** Always the smallest id whose predecessors are done. Nodes on or after a cycle are left out. */
export function runOrder(graph: Graph): string[] {
  const waiting = sorted(graph.nodes.keys()).map((node) => ({ node, after: predecessors(graph, node) }));
  const done = new Set<string>();
  for (;;) {
    const next = waiting.find(({ node, after }) => !done.has(node) && after.every((other) => done.has(other)));
    if (next === undefined) return [...done];
    done.add(next.node);
  }
}

/** One cycle in the direction of its edges, ending where it began. */
export function findCycle(graph: Graph): string[] | undefined {
  const ordered = new Set(runOrder(graph));
  const isStuck = (node: string): boolean => !ordered.has(node);
  const path: string[] = [];
  // Every stuck node waits for another, so walking backwards must come round.
  let node = sorted(graph.nodes.keys()).find(isStuck);
  while (node !== undefined && !path.includes(node)) {
    path.unshift(node);
    node = predecessors(graph, node).find(isStuck);
  }
  return node === undefined ? undefined : [node, ...path.slice(0, path.indexOf(node) + 1)];
}
