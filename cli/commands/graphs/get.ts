import * as v from "valibot";
import { defineCommand } from "../../door/command.ts";
import { required, text } from "../../door/field.ts";
import { getGraph } from "../../workspace/list-graphs.ts";
import { configField } from "../fields.ts";

export const command = defineCommand({
  summary: "Print one of the project's graphs, exactly as it is written.",
  example: "jpack get-graph vendor-expense",
  tool: {
    name: "experimental_get_graph",
    description:
      "Gives the exact text of one of the project's graphs, by the `id` that experimental_list_graphs shows: its nodes, the pack of each, and what the edges feed. It does not validate the graph.",
    output: { id: v.string(), sha256: v.string(), text: v.string() },
  },
  input: {
    id: required(text({ argv: "<id>", tool: "graph_id", help: "The graph's id in the project" })),
    config: configField,
  },
  run: getGraph,
});
