import { toJsonSchema } from "@valibot/to-json-schema";
import { EXIT } from "../../diagnostic/result.ts";
import { FORMAT_VERSION } from "../../graph/graph.ts";
import { GraphShape } from "../../graph/read-graph.ts";
import { sourceFromText } from "../../json/source.ts";
import { sha256Hex } from "../../project/digest.ts";
import { writeField } from "../common-fields.ts";
import { deliver } from "../documents.ts";
import { KIND } from "../envelope.ts";
import { answer, defineOperation } from "../operation.ts";

export interface GraphSchemaReport {
  readonly status: "valid";
  readonly kind: typeof KIND;
  readonly formatVersion: string;
  readonly schemaId: string;
  readonly bytes: number;
  readonly sha256: string;
  readonly writtenTo?: string | undefined;
}

const SCHEMA_ID = `urn:judgmentpack:runtime:jgraph:${FORMAT_VERSION}`;

export function graphSchema(): object {
  // Each `check` in the shape has its JSON Schema keywords beside it, as metadata.
  const { $schema, ...rest } = toJsonSchema(GraphShape, { target: "draft-2020-12", ignoreActions: ["check"] });
  return { $schema, $id: SCHEMA_ID, title: "Judgment graph", ...rest };
}

export const operation = defineOperation({
  summary: "Describe or write the JSON Schema of a graph file.",
  example: "jpack experimental graph schema --write graph.schema.json",
  writes: ["new-file"],
  input: { write: writeField },
  run(input, context) {
    const text = `${JSON.stringify(graphSchema(), null, 2)}\n`;
    const delivery = deliver(context, input.write, text, "SCHEMA-WRITE");
    if (!delivery.ok) return delivery;
    const { bytes } = sourceFromText(SCHEMA_ID, text);
    const report: GraphSchemaReport = {
      status: "valid",
      kind: KIND,
      formatVersion: FORMAT_VERSION,
      schemaId: SCHEMA_ID,
      bytes: bytes.length,
      sha256: sha256Hex(bytes),
      writtenTo: delivery.value.writtenTo,
    };
    return answer(report, EXIT.ok, { document: delivery.value.document });
  },
});
