import { briefFailures, MOST_EXPLAINED } from "../matrix/brief.ts";
import type { ProbeResult } from "../matrix/coverage.ts";
import type { RunOptions as SelectionOptions, Summary } from "../matrix/run.ts";
import { graphCoverage } from "./coverage.ts";
import { diagnoseRow } from "./diagnose.ts";
import { type GraphRowResult, judgeGraphRow } from "./judge.ts";
import type { Plan } from "./plan.ts";
import type { GraphRow, GraphRows } from "./rows.ts";
import { type NodeRun, type RunOptions, runCase } from "./run.ts";

export interface RowsOptions extends RunOptions, SelectionOptions {
  readonly includeTraces?: boolean | undefined;
  /** Told of the nodes that each row reached. */
  readonly onRun?: ((plan: Plan, row: GraphRow, nodes: readonly NodeRun[]) => void) | undefined;
}

export interface RowsRun {
  readonly summary: Summary;
  readonly rows: readonly GraphRowResult[];
  readonly coverage?: readonly ProbeResult[];
}

/** Yields after each row that it runs, so that the caller can report progress or stop. */
export function* testRows(plan: Plan, file: GraphRows, options: RowsOptions): Generator<GraphRowResult, RowsRun> {
  const rows: GraphRowResult[] = [];
  const brief = briefFailures();
  let total = 0;
  let mismatched = 0;
  for (const [index, row] of file.rows.entries()) {
    if (options.select && !options.select(row.id)) continue;
    const answer = runCase(plan, row, options, (pointer, part) => file.locate(index, pointer, part));
    options.onRun?.(plan, row, (answer.ok ? answer.value.nodes : answer.nodes) ?? []);
    let result = judgeGraphRow(row, answer, options.includeTraces);
    total++;
    if (result.status === "mismatch") {
      const { firstWrongNode, ...why } = diagnoseRow(plan.graph, row, answer);
      const location = file.locate(index);
      result =
        ++mismatched > MOST_EXPLAINED
          ? brief({ ...result, firstWrongNode }, location)
          : { ...result, location, firstWrongNode, ...why };
    }
    if (result.status === "mismatch" || !options.omitPassedRows) rows.push(result);
    yield result;
  }
  const coverage = graphCoverage(plan, file.rows, options);
  return { summary: { total, passed: total - mismatched, mismatched }, rows, ...(coverage.length > 0 && { coverage }) };
}
