// Alone, a pack can be given anything. In a graph, a fed fact has only the values that its edge can bring, so some of the
// pack's findings cannot happen there. This proves which, by asking the graph what can arrive at a node, and then the
// pack's own space whether a finding can go with any of that.

import { toJson } from "../../formula/value.ts";
import { withoutNulls } from "../../graph/feed.ts";
import { groupBy } from "../../json/group-by.ts";
import { select, tokensOf } from "../../json/pointer.ts";
import type { Json } from "../../json/value.ts";
import type { Pack } from "../../pack/pack.ts";
import { searchFor } from "../analyze.ts";
import { type AnalysisContext, contextOf } from "../context.ts";
import { type AnalysisFinding, type FindingKind, isExactFor } from "../finding.ts";
import { tablesOf } from "../findings/tables.ts";
import { constantOf } from "../formulas/free.ts";
import { attempt, Budget } from "../logic/budget.ts";
import { ALWAYS, type Claim, not, type Point } from "../logic/logic.ts";
import { type Found, WitnessFinder } from "../space/finder.ts";
import { withValue } from "../space/moves.ts";
import { ABSENT, PRESENT, type Space } from "../space/space.ts";
import type { Witness } from "../space/witness.ts";
import type { WholeGraphAnalysis } from "./analyze-graph.ts";
import type { GraphModel, NodeModel } from "./compose.ts";
import { isAtOrAbove } from "./fed-inputs.ts";
import { GraphSpace } from "./graph-space.ts";
import type { LoadedGraph } from "./loaded-graph.ts";
import { placeOf, positioner } from "./sharing.ts";

/** The kinds of finding that an input reaches. The others say that none does. */
export const REACHED_KINDS: readonly FindingKind[] = ["conflict", "overlap", "gap", "unknown-formula"];
const MOST_ARRIVALS = 500;

export interface AnalysedGraph {
  readonly graph: LoadedGraph;
  readonly analysis: WholeGraphAnalysis;
}

/** Whether a node's finding in a graph is about the same thing as one of its pack's. Gaps may be cut differently. */
export function isSameFinding(one: AnalysisFinding, other: AnalysisFinding): boolean {
  return one.kind === other.kind && one.pointer === other.pointer && String(one.rules) === String(other.rules);
}

/** What the edges of a node bring in one run. A pointer that is left out can have any value. */
interface Arrival {
  readonly facts: ReadonlyMap<string, Json | undefined>;
  readonly evidence: ReadonlyMap<string, number>;
}

const UNKNOWN = 2;

/** Every combination that can arrive at a node which is evaluated. Undefined if there are too many. */
function arrivalsAt(graphs: GraphSpace, { nodes }: GraphModel, node: NodeModel): Arrival[] | undefined {
  const { logic } = graphs.accepted;
  const search = graphs.accepted.within(node.isEvaluated).search();
  const fedEvidence = node.step.incoming.flatMap(({ from, evidence }) =>
    evidence ? { ...evidence, arrives: (nodes.get(from) as NodeModel).hasOutcome } : [],
  );
  const values = node.feeds.flatMap(({ pointer, value, outputs }) =>
    outputs ? Array.from(outputs, ([at, own]) => ({ pointer: pointer + at, value: own })) : { pointer, value },
  );
  for (const { value } of values) for (const { when } of value.cases) search.load(when);
  for (const { arrives } of fedEvidence) search.load(arrives);
  const arrivals: Arrival[] = [];
  while (search.finds([])) {
    if (arrivals.length === MOST_ARRIVALS) return undefined;
    const held = values.flatMap(({ pointer, value }) =>
      value.cases.filter(({ when }) => search.holds(when)).map((each) => ({ pointer, ...each })),
    );
    const states = fedEvidence.map((each) => ({ ...each, isPresent: search.holds(each.arrives) }));
    const facts = held.flatMap(({ pointer, term }): [string, Json | undefined][] => {
      const constant = constantOf({ id: 0, cases: [{ when: ALWAYS, term }] });
      return constant === undefined ? [] : [[pointer, withoutNulls(toJson(constant)) ?? undefined]];
    });
    const evidence = states.map(({ id, isPresent, onUnresolved }): [string, number] => [
      id,
      isPresent ? PRESENT : onUnresolved === "absent" ? ABSENT : UNKNOWN,
    ]);
    arrivals.push({ facts: new Map(facts), evidence: new Map(evidence) });
    const claims = [
      ...held.map(({ when }) => when),
      ...states.map(({ arrives, isPresent }) => (isPresent ? arrives : not(arrives))),
    ];
    search.demand([not(logic.all(claims))]);
  }
  return arrivals;
}

/** The inputs of the pack alone that agree with an arrival. */
function claimFor(space: Space, { facts, evidence }: Arrival): Claim {
  const document = [...facts].reduce(
    (sofar: Json, [pointer, value]) => withValue(sofar, tokensOf(pointer), value) ?? {},
    {},
  );
  const claims = space.dimensions.flatMap((dimension) => {
    const place = placeOf(dimension);
    if (place === undefined) return [];
    const isFed =
      "requirement" in dimension ? evidence.has(place) : [...facts.keys()].some((fed) => isAtOrAbove(fed, place));
    if (!isFed) return [];
    const position = "requirement" in dimension ? evidence.get(place) : positioner(dimension)(select(document, place));
    return position === undefined ? [] : space.is(dimension, position);
  });
  return space.logic.all(claims);
}

/** Keeps, for each witness, the claims that it was found for. */
class RememberingFinder extends WitnessFinder {
  readonly claimsOf = new WeakMap<Witness, readonly Claim[]>();

  override at(point: Point, claims: readonly Claim[]): Found {
    const found = super.at(point, claims);
    this.claimsOf.set(found.witness, claims);
    return found;
  }
}

/** Those of the pack's gaps that go with none of the arrivals. */
function gapsApartFrom(pack: Pack, arrivals: readonly Arrival[], budget: Budget): AnalysisFinding[] {
  const context: AnalysisContext = contextOf(pack, budget);
  const { space } = context;
  const finder = new RememberingFinder(space);
  const arrives = space.logic.any(arrivals.map((arrival) => claimFor(space, arrival)));
  const { findings } = searchFor(["gap"], () => ({ ...context, finder }));
  // The search for a table's gaps is among complete inputs, but its words also cover those that lack some other fact.
  const complete = space.logic.inside(space.complete);
  return findings.filter(({ witness }) => {
    const claims = witness && finder.claimsOf.get(witness);
    return claims && !finder.possible([...claims.filter((claim) => claim !== complete), arrives]);
  });
}

/** Where the node's rules, or its table at this pointer, have nothing for the input. */
function matchesNothing({ whole }: GraphSpace, { model }: NodeModel, pointer: string): Claim {
  const table = tablesOf(model.pack).find((each) => each.pointer === pointer);
  const rows = table && model.conditions.prepared?.formulas.table(table).rows;
  return rows ? whole.logic.all(rows.map(({ isFalse }) => isFalse)) : model.usesFallback;
}

/** Those of a pack's findings that are proven to be out of reach in all the graphs, of which one at least uses it. */
export function outOfReach(
  id: string,
  findings: readonly AnalysisFinding[],
  graphs: readonly AnalysedGraph[],
): Set<AnalysisFinding> {
  const uses = graphs.flatMap((each) =>
    each.graph.plan.steps.filter(({ pack }) => pack === id).map((step) => ({ ...each, step })),
  );
  const candidates = findings.filter(({ kind }) => REACHED_KINDS.includes(kind));
  const [first] = uses;
  if (!first || candidates.length === 0 || uses.some(({ step }) => step.incoming.length === 0)) return new Set();

  const isAbsentAt = ({ analysis, step }: (typeof uses)[number], finding: AnalysisFinding): boolean => {
    // Rows that conflict on some inputs may only overlap on those that a graph brings.
    const kinds: FindingKind[] = finding.kind === "conflict" ? ["conflict", "overlap"] : [finding.kind];
    const isLike = (found: AnalysisFinding): boolean =>
      kinds.some((kind) => isSameFinding(found, { ...finding, kind }));
    return isExactFor(kinds, analysis) && !analysis.findings.some((found) => found.node === step.node && isLike(found));
  };
  const others = candidates.filter(({ kind }) => kind !== "gap");
  const unreached = new Set(others.filter((finding) => uses.every((use) => isAbsentAt(use, finding))));

  const gaps = candidates.filter(({ kind }) => kind === "gap");
  attempt(() => {
    const budget = new Budget();
    const nodes = (gaps.length > 0 ? uses : []).map(({ graph, step }) => {
      const graphs = new GraphSpace([graph], budget);
      const [model] = graphs.models as [GraphModel];
      return { graphs, model, node: model.nodes.get(step.node) as NodeModel };
    });
    for (const [pointer, own] of groupBy(gaps, (gap) => gap.pointer)) {
      const isMet = nodes.some(({ graphs, node }) =>
        graphs.accepted.search().finds([node.isEvaluated, matchesNothing(graphs, node, pointer)]),
      );
      if (!isMet) for (const gap of own) unreached.add(gap);
    }
    // Where a graph reaches some gap of the pack, it need not reach them all.
    const open = gaps.filter((gap) => !unreached.has(gap));
    const arrivals =
      open.length > 0 ? nodes.map(({ graphs, model, node }) => arrivalsAt(graphs, model, node)) : [undefined];
    if (!arrivals.every((own) => own !== undefined)) return;
    const keyOf = ({ pointer, when }: AnalysisFinding): string => `${pointer} ${when}`;
    const apart = groupBy(gapsApartFrom(first.graph.packs.get(id) as Pack, arrivals.flat(), budget), keyOf);
    for (const [key, own] of groupBy(open, keyOf)) {
      if (apart.get(key)?.length === own.length) for (const gap of own) unreached.add(gap);
    }
  });
  return unreached;
}
