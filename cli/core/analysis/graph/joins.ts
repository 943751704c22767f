import { quote } from "../../diagnostic/text.ts";
import { describeDisposition } from "../../evaluate/words.ts";
import type { PackLoader } from "../../graph/graph.ts";
import type { Plan } from "../../graph/plan.ts";
import { showValue } from "../../json/stringify.ts";
import type { Pack } from "../../pack/pack.ts";
import type { PackAnalysis } from "../analyze.ts";
import { type AnalysisFinding, type Findings, isExactFor } from "../finding.ts";
import { type EdgeFault, edgeFaults } from "./edge-faults.ts";
import { Examples } from "./examples.ts";

export type GraphAnalysis = Findings;

export interface AnalysedPack {
  readonly pack: Pack;
  readonly analysis: PackAnalysis;
}

/** Without a proof, any declared outcome may be produced. */
function outcomesOf({ pack, analysis }: AnalysedPack): string[] {
  return isExactFor(["unreachable-outcome"], analysis)
    ? analysis.dispositions.flatMap(({ disposition }) => disposition.outcomeId ?? [])
    : pack.outcomes.map(({ id }) => id);
}

function illustrated(fault: EdgeFault, examples: Examples): AnalysisFinding {
  const example = examples.find(fault);
  if (!example) return fault.finding;
  const { node, facts, evidence = {}, observation } = example.receiver;
  const ending = describeDisposition(observation.decision.disposition, observation.decision.handoffTarget);
  const course = `${quote(fault.edge.from)} gives ${showValue(example.fed)} and ${quote(node)} ends in ${ending}`;
  const message = `${fault.finding.message}; on the witness, ${course}`;
  return { ...fault.finding, witness: { facts, evidence }, inputs: example.inputs, message };
}

/** Checks each edge against the packs at its ends. `packs` is by node, and has every node. */
export function analyzeGraph(plan: Plan, packs: ReadonlyMap<string, AnalysedPack>, load: PackLoader): GraphAnalysis {
  const nodes = new Map(Array.from(packs, ([node, each]) => [node, { ...each, outcomes: outcomesOf(each) }]));
  const examples = new Examples(plan, load, nodes);
  const findings: AnalysisFinding[] = [];
  let reason: string | undefined;
  for (const [index, edge] of plan.graph.edges.entries()) {
    const upstream = nodes.get(edge.from);
    const downstream = nodes.get(edge.to);
    if (!upstream || !downstream) throw new RangeError(`edge ${index} joins a node that has no pack`);
    const outputNames = upstream.pack.facts?.outputs.map(({ name }) => name) ?? [];
    const join = { edge, pointer: `/edges/${index}`, outcomes: upstream.outcomes, outputNames, pack: downstream.pack };
    for (const fault of edgeFaults(join)) findings.push(illustrated(fault, examples));
    if (edge.fact !== undefined && !isExactFor(["unreachable-outcome"], upstream.analysis)) {
      reason ??= `the analysis of node ${quote(edge.from)} is not exact: ${upstream.analysis.reason}`;
    }
  }
  return reason === undefined
    ? { exact: true, findings }
    : { exact: false, reason, inexactKinds: ["impossible-value"], findings };
}
