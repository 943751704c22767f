import { decided, decisionKey } from "../../evaluate/disposition.ts";
import { type Edge, fedPointers, type PackLoader } from "../../graph/graph.ts";
import { inputsFrom } from "../../graph/inputs.ts";
import type { Plan, PlanStep } from "../../graph/plan.ts";
import { type NodeRun, runGraph } from "../../graph/run.ts";
import { select, tokensOf } from "../../json/pointer.ts";
import { isArray, isObject, type Json, type JsonObject } from "../../json/value.ts";
import type { Comparison, Pack } from "../../pack/pack.ts";
import { type AnalysisContext, contextOf } from "../context.ts";
import { attempt, Budget, WORK_BUDGET } from "../logic/budget.ts";
import { type Claim, not } from "../logic/logic.ts";
import type { Witness } from "../space/witness.ts";

/** What a run of the graph should be like, in order to show the fault of one edge. */
export interface ExampleGoal {
  readonly edge: Edge;
  /** What the feeding node should give, the best first. */
  readonly outcomes: readonly string[];
  /** For the input of the receiving node. They come before what the edge can really bring. */
  readonly preferences: (context: AnalysisContext) => Claim[];
  /** A fact of the receiving node that the caller would leave to the edge. */
  readonly unsupplied?: string | undefined;
}

export interface Example {
  /** A graph's inputs document. */
  readonly inputs: JsonObject;
  /** The outcome that crossed the edge. */
  readonly fed: string;
  readonly receiver: NodeRun;
}

/** The facts without what lies at the pointer, and with only objects on the way to it, as a graph demands. */
function without(facts: Json | undefined, [name, ...rest]: readonly string[]): JsonObject | undefined {
  if (name === undefined || !(isObject(facts) || isArray(facts))) return undefined;
  const members = Object.entries(facts).flatMap(([key, value]) => {
    const kept = key === name ? without(value, rest) : value;
    return kept === undefined ? [] : [[key, kept] as const];
  });
  return members.length > 0 ? Object.fromEntries(members) : undefined;
}

function callersPart({ facts, evidence }: Witness, incoming: readonly Edge[], unsupplied?: string): JsonObject {
  const pointers = [unsupplied, ...incoming.flatMap(fedPointers)].filter((pointer) => pointer !== undefined);
  const own = pointers.reduce((left: Json, pointer) => without(left, tokensOf(pointer)) ?? {}, facts);
  const states = Object.entries(evidence).filter(([id]) => !incoming.some((edge) => edge.evidence?.id === id));
  return { facts: own, ...(states.length > 0 && { evidence: Object.fromEntries(states) }) };
}

const equals = (path: string, value: string): Comparison => ({ op: "fact", path, operator: "equals", value });

function endingsIn({ model }: AnalysisContext, outcomes: readonly string[]): Claim[] {
  return outcomes.flatMap((id) => model.endings.get(decisionKey(decided(id, model.pack.escalation)))?.claim ?? []);
}

/** Preferences that a node gets only what its feeders may give, and gives what is wanted of it, which may be no outcome. */
function fitting(
  context: AnalysisContext,
  { node, incoming }: PlanStep,
  wantedOf: (node: string) => readonly string[],
): Claim[] {
  const { space, conditions, model } = context;
  const { logic } = space;
  const endings = endingsIn(context, wantedOf(node));
  const resolves = logic.any(
    endingsIn(
      context,
      model.pack.outcomes.map(({ id }) => id),
    ),
  );
  const feeds = incoming.flatMap(({ from, fact }) => {
    const dimension = fact === undefined ? undefined : space.facts.get(fact);
    if (!dimension) return [];
    const arrives = logic.any(wantedOf(from).map((id) => conditions.of(equals(dimension.path, id)).isTrue));
    return { arrives, isPossible: logic.any([arrives, space.is(dimension, 0)]) };
  });
  return [
    ...feeds.map(({ isPossible }) => isPossible),
    ...incoming.flatMap(({ evidence }) =>
      evidence && space.evidence.has(evidence.id) ? space.evidenceTruths(evidence.id).isTrue : [],
    ),
    endings.length > 0 ? logic.any(endings) : not(resolves),
    ...feeds.map(({ arrives }) => arrives),
  ];
}

/** Finds inputs for a whole graph. It has a budget of its own, so that it can never cost a proof. */
export class Examples {
  private readonly plan: Plan;
  private readonly load: PackLoader;
  private readonly packs: ReadonlyMap<string, { readonly pack: Pack; readonly outcomes: readonly string[] }>;
  private readonly contexts = new Map<string, AnalysisContext>();
  private readonly budget = new Budget(WORK_BUDGET / 10);

  constructor(plan: Plan, load: PackLoader, packs: Examples["packs"]) {
    this.plan = plan;
    this.load = load;
    this.packs = packs;
  }

  /** Undefined if no run was found in which an outcome crosses the edge. */
  find(goal: ExampleGoal): Example | undefined {
    const tried = attempt(() => this.inputsFor(goal));
    const inputs = tried.exact ? inputsFrom(this.plan.graph, tried.value) : undefined;
    if (!tried.exact || !inputs?.ok) return undefined;
    const supportedExtensions = [...this.packs.values()].flatMap(({ pack }) => pack.requiredExtensions);
    const run = runGraph(this.plan, inputs.value, { load: this.load, supportedExtensions });
    const [feeder, receiver] = [goal.edge.from, goal.edge.to].map((name) =>
      run.ok ? run.value.nodes.find(({ node }) => node === name) : undefined,
    );
    const fed = feeder?.observation.decision.disposition.outcomeId;
    return fed !== undefined && receiver ? { inputs: tried.value, fed, receiver } : undefined;
  }

  /** From the last node back, since the input of each settles what its feeders must give. */
  private inputsFor({ edge, outcomes, preferences, unsupplied }: ExampleGoal): JsonObject {
    const wanted = new Map([[edge.from, outcomes]]);
    const wantedOf = (node: string): readonly string[] => wanted.get(node) ?? this.packs.get(node)?.outcomes ?? [];
    const entries = this.plan.steps.toReversed().map((step) => {
      const { node, incoming } = step;
      const context = this.contextAt(step);
      const own = node === edge.to ? preferences(context) : [];
      // These come before believable values: a run that shows the fault may take a missing or odd one.
      const claims: Claim[] = [];
      for (const preference of [...own, ...fitting(context, step, wantedOf)])
        if (context.finder.possible([...claims, preference])) claims.push(preference);
      const { witness } = context.finder.best(claims, [...endingsIn(context, wantedOf(node)), ...context.fewFire]);
      for (const { from, fact } of incoming) {
        if (from === edge.from || fact === undefined) continue;
        const value = select(witness.facts, fact);
        wanted.set(
          from,
          wantedOf(from).filter((id) => id === value),
        );
      }
      return [node, callersPart(witness, incoming, node === edge.to ? unsupplied : undefined)] as const;
    });
    return Object.fromEntries(entries.reverse());
  }

  private contextAt({ node, incoming }: PlanStep): AnalysisContext {
    const pack = this.packs.get(node)?.pack;
    if (!pack) throw new RangeError(`the node ${node} has no pack`);
    const arrivals = incoming.flatMap(({ from, fact }) =>
      fact === undefined ? [] : (this.packs.get(from)?.outcomes ?? []).map((id) => equals(fact, id)),
    );
    const context = this.contexts.get(node) ?? contextOf(pack, this.budget, arrivals);
    this.contexts.set(node, context);
    return context;
  }
}
