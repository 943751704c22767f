import { EXIT, ok, type Result, refuse } from "../core/diagnostic/result.ts";
import type { LoadedPack } from "../core/evaluate/admit.ts";
import type { JsonObject } from "../core/json/value.ts";
import type { Pack } from "../core/pack/pack.ts";
import { jsonSchemaFor } from "../library/typegen/json-schema.ts";
import { nameTypes } from "../library/typegen/names.ts";
import { typeScriptFor } from "../library/typegen/typescript.ts";
import { packById, packFrom } from "./choose.ts";
import { type DocumentRef, isStdin } from "./documents.ts";
import { loadDeclaredPack } from "./load.ts";
import { type Answer, answer, type Workspace } from "./workspace.ts";

export interface TypesReport {
  readonly status: "generated";
  readonly typescript: string;
  readonly jsonSchema: JsonObject;
}

type Chosen = readonly { readonly id: string; readonly loaded: Result<LoadedPack> }[];

async function choose({ pack, id }: GenerateTypesOptions, workspace: Workspace): Promise<Result<Chosen>> {
  if (pack && id) return refuse("INVOCATION-PACK-ID", EXIT.malformed, "give either a pack file or --id, not both");
  const one = pack ? await packFrom(pack, workspace) : id ? await packById(id, workspace) : undefined;
  if (one?.ok)
    return ok([{ id: isStdin(pack) ? one.value.loaded.packId : one.value.id, loaded: ok(one.value.loaded) }]);
  const project = one ?? workspace.project();
  if (!project.ok) return project;
  const { value } = project;
  const loading = value.packs.map(async (entry) => ({ id: entry.id, loaded: await loadDeclaredPack(value, entry) }));
  return ok(await Promise.all(loading));
}

export interface GenerateTypesOptions {
  readonly pack: DocumentRef | undefined;
  readonly id: string | undefined;
}

export async function generateTypes(
  input: GenerateTypesOptions,
  workspace: Workspace,
): Promise<Result<Answer<TypesReport>>> {
  const chosen = await choose(input, workspace);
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
}
