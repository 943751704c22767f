import { type Decision, decisionKey } from "../../evaluate/disposition.ts";
import { fedPointers } from "../../graph/graph.ts";
import type { GraphInputs, NodeInputs } from "../../graph/inputs.ts";
import type { GraphRun } from "../../graph/run.ts";
import { sharedInputs } from "../../graph/shared-inputs.ts";
import { tokensOf } from "../../json/pointer.ts";
import { isArray, isObject, type Json, type JsonObject, member } from "../../json/value.ts";
import { type Budget, Unproven } from "../logic/budget.ts";
import { type Claim, not } from "../logic/logic.ts";
import { endingKey } from "../replay.ts";
import type { KnownInputs } from "../space/finder.ts";
import type { Space } from "../space/space.ts";
import type { Witness } from "../space/witness.ts";
import { composeGraphs, evidenceKey, type GraphModel } from "./compose.ts";
import { type LoadedGraph, packAt, trialRun } from "./loaded-graph.ts";
import { commonInputs, isAgreed, SharingFinder } from "./sharing.ts";

/** Inputs that show something of a graph. */
export interface GraphWitness {
  /** A graph's inputs document. */
  readonly inputs: JsonObject;
  /** Facts and evidence that do the same if every node is given them. */
  readonly shared?: Witness;
  /** Present if no real input was found, as in a pack's witness. */
  readonly assumes?: JsonObject;
}

const NODE_RUN_STEPS = 300;

export function unconfirmed(): Unproven {
  return new Unproven("the graph's evaluation did not confirm a witness, which is a fault in jpack");
}

export function confirmEnding(actual: Decision, expected: Decision): void {
  if (endingKey(actual) !== endingKey(expected)) throw unconfirmed();
}

/** The facts with nothing at the pointer and only objects on the way to it, as a graph demands. */
function withRoom(facts: Json | undefined, [name, ...rest]: readonly string[]): JsonObject | undefined {
  if (name === undefined || facts === undefined) return undefined;
  // Such a value stood for "anything else", which an object must now do.
  if (!isObject(facts) && !isArray(facts)) return { other: true };
  const members = Object.entries(facts).map(([key, value]) => [key, key === name ? withRoom(value, rest) : value]);
  return Object.fromEntries(members.filter(([, value]) => value !== undefined));
}

/** The part of a witness of the space that one version of the graph takes. */
export function inputsAt(graph: LoadedGraph, witness: Witness): GraphInputs {
  const nodes = graph.plan.steps.flatMap((step): [string, NodeInputs][] => {
    const { node, incoming } = step;
    const ways = incoming.flatMap(fedPointers).map(tokensOf);
    const facts = ways.reduce((own: Json | undefined, way) => withRoom(own, way), member(witness.facts, node));
    const states = packAt(graph, step)
      .evidenceRequirements.filter(({ id }) => !incoming.some(({ evidence }) => evidence?.id === id))
      .map(({ id }) => [id, member(witness.evidence, evidenceKey(node, id))])
      .filter(([, state]) => state !== undefined);
    const own = {
      ...(facts !== undefined && { facts }),
      ...(states.length > 0 && { evidence: Object.fromEntries(states) }),
    };
    return Object.keys(own).length > 0 ? [[node, own]] : [];
  });
  return { nodes: new Map(nodes) };
}

export function inputsDocument({ nodes }: GraphInputs): JsonObject {
  return Object.fromEntries(nodes) as JsonObject;
}

/** A real case, as a witness of the space. */
export function witnessOf({ nodes }: GraphInputs): Witness {
  const facts = Array.from(nodes, ([node, own]) => [node, own.facts ?? {}]);
  const evidence = [...nodes].flatMap(([node, own]) =>
    Object.entries(own.evidence ?? {}).map(([id, state]) => [evidenceKey(node, id), state]),
  );
  return { facts: Object.fromEntries(facts), evidence: Object.fromEntries(evidence) };
}

function merged(one: Json, other: Json): Json {
  if (!isObject(one) || !isObject(other)) return other;
  const members = Object.entries(other).map(([name, value]) => [name, merged(member(one, name) ?? null, value)]);
  return { ...one, ...Object.fromEntries(members) };
}

/** The means to ask questions about one version of a graph, or about an old and a new one. */
export class GraphSpace {
  readonly models: readonly GraphModel[];
  /** All inputs, and those on which no version refuses what an edge brings. */
  readonly whole: Space;
  readonly accepted: Space;
  private readonly known: KnownInputs;
  private readonly common: ReturnType<typeof commonInputs>;
  private readonly runs = new WeakMap<Witness, Map<LoadedGraph, GraphRun>>();

  /** `cases` are real ones, near which to look for inputs that give a formula some value. Witnesses stay near `base`. */
  constructor(
    versions: readonly LoadedGraph[],
    budget: Budget,
    cases: readonly GraphInputs[] = [],
    base?: GraphInputs,
  ) {
    const { space, models } = composeGraphs(versions, budget);
    this.models = models;
    this.whole = space;
    this.accepted = space.within(not(space.logic.any(models.map(({ isRefused }) => isRefused))));
    this.known = { cases: cases.map(witnessOf), base: base && witnessOf(base) };
    this.common = commonInputs(space);
  }

  /** Its witnesses give the nodes the same facts, and each of them an outcome, where they can. */
  finderIn(part: Space): SharingFinder {
    const nodes = [...(this.models.at(-1)?.nodes.values() ?? [])];
    const usual: Claim[] = nodes.map(({ hasOutcome }) => hasOutcome);
    return new SharingFinder(part, this.common, usual, this.known);
  }

  /** Runs a witness through the graph's own evaluation. */
  run({ graph }: GraphModel, witness: Witness): GraphRun {
    const runs = this.runs.get(witness) ?? new Map<LoadedGraph, GraphRun>();
    const known = runs.get(graph);
    if (known) return known;
    this.whole.budget.spend(NODE_RUN_STEPS * graph.plan.steps.length);
    const run = trialRun(graph, inputsAt(graph, witness));
    if (!run.ok) throw new Unproven(`the graph refused a witness: ${run.refusal.message}`);
    this.runs.set(witness, runs.set(graph, run.value));
    return run.value;
  }

  /** As the last version takes it. */
  shown(witness: Witness): GraphWitness {
    const inputs = inputsDocument(inputsAt((this.models.at(-1) as GraphModel).graph, witness));
    if (witness.assumes) return { inputs, assumes: witness.assumes };
    const shared = this.sharedForm(witness);
    return shared ? { inputs, shared } : { inputs };
  }

  private sharedForm(witness: Witness): Witness | undefined {
    if (!this.common.every((input) => isAgreed(input, witness))) return undefined;
    const given = this.models.flatMap(({ graph }) => [...inputsAt(graph, witness).nodes.values()]);
    const facts = given.reduce((sofar: Json, own) => (own.facts === undefined ? sofar : merged(sofar, own.facts)), {});
    const evidence: JsonObject = Object.fromEntries(given.flatMap((own) => Object.entries(own.evidence ?? {})));
    const keysOf = ({ nodes }: GraphRun): string =>
      nodes.map(({ observation }) => decisionKey(observation.decision)).join("\n");
    const doesTheSame = (model: GraphModel): boolean => {
      const { graph } = model;
      const inputs = sharedInputs(graph.plan, graph.load, facts, evidence);
      const run = inputs.ok ? trialRun(graph, inputs.value) : inputs;
      return run.ok && keysOf(run.value) === keysOf(this.run(model, witness));
    };
    return this.models.every(doesTheSame) ? { facts, evidence } : undefined;
  }
}
