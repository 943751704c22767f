import { count, sanitize } from "../../core/diagnostic/text.ts";
import type { GraphList, ListedGraph } from "../../operations/graphs/list.ts";
import type { Formats } from "../formats.ts";
import { columns, indent, page } from "../layout.ts";
import { strayFileBlocks } from "../rows.ts";
import type { View } from "../view.ts";

function graphLines(graph: ListedGraph, view: View): string[] {
  const { id, graphVersion, path, description, detail, nodeCount = 0, edgeCount = 0, resultNode, rowsPath } = graph;
  const facts = columns([
    [view.faint("size"), `${count(nodeCount, "node")}, ${count(edgeCount, "edge")}`],
    [view.faint("result"), sanitize(resultNode ?? "none")],
    [view.faint("tests"), sanitize(rowsPath ?? "none")],
  ]);
  return [
    `${view.strong(sanitize(id))} ${sanitize(graphVersion)}  ${view.accent(sanitize(path))}`,
    ...indent([...(description ? [sanitize(description)] : []), ...(detail ? [view.warn(sanitize(detail))] : facts)]),
  ];
}

export const formats: Formats<GraphList> = {
  human: ({ graphs, strayFiles }, view) =>
    page(
      ...strayFileBlocks(strayFiles, view),
      ...graphs.map((graph) => graphLines(graph, view)),
      graphs.length === 0 ? ["The project has no graphs."] : [],
    ),
};
