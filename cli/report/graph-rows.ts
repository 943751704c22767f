import { listed, quote, sanitize } from "../core/diagnostic/text.ts";
import { describeDisposition } from "../core/evaluate/words.ts";
import type { GraphRowResult } from "../core/graph/judge.ts";
import { explanationLines } from "./explanation.ts";
import { columns, indent } from "./layout.ts";
import { failedRowLines } from "./rows.ts";
import type { View } from "./view.ts";

/** For a row that does not show which node went wrong first. */
export function describeSuspects(suspects: readonly string[]): string {
  return `the row does not show whether ${listed(suspects.map(quote), "or")} went wrong first`;
}

/** What each node of a failing row decided, which went wrong first, and why. */
export function nodeLines(row: GraphRowResult, view: View): string[] {
  const { firstWrongNode: wrong, suspectNodes, decisions = [] } = row;
  const decided = decisions.map(({ node, disposition, handoffTarget }) => [
    node === wrong?.node ? view.bad(node) : node,
    describeDisposition(disposition, handoffTarget),
  ]);
  const why = wrong && !row.detail?.endsWith(wrong.detail) ? `: ${sanitize(wrong.detail)}` : "";
  return [
    ...(decided.length > 0 ? [view.faint("the nodes decided"), ...indent(columns(decided))] : []),
    ...(wrong ? [`first wrong node: ${view.strong(wrong.node)} (pack ${wrong.pack})${why}`] : []),
    ...(suspectNodes
      ? [describeSuspects(suspectNodes), `${view.strong(suspectNodes.at(-1) ?? "")} decided as it did`]
      : []),
    ...indent(explanationLines(row, view)),
  ];
}

export function graphRowLines(owner: string, row: GraphRowResult, view: View): string[] {
  const { id, detail, location } = row;
  return [...failedRowLines(owner, { id, detail, location }, view), ...indent(nodeLines(row, view))];
}
