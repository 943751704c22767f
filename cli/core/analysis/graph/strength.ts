// The strength of a graph's rows: whether they would notice a small change to one of its packs.

import { ok } from "../../diagnostic/result.ts";
import { type Decision, decisionKey } from "../../evaluate/disposition.ts";
import { compile, type Evaluator } from "../../evaluate/evaluator.ts";
import type { GraphInputs } from "../../graph/inputs.ts";
import { judgeGraphRow } from "../../graph/judge.ts";
import type { GraphRow } from "../../graph/rows.ts";
import { type GraphRun, type NodeRun, runCase } from "../../graph/run.ts";
import type { Pack } from "../../pack/pack.ts";
import { attempt, Budget, Unproven } from "../logic/budget.ts";
import { NEVER, not } from "../logic/logic.ts";
import { endingKey } from "../replay.ts";
import type { Witness } from "../space/witness.ts";
import { VARIANT_BUDGET, VARIANTS_BUDGET } from "../strength/distinguish.ts";
import type { VariantResult } from "../strength/strength.ts";
import type { Variant } from "../strength/variants.ts";
import { decidesOtherwise, type GraphModel } from "./compose.ts";
import { GraphSpace, type GraphWitness, inputsAt, unconfirmed } from "./graph-space.ts";
import { type LoadedGraph, trialRun, withPack } from "./loaded-graph.ts";

/** All that a row can expect of a run: each node's disposition and target, and the result's outputs. */
function expectableKey({ nodes, result }: GraphRun): string {
  const decisionOf = ({ observation }: NodeRun): Decision => observation.decision;
  return [...nodes.map(decisionOf).map(endingKey), decisionKey(decisionOf(result))].join("\n");
}

/** A graph in which one pack has one change. */
export class GraphVariant {
  readonly graph: LoadedGraph;
  private readonly original: LoadedGraph;
  private readonly id: string;
  private readonly evaluator: Evaluator;

  constructor(original: LoadedGraph, id: string, pack: Pack) {
    const loaded = original.load(id);
    this.original = original;
    this.id = id;
    this.evaluator = compile(pack);
    this.graph = withPack(original, id, loaded.ok ? ok({ ...loaded.value, evaluator: ok(this.evaluator) }) : loaded);
  }

  /** False if the changed pack decides as before on what its nodes were given, so that the whole run is as before. */
  mayChange(nodes: readonly NodeRun[]): boolean {
    return nodes.some(({ pack, skippedBy, facts, evidence, observation }) => {
      if (pack !== this.id || skippedBy) return false;
      const answer = this.evaluator.decide(facts, evidence, this.evaluator.pack.requiredExtensions);
      return !answer.ok || decisionKey(answer.value) !== decisionKey(observation.decision);
    });
  }

  /** Whether a row with these inputs would notice it, if the row expected all that the original's `run` gives. */
  showsOn(inputs: GraphInputs, run: GraphRun): boolean {
    if (!this.mayChange(run.nodes)) return false;
    const changed = trialRun(this.graph, inputs);
    return !changed.ok || expectableKey(changed.value) !== expectableKey(run);
  }

  /** A real input on which it shows, or undefined as the proof that there is none. */
  distinguish(budget: Budget, cases: readonly GraphInputs[], base?: GraphInputs): Witness | undefined {
    const graphs = new GraphSpace([this.original, this.graph], budget, cases, base);
    const [old, next] = graphs.models as [GraphModel, GraphModel];
    const { logic } = graphs.whole;
    const moves = [...old.nodes].flatMap(([node, { endings }]) =>
      Array.from(endings, ([key, { claim }]) =>
        logic.all([claim, not(next.nodes.get(node)?.endings.get(key)?.claim ?? NEVER)]),
      ),
    );
    const edited = [...old.nodes.values()].filter(({ step }) => step.pack === this.id);
    // It adds nothing, but spares the solver the nodes that are as they were.
    const isFelt = logic.any(edited.map((own) => decidesOtherwise(logic, own, next.nodes.get(own.step.node) ?? own)));
    const shows = logic.any([...moves, decidesOtherwise(logic, old.result, next.result), next.isRefused]);
    const witness = graphs.finderIn(graphs.whole.within(not(old.isRefused))).find([isFelt, shows])?.witness;
    if (witness?.assumes) throw new Unproven("no real input was found on which it differs");
    if (witness && !this.showsOn(inputsAt(this.original, witness), graphs.run(old, witness))) throw unconfirmed();
    return witness;
  }
}

export interface GraphVariantResult extends VariantResult, Partial<GraphWitness> {
  /** The decision id of the pack that it changes. */
  readonly pack: string;
}

type Fate = Omit<GraphVariantResult, "id" | "kind" | "declaration" | "change" | "pack">;

/** Runs the rows, which must all pass, against each variant of each pack. `variants` is by decision id. */
export function* judgeGraphVariants(
  graph: LoadedGraph,
  variants: ReadonlyMap<string, readonly Variant[]>,
  rows: readonly GraphRow[],
  cases: readonly GraphInputs[],
  supportedExtensions: readonly string[] | undefined,
): Generator<GraphVariantResult> {
  const budget = new Budget(VARIANTS_BUDGET);
  const run = ({ plan, load }: LoadedGraph, row: GraphRow) => runCase(plan, row, { load, supportedExtensions });
  const reached = rows.map((row) => {
    const answer = run(graph, row);
    return { row, nodes: (answer.ok ? answer.value.nodes : answer.nodes) ?? [] };
  });
  const shown = attempt(() => new GraphSpace([graph], budget));

  function judge(pack: string, { make, pointer }: Variant): Fate {
    if (!make) return { status: "not-derivable", detail: "it would leave an empty list, which is invalid" };
    const variant = new GraphVariant(graph, pack, make());
    const failing = reached.find(
      ({ row, nodes }) => variant.mayChange(nodes) && judgeGraphRow(row, run(variant.graph, row)).status === "mismatch",
    );
    if (failing) return { status: "noticed", noticedBy: failing.row.id };
    const tried = attempt(() => {
      const witness = variant.distinguish(new Budget(VARIANT_BUDGET, budget), cases);
      return witness && shown.exact ? shown.value.shown(witness) : undefined;
    });
    const loaded = graph.load(pack);
    const survived = { status: "survived", ...(loaded.ok && { location: loaded.value.locate(pointer) }) } as const;
    const doubt = !shown.exact ? shown.reason : !tried.exact ? tried.reason : undefined;
    if (!tried.exact || doubt !== undefined)
      return { ...survived, exact: false, detail: `it may be equivalent, but ${doubt}` };
    if (!tried.value) return { status: "equivalent", detail: "no input of the graph tells it from the pack" };
    return { ...survived, ...tried.value, hint: "add a row with these inputs, and what it expects of each node" };
  }

  for (const [pack, own] of variants) {
    for (const variant of own) {
      const { id, kind, declaration, change } = variant;
      yield { id: `${pack}:${id}`, pack, kind, declaration, change: change(), ...judge(pack, variant) };
    }
  }
}
