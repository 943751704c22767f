import { EXIT, ok, type Result, refuse } from "../diagnostic/result.ts";
import { otherProblems } from "../diagnostic/text.ts";
import type { Pack } from "../pack/pack.ts";
import { checkGraph } from "./check.ts";
import { type Edge, fedPointers, type Graph, type GraphNode, type PackLoader } from "./graph.ts";
import { runOrder } from "./order.ts";

export interface PlanStep extends GraphNode {
  readonly node: string;
  /** In document order. */
  readonly incoming: readonly Edge[];
}

/** A graph that passed its checks, with its nodes in run order. */
export interface Plan {
  readonly graph: Graph;
  readonly steps: readonly PlanStep[];
}

/** What a node's edges supply, and so no caller may. */
export interface Fed {
  readonly facts: readonly string[];
  readonly evidence: readonly string[];
}

export function fedTo({ incoming }: PlanStep): Fed {
  return { facts: incoming.flatMap(fedPointers), evidence: incoming.flatMap(({ evidence }) => evidence?.id ?? []) };
}

/** Each node's pack, or why one of them cannot decide. */
export function packsByNode({ steps }: Plan, load: PackLoader): Result<ReadonlyMap<string, Pack>> {
  const packs = new Map<string, Pack>();
  for (const { node, pack } of steps) {
    const loaded = load(pack);
    const evaluator = loaded.ok ? loaded.value.evaluator : loaded;
    if (!evaluator.ok) return evaluator;
    packs.set(node, evaluator.value.pack);
  }
  return ok(packs);
}

export function planGraph(graph: Graph, decisionIds: Iterable<string>): Result<Plan> {
  const causes = checkGraph(graph, decisionIds);
  const [first] = causes;
  if (first) {
    const others = otherProblems(causes.length);
    const extras = { hint: first.hint, location: first.location, causes };
    return refuse("GRAPH-INVALID", EXIT.failed, `the graph is invalid: ${first.message}${others}`, extras);
  }
  const steps = runOrder(graph).map((node) => ({
    ...(graph.nodes.get(node) as GraphNode),
    node,
    incoming: graph.edges.filter(({ to }) => to === node),
  }));
  return ok({ graph, steps });
}
