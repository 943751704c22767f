import { sanitize } from "../../core/diagnostic/text.ts";
import { describeDisposition } from "../../core/evaluate/words.ts";
import type { GraphRowResult } from "../../core/graph/judge.ts";
import { type GraphTest, type GraphTestReport, testedGraphs } from "../../operations/graphs/test-report.ts";
import { ciFormats } from "../ci/formats.ts";
import { explanationLines } from "../explanation.ts";
import type { Formats } from "../formats.ts";
import { columns, indent, page } from "../layout.ts";
import { problemLines } from "../problem.ts";
import {
  describeCoverage,
  describeRows,
  failedRowBlocks,
  failedRowLines,
  statusMark,
  strayFileBlocks,
  summaryLine,
} from "../rows.ts";
import type { View } from "../view.ts";

/** What each node of a failing row decided, which went wrong first, and why. */
export function nodeLines(row: GraphRowResult, view: View): string[] {
  const { firstWrongNode: wrong, decisions = [] } = row;
  const decided = decisions.map(({ node, disposition, handoffTarget }) => [
    node === wrong?.node ? view.bad(node) : node,
    describeDisposition(disposition, handoffTarget),
  ]);
  const why = wrong && !row.detail?.endsWith(wrong.detail) ? `: ${sanitize(wrong.detail)}` : "";
  return [
    ...(decided.length > 0 ? [view.faint("the nodes decided"), ...indent(columns(decided))] : []),
    ...(wrong ? [`first wrong node: ${view.strong(wrong.node)} (pack ${wrong.pack})${why}`] : []),
    ...indent(explanationLines(row, view)),
  ];
}

export function graphRowLines(owner: string, row: GraphRowResult, view: View): string[] {
  const { id, detail, location } = row;
  return [...failedRowLines(owner, { id, detail, location }, view), ...indent(nodeLines(row, view))];
}

function failureBlocks({ id, rows = [], problems = [] }: GraphTest, view: View): string[][] {
  // A pack that is unreadable or invalid fails the rows that reach it for one reason, which is among the problems.
  const isEcho = ({ actualErrorClass, detail }: GraphRowResult): boolean =>
    problems.length > 0 &&
    (actualErrorClass === "pack-not-conformant" || problems.some(({ message }) => detail?.includes(message)));
  const failed = rows.filter((row) => row.status === "mismatch" && !isEcho(row));

  return [
    ...problems.map((problem) => problemLines(problem, view)),
    ...failedRowBlocks(id, failed, (row) => graphRowLines(id, row, view)),
  ];
}

function overviewRow({ id, status, summary, coverage, detail, problems }: GraphTest, view: View): string[] {
  const outcome = summary.total > 0 ? describeRows(summary) : problems ? "did not load" : sanitize(detail ?? "");
  return [statusMark(status, view), sanitize(id), outcome, view.faint(describeCoverage(coverage))];
}

export const formats: Formats<GraphTestReport> = {
  ...ciFormats<GraphTestReport>("test-graphs", ({ graphResults }) => graphResults),
  hidesPassedRows: true,
  human: (report, view) =>
    page(
      ...strayFileBlocks("graphs" in report ? report.strayFiles : [], view),
      ...testedGraphs(report).flatMap((graph) => failureBlocks(graph, view)),
      columns(testedGraphs(report).map((graph) => overviewRow(graph, view))),
      [summaryLine(report, view)],
    ),
};
