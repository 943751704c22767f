// What a whole graph can do. Each node is searched as a pack is, but only among the inputs that can reach it.

import type { Result } from "../../diagnostic/result.ts";
import { quote } from "../../diagnostic/text.ts";
import type { Decision, Disposition } from "../../evaluate/disposition.ts";
import type { Checked } from "../../formula/syntax.ts";
import type { Table } from "../../formula/table.ts";
import type { GraphInputs } from "../../graph/inputs.ts";
import type { NodeRun } from "../../graph/run.ts";
import type { Target } from "../../pack/pack.ts";
import { searchFor } from "../analyze.ts";
import type { AnalysisContext } from "../context.ts";
import type { AnalysisFinding, FindingKind, Findings } from "../finding.ts";
import { attempt, Budget, WORK_BUDGET } from "../logic/budget.ts";
import { type Choice, type Claim, not } from "../logic/logic.ts";
import { ActionIndex, fewestFiring } from "../model.ts";
import { RegionFinder } from "../region/finder.ts";
import { Replay } from "../replay.ts";
import type { Space } from "../space/space.ts";
import type { Witness } from "../space/witness.ts";
import type { GraphModel, NodeModel } from "./compose.ts";
import { confirmEnding, GraphSpace, type GraphWitness, inputsAt, inputsDocument, unconfirmed } from "./graph-space.ts";
import { type LoadedGraph, trialRun } from "./loaded-graph.ts";
import { placeOf } from "./sharing.ts";

export interface ReachableResult extends GraphWitness {
  readonly disposition: Disposition;
  readonly handoffTarget?: Target;
}

export interface WholeGraphAnalysis extends Findings {
  /** Of the result node. */
  readonly dispositions: readonly ReachableResult[];
}

/** A rule that one graph has no use for is no fault of its pack, so redundant rules are not looked for. */
const RULE_KINDS: readonly FindingKind[] = [
  "conflict",
  "overlap",
  "gap",
  "dead-rule",
  "dead-exception",
  "unreachable-outcome",
];
const NODE_KINDS: readonly FindingKind[] = [...RULE_KINDS, "unknown-formula"];

const GRAPH_BUDGET = 2 * WORK_BUDGET;
const WORDING_BUDGET = WORK_BUDGET / 10;

/** Takes witnesses of the whole graph, and judges its pack on what a run of the graph gives the node. */
class NodeReplay extends Replay {
  private readonly runOn: (witness: Witness) => NodeRun;

  constructor(space: GraphSpace, graph: GraphModel, { step, model }: NodeModel) {
    super(model.pack);
    this.runOn = (witness) => space.run(graph, witness).nodes.find(({ node }) => node === step.node) as NodeRun;
  }

  received(witness: Witness): Witness {
    const { facts, evidence = {} } = this.evaluated(witness);
    return { facts, evidence };
  }

  override answer(witness: Witness): Result<Decision> {
    return { ok: true, value: this.evaluated(witness).observation.decision };
  }

  override confirmRows(witness: Witness, table: Table, rows: readonly number[]): Witness {
    if (!witness.assumes) super.confirmRows(this.received(witness), table, rows);
    return witness;
  }

  override whyUnknown(witness: Witness, node: Checked): string {
    return super.whyUnknown(this.received(witness), node);
  }

  private evaluated(witness: Witness): NodeRun {
    const run = this.runOn(witness);
    if (run.skippedBy) throw unconfirmed();
    return run;
  }
}

/** The inputs that are complete for one node. The others may lack anything, and yet feed it an outcome. */
function completeAt(space: Space, node: string): Space["complete"] {
  const isOwn = ([choice]: [Choice, unknown]): boolean => {
    const place = placeOf(space.dimensionOf(choice));
    return place === undefined || place.replace(/^\//, "").split("/")[0] === node;
  };
  return new Map([...space.complete].filter(isOwn));
}

function nodeFindings(space: GraphSpace, graph: GraphModel, node: NodeModel, wording: Budget): Findings {
  const { step, model } = node;
  const replay = new NodeReplay(space, graph, node);
  const contextWhere = (claim: () => Claim) => (): AnalysisContext => {
    const part = space.accepted.within(claim(), completeAt(space.whole, step.node));
    return {
      space: part,
      conditions: model.conditions,
      model,
      finder: space.finderIn(part),
      regions: new RegionFinder(part, wording),
      replay,
      fewFire: fewestFiring(model),
      actingRules: new ActionIndex(part, model.rules),
      doubts: new Map(),
    };
  };
  const placed = ({ witness, cells: _, ...finding }: AnalysisFinding): AnalysisFinding => {
    const message = `at node ${quote(step.node)} of the graph, ${finding.message}`;
    const named = { ...finding, node: step.node, message };
    if (!witness) return named;
    const { assumes, ...shown } = space.shown(witness);
    if (!assumes) return { ...named, witness: replay.received(witness), ...shown };
    const { facts = {}, evidence = {} } = inputsAt(graph.graph, witness).nodes.get(step.node) ?? {};
    return { ...named, witness: { facts, evidence, assumes }, ...shown };
  };
  // A formula may well be unknown where an edge brings nothing.
  const isFullyFed = (): Claim => {
    const values = node.feeds.flatMap(({ value, outputs }) => (outputs ? [...outputs.values()] : value));
    const lacking = values.flatMap(({ cases }) => cases.filter(({ term }) => term.kind === "gap"));
    return space.whole.logic.all([node.isEvaluated, ...lacking.map(({ when }) => not(when))]);
  };
  const searches = [
    searchFor(
      RULE_KINDS,
      contextWhere(() => node.isEvaluated),
    ),
    ...(model.pack.facts ? [searchFor(["unknown-formula"], contextWhere(isFullyFed))] : []),
  ];
  const findings: AnalysisFinding[] = [];
  const tried = attempt(() => {
    for (const finding of searches.flatMap((search) => search.findings)) findings.push(placed(finding));
  });
  if (!tried.exact) return { ...tried, inexactKinds: NODE_KINDS, findings };
  const reason = searches.find(({ exact }) => !exact)?.reason;
  if (reason === undefined) return { exact: true, findings };
  return { exact: false, reason, inexactKinds: searches.flatMap(({ inexactKinds = [] }) => inexactKinds), findings };
}

function* results(space: GraphSpace, graph: GraphModel): Generator<ReachableResult> {
  const finder = space.finderIn(space.accepted);
  for (const { decision, claim } of graph.result.endings.values()) {
    const witness = finder.find([claim])?.witness;
    if (!witness) continue;
    if (!witness.assumes) confirmEnding(space.run(graph, witness).result.observation.decision, decision);
    const { disposition, handoffTarget } = decision;
    yield { disposition, ...(handoffTarget && { handoffTarget }), ...space.shown(witness) };
  }
}

/** An error at one node refuses the whole run, so only the first node to refuse is at fault. */
function* refusedValues(space: GraphSpace, graph: GraphModel): Generator<AnalysisFinding> {
  const finder = space.finderIn(space.whole);
  const earlier: Claim[] = [];
  for (const [node, { refusals }] of graph.nodes) {
    for (const [pointer, isRefused] of refusals) {
      const witness = finder.find([isRefused, ...earlier.map(not)])?.witness;
      if (!witness) continue;
      const inputs = inputsAt(graph.graph, witness);
      const finding = {
        kind: "refused-value",
        severity: "warning",
        pointer,
        node,
        inputs: inputsDocument(inputs),
      } as const;
      const message = `the edge can bring a value that node ${quote(node)} refuses`;
      if (witness.assumes) {
        const { facts = {}, evidence = {} } = inputs.nodes.get(node) ?? {};
        yield {
          ...finding,
          witness: { facts, evidence, assumes: witness.assumes },
          message: `possible, but not shown: ${message}`,
        };
        continue;
      }
      const run = trialRun(graph.graph, inputs);
      if (run.ok || run.node !== node) throw unconfirmed();
      yield { ...finding, message: `${message}; on the witness, ${run.refusal.message}` };
    }
    earlier.push(...refusals.values());
  }
}

export interface GraphAnalysisOptions {
  /** Real cases, such as the graph's rows, near which to look for inputs that give a formula some value. */
  readonly cases?: readonly GraphInputs[] | undefined;
  readonly budget?: Budget;
}

export function analyzeWholeGraph(graph: LoadedGraph, options: GraphAnalysisOptions = {}): WholeGraphAnalysis {
  const { cases, budget = new Budget(GRAPH_BUDGET) } = options;
  const dispositions: ReachableResult[] = [];
  const findings: AnalysisFinding[] = [];
  const reasons: string[] = [];
  const inexactKinds = new Set<FindingKind>();
  const doubt = (reason: string, kinds: readonly FindingKind[]): void => {
    reasons.push(reason);
    for (const kind of kinds) inexactKinds.add(kind);
  };
  const tried = attempt(() => {
    const space = new GraphSpace([graph], budget, cases);
    const [model] = space.models as [GraphModel];
    for (const result of results(space, model)) dispositions.push(result);
    if (dispositions.some(({ assumes }) => assumes))
      doubt("no real input was found for a result that seems possible", []);
    for (const finding of refusedValues(space, model)) {
      findings.push(finding);
      if (finding.witness?.assumes) doubt("no real input was found for a possible refused value", [finding.kind]);
    }
    const wording = new Budget(WORDING_BUDGET);
    for (const [name, node] of model.nodes) {
      const found = nodeFindings(space, model, node, wording);
      for (const finding of found.findings) findings.push(finding);
      if (!found.exact) doubt(`at node ${quote(name)}, ${found.reason}`, found.inexactKinds ?? NODE_KINDS);
    }
  });
  if (!tried.exact) doubt(tried.reason, [...NODE_KINDS, "refused-value"]);
  const [reason] = reasons;
  if (reason === undefined) return { exact: true, dispositions, findings };
  return { exact: false, reason, inexactKinds: [...inexactKinds], dispositions, findings };
}
