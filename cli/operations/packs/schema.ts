import { EXIT } from "../../core/diagnostic/result.ts";
import { CONFIG_VERSIONS } from "../../workspace/config.ts";
import { writeField } from "../common-fields.ts";
import { KIND } from "../envelope.ts";
import { answer, defineOperation } from "../operation.ts";
import { printDocument } from "../printed.ts";
import { CONFIG_SCHEMA_ID, configSchema, NEWEST_CONFIG_VERSION } from "./schema-of-config.ts";

export const operation = defineOperation({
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
});
