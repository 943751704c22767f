import * as v from "valibot";
import { EXIT, type Failure, type Result, refuse } from "../../core/diagnostic/result.ts";
import { quote } from "../../core/diagnostic/text.ts";
import { ROWS_BYTES } from "../../core/graph/rows.ts";
import { summarize } from "../../core/matrix/run.ts";
import { evaluatorVersionFor } from "../../core/pack/versions.ts";
import { openProject } from "../../workspace/open.ts";
import type { Project } from "../../workspace/project.ts";
import { configField, supportedExtensionsField } from "../common-fields.ts";
import { documentsFault, idArgument, readDocument } from "../documents.ts";
import { CLAIM, TEST_LABEL } from "../envelope.ts";
import { document, flag, type InputOf } from "../field.ts";
import { type Answer, answer, type Context, defineOperation } from "../operation.ts";
import { selectionFields, selectRuns } from "../selection.ts";
import { chooseGraph, graphChoiceFault, graphField, graphIdField, selectGraphs } from "./chosen-graph.ts";
import { planIn, rowsFrom } from "./files.ts";
import { formatMembers, identityOf } from "./identity.ts";
import type { GraphTestReport, GraphTestResult, TestHeader } from "./test-report.ts";
import { suiteRunner, testDeclaredGraphs } from "./test-suites.ts";

const fields = {
  graph: graphField({ argv: "[graph]" }),
  id: graphIdField,
  rows: document({ argv: "--rows <file>", help: "The rows to run against the graph that is named" }),
  ...selectionFields,
  supportedExtensions: supportedExtensionsField,
  includeTraces: flag({
    argv: "--include-traces",
    tool: "include_traces",
    help: "Report the trace of each node that a row compares",
  }),
  config: configField,
};

type Input = InputOf<typeof fields>;
type Outcome = Promise<Result<Answer<GraphTestReport>>>;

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

function conclude(project: Project, { row }: Input, report: GraphTestReport): Result<Answer<GraphTestReport>> {
  const detail = row === undefined ? "no row ran" : `no row matches ${quote(row)}`;
  const exit = report.status === "passed" ? EXIT.ok : EXIT.failed;
  return answer(report.status === "skipped" ? { ...report, detail } : report, exit, { subjects: () => project });
}

function rowsFault({ graph, rows }: Input, context: Context): Failure | undefined {
  if (rows && !graph) return refuse("INVOCATION-ROWS", EXIT.malformed, "--rows needs a graph to run them against");
  if (!graph || rows || idArgument(graph, context)) return undefined;
  const hint = "or name the graph by its id, to run the rows that the project has for it";
  return refuse("INVOCATION-ROWS", EXIT.malformed, "a graph file needs --rows", { hint });
}

async function testOne(input: Input, context: Context): Outcome {
  const chosen = chooseGraph(input, context);
  if (!chosen.ok) return chosen;
  const { project, graph, path, entry } = chosen.value;
  const rowsPath = input.rows && "path" in input.rows ? input.rows.path : entry?.rows;
  if (rowsPath === undefined) {
    const message = `the project has no rows for ${quote(entry?.id ?? path)}`;
    return refuse("INVOCATION-ROWS", EXIT.malformed, message, { hint: "give them with --rows" });
  }
  const file = rowsFrom(
    input.rows ? readDocument(context, input.rows, ROWS_BYTES) : project.folder.read(rowsPath, ROWS_BYTES),
  );
  if (!file.ok) return file;
  const plan = planIn(project, graph);
  if (!plan.ok) return plan;
  const select = selectRuns([graph], () => true, input)[0]?.select;
  const suite = { id: graph.id, plan: plan.value, file: file.value, select };
  const result = await suiteRunner(project, [suite], input, context)(suite);
  if (!result.ok) return result;
  const { status, evaluatorSpecVersion: _, ...run } = result.value;
  return conclude(project, input, {
    ...header(project, status, [result.value]),
    graphPath: path,
    rowsPath,
    ...identityOf(graph),
    ...run,
  });
}

async function testAll(input: Input, context: Context): Outcome {
  const project = openProject(context, input.config);
  if (!project.ok) return project;
  const entries = selectGraphs(project.value, input.id);
  if (!entries.ok) return entries;
  const runs = selectRuns(entries.value, ({ rows }) => rows !== undefined, input);
  const graphs = await testDeclaredGraphs(project.value, runs, input, context);
  if (!graphs.ok) return graphs;
  const { strayFiles, configVersion } = project.value;
  const summary = summarize(graphs.value.map((graph) => graph.summary));
  const failed = strayFiles.length > 0 || graphs.value.some(({ status }) => status === "mismatch");
  const report = {
    ...header(project.value, failed ? "mismatch" : summary.total > 0 ? "passed" : "skipped", graphs.value),
    configVersion,
    summary,
    graphs: graphs.value,
    strayFiles: strayFiles.length > 0 ? strayFiles : undefined,
  };
  return conclude(project.value, input, report);
}

export const operation = defineOperation({
  summary: "Run each graph's rows as a rehearsal, and name the first node that went wrong in those that fail.",
  example: "jpack test-graphs vendor-expense",
  tool: {
    name: "experimental_test_graphs",
    description:
      "Runs the test rows of the project's graphs, and writes nothing. A row that gets another answer than it expects is a `mismatch` in the report, with its place, what each node decided, the `firstWrongNode` and an explanation of that node. Coverage lists what no row expects.",
    output: { summary: v.looseObject({}), graphs: v.array(v.looseObject({})) },
  },
  input: fields,
  run(input, context) {
    const fault =
      graphChoiceFault(input, context) ?? rowsFault(input, context) ?? documentsFault([input.graph, input.rows]);
    return fault ?? (input.graph ? testOne : testAll)(input, context);
  },
});
