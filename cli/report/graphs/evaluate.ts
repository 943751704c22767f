import { listed, quote } from "../../core/diagnostic/text.ts";
import { describePath } from "../../core/evaluate/words.ts";
import type { GraphEvaluationReport, NodeReport } from "../../operations/graphs/evaluation-report.ts";
import { explanationLines } from "../explanation.ts";
import type { Formats } from "../formats.ts";
import { indent, page } from "../layout.ts";
import { decisionHeadline } from "../packs/evaluate.ts";
import type { View } from "../view.ts";

function nodeLines(report: NodeReport, view: View): string[] {
  const fed = [
    ...report.factFeeds.map(({ from, pointer, value }) =>
      value === undefined
        ? `${describePath(pointer)} is missing, because ${from} gave no outcome`
        : `${describePath(pointer)} is "${value}", from ${from}`,
    ),
    ...report.evidenceFeeds.map(({ from, requirement, state }) =>
      state === "present"
        ? `evidence ${requirement} is present, from ${from}`
        : `evidence ${requirement} is ${state}, because ${from} gave no outcome`,
    ),
  ];
  return [
    `${view.strong(report.node)} ${view.faint(`(pack ${report.pack})`)}  ${decisionHeadline(report, view)}`,
    ...indent([...(fed.length > 0 ? [view.faint("fed"), ...indent(fed)] : []), ...explanationLines(report, view)]),
  ];
}

export const formats: Formats<GraphEvaluationReport> = {
  human(report, view) {
    // An outcome at the result must not hide that another node wants a person.
    const others = report.handoffs.filter(({ node }) => node !== report.resultNode).map(({ node }) => quote(node));
    return page(
      [
        decisionHeadline(report, view) + (report.rehearsal ? view.faint("  (rehearsal)") : ""),
        ...(others.length > 0 ? [view.warn(`a handoff is requested by ${listed(others)}`)] : []),
      ],
      ...report.nodes.map((node) => nodeLines(node, view)),
    );
  },
};
