import {
  describeProblem,
  EXIT,
  type Failure,
  ok,
  type Refusal,
  type Result,
  refuse,
} from "../../core/diagnostic/result.ts";
import { describeSize } from "../../core/diagnostic/text.ts";
import type { PackLoader } from "../../core/graph/graph.ts";
import type { Plan } from "../../core/graph/plan.ts";
import { type GraphRows, ROWS_BYTES } from "../../core/graph/rows.ts";
import { type RowsOptions, type RowsRun, testRows } from "../../core/graph/test-rows.ts";
import { MIB } from "../../core/json/limits.ts";
import { clip } from "../../core/json/short-form.ts";
import { byteLength } from "../../core/json/source.ts";
import { evaluatorVersionFor } from "../../core/pack/versions.ts";
import type { GraphEntry, Project } from "../../workspace/project.ts";
import { type Context, cancelled } from "../operation.ts";
import { problemsOf } from "../problems.ts";
import type { Selected } from "../selection.ts";
import { loadDeclaredGraph, packLoader, planIn, rowsFrom } from "./files.ts";
import { entryIdentityOf } from "./identity.ts";
import type { GraphTest, GraphTestResult } from "./test-report.ts";

export type TestOptions = Pick<RowsOptions, "supportedExtensions" | "includeTraces">;

/** A graph that is ready to be tested. */
export interface Suite {
  readonly id: string;
  readonly plan: Plan;
  readonly file: GraphRows;
  readonly select: RowsOptions["select"];
}

const ROWS_BETWEEN_PAUSES = 200;
const DETAIL_BYTES = 4096;
const TOOL_REPORT_BYTES = 16 * MIB;
const NO_ROWS = { total: 0, passed: 0, mismatched: 0 };

function resultOf({ steps }: Plan, run: RowsRun, load: PackLoader): GraphTestResult {
  const { total, mismatched } = run.summary;
  const packs = [...new Set(steps.map(({ pack }) => pack))].map(load);
  const evaluators = packs.map((loaded) => (loaded.ok ? loaded.value.evaluator : loaded));
  const problems = evaluators.flatMap((evaluator) => (evaluator.ok ? [] : problemsOf(evaluator.refusal)));
  return {
    status: mismatched > 0 ? "mismatch" : total > 0 ? "passed" : "skipped",
    evaluatorSpecVersion: evaluatorVersionFor(packs.map((loaded) => (loaded.ok ? loaded.value.specVersion : ""))),
    ...run,
    detail: total === 0 ? "no row was selected" : undefined,
    problems: mismatched > 0 && problems.length > 0 ? problems : undefined,
  };
}

function tooLarge(): Failure {
  const hint = "test one graph with `graph_id`, leave out traces, or use the command line";
  const message = `the report is larger than ${describeSize(TOOL_REPORT_BYTES)}`;
  return refuse("RESOURCE-REPORT-BYTE-LIMIT", EXIT.io, message, { hint });
}

/** Runs suites one after another, with progress counted in rows over all of `suites`. */
export function suiteRunner(
  project: Project,
  suites: readonly Suite[],
  options: TestOptions,
  { proceed, door, omitPassedRows }: Context,
): (suite: Suite) => Promise<Result<GraphTestResult>> {
  const load = packLoader(project);
  const total = suites.reduce((sum, { file }) => sum + file.rows.length, 0);
  let [done, bytes] = [0, 0];
  return async ({ id, plan, file, select }) => {
    const steps = testRows(plan, file, { ...options, load, select, omitPassedRows });
    for (let ran = 0; ; ran++) {
      const pause = ran % ROWS_BETWEEN_PAUSES === 0 && ran < file.rows.length;
      if (pause && !(await proceed(done + ran, total, id))) return cancelled();
      const step = steps.next();
      if (step.done) {
        done += file.rows.length;
        return ok(resultOf(plan, step.value, load));
      }
      if (door === "mcp") bytes += byteLength(JSON.stringify(step.value));
      if (bytes > TOOL_REPORT_BYTES) return tooLarge();
    }
  };
}

function unloaded(refusal: Refusal): GraphTestResult {
  const detail = clip(describeProblem(refusal), DETAIL_BYTES);
  return { status: "mismatch", summary: NO_ROWS, detail, problems: problemsOf(refusal) };
}

function prepare(project: Project, { entry, select }: Selected<GraphEntry>): [GraphTest, Suite?] {
  if (entry.rows === undefined) {
    return [{ ...entryIdentityOf(entry), status: "skipped", summary: NO_ROWS, detail: "the graph has no rows" }];
  }
  const graph = loadDeclaredGraph(project, entry);
  const name = entryIdentityOf(entry, graph);
  if (!graph.ok) return [{ ...name, ...unloaded(graph.refusal) }];
  const file = rowsFrom(project.folder.read(entry.rows, ROWS_BYTES));
  if (!file.ok) return [{ ...name, ...unloaded(file.refusal) }];
  const plan = planIn(project, graph.value);
  if (!plan.ok) return [{ ...name, ...unloaded(plan.refusal) }];
  return [
    { ...name, status: "skipped", summary: NO_ROWS },
    { id: entry.id, plan: plan.value, file: file.value, select },
  ];
}

/** A file that will not load makes its graph a mismatch. Only cancellation and the size of the report are failures. */
export async function testDeclaredGraphs(
  project: Project,
  runs: readonly Selected<GraphEntry>[],
  options: TestOptions,
  context: Context,
): Promise<Result<GraphTest[]>> {
  const prepared = runs.map((run) => prepare(project, run));
  const runSuite = suiteRunner(
    project,
    prepared.flatMap(([, suite]) => suite ?? []),
    options,
    context,
  );
  const graphs: GraphTest[] = [];
  for (const [untested, suite] of prepared) {
    const result = suite ? await runSuite(suite) : ok({});
    if (!result.ok) return result;
    graphs.push({ ...untested, ...result.value });
  }
  return ok(graphs);
}
