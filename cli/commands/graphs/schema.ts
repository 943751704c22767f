import { EXIT } from "../../core/diagnostic/result.ts";
import { FORMAT_VERSION } from "../../core/graph/graph.ts";
import { defineCommand } from "../../door/command.ts";
import { writtenFormats } from "../../report/written.ts";
import { printDocument } from "../../workspace/documents.ts";
import { KIND } from "../../workspace/members.ts";
import { GRAPH_SCHEMA_ID, graphSchema } from "../../workspace/schemas.ts";
import { answer } from "../../workspace/workspace.ts";
import { writeField } from "../fields.ts";

export const command = defineCommand({
  summary: "Print the JSON Schema of a graph file.",
  example: "jpack experimental graph schema --write graph.schema.json",
  writes: ["new-file"],
  input: { write: writeField },
  run(input, context) {
    const printed = printDocument(context, graphSchema(), input.write, "SCHEMA-WRITE");
    if (!printed.ok) return printed;
    const { members, document } = printed.value;
    const report = {
      status: "valid",
      kind: KIND,
      formatVersion: FORMAT_VERSION,
      schemaId: GRAPH_SCHEMA_ID,
      ...members,
    };
    return answer(report, EXIT.ok, { document });
  },
  formats: writtenFormats,
});
