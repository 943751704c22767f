import { abbreviate, quote } from "../../diagnostic/text.ts";
import { describePath } from "../../evaluate/words.ts";
import { graphCoverage } from "../../graph/coverage.ts";
import type { GraphInputs } from "../../graph/inputs.ts";
import { judgeGraphRow } from "../../graph/judge.ts";
import type { GraphRow } from "../../graph/rows.ts";
import { type GraphRun, runCase } from "../../graph/run.ts";
import { attempt, Budget, type Exactness, Unproven } from "../logic/budget.ts";
import type { Claim } from "../logic/logic.ts";
import type { Witness } from "../space/witness.ts";
import { VARIANT_BUDGET, VARIANTS_BUDGET } from "../strength/distinguish.ts";
import { variantsOf } from "../strength/variants.ts";
import type { Goal, Trial } from "../suggest/goals.ts";
import { choose, type Need, type Suggestion } from "../suggest/suggest.ts";
import type { GraphModel } from "./compose.ts";
import { GraphSpace, type GraphWitness, inputsAt } from "./graph-space.ts";
import type { LoadedGraph } from "./loaded-graph.ts";
import { boundaryCoverage, graphProbes } from "./probes.ts";
import { GraphVariant } from "./strength.ts";

export interface GraphSuggestion extends Omit<Suggestion, "witness">, GraphWitness {}

export interface GraphSuggestOptions {
  /** The graph's present rows, and their inputs. */
  readonly rows: readonly GraphRow[];
  readonly cases: readonly GraphInputs[];
  /** Inputs for the candidates to stay close to. */
  readonly base?: GraphInputs | undefined;
}

interface GraphTrial extends Trial {
  readonly inputs: GraphInputs;
  readonly run: GraphRun;
  readonly holds: (claim: Claim) => boolean;
}

interface GraphGoal extends Omit<Goal, "isMetBy"> {
  readonly isMetBy: (trial: GraphTrial) => boolean;
}

const VARIANT_STEPS = 20_000;

/** Each probe, then each variant of each pack. */
function* goalsOf(graphs: GraphSpace, { rows, cases, base }: GraphSuggestOptions): Generator<GraphGoal> {
  const [model] = graphs.models as [GraphModel];
  const { graph } = model;
  const { budget } = graphs.whole;
  const finder = graphs.finderIn(graphs.accepted);
  const supportedExtensions = [...graph.packs.values()].flatMap(({ requiredExtensions }) => requiredExtensions);
  const coverage = [
    ...graphCoverage(graph.plan, rows, { load: graph.load, supportedExtensions }),
    ...boundaryCoverage(graph, rows),
  ];
  for (const { name, ofPack, claims } of graphProbes(graphs.accepted, model)) {
    const boundary = ofPack?.kind === "boundary" ? ofPack.boundary : undefined;
    yield {
      purpose: boundary ? { placed: `${describePath(boundary.path)} at ${abbreviate(boundary.literal)}` } : "result",
      isMetBy: ({ holds }) => claims().every(holds),
      isMetByRows: () => coverage.some(({ probe, status }) => probe === name && status === "covered"),
      find: () => finder.find(claims())?.witness,
    };
  }
  const runOf = ({ plan, load }: LoadedGraph, row: GraphRow) => runCase(plan, row, { load, supportedExtensions });
  const passing = rows.flatMap((row) => {
    const answer = runOf(graph, row);
    return answer.ok && judgeGraphRow(row, answer).status !== "mismatch" ? { row, nodes: answer.value.nodes } : [];
  });
  for (const [id, pack] of graph.packs) {
    for (const { make, declaration } of variantsOf(pack)) {
      if (!make) continue;
      budget.spend(VARIANT_STEPS + 1000 * pack.rules.length);
      const variant = new GraphVariant(graph, id, make());
      yield {
        purpose: { changed: `${declaration} of ${quote(id)}` },
        isMetBy: ({ inputs, run }) => variant.showsOn(inputs, run),
        isMetByRows: () =>
          passing.some(
            ({ row, nodes }) =>
              variant.mayChange(nodes) && judgeGraphRow(row, runOf(variant.graph, row)).status === "mismatch",
          ),
        find: () => variant.distinguish(new Budget(VARIANT_BUDGET, budget), cases, base),
      };
    }
  }
}

/** Few inputs that together witness every reachable probe of a graph, and notice every variant that can show in it. */
export function suggestGraphInputs(
  graph: LoadedGraph,
  options: GraphSuggestOptions,
): Exactness & { readonly suggestions: readonly GraphSuggestion[] } {
  const trials: GraphTrial[] = [];
  const needs: (Need | undefined)[] = [];
  const shown = new Map<Witness, GraphWitness>();
  let reason: string | undefined;
  const gathered = attempt(() => {
    const graphs = new GraphSpace([graph], new Budget(VARIANTS_BUDGET), options.cases, options.base);
    const [model] = graphs.models as [GraphModel];
    const trialFor = (goal: GraphGoal): GraphTrial | undefined => {
      const witness = goal.find();
      if (!witness) return undefined;
      const point = witness.assumes ? undefined : graphs.whole.pointOf(witness);
      if (!point) throw new Unproven("no real input was found for a case that seems possible");
      const run = graphs.run(model, witness);
      const holds = graphs.whole.logic.truthsAt(point);
      const trial = {
        witness,
        decision: run.result.observation.decision,
        inputs: inputsAt(graph, witness),
        run,
        holds,
      };
      shown.set(witness, graphs.shown(witness));
      trials.push(trial);
      return trial;
    };
    for (const goal of goalsOf(graphs, options)) {
      const tried = attempt(() => trials.findLast(goal.isMetBy) ?? trialFor(goal));
      if (!tried.exact) reason ??= tried.reason;
      const trial = tried.exact ? tried.value : undefined;
      needs.push(trial && { purpose: goal.purpose, open: !goal.isMetByRows(), metBy: [trial] });
    }
    return graphs;
  });
  // A later input often meets earlier goals too. Knowing that only makes the set smaller, so it may be cut short.
  attempt(() => {
    let index = 0;
    for (const goal of gathered.exact ? goalsOf(gathered.value, options) : []) {
      const need = needs[index++];
      if (need) need.metBy = [...new Set([...need.metBy, ...trials.filter(goal.isMetBy)])];
    }
  });
  if (!gathered.exact) reason ??= gathered.reason;
  const suggestions = choose(needs.filter((need) => need !== undefined)).map(({ witness, ...why }) => ({
    ...why,
    ...(shown.get(witness) as GraphWitness),
  }));
  return { exact: reason === undefined, ...(reason !== undefined && { reason }), suggestions };
}
