import { EXIT } from "../../core/diagnostic/result.ts";
import { defineCommand } from "../../door/command.ts";
import { writtenFormats } from "../../report/written.ts";
import { CONFIG_VERSIONS } from "../../workspace/config.ts";
import { printDocument } from "../../workspace/documents.ts";
import { KIND } from "../../workspace/members.ts";
import { CONFIG_SCHEMA_ID, configSchema, NEWEST_CONFIG_VERSION } from "../../workspace/schemas.ts";
import { answer } from "../../workspace/workspace.ts";
import { writeField } from "../fields.ts";

export const command = defineCommand({
  summary: "Print the JSON Schema of jpack.json.",
  example: "jpack packs schema --write jpack.schema.json",
  input: { write: writeField },
  writes: ["new-file"],
  run(input, context) {
    const printed = printDocument(context, configSchema(), input.write, "SCHEMA-WRITE");
    if (!printed.ok) return printed;
    const report = {
      status: "valid",
      kind: KIND,
      configVersion: NEWEST_CONFIG_VERSION,
      supportedConfigVersions: CONFIG_VERSIONS,
      schemaId: CONFIG_SCHEMA_ID,
      ...printed.value.members,
    };
    return answer(report, EXIT.ok, { document: printed.value.document });
  },
  formats: writtenFormats,
});
