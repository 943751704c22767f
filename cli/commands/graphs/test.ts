import * as v from "valibot";
import { CAUSE, causeOf } from "../../core/diagnostic/finding.ts";
import { EXIT, type Failure, refuse } from "../../core/diagnostic/result.ts";
import { sanitize } from "../../core/diagnostic/text.ts";
import type { GraphRowResult } from "../../core/graph/judge.ts";
import { type Context, defineCommand } from "../../door/command.ts";
import { document, flag, type InputOf } from "../../door/field.ts";
import { describeStrength, gateBlocks } from "../../report/analysis/gates.ts";
import { ciFormats } from "../../report/ci-formats.ts";
import type { Formats } from "../../report/formats.ts";
import { graphRowLines } from "../../report/graph-rows.ts";
import { columns, page } from "../../report/layout.ts";
import { problemLines } from "../../report/problem.ts";
import {
  describeCoverage,
  describeRows,
  failedRowBlocks,
  statusMark,
  strayFileBlocks,
  summaryLine,
} from "../../report/rows.ts";
import type { View } from "../../report/view.ts";
import { documentsFault, idArgument } from "../../workspace/documents.ts";
import { type GraphTest, type GraphTestReport, testedGraphs, testGraphs } from "../../workspace/test-graphs.ts";
import {
  configField,
  failuresOnlyField,
  graphChoiceFault,
  graphField,
  graphIdField,
  selectionFields,
  supportedExtensionsField,
} from "../fields.ts";
import { gateFault, gateFields } from "../gate-fields.ts";

const fields = {
  graph: graphField({ argv: "[graph]" }),
  id: graphIdField,
  rows: document({ argv: "--rows <file>", help: "The rows to run against the graph that is named" }),
  ...selectionFields,
  failuresOnly: failuresOnlyField,
  supportedExtensions: supportedExtensionsField,
  ...gateFields,
  includeTraces: flag({
    argv: "--include-traces",
    tool: "include_traces",
    help: "Report the trace of each node that a row compares",
  }),
  config: configField,
};

function rowsFault({ graph, rows }: InputOf<typeof fields>, context: Context): Failure | undefined {
  if (rows && !graph) return refuse("INVOCATION-ROWS", EXIT.malformed, "--rows needs a graph to run them against");
  if (!graph || rows || idArgument(graph, context)) return undefined;
  const hint = "or name the graph by its id, to run the rows that the project has for it";
  return refuse("INVOCATION-ROWS", EXIT.malformed, "a graph file needs --rows", { hint });
}

function failureBlocks({ id, rows = [], problems = [] }: GraphTest, view: View): string[][] {
  // A pack that is unreadable or invalid fails the rows that reach it for one reason, which is among the problems.
  const isEcho = ({ actualErrorClass, [CAUSE]: cause }: GraphRowResult): boolean =>
    problems.length > 0 &&
    (actualErrorClass === "pack-not-conformant" ||
      problems.some((problem) => cause && causeOf(problem) === causeOf(cause)));
  const failed = rows.filter((row) => row.status === "mismatch" && !isEcho(row));

  return [
    ...problems.map((problem) => problemLines(problem, view)),
    ...failedRowBlocks(id, failed, (row) => graphRowLines(id, row, view)),
  ];
}

function overviewRow({ id, status, summary, coverage, detail, problems, strength }: GraphTest, view: View): string[] {
  const outcome = summary.total > 0 ? describeRows(summary) : problems ? "did not load" : sanitize(detail ?? "");
  return [
    statusMark(status, view),
    sanitize(id),
    outcome,
    view.faint(describeCoverage(coverage)),
    describeStrength(strength),
  ];
}

const formats: Formats<GraphTestReport> = {
  ...ciFormats<GraphTestReport>("test-graphs", ({ graphResults }) => graphResults),
  hidesPassedRows: true,
  human: (report, view) =>
    page(
      ...strayFileBlocks("graphs" in report ? report.strayFiles : [], view),
      ...testedGraphs(report).flatMap((graph) => failureBlocks(graph, view)),
      ...testedGraphs(report).flatMap((graph) => gateBlocks(graph, view)),
      columns(testedGraphs(report).map((graph) => overviewRow(graph, view))),
      [summaryLine(report, view)],
    ),
};

export const command = defineCommand({
  summary: "Run each graph's rows as a rehearsal, and explain those that fail.",
  example: "jpack test-graphs vendor-expense",
  tool: {
    name: "experimental_test_graphs",
    description:
      "Runs the test rows of the project's graphs, and writes nothing. A row that gets another answer than it expects is a `mismatch` in the report, with its place, what each node decided, the `firstWrongNode` if the row shows which it was, and an explanation. Coverage lists what no row expects. Set `failures_only`, unless you need the passing rows.",
    output: { summary: v.looseObject({}), graphs: v.array(v.looseObject({})) },
  },
  input: fields,
  run(input, context) {
    const fault =
      graphChoiceFault(input, context) ??
      gateFault(input, context) ??
      rowsFault(input, context) ??
      documentsFault([input.graph, input.rows]);
    return fault ?? testGraphs({ ...input, gates: input }, context);
  },
  formats,
  isWatchable: true,
});
