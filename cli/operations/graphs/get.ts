import * as v from "valibot";
import { EXIT, ok } from "../../core/diagnostic/result.ts";
import { GRAPH_BYTES } from "../../core/graph/graph.ts";
import { asUtf8, decodeUtf8 } from "../../core/json/source.ts";
import { sha256Hex } from "../../host/digest.ts";
import { unreadable } from "../../host/read-file.ts";
import { openProject } from "../../workspace/open.ts";
import { findGraph } from "../../workspace/project.ts";
import { configField } from "../common-fields.ts";
import { KIND } from "../envelope.ts";
import { required, text } from "../field.ts";
import { answer, defineOperation } from "../operation.ts";
import { declaredAt } from "./chosen-graph.ts";
import { withSizeCode } from "./files.ts";
import { glanceAt } from "./identity.ts";

export const operation = defineOperation({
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
  run(input, context) {
    const project = openProject(context, input.config);
    if (!project.ok) return project;
    const byId = findGraph(project.value, input.id);
    const byPath = !byId.ok && context.door === "argv" && declaredAt(project.value, input.id, context);
    const entry = byPath ? ok(byPath) : byId;
    if (!entry.ok) return entry;
    const { id, path, rows, description } = entry.value;
    const source = withSizeCode(project.value.folder.read(path, GRAPH_BYTES), "RESOURCE-GRAPH-BYTE-LIMIT");
    if (!source.ok) return source;
    const { name, bytes } = source.value;
    const document = decodeUtf8(bytes) ?? decodeUtf8(asUtf8(source.value).bytes);
    if (document === undefined) return unreadable(name, "it is not UTF-8");
    const { claims, detail } = glanceAt(source);
    const report = {
      status: detail === undefined ? "valid" : "undecodable",
      experimental: true,
      kind: KIND,
      configPath: project.value.configPath,
      ...{ id, ...claims, path, rowsPath: rows, description },
      bytes: bytes.length,
      sha256: sha256Hex(bytes),
      detail,
      text: document,
    };
    return answer(report, EXIT.ok, { document });
  },
});
