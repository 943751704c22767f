import { ok, type Result } from "../../diagnostic/result.ts";
import type { GraphInputs } from "../../graph/inputs.ts";
import { type GraphRun, runGraph } from "../../graph/run.ts";
import { type CaseCounts, changesBetween, type Difference, sideOf } from "../compare/cases.ts";
import { handoffsMoved } from "./compare-graphs.ts";
import type { LoadedGraph } from "./loaded-graph.ts";

/** A real case, as each version of a graph takes it. */
export interface ComparedCase {
  readonly id: string;
  readonly old: Result<GraphInputs>;
  readonly new: Result<GraphInputs>;
}

export interface GraphCaseRun {
  readonly counts: CaseCounts;
  readonly differences: readonly Difference[];
  /** Whether either version gives any of the cases an outcome. */
  readonly hasOutcome: boolean;
}

export function compareGraphCases(
  old: LoadedGraph,
  next: LoadedGraph,
  cases: Iterable<ComparedCase>,
  supportedExtensions: readonly string[] = [],
): GraphCaseRun {
  const run = ({ plan, load }: LoadedGraph, inputs: Result<GraphInputs>): Result<GraphRun> =>
    inputs.ok ? runGraph(plan, inputs.value, { load, supportedExtensions }) : inputs;
  const sideFor = (answer: Result<GraphRun>) =>
    sideOf(answer.ok ? ok(answer.value.result.observation.decision) : answer);
  const differences: Difference[] = [];
  let count = 0;
  let unresolvedUnderBoth = 0;
  let hasOutcome = false;
  for (const each of cases) {
    count++;
    const before = run(old, each.old);
    const after = run(next, each.new);
    const sides = { old: sideFor(before), new: sideFor(after) };
    const kinds = [sides.old, sides.new].map((side) => "disposition" in side && side.disposition.kind);
    if (kinds.every((kind) => kind === "unresolved")) unresolvedUnderBoth++;
    hasOutcome ||= kinds.includes("outcome");
    const handoffs = before.ok && after.ok ? handoffsMoved(before.value, after.value) : [];
    const changed = [...changesBetween(sides.old, sides.new), ...(handoffs.length > 0 ? ["handoffs"] : [])];
    if (changed.length > 0) differences.push({ id: each.id, changed, ...sides });
  }
  const different = differences.length;
  return { counts: { count, same: count - different, different, unresolvedUnderBoth }, differences, hasOutcome };
}
