import { EXIT } from "../../core/diagnostic/result.ts";
import { packSchema, packSchemaId } from "../../core/pack/json-schema.ts";
import { NEWEST_VERSION } from "../../core/pack/versions.ts";
import { defineCommand } from "../../door/command.ts";
import { writtenFormats } from "../../report/written.ts";
import { printDocument } from "../../workspace/documents.ts";
import { knownVersion } from "../../workspace/spec-version.ts";
import { answer } from "../../workspace/workspace.ts";
import { specVersionField, writeField } from "../fields.ts";

export const command = defineCommand({
  summary: "Print the JSON Schema of a pack, for an editor or a generator.",
  example: "jpack spec schema --write pack.schema.json",
  tool: {
    name: "get_schema",
    description:
      "Gives the JSON Schema of a pack in one Core version. It covers structure only: `validate` also checks that every id that a pack refers to is declared.",
  },
  input: { version: specVersionField(`The Core version (default: ${NEWEST_VERSION})`, "[version]"), write: writeField },
  writes: ["new-file"],
  run(input, context) {
    const version = knownVersion(input.version);
    if (!version.ok) return version;
    const printed = printDocument(context, packSchema(version.value), input.write, "SCHEMA-WRITE");
    if (!printed.ok) return printed;
    const { members, document } = printed.value;
    const identity = { specVersion: version.value, schemaId: packSchemaId(version.value) };
    return answer({ status: "valid", ...identity, ...members, provenance: "generated" }, EXIT.ok, { document });
  },
  formats: writtenFormats,
});
