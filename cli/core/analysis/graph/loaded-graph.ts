import { ok, type Result } from "../../diagnostic/result.ts";
import { quote } from "../../diagnostic/text.ts";
import type { LoadedPack } from "../../evaluate/admit.ts";
import { validateGraph } from "../../graph/check.ts";
import type { PackLoader } from "../../graph/graph.ts";
import type { GraphInputs } from "../../graph/inputs.ts";
import type { Plan, PlanStep } from "../../graph/plan.ts";
import { runGraph } from "../../graph/run.ts";
import type { Pack } from "../../pack/pack.ts";

/** A graph whose packs can all be evaluated. */
export interface LoadedGraph {
  readonly plan: Plan;
  readonly load: PackLoader;
  /** By decision id. */
  readonly packs: ReadonlyMap<string, Pack>;
  /** Present if an edge feeds what its node does not declare, so that every run is refused. */
  readonly fault?: string | undefined;
}

export function loadedGraph(plan: Plan, load: PackLoader): Result<LoadedGraph> {
  const packs = new Map<string, Pack>();
  for (const { node, pack } of plan.steps) {
    const loaded = load(pack);
    const evaluator = loaded.ok ? loaded.value.evaluator : loaded;
    if (!evaluator.ok) {
      const { refusal } = evaluator;
      return { ok: false, refusal: { ...refusal, message: `node ${quote(node)}: ${refusal.message}` } };
    }
    packs.set(pack, evaluator.value.pack);
  }
  const [fault] = validateGraph(plan.graph, packs.keys(), load);
  return ok({ plan, load, packs, fault: fault && `the graph is invalid: ${fault.message}` });
}

export function packAt({ packs }: LoadedGraph, { pack }: PlanStep): Pack {
  return packs.get(pack) as Pack;
}

/** The graph with another pack in the place of one of its own. One that cannot be evaluated changes nothing. */
export function withPack(graph: LoadedGraph, id: string, loaded: Result<LoadedPack>): LoadedGraph {
  if (!loaded.ok || !loaded.value.evaluator.ok) return graph;
  const load: PackLoader = (wanted) => (wanted === id ? loaded : graph.load(wanted));
  return { ...graph, load, packs: new Map(graph.packs).set(id, loaded.value.evaluator.value.pack) };
}

/** A run by a caller who has the extensions that the packs require. */
export function trialRun({ plan, load, packs }: LoadedGraph, inputs: GraphInputs): ReturnType<typeof runGraph> {
  const supportedExtensions = [...packs.values()].flatMap(({ requiredExtensions }) => requiredExtensions);
  return runGraph(plan, inputs, { load, supportedExtensions });
}
