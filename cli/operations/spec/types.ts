import { EXIT, ok, type Result, refuse } from "../../core/diagnostic/result.ts";
import type { LoadedPack } from "../../core/evaluate/admit.ts";
import type { JsonObject } from "../../core/json/value.ts";
import type { Pack } from "../../core/pack/pack.ts";
import { jsonSchemaFor } from "../../library/typegen/json-schema.ts";
import { nameTypes } from "../../library/typegen/names.ts";
import { typeScriptFor } from "../../library/typegen/typescript.ts";
import { loadDeclaredPack } from "../../workspace/load.ts";
import { openProject } from "../../workspace/open.ts";
import { configField, packIdField } from "../common-fields.ts";
import { isStdin } from "../documents.ts";
import { document, type InputOf } from "../field.ts";
import { answer, type Context, defineOperation } from "../operation.ts";
import { packById, packFrom } from "../packs/named-pack.ts";

export interface TypesReport {
  readonly status: "generated";
  readonly typescript: string;
  readonly jsonSchema: JsonObject;
}

const fields = {
  pack: document({ argv: "[pack]", help: "A pack file or decision id (default: every pack of the project)" }),
  id: packIdField,
  config: configField,
};

type Chosen = readonly { readonly id: string; readonly loaded: Result<LoadedPack> }[];

function choose({ pack, id, config }: InputOf<typeof fields>, context: Context): Result<Chosen> {
  if (pack && id) return refuse("INVOCATION-PACK-ID", EXIT.malformed, "give either a pack file or --id, not both");
  const one = pack ? packFrom(pack, config, context) : id ? packById(id, config, context) : undefined;
  if (one?.ok)
    return ok([{ id: isStdin(pack) ? one.value.loaded.packId : one.value.id, loaded: ok(one.value.loaded) }]);
  const project = one ?? openProject(context, config);
  if (!project.ok) return project;
  return ok(project.value.packs.map((entry) => ({ id: entry.id, loaded: loadDeclaredPack(project.value, entry) })));
}

export const operation = defineOperation({
  summary: "Print TypeScript types, or a JSON Schema, for packs' facts, evidence and outcomes.",
  example: "jpack types --id refunds > refunds.ts",
  input: fields,
  run(input, context) {
    const chosen = choose(input, context);
    if (!chosen.ok) return chosen;
    const packs: { id: string; pack: Pack }[] = [];
    for (const { id, loaded } of chosen.value) {
      const evaluator = loaded.ok ? loaded.value.evaluator : loaded;
      if (!evaluator.ok) return evaluator;
      packs.push({ id, pack: evaluator.value.pack });
    }
    const named = nameTypes(packs);
    const jsonSchema = jsonSchemaFor(named, input.pack || input.id ? "pack" : "project");
    return answer<TypesReport>({ status: "generated", typescript: typeScriptFor(named), jsonSchema });
  },
});
