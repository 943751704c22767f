import { sanitize } from "../../core/diagnostic/text.ts";
import { mermaidOf } from "../../core/graph/mermaid.ts";
import type { Feed } from "../../core/graph/outline.ts";
import { defineCommand } from "../../door/command.ts";
import type { Formats } from "../../report/formats.ts";
import { indent, page } from "../../report/layout.ts";
import type { View } from "../../report/view.ts";
import { type ExplainedStep, explainGraph, type GraphExplanation } from "../../workspace/list-graphs.ts";
import { configField, graphField } from "../fields.ts";

function describeFeed(feed: Feed): string {
  if ("needsOutcome" in feed)
    return `it is evaluated only if ${feed.from} gives an outcome, and else takes its disposition`;
  if ("outputs" in feed) return `${sanitize(feed.outputs)} holds the outputs of ${feed.from}`;
  return "fact" in feed
    ? `${sanitize(feed.fact)} is the outcome of ${feed.from}`
    : `evidence ${feed.evidence} is present if ${feed.from} gives an outcome, else ${feed.onUnresolved}`;
}

function stepLines({ order, node, pack, packVersion, path, detail, feeds }: ExplainedStep, view: View): string[] {
  return [
    `${order}. ${view.strong(node)}  pack ${pack} ${sanitize(packVersion)}  ${view.accent(sanitize(path))}`,
    ...indent([...(detail ? [view.warn(sanitize(detail))] : []), ...feeds.map(describeFeed)], 3),
  ];
}

const formats: Formats<GraphExplanation> = {
  human: ({ graphId, graphVersion, graphPath, resultNode, steps }, view) =>
    page(
      [`${view.strong(graphId)} ${graphVersion}  ${view.accent(sanitize(graphPath))}`],
      steps.flatMap((step) => stepLines(step, view)),
      [`The result is the decision of ${view.strong(resultNode)}.`],
    ),
  others: { mermaid: mermaidOf },
};

export const command = defineCommand({
  summary: "Show the order in which a graph runs and what each node is fed, without deciding anything.",
  example: "jpack experimental graph explain vendor-expense --format mermaid",
  input: { graph: graphField({ argv: "<graph>" }), config: configField },
  run: explainGraph,
  formats,
});
