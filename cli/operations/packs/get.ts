import * as v from "valibot";
import { EXIT } from "../../core/diagnostic/result.ts";
import { decodeUtf8 } from "../../core/json/source.ts";
import { sha256Hex } from "../../host/digest.ts";
import { unreadable } from "../../host/read-file.ts";
import { loadDeclaredPack } from "../../workspace/load.ts";
import { openProject } from "../../workspace/open.ts";
import { findPack } from "../../workspace/project.ts";
import { configField } from "../common-fields.ts";
import { KIND } from "../envelope.ts";
import { required, text } from "../field.ts";
import { answer, defineOperation } from "../operation.ts";
import { whyUnreadable } from "./readable.ts";

export const operation = defineOperation({
  summary: "Print one of the project's packs, exactly as it is written.",
  example: "jpack get-pack refunds",
  tool: {
    name: "get_pack",
    description:
      "Gives the exact text of one of the project's packs, by the `id` that list_packs shows. It does not validate the pack.",
    output: { id: v.string(), sha256: v.string(), text: v.string() },
  },
  input: {
    id: required(text({ argv: "<id>", tool: "pack_id", help: "The pack's decision id" })),
    config: configField,
  },
  run(input, context) {
    const project = openProject(context, input.config);
    if (!project.ok) return project;
    const entry = findPack(project.value, input.id);
    if (!entry.ok) return entry;
    const loaded = loadDeclaredPack(project.value, entry.value);
    if (!loaded.ok) return loaded;
    const { source, packId, packVersion, specVersion } = loaded.value;
    const document = decodeUtf8(source.bytes);
    if (document === undefined) return unreadable(source.name, "it is not UTF-8");
    const { id, path, description } = entry.value;
    const detail = whyUnreadable(loaded);
    const report = {
      status: detail === undefined ? "valid" : "undecodable",
      kind: KIND,
      configPath: project.value.configPath,
      ...{ id, packId, packVersion, specVersion, path, description },
      bytes: source.bytes.length,
      sha256: sha256Hex(source.bytes),
      detail,
      text: document,
    };
    return answer(report, EXIT.ok, { document });
  },
});
