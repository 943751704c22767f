import type { Problem } from "../core/diagnostic/finding.ts";
import {
  describeProblem,
  EXIT,
  type Failure,
  ok,
  type Refusal,
  type Result,
  refuse,
} from "../core/diagnostic/result.ts";
import { describeSize, quote } from "../core/diagnostic/text.ts";
import type { PackLoader } from "../core/graph/graph.ts";
import type { GraphRowResult } from "../core/graph/judge.ts";
import type { Plan } from "../core/graph/plan.ts";
import { type GraphRows, ROWS_BYTES } from "../core/graph/rows.ts";
import { type RowsOptions, type RowsRun, testRows } from "../core/graph/test-rows.ts";
import { clip } from "../core/json/short-form.ts";
import { byteLength } from "../core/json/source.ts";
import type { ProbeResult } from "../core/matrix/coverage.ts";
import { type Summary, summarize } from "../core/matrix/run.ts";
import { evaluatorVersionFor } from "../core/pack/versions.ts";
import { chooseGraph, type GraphChoice, selectGraphs } from "./choose.ts";
import { type DocumentRef, readDocument } from "./documents.ts";
import { problemsOf } from "./finding.ts";
import { loadDeclaredGraph, loadGraphRows, loadNodePacks, planIn, rowsFrom } from "./load.ts";
import {
  CLAIM,
  type EntryIdentity,
  entryIdentityOf,
  type FormatMembers,
  formatMembers,
  type GraphIdentity,
  graphIdentityOf,
  TEST_LABEL,
} from "./members.ts";
import { type GraphEntry, type Project, rowFilesOf, type StrayFile } from "./project.ts";
import { type Selected, type Selection, selectRuns, withoutSuccesses } from "./selection.ts";
import type { GateMembers } from "./test-gates.ts";
import { hasGates, type PackTest, type TestGates } from "./test-packs.ts";
import { type Answer, answer, cancelled, type Workspace } from "./workspace.ts";

export interface GraphTestResult extends Pick<PackTest, "exact" | "strength" | "unmetRequirements"> {
  readonly status: "passed" | "mismatch" | "skipped";
  readonly evaluatorSpecVersion?: string | undefined;
  readonly summary: Summary;
  /** Left out if the graph has no rows, or something would not load. */
  readonly rows?: readonly GraphRowResult[] | undefined;
  readonly coverage?: readonly ProbeResult[] | undefined;
  readonly detail?: string | undefined;
  /** What is wrong with the graph, its rows file or its packs, each with its place. */
  readonly problems?: readonly Problem[] | undefined;
}

export interface GraphTest extends EntryIdentity, GraphTestResult {}

export interface TestHeader extends FormatMembers, Omit<GateMembers, "strength"> {
  readonly status: GraphTestResult["status"];
  readonly experimental: true;
  readonly conformanceClaimReference: string;
  readonly label: string;
  readonly evaluatorSpecVersion: string;
}

/** For a graph given as an argument. */
export interface OneGraphReport extends TestHeader, GraphIdentity, Omit<GraphTestResult, "evaluatorSpecVersion"> {
  readonly graphPath: string;
  readonly rowsPath: string;
}

/** For the project's graphs. */
export interface GraphWalkReport extends TestHeader, GateMembers {
  readonly configVersion: string;
  readonly summary: Summary;
  readonly graphs: readonly GraphTest[];
  readonly strayFiles?: readonly StrayFile[] | undefined;
  readonly detail?: string | undefined;
}

export type GraphTestReport = OneGraphReport | GraphWalkReport;

/** Lets a reporter treat both forms alike. */
export function testedGraphs(report: GraphTestReport): readonly GraphTest[] {
  return "graphs" in report ? report.graphs : [{ ...report, id: report.graphId, path: report.graphPath }];
}

export type GraphTestOptions = Pick<RowsOptions, "supportedExtensions" | "includeTraces" | "onRun"> & {
  readonly gates?: TestGates | undefined;
  /** Told what there is to say of a spreadsheet, for stderr. */
  readonly note?: (notes: readonly string[]) => void;
};

/** A graph that is ready to be tested. */
export interface Suite {
  readonly id: string;
  readonly plan: Plan;
  readonly file: GraphRows;
  readonly select: RowsOptions["select"];
}

const ROWS_BETWEEN_PAUSES = 200;
const DETAIL_BYTES = 4096;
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

function tooLarge(limit: number): Failure {
  const hint = "test one graph with `graph_id`, leave out traces, or use the command line";
  const message = `the report is larger than ${describeSize(limit)}`;
  return refuse("RESOURCE-REPORT-BYTE-LIMIT", EXIT.io, message, { hint });
}

/** Runs suites one after another, with progress counted in rows over all of `suites`. */
function suiteRunner(
  project: Project,
  suites: readonly Suite[],
  options: GraphTestOptions,
  { proceed, reportBytes, omitPassedRows }: Workspace,
): (suite: Suite) => Promise<Result<GraphTestResult>> {
  const total = suites.reduce((sum, { file }) => sum + file.rows.length, 0);
  let [done, bytes] = [0, 0];
  return async (suite) => {
    const { id, plan, file, select } = suite;
    options.note?.(file.notes ?? []);
    const load = await loadNodePacks(project, plan.graph);
    const steps = testRows(plan, file, { ...options, load, select, omitPassedRows });
    for (let ran = 0; ; ran++) {
      const pause = ran % ROWS_BETWEEN_PAUSES === 0 && ran < file.rows.length;
      if (pause && !(await proceed(done + ran, total, id))) return cancelled();
      const step = steps.next();
      if (step.done) {
        done += file.rows.length;
        const result = resultOf(plan, step.value, load);
        const { gates, supportedExtensions } = options;
        if (!gates || !hasGates(gates)) return ok(result);
        const { applyGraphGates } = await import("./graph-gates.ts");
        return applyGraphGates(result, suite, load, { ...gates, supportedExtensions }, () => proceed(done, total, id));
      }
      if (reportBytes === undefined) continue;
      bytes += byteLength(JSON.stringify(step.value));
      if (bytes > reportBytes) return tooLarge(reportBytes);
    }
  };
}

function unloaded(refusal: Refusal): GraphTestResult {
  const detail = clip(describeProblem(refusal), DETAIL_BYTES);
  return { status: "mismatch", summary: NO_ROWS, detail, problems: problemsOf(refusal) };
}

async function prepare(project: Project, { entry, select }: Selected<GraphEntry>): Promise<[GraphTest, Suite?]> {
  if (entry.rows === undefined) {
    return [{ ...entryIdentityOf(entry), status: "skipped", summary: NO_ROWS, detail: "the graph has no rows" }];
  }
  const graph = loadDeclaredGraph(project, entry);
  const name = entryIdentityOf(entry, graph);
  if (!graph.ok) return [{ ...name, ...unloaded(graph.refusal) }];
  const file = await loadGraphRows(project, graph.value, rowFilesOf(entry));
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
  options: GraphTestOptions,
  workspace: Workspace,
): Promise<Result<GraphTest[]>> {
  const prepared = await Promise.all(runs.map((run) => prepare(project, run)));
  const runSuite = suiteRunner(
    project,
    prepared.flatMap(([, suite]) => suite ?? []),
    options,
    workspace,
  );
  const graphs: GraphTest[] = [];
  for (const [untested, suite] of prepared) {
    const result = suite ? await runSuite(suite) : ok({});
    if (!result.ok) return result;
    graphs.push({ ...untested, ...result.value });
  }
  return ok(graphs);
}

export interface TestGraphsOptions extends GraphChoice, Selection, GraphTestOptions {
  readonly rows: DocumentRef | undefined;
  readonly failuresOnly?: boolean;
}

type Answered = Promise<Result<Answer<GraphTestReport>>>;

function header(project: Project, status: TestHeader["status"], results: readonly GraphTestResult[]): TestHeader {
  return {
    status,
    experimental: true,
    conformanceClaimReference: CLAIM,
    label: TEST_LABEL,
    ...formatMembers(project),
    evaluatorSpecVersion: evaluatorVersionFor(results.map((result) => result.evaluatorSpecVersion)),
  };
}

function conclude(
  project: Project,
  { row }: TestGraphsOptions,
  report: GraphTestReport,
): Result<Answer<GraphTestReport>> {
  const detail = row === undefined ? "no row ran" : `no row matches ${quote(row)}`;
  const exit = report.status === "passed" ? EXIT.ok : EXIT.failed;
  return answer(report.status === "skipped" ? { ...report, detail } : report, exit, { subjects: () => project });
}

async function testOne(input: TestGraphsOptions, workspace: Workspace): Answered {
  const chosen = chooseGraph(input, workspace);
  if (!chosen.ok) return chosen;
  const { project, graph, path, entry } = chosen.value;
  const rowsPath = input.rows && "path" in input.rows ? input.rows.path : entry?.rows;
  if (rowsPath === undefined) {
    const message = `the project has no rows for ${quote(entry?.id ?? path)}`;
    return refuse("INVOCATION-ROWS", EXIT.malformed, message, { hint: "give them with --rows" });
  }
  const file = input.rows
    ? await rowsFrom(readDocument(workspace, input.rows, ROWS_BYTES), project, graph)
    : await loadGraphRows(project, graph, entry ? rowFilesOf(entry) : []);
  if (!file.ok) return file;
  const plan = planIn(project, graph);
  if (!plan.ok) return plan;
  const select = selectRuns([graph], () => true, input)[0]?.select;
  const suite = { id: graph.id, plan: plan.value, file: file.value, select };
  const result = await suiteRunner(project, [suite], input, workspace)(suite);
  if (!result.ok) return result;
  const {
    status,
    evaluatorSpecVersion: _,
    ...run
  } = input.failuresOnly ? withoutSuccesses(result.value) : result.value;
  return conclude(project, input, {
    ...header(project, status, [result.value]),
    minCoverage: input.gates?.minCoverage,
    requireBoundaries: input.gates?.requireBoundaries || undefined,
    graphPath: path,
    rowsPath,
    ...graphIdentityOf(graph),
    ...run,
  });
}

async function testAll(input: TestGraphsOptions, workspace: Workspace): Answered {
  const project = workspace.project();
  if (!project.ok) return project;
  const entries = selectGraphs(project.value, input.id);
  if (!entries.ok) return entries;
  const runs = selectRuns(entries.value, ({ rows }) => rows !== undefined, input);
  const graphs = await testDeclaredGraphs(project.value, runs, input, workspace);
  if (!graphs.ok) return graphs;
  const { strayFiles, configVersion } = project.value;
  const summary = summarize(graphs.value.map((graph) => graph.summary));
  const failed = strayFiles.length > 0 || graphs.value.some(({ status }) => status === "mismatch");
  const report = {
    ...header(project.value, failed ? "mismatch" : summary.total > 0 ? "passed" : "skipped", graphs.value),
    ...(input.gates &&
      hasGates(input.gates) &&
      (await import("./test-gates.ts")).gateMembers(input.gates, graphs.value)),
    configVersion,
    summary,
    graphs: input.failuresOnly ? graphs.value.map(withoutSuccesses) : graphs.value,
    strayFiles: strayFiles.length > 0 ? strayFiles : undefined,
  };
  return conclude(project.value, input, report);
}

/** The graph that is named, or else all of the project's. */
export async function testGraphs(options: TestGraphsOptions, workspace: Workspace): Answered {
  const notes: string[] = [];
  const input = { ...options, note: (more: readonly string[]) => void notes.push(...more) };
  const tested = await (options.graph ? testOne(input, workspace) : testAll(input, workspace));
  return tested.ok ? ok({ ...tested.value, notes }) : tested;
}
