// A whole graph, for all inputs at once. Each node is modelled as a pack is, by `modelOf`, and only its leaves differ:
//
//   what the caller gives node `pay`    dimensions of one space, at /pay/…, so that nodes may be given different facts
//   what an edge brings it              the claims and symbolic values of the node where the edge starts
//
// If `check` ends in `ok` where the claim C holds, then `/checked equals "ok"` in `pay` is just C. Two versions of a
// graph share the caller's dimensions, and so every claim up to the first node that differs.

import type { Decision } from "../../evaluate/disposition.ts";
import type { FactsExtension } from "../../formula/extension.ts";
import { isFirstHit } from "../../formula/table.ts";
import { TEXT } from "../../formula/type.ts";
import { Unknown } from "../../formula/value.ts";
import { type Edge, fedPointers } from "../../graph/graph.ts";
import type { PlanStep } from "../../graph/plan.ts";
import { pointerTo } from "../../json/pointer.ts";
import type { Comparison, Condition, Pack } from "../../pack/pack.ts";
import { sitesOf } from "../../pack/sites.ts";
import { Formulas, type Shared } from "../formulas/encode.ts";
import { PreparedFacts } from "../formulas/prepared.ts";
import { type Budget, Unproven } from "../logic/budget.ts";
import { ALWAYS, type Claim, type Logic, NEVER, not } from "../logic/logic.ts";
import type { Truths } from "../logic/truths.ts";
import { type Ending, type Model, modelOf, outputChanges } from "../model.ts";
import { Conditions } from "../space/conditions.ts";
import { Space } from "../space/space.ts";
import { FactScope, FedFacts } from "./fed-facts.ts";
import { FedInputs, type Feed, withoutFed } from "./fed-inputs.ts";
import { type LoadedGraph, packAt } from "./loaded-graph.ts";

export type NodeEnding = Pick<Ending, "decision" | "claim">;

export interface NodeModel {
  readonly step: PlanStep;
  /** Of its pack, supposing that it is evaluated. */
  readonly model: Model;
  /** No edge that needs an outcome lacks one. */
  readonly isEvaluated: Claim;
  /** As `Model.endings`, with those that it takes over when it is not evaluated. */
  readonly endings: ReadonlyMap<string, NodeEnding>;
  readonly hasOutcome: Claim;
  readonly feeds: readonly Feed[];
  /** By the `source` of a feed: where the pack refuses what it brings, and with that the whole run. */
  readonly refusals: ReadonlyMap<string, Claim>;
}

export interface GraphModel {
  readonly graph: LoadedGraph;
  /** In run order. */
  readonly nodes: ReadonlyMap<string, NodeModel>;
  readonly result: NodeModel;
  readonly isRefused: Claim;
}

/** Versions of a graph in one space. A witness in it has the facts `{node: facts}`, and evidence named `node/id`. */
export interface ComposedGraphs {
  /** It also has the inputs on which a run is refused for what an edge brings. */
  readonly space: Space;
  readonly models: readonly GraphModel[];
}

export function evidenceKey(node: string, requirement: string): string {
  return `${node}/${requirement}`;
}

/** One node of one version, and what is left for the caller to give it. */
interface Layout {
  readonly step: PlanStep;
  readonly pack: Pack;
  readonly facts: FactScope;
  /** Undefined if no version of the node declares inputs. `callers` has the caller's inputs, under the node's name. */
  readonly typed: { readonly extension: FactsExtension; readonly callers: FactsExtension } | undefined;
  readonly callersEvidence: Pack["evidenceRequirements"];
}

/** What any version feeds is barred in all, since only the inputs that every version accepts can be compared. */
function layoutOf(graph: LoadedGraph, step: PlanStep, versions: readonly LoadedGraph[]): Layout {
  const pack = packAt(graph, step);
  const namesakes = versions.flatMap((version) =>
    version.plan.steps.filter(({ node }) => node === step.node).map((own) => ({ ...own, pack: packAt(version, own) })),
  );
  const edges = namesakes.flatMap(({ incoming }) => incoming);
  const barred = edges.flatMap(fedPointers);
  const [declared] = namesakes.flatMap((each) => each.pack.facts ?? []);
  const extension = pack.facts ?? (declared && { ...declared, formulas: [], outputs: [] });
  const members = extension && new Map([[step.node, withoutFed(extension.tree, barred)]]);
  return {
    step,
    pack,
    facts: new FactScope(pointerTo([step.node]), step.incoming.flatMap(fedPointers), barred),
    typed: extension && members && { extension, callers: { ...extension, tree: { kind: "record", members } } },
    callersEvidence: pack.evidenceRequirements
      .filter(({ id }) => !edges.some(({ evidence }) => evidence?.id === id))
      .map((requirement) => ({ ...requirement, id: evidenceKey(step.node, requirement.id) })),
  };
}

function callersComparisons({ pack, facts, typed }: Layout): Comparison[] {
  return typed ? [] : sitesOf(pack).flatMap(({ comparison }) => facts.callersPart(comparison));
}

/** A pack's conditions, with the leaves of one node. */
class NodeConditions extends Conditions {
  private readonly facts: Pick<PreparedFacts, "of">;
  private readonly evidence: Shared["evidence"];

  constructor(space: Space, pack: Pack, facts: PreparedFacts | FedFacts, evidence: Shared["evidence"]) {
    super(space, pack, facts instanceof PreparedFacts ? facts : undefined);
    this.facts = facts;
    this.evidence = evidence;
  }

  protected override translate(condition: Condition): Truths {
    if (condition.op === "fact") return this.facts.of(condition);
    return condition.op === "evidence-present"
      ? this.evidence(condition.evidenceRequirement)
      : super.translate(condition);
  }
}

/** Models the nodes of one version, each after those that feed it. */
class Composer {
  readonly nodes = new Map<string, NodeModel>();
  private readonly space: Space;
  private readonly shared: Shared;
  private readonly edges: readonly Edge[];

  constructor(space: Space, shared: Shared, edges: readonly Edge[]) {
    this.space = space;
    this.shared = shared;
    this.edges = edges;
  }

  add(layout: Layout): void {
    const { space } = this;
    const { logic } = space;
    const { step, pack, typed } = layout;
    const feeds = step.incoming.flatMap((edge) => this.feedsOf(edge));
    const shared = { ...this.shared, evidence: (id: string) => this.evidenceAt(step, id) };
    const inputs = typed && new FedInputs(shared, typed.extension, typed.callers.tree, pointerTo([step.node]), feeds);
    const callers = new Conditions(space, pack);
    const facts =
      typed && inputs
        ? new PreparedFacts(new Formulas(shared, typed.extension, inputs))
        : new FedFacts(shared.symbolics, pack, layout.facts, feeds, (comparison) => callers.of(comparison));
    const model = modelOf(space, pack, new NodeConditions(space, pack, facts, shared.evidence));
    if (pack.tables?.decision) model.conditions.prepared?.formulas.table(pack.tables.decision);

    const endings = new Map<string, NodeEnding>();
    const include = (
      from: ReadonlyMap<string, NodeEnding>,
      where: Claim,
      keep: (decision: Decision) => boolean,
    ): void => {
      for (const [key, { decision, claim }] of from) {
        if (!keep(decision)) continue;
        endings.set(key, { decision, claim: logic.any([endings.get(key)?.claim ?? NEVER, logic.all([where, claim])]) });
      }
    };
    const awaited = [...this.nodes.values()].filter((earlier) =>
      step.incoming.some(({ from, needsOutcome }) => needsOutcome && from === earlier.step.node),
    );
    const haveOutcomes = (nodes: readonly NodeModel[]): Claim => logic.all(nodes.map(({ hasOutcome }) => hasOutcome));
    const isEvaluated = haveOutcomes(awaited);
    // Each rule of such a table rules out the rows before it, which would take a proof for every pair of them.
    const cannotConflict = pack.tables?.decision !== undefined && isFirstHit(pack.tables.decision.hitPolicy);
    include(
      model.endings,
      isEvaluated,
      ({ disposition }) => !(cannotConflict && disposition.reasons.includes("conflict")),
    );
    for (const [index, earlier] of awaited.entries()) {
      include(earlier.endings, haveOutcomes(awaited.slice(0, index)), (decision) => !isOutcome(decision));
    }
    const hasOutcome = logic.any(
      [...endings.values()].filter(({ decision }) => isOutcome(decision)).map(({ claim }) => claim),
    );
    const refusals = new Map(
      Array.from(inputs?.refusals ?? [], ([source, claim]) => [source, logic.all([isEvaluated, claim])]),
    );
    this.nodes.set(step.node, { step, model, isEvaluated, endings, hasOutcome, feeds, refusals });
  }

  private feedsOf(edge: Edge): Feed[] {
    const { symbolics } = this.shared;
    const { endings, hasOutcome, model } = this.nodes.get(edge.from) as NodeModel;
    const at = `/edges/${this.edges.indexOf(edge)}`;
    const nothing = symbolics.of(Unknown.NULL);
    const feeds: Feed[] = [];
    if (edge.fact !== undefined) {
      const outcomes = [...endings.values()].flatMap(({ decision: { disposition }, claim }) =>
        disposition.outcomeId === undefined ? [] : { when: claim, value: symbolics.of(disposition.outcomeId) },
      );
      const value = symbolics.choose([...outcomes, { when: not(hasOutcome), value: nothing }]);
      feeds.push({ pointer: edge.fact, source: `${at}/fact`, value, type: TEXT });
    }
    if (edge.outputs !== undefined) {
      const outputs = model.conditions.prepared?.outputs ?? new Map();
      const value = symbolics.either(hasOutcome, symbolics.record(outputs), nothing);
      const members = new Map(model.pack.facts?.outputs.map(({ name, type }) => [name, type]));
      const parts = new Map(
        Array.from(outputs, ([name, own]) => [pointerTo([name]), symbolics.either(hasOutcome, own, nothing)]),
      );
      feeds.push({
        pointer: edge.outputs,
        source: `${at}/outputs`,
        value,
        type: { kind: "record", members },
        outputs: parts,
      });
    }
    return feeds;
  }

  private evidenceAt({ node, incoming }: PlanStep, id: string): Truths {
    const edge = incoming.find(({ evidence }) => evidence?.id === id);
    if (edge) {
      const { hasOutcome } = this.nodes.get(edge.from) as NodeModel;
      return { isTrue: hasOutcome, isFalse: edge.evidence?.onUnresolved === "absent" ? not(hasOutcome) : NEVER };
    }
    const key = evidenceKey(node, id);
    return this.space.evidence.has(key) ? this.space.evidenceTruths(key) : { isTrue: NEVER, isFalse: NEVER };
  }
}

function isOutcome({ disposition }: Decision): boolean {
  return disposition.kind === "outcome";
}

/** For each output, where the two nodes would give different values for it, supposing that both have an outcome. */
export function outputsDiffering(one: NodeModel, other: NodeModel): Map<string, Claim> {
  if (one.model.conditions.prepared && other.model.conditions.prepared) return outputChanges(one.model, other.model);
  const outputs = [one, other].flatMap(({ model }) => model.pack.facts?.outputs ?? []);
  return new Map(outputs.map(({ name }) => [name, ALWAYS]));
}

/** Holds where the two nodes have different dispositions, handoff targets or outputs. */
export function decidesOtherwise(logic: Logic, one: NodeModel, other: NodeModel): Claim {
  const moves = Array.from(one.endings, ([key, { claim }]) =>
    logic.all([claim, not(other.endings.get(key)?.claim ?? NEVER)]),
  );
  const outputs = logic.any([...outputsDiffering(one, other).values()]);
  return logic.any([...moves, logic.all([one.hasOutcome, outputs])]);
}

/** One version of a graph, or an old and a new one. */
export function composeGraphs(versions: readonly LoadedGraph[], budget: Budget): ComposedGraphs {
  for (const { fault } of versions) if (fault !== undefined) throw new Unproven(fault);
  const layouts = versions.map((graph) => graph.plan.steps.map((step) => layoutOf(graph, step, versions)));
  const models: GraphModel[] = [];

  // The last version goes first, so that its formulas keep their names.
  function encode(space: Space, shared: Shared): void {
    for (const [index, graph] of [...versions.entries()].reverse()) {
      const { edges, result } = graph.plan.graph;
      const composer = new Composer(space, shared, edges);
      for (const layout of layouts[index] ?? []) composer.add(layout);
      const { nodes } = composer;
      const isRefused = space.logic.any([...nodes.values()].flatMap(({ refusals }) => [...refusals.values()]));
      models.unshift({ graph, nodes, result: nodes.get(result) as NodeModel, isRefused });
    }
    // Comparing outputs can make variables, which must be done before the space is closed.
    const [old, next] = models;
    if (!old || !next) return;
    outputsDiffering(old.result, next.result);
    for (const [node, own] of old.nodes) outputsDiffering(own, next.nodes.get(node) ?? own);
  }

  const composition = {
    comparisons: layouts.flat().flatMap(callersComparisons),
    evidence: layouts.map((own) => ({ evidenceRequirements: own.flatMap(({ callersEvidence }) => callersEvidence) })),
    extensions: layouts.flat().flatMap(({ typed }) => typed?.callers ?? []),
    encode,
  };
  const space = new Space(composition, budget);
  // A node that is given no facts has the facts `{}`, so they are never missing.
  const documents = layouts.flat().flatMap(({ step }) => space.facts.get(pointerTo([step.node])) ?? []);
  return { space: space.within(space.logic.all(documents.map((whole) => not(space.is(whole, 0))))), models };
}
