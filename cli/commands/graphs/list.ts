import * as v from "valibot";
import { count, sanitize } from "../../core/diagnostic/text.ts";
import { byDoor, defineCommand } from "../../door/command.ts";
import type { Formats } from "../../report/formats.ts";
import { columns, indent, page } from "../../report/layout.ts";
import { strayFileBlocks } from "../../report/rows.ts";
import type { View } from "../../report/view.ts";
import { type GraphList, type ListedGraph, listGraphs } from "../../workspace/list-graphs.ts";
import { configField } from "../fields.ts";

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

const formats: Formats<GraphList> = {
  human: ({ graphs, strayFiles }, view) =>
    page(
      ...strayFileBlocks(strayFiles, view),
      ...graphs.map((graph) => graphLines(graph, view)),
      graphs.length === 0 ? ["The project has no graphs."] : [],
    ),
};

export const command = defineCommand({
  summary: "List the project's graphs.",
  example: "jpack list-graphs",
  tool: {
    name: "experimental_list_graphs",
    description:
      "Lists the project's graphs. A graph runs several packs in order, and feeds one's outcome to the next as a fact or as evidence. Give an entry's `id` to the other graph tools as `graph_id`. It does not validate the graphs.",
    output: { graphs: v.array(v.looseObject({ id: v.string() })) },
  },
  input: { config: configField },
  run: (_input, context) => listGraphs({ allowNoProject: byDoor(context, { argv: false, mcp: true }) }, context),
  formats,
});
