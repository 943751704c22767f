import { EXIT } from "../../core/diagnostic/result.ts";
import { FORMAT_VERSION } from "../../core/graph/graph.ts";
import { GraphShape } from "../../core/graph/read-graph.ts";
import type { JsonObject } from "../../core/json/value.ts";
import { writeField } from "../common-fields.ts";
import { KIND } from "../envelope.ts";
import { jsonSchemaOf } from "../json-schema.ts";
import { answer, defineOperation } from "../operation.ts";
import { printDocument } from "../printed.ts";

const SCHEMA_ID = `urn:judgmentpack:runtime:jgraph:${FORMAT_VERSION}`;

export function graphSchema(): JsonObject {
  const { $schema = "", ...shape } = jsonSchemaOf(GraphShape);
  return { $schema, $id: SCHEMA_ID, title: "Judgment graph", ...shape };
}

export const operation = defineOperation({
  summary: "Print the JSON Schema of a graph file.",
  example: "jpack experimental graph schema --write graph.schema.json",
  writes: ["new-file"],
  input: { write: writeField },
  run(input, context) {
    const printed = printDocument(context, graphSchema(), input.write, "SCHEMA-WRITE");
    if (!printed.ok) return printed;
    const { members, document } = printed.value;
    const report = { status: "valid", kind: KIND, formatVersion: FORMAT_VERSION, schemaId: SCHEMA_ID, ...members };
    return answer(report, EXIT.ok, { document });
  },
});
