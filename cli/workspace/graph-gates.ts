import { type LoadedGraph, loadedGraph } from "../core/analysis/graph/loaded-graph.ts";
import { boundaryCoverage, markUnreachableIn } from "../core/analysis/graph/probes.ts";
import { type GraphVariantResult, judgeGraphVariants } from "../core/analysis/graph/strength.ts";
import { planVariants, type Strength, skippedStrength, tally } from "../core/analysis/strength/strength.ts";
import type { Variant } from "../core/analysis/strength/variants.ts";
import { ok, type Result } from "../core/diagnostic/result.ts";
import type { PackLoader } from "../core/graph/graph.ts";
import { judgeGraphRow } from "../core/graph/judge.ts";
import type { GraphRow } from "../core/graph/rows.ts";
import { runCase } from "../core/graph/run.ts";
import { inputsOfRows } from "./own-rows.ts";
import { underGates } from "./test-gates.ts";
import type { GraphTestResult, Suite } from "./test-graphs.ts";
import { mostVariantsOf, type TestGates } from "./test-packs.ts";
import { type Proceed, stepThrough } from "./workspace.ts";

export interface GraphGates extends TestGates {
  readonly supportedExtensions?: readonly string[] | undefined;
}

/** It takes in all the rows, even where only some were selected to run. */
function* strengthOf(
  graph: LoadedGraph | undefined,
  rows: readonly GraphRow[],
  { maxVariants, supportedExtensions }: GraphGates,
): Generator<number, Result<Strength>> {
  if (!graph) return ok(skippedStrength("one of its packs cannot be evaluated"));
  const fails = (row: GraphRow): boolean =>
    judgeGraphRow(row, runCase(graph.plan, row, { load: graph.load, supportedExtensions })).status === "mismatch";
  if (rows.some(fails)) return ok(skippedStrength("its rows must all pass first"));
  const variants = new Map<string, Variant[]>();
  for (const [id, pack] of graph.packs) {
    const own = planVariants(id, pack, maxVariants ?? mostVariantsOf(pack));
    if (!own.ok) return own;
    variants.set(id, own.value);
  }
  const total = [...variants.values()].flat().length;
  const results: GraphVariantResult[] = [];
  for (const each of judgeGraphVariants(graph, variants, rows, inputsOfRows(graph, rows), supportedExtensions)) {
    if (results.push(each) < total) yield results.length / total;
  }
  return ok({ status: "ran", counts: tally(results), variants: results });
}

/** A graph's result, with its thresholds and unreachable probes, its strength, and the requirements that it misses. */
export async function applyGraphGates(
  result: GraphTestResult,
  { plan, file }: Suite,
  load: PackLoader,
  gates: GraphGates,
  proceed: Proceed,
): Promise<Result<GraphTestResult>> {
  const loaded = loadedGraph(plan, load);
  const graph = loaded.ok ? loaded.value : undefined;
  const strength = gates.strength ? await stepThrough(strengthOf(graph, file.rows, gates), proceed) : undefined;
  if (strength && !strength.ok) return strength;
  const proven = graph && markUnreachableIn(graph, [...(result.coverage ?? []), ...boundaryCoverage(graph, file.rows)]);
  return ok(underGates(result, gates, proven, strength?.value));
}
