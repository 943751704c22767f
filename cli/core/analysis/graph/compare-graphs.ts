// What a change does to a graph's answers. An answer is the result node's decision, with its outputs, and the handoffs
// of the other nodes, since a caller must act on those too.

import { abbreviate, listed, quote } from "../../diagnostic/text.ts";
import { type Decision, decisionKey } from "../../evaluate/disposition.ts";
import { type Edge, fedPointers } from "../../graph/graph.ts";
import type { GraphInputs } from "../../graph/inputs.ts";
import type { PlanStep } from "../../graph/plan.ts";
import { renamedNodes, withNodesRenamed } from "../../graph/renaming.ts";
import type { GraphRun } from "../../graph/run.ts";
import { sorted } from "../../json/order.ts";
import { equalityKey, stringify } from "../../json/stringify.ts";
import { type JsonObject, member } from "../../json/value.ts";
import type { Pack } from "../../pack/pack.ts";
import { refusalsBetween } from "../compare/admission.ts";
import { transitionKey } from "../compare/cases.ts";
import { causesBetween } from "../compare/causes.ts";
import { inputChanges, unfollowedChanges } from "../compare/changes.ts";
import { sidesOf, type Transition } from "../compare/compare.ts";
import { casesAndNearby } from "../compare/nearby.ts";
import { attempt, Budget, type Exactness, WORK_BUDGET } from "../logic/budget.ts";
import { ALWAYS, type Claim, type Logic, NEVER, not } from "../logic/logic.ts";
import { RegionFinder } from "../region/finder.ts";
import { describeRegion } from "../region/words.ts";
import { endingKey } from "../replay.ts";
import { Space } from "../space/space.ts";
import type { Witness } from "../space/witness.ts";
import { GRADE } from "../values/samples.ts";
import { decidesOtherwise, type GraphModel, type NodeEnding, type NodeModel, outputsDiffering } from "./compose.ts";
import {
  confirmEnding,
  GraphSpace,
  type GraphWitness,
  inputsAt,
  inputsDocument,
  unconfirmed,
  witnessOf,
} from "./graph-space.ts";
import { type LoadedGraph, packAt, trialRun } from "./loaded-graph.ts";

export interface GraphTransition extends Transition, GraphWitness {
  /** What the first node that decides otherwise is given. */
  readonly witness: Witness;
  /** The part of the witness that the old graph takes, if that is not `inputs`. */
  readonly oldInputs?: JsonObject;
  /** The nodes that decide otherwise on the witness, in run order. */
  readonly nodes: readonly string[];
  /** If the result stays: the other nodes whose handoff changes for some of these inputs. */
  readonly handoffs?: readonly string[];
}

export interface GraphComparison extends Exactness {
  /** True only when proven. */
  readonly equivalent: boolean;
  readonly transitions: readonly GraphTransition[];
  readonly refusals?: readonly string[];
}

export interface GraphCompareOptions {
  readonly supportedExtensions?: readonly string[] | undefined;
  /** Real cases, such as the graph's rows. They and their neighbours are run where a proof falls short. */
  readonly cases?: readonly GraphInputs[] | undefined;
  readonly budget?: Budget;
}

const GRAPH_BUDGET = 2 * WORK_BUDGET;
const WORDING_BUDGET = WORK_BUDGET / 10;
const MOST_VARIED = 8;
const MOST_NEARBY_RUNS = 5000;

function handoffKey({ disposition: { handoff }, handoffTarget }: Decision): string | undefined {
  return handoff.state === "requested" ? stringify([handoff, handoffTarget ?? null]) : undefined;
}

/** The nodes whose handoff is not the same in the two runs. A result's own is part of its decision. */
export function handoffsMoved(old: GraphRun, next: GraphRun): string[] {
  const [before, after] = [old, next].map(({ nodes, result }) => {
    const others = nodes.filter((run) => run !== result && !run.skippedBy);
    return new Map(others.map(({ node, observation }) => [node, handoffKey(observation.decision)]));
  }) as [Map<string, string | undefined>, Map<string, string | undefined>];
  return [...new Set([...after.keys(), ...before.keys()])].filter((node) => before.get(node) !== after.get(node));
}

/** As `handoffsMoved`, for all inputs. */
function handoffChanges(logic: Logic, old: GraphModel, next: GraphModel): Map<string, Claim> {
  const requests = ({ nodes, result }: GraphModel, name: string): Map<string, Claim> => {
    const node = nodes.get(name);
    const claims = new Map<string, Claim>();
    for (const { decision, claim } of node && node !== result ? node.model.endings.values() : []) {
      const key = handoffKey(decision);
      if (key !== undefined)
        claims.set(key, logic.any([claims.get(key) ?? NEVER, logic.all([claim, node?.isEvaluated ?? NEVER])]));
    }
    return claims;
  };
  const differs = (name: string): Claim => {
    const before = requests(old, name);
    const after = requests(next, name);
    const keys = [...new Set([...before.keys(), ...after.keys()])];
    return logic.any(keys.map((key) => logic.differ(before.get(key) ?? NEVER, after.get(key) ?? NEVER)));
  };
  return new Map(Array.from(new Set([...next.nodes.keys(), ...old.nodes.keys()]), (name) => [name, differs(name)]));
}

function edgesKey(edges: readonly Edge[]): string {
  return sorted(edges.map((edge) => JSON.stringify({ ...edge, description: undefined }))).join();
}

/** The nodes that it waits for, in the order that settles whose decision it takes. */
function awaitedKey({ plan }: LoadedGraph, { incoming }: PlanStep): string {
  const awaited = plan.steps.filter(({ node }) =>
    incoming.some(({ from, needsOutcome }) => needsOutcome && from === node),
  );
  return awaited.map(({ node }) => node).join();
}

/** A node that both versions have. */
interface NodePair {
  readonly node: string;
  readonly steps: readonly [old: PlanStep, next: PlanStep];
  readonly packs: readonly [old: Pack, next: Pack];
  /** It has the same pack and the same edges in both. */
  readonly isUntouched: boolean;
}

function pairsOf(old: LoadedGraph, next: LoadedGraph): NodePair[] {
  return next.plan.steps.flatMap((after) => {
    const before = old.plan.steps.find(({ node }) => node === after.node);
    if (!before) return [];
    const packs = [packAt(old, before), packAt(next, after)] as const;
    const isWiredAlike =
      edgesKey(before.incoming) === edgesKey(after.incoming) && awaitedKey(old, before) === awaitedKey(next, after);
    return { node: after.node, steps: [before, after], packs, isUntouched: isWiredAlike && packs[0] === packs[1] };
  });
}

/** The calls that only one version takes, for the nodes that it has and what its edges feed. */
function wiringRefusals(old: LoadedGraph, next: LoadedGraph, pairs: readonly NodePair[]): string[] {
  const refusedBy = (side: "old" | "new", other: LoadedGraph): string[] => {
    const lacking = other.plan.steps.filter(({ node }) => !pairs.some((pair) => pair.node === node));
    const barred = pairs.flatMap(({ node, steps }) => {
      const [own = [], theirs = []] = (side === "old" ? steps : steps.toReversed()).map(({ incoming }) => [
        ...incoming.flatMap(fedPointers).map((pointer) => `the fact ${quote(pointer)}`),
        ...incoming.flatMap(({ evidence }) => (evidence ? `the evidence ${quote(evidence.id)}` : [])),
      ]);
      return own
        .filter((fed) => !theirs.includes(fed))
        .map((fed) => `give node ${quote(node)} ${fed}, which an edge feeds`);
    });
    const faults = [...lacking.map(({ node }) => `name the node ${quote(node)}, which it does not have`), ...barred];
    return faults.map((fault) => `only the ${side} graph refuses inputs that ${fault}`);
  };
  return [...refusedBy("new", old), ...refusedBy("old", next)];
}

/** An untouched node decides otherwise only if one that feeds it does. The solver would take long to learn that itself. */
function determinism(logic: Logic, old: GraphModel, next: GraphModel, pairs: readonly NodePair[]): Claim {
  const moves = (node: string): Claim =>
    decidesOtherwise(logic, old.nodes.get(node) as NodeModel, next.nodes.get(node) as NodeModel);
  const untouched = pairs.filter(({ isUntouched }) => isUntouched);
  return logic.all(
    untouched.map(({ node, steps }) =>
      logic.any([not(moves(node)), ...steps[1].incoming.map(({ from }) => moves(from))]),
    ),
  );
}

function nodesMoved(old: GraphRun, next: GraphRun): string[] {
  const before = new Map(old.nodes.map(({ node, observation }) => [node, decisionKey(observation.decision)]));
  return next.nodes
    .filter(({ node, observation }) => before.get(node) !== decisionKey(observation.decision))
    .map(({ node }) => node);
}

function firstDeparture(old: GraphRun, next: GraphRun): Witness {
  const [first] = nodesMoved(old, next);
  const { facts, evidence = {} } = next.nodes.find(({ node }) => node === first) ?? next.result;
  return { facts, evidence };
}

function answersOtherwise(old: GraphRun, next: GraphRun): boolean {
  const isSameResult = decisionKey(old.result.observation.decision) === decisionKey(next.result.observation.decision);
  return !isSameResult || handoffsMoved(old, next).length > 0;
}

/** Also where the outcome changes, since the amount is often what a reader wants to know. */
function outputsOf(from: Decision, to: Decision): Pick<Transition, "fromOutputs" | "toOutputs"> {
  return { ...(from.outputs && { fromOutputs: from.outputs }), ...(to.outputs && { toOutputs: to.outputs }) };
}

function oldPart(old: LoadedGraph, witness: Witness, inputs: JsonObject): Pick<GraphTransition, "oldInputs"> {
  const oldInputs = inputsDocument(inputsAt(old, witness));
  return equalityKey(oldInputs) === equalityKey(inputs) ? {} : { oldInputs };
}

/** A transition, and whether it needs no missing or odd value. */
interface Move {
  readonly transition: GraphTransition;
  readonly isOrdinary: boolean;
}

function* movesIn(graphs: GraphSpace, pairs: readonly NodePair[]): Generator<Move> {
  const [old, next] = graphs.models as [GraphModel, GraphModel];
  const { logic } = graphs.whole;
  const space = graphs.accepted.within(determinism(logic, old, next, pairs));
  const finder = graphs.finderIn(space);
  const regions = new RegionFinder(space, new Budget(WORDING_BUDGET));
  const handoffs = handoffChanges(logic, old, next);
  const outputs = outputsDiffering(old.result, next.result);
  const causes = pairs
    .filter(({ packs }) => packs[0] !== packs[1])
    .flatMap(({ node }) => {
      const [one, other] = [old, next].map(({ nodes }) => nodes.get(node)) as [NodeModel, NodeModel];
      const matters = logic.all([decidesOtherwise(logic, one, other), logic.any([one.isEvaluated, other.isEvaluated])]);
      return causesBetween(logic, one.model, other.model).map((cause) => ({
        ...cause,
        shows: logic.all([cause.shows, matters]),
      }));
    });

  function moveBetween(from: NodeEnding, to: NodeEnding, differs: Claim): Move {
    const claims = [from.claim, to.claim, differs];
    const { witness, grade, point } = finder.best(claims, differs === ALWAYS ? [] : [logic.any([...outputs.values()])]);
    const occurring = (changes: ReadonlyMap<string, Claim>): string[] =>
      [...changes].filter(([, claim]) => finder.possible([claim, ...claims])).map(([name]) => name);
    const runs = witness.assumes ? undefined : ([graphs.run(old, witness), graphs.run(next, witness)] as const);
    const before = runs?.[0].result.observation.decision ?? from.decision;
    const after = runs?.[1].result.observation.decision ?? to.decision;
    confirmEnding(before, from.decision);
    confirmEnding(after, to.decision);
    if (runs && !answersOtherwise(...runs)) throw unconfirmed();
    const staysPut = endingKey(before) === endingKey(after);
    const changedOutputs = staysPut && before.disposition.kind === "outcome" ? occurring(outputs) : [];
    const changedHandoffs = staysPut ? occurring(handoffs) : [];
    const active = causes.filter(({ shows }) => finder.possible([shows, ...claims]));
    const settings = [...new Set(active.flatMap((cause) => ("setting" in cause ? cause.setting : [])))];
    const shown = graphs.shown(witness);
    const transition: GraphTransition = {
      ...sidesOf(before, after),
      ...outputsOf(before, after),
      ...(changedOutputs.length > 0 && { outputs: changedOutputs }),
      ...(changedHandoffs.length > 0 && { handoffs: changedHandoffs }),
      rules: [...new Set(active.flatMap((cause) => ("rule" in cause ? cause.rule : [])))],
      ...(settings.length > 0 && { settings }),
      nodes: runs ? nodesMoved(...runs) : [],
      when: describeRegion(space, regions.regionOf(logic.all(claims), [], point)),
      witness: runs ? firstDeparture(...runs) : { facts: {}, evidence: {}, assumes: witness.assumes ?? {} },
      ...shown,
      ...oldPart(old.graph, witness, shown.inputs),
    };
    return { transition, isOrdinary: grade < GRADE.missing };
  }

  const anyHandoff = logic.any([...handoffs.values()]);
  const anyOutput = logic.any([...outputs.values()]);
  for (const [fromKey, from] of old.result.endings) {
    for (const [toKey, to] of next.result.endings) {
      const besides = from.decision.disposition.kind === "outcome" ? logic.any([anyOutput, anyHandoff]) : anyHandoff;
      const differs = fromKey === toKey ? besides : ALWAYS;
      if (finder.possible([from.claim, to.claim, differs])) yield moveBetween(from, to, differs);
    }
  }
}

/** The runs that only one version refuses, because a node does not accept what an edge brings it. */
function* refusedRuns(graphs: GraphSpace): Generator<{ readonly message: string; readonly isShown: boolean }> {
  const [old, next] = graphs.models as [GraphModel, GraphModel];
  const finder = graphs.finderIn(graphs.whole);
  for (const [side, refusing, other] of [
    ["new", next, old],
    ["old", old, next],
  ] as const) {
    const witness = finder.find([refusing.isRefused, not(other.isRefused)])?.witness;
    if (!witness) continue;
    if (witness.assumes) {
      yield { message: `only the ${side} graph may refuse some runs, for a value that an edge brings`, isShown: false };
      continue;
    }
    const inputs = inputsAt(refusing.graph, witness);
    const run = trialRun(refusing.graph, inputs);
    if (run.ok) throw unconfirmed();
    graphs.run(other, witness);
    const example = abbreviate(stringify(inputsDocument(inputs)), 600);
    yield {
      message: `only the ${side} graph refuses some inputs, such as ${example}: ${run.refusal.message}`,
      isShown: true,
    };
  }
}

/** The cases, and then inputs that differ from one of them in one fact of a node whose pack changed. */
function* casesAndNeighbours(pairs: readonly NodePair[], cases: readonly GraphInputs[]): Generator<Witness> {
  yield* cases.map(witnessOf);
  const edited = pairs.filter(({ packs }) => packs[0] !== packs[1]);
  const stride = Math.ceil(cases.length / MOST_VARIED);
  const bases = cases.length > 0 ? cases.filter((_, index) => index % stride === 0) : [{ nodes: new Map() }];
  const share = MOST_NEARBY_RUNS / edited.length / bases.length;
  for (const { node, packs } of edited) {
    for (const { nodes } of bases) {
      const { facts = {}, evidence = {} } = nodes.get(node) ?? {};
      let made = 0;
      for (const own of casesAndNearby(...packs, [{ facts, evidence }])) {
        if (++made > share) break;
        yield witnessOf({ nodes: new Map(nodes).set(node, own) });
      }
    }
  }
}

/** Gives a real witness to the transitions that lack one, and adds those that the proof did not reach. */
function withCasesRun(known: readonly Move[], old: LoadedGraph, next: LoadedGraph, cases: Iterable<Witness>): Move[] {
  const moves = new Map(known.map((move) => [transitionKey(move.transition), move]));
  for (const witness of cases) {
    const before = trialRun(old, inputsAt(old, witness));
    const after = trialRun(next, inputsAt(next, witness));
    if (!before.ok || !after.ok || !answersOtherwise(before.value, after.value)) continue;
    const [from, to] = [before, after].map(({ value }) => value.result.observation.decision) as [Decision, Decision];
    const sides = sidesOf(from, to);
    const move = moves.get(transitionKey(sides));
    if (move && !move.transition.assumes) continue;
    const { fromOutputs = {}, toOutputs = {} } = sides;
    const outputs = Object.keys({ ...fromOutputs, ...toOutputs }).filter(
      (name) => equalityKey([member(fromOutputs, name) ?? []]) !== equalityKey([member(toOutputs, name) ?? []]),
    );
    const handoffs = endingKey(from) === endingKey(to) ? handoffsMoved(before.value, after.value) : [];
    const { assumes: _, oldInputs: __, ...proven }: Partial<GraphTransition> = move?.transition ?? {};
    const inputs = inputsDocument(inputsAt(next, witness));
    const transition: GraphTransition = {
      ...(outputs.length > 0 && { outputs }),
      ...(handoffs.length > 0 && { handoffs }),
      rules: [],
      when: "further conditions (see the witness)",
      ...proven,
      ...sides,
      ...outputsOf(from, to),
      nodes: nodesMoved(before.value, after.value),
      witness: firstDeparture(before.value, after.value),
      inputs,
      ...oldPart(old, witness, inputs),
    };
    moves.set(transitionKey(sides), { transition, isOrdinary: move?.isOrdinary ?? true });
  }
  return [...moves.values()];
}

function atNode(node: string, noun: string, names: readonly string[]): string {
  return `at node ${quote(node)}, the ${noun}${names.length > 1 ? "s" : ""} ${abbreviate(listed(names.map(quote)), 300)}`;
}

function compareByName(old: LoadedGraph, next: LoadedGraph, options: GraphCompareOptions): GraphComparison {
  const { supportedExtensions = [], cases = [], budget = new Budget(GRAPH_BUDGET) } = options;
  const pairs = pairsOf(old, next);
  const refusals = wiringRefusals(old, next, pairs);
  const isSameResult = old.plan.graph.result === next.plan.graph.result;
  if (
    refusals.length === 0 &&
    isSameResult &&
    old.fault === next.fault &&
    pairs.every(({ isUntouched }) => isUntouched)
  ) {
    return { equivalent: true, exact: true, transitions: [] };
  }
  const edited = pairs.filter(({ packs }) => packs[0] !== packs[1]);
  const doubts: string[] = [];
  if ((old.fault === undefined) !== (next.fault === undefined)) {
    refusals.push(`only the ${next.fault === undefined ? "old" : "new"} graph is invalid, and refuses every run`);
  }
  for (const { node, packs } of edited) {
    const inputs = inputChanges(...packs);
    const own = [...inputs.flatMap((change) => change.refusals), ...refusalsBetween(...packs, supportedExtensions)];
    refusals.push(...own.map((refusal) => `at node ${quote(node)}, ${refusal}`));
    if (!packs[0].facts !== !packs[1].facts)
      doubts.push(`at node ${quote(node)}, only one of the packs declares its inputs`);
    const names = inputs.map(({ name }) => name);
    if (names.length > 0)
      doubts.push(`${atNode(node, "input", names)} changed, and only what both packs accept was compared`);
  }
  let moves: Move[] = [];
  let isAssumed = false;
  const tried = attempt(() => {
    const graphs = new GraphSpace([old, next], budget, cases);
    for (const move of movesIn(graphs, pairs)) moves.push(move);
    for (const { message, isShown } of refusedRuns(graphs)) {
      refusals.push(message);
      isAssumed ||= !isShown;
    }
    for (const { node, packs } of moves.length > 0 ? edited : []) {
      const names = unfollowedChanges(new Space(packs, budget), ...packs);
      if (names.length > 0)
        doubts.push(`${atNode(node, "formula", names)} changed in a way that cannot be followed for all inputs`);
    }
  });
  if (!tried.exact) doubts.push(tried.reason);
  const hasAssumptions = (): boolean => isAssumed || moves.some(({ transition }) => transition.assumes);
  const canRun = old.fault === undefined && next.fault === undefined;
  if (canRun && (doubts.length > 0 || hasAssumptions()))
    moves = withCasesRun(moves, old, next, casesAndNeighbours(pairs, cases));
  if (hasAssumptions()) doubts.push("no real input was found for a change that seems possible");

  const rank = ({ transition, isOrdinary }: Move): number => (transition.assumes ? 2 : isOrdinary ? 0 : 1);
  const transitions = moves.sort((a, b) => rank(a) - rank(b)).map(({ transition }) => transition);
  const exact = doubts.length === 0;
  return {
    equivalent: exact && transitions.length === 0 && refusals.length === 0,
    exact,
    ...(!exact && { reason: doubts.join("; ") }),
    transitions,
    ...(refusals.length > 0 && { refusals }),
  };
}

/**
 * Packs that are one object in both versions are known to be unchanged, and a renamed node is given in both versions
 * what it is given in the new one. Real and ordinary transitions come first.
 */
export function compareGraphs(old: LoadedGraph, next: LoadedGraph, options: GraphCompareOptions = {}): GraphComparison {
  const names = renamedNodes(old.plan.graph, next.plan.graph);
  if (names.size === 0) return compareByName(old, next, options);
  const comparison = compareByName({ ...old, plan: withNodesRenamed(old.plan, names) }, next, options);
  const formerNames = new Map(Array.from(names, ([was, is]) => [is, was]));
  const transitions = comparison.transitions.map((transition) => {
    const given = Object.entries(transition.oldInputs ?? transition.inputs);
    const oldInputs = Object.fromEntries(given.map(([node, own]) => [formerNames.get(node) ?? node, own]));
    return { ...transition, oldInputs };
  });
  const refusals = Array.from(
    names,
    ([was, is]) => `inputs that are given by node must now name ${quote(is)}, and no longer ${quote(was)}`,
  );
  return { ...comparison, equivalent: false, transitions, refusals: [...refusals, ...(comparison.refusals ?? [])] };
}
