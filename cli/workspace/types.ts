import { describeProblem, EXIT, ok, type Result, refuse } from "../core/diagnostic/result.ts";
import { quote } from "../core/diagnostic/text.ts";
import type { LoadedPack } from "../core/evaluate/admit.ts";
import { packsByNode } from "../core/graph/plan.ts";
import type { JsonObject } from "../core/json/value.ts";
import type { Pack } from "../core/pack/pack.ts";
import { jsonSchemaFor } from "../library/typegen/json-schema.ts";
import { nameTypes, type TypesSubject } from "../library/typegen/names.ts";
import { typeScriptFor } from "../library/typegen/typescript.ts";
import { packById, packFrom } from "./choose.ts";
import { type DocumentRef, idArgument, isStdin } from "./documents.ts";
import { loadDeclaredPack, loadNodePacks, planDeclaredGraph } from "./load.ts";
import { findPack, type GraphEntry, type Project } from "./project.ts";
import { type Answer, answer, type Workspace } from "./workspace.ts";

export interface TypesReport {
  readonly status: "generated";
  readonly typescript: string;
  readonly jsonSchema: JsonObject;
}

function packSubject(id: string, loaded: Result<LoadedPack>): Result<TypesSubject> {
  const evaluator = loaded.ok ? loaded.value.evaluator : loaded;
  return evaluator.ok ? ok({ id, pack: evaluator.value.pack }) : evaluator;
}

async function graphSubject(project: Project, entry: GraphEntry): Promise<Result<TypesSubject>> {
  const plan = planDeclaredGraph(project, entry);
  if (!plan.ok) return plan;
  const { graph } = plan.value;
  const packs = packsByNode(plan.value, await loadNodePacks(project, graph));
  if (!packs.ok) return packs;
  return ok({
    id: entry.id,
    pack: packs.value.get(graph.result) as Pack,
    graph: { plan: plan.value, packs: packs.value },
  });
}

/** An id names a graph only if no pack has it. */
async function namedSubject({ pack, id }: GenerateTypesOptions, workspace: Workspace): Promise<Result<TypesSubject>> {
  if (pack && id) return refuse("INVOCATION-PACK-ID", EXIT.malformed, "give either a pack file or --id, not both");
  const name = id ?? idArgument(pack, workspace);
  const found = name === undefined ? undefined : workspace.findProject();
  const project = found?.ok ? found.value : undefined;
  const graph = project?.graphs.find((entry) => entry.id === name);
  if (project && graph && !findPack(project, graph.id).ok) return graphSubject(project, graph);
  const one = await (pack ? packFrom(pack, workspace) : packById(id ?? "", workspace));
  return one.ok ? packSubject(isStdin(pack) ? one.value.loaded.packId : one.value.id, ok(one.value.loaded)) : one;
}

interface Chosen {
  readonly subjects: readonly TypesSubject[];
  readonly notes?: readonly string[];
}

/** A graph that will not load is left out with a note: the packs' types do not depend on it. */
async function projectSubjects(workspace: Workspace): Promise<Result<Chosen>> {
  const project = workspace.project();
  if (!project.ok) return project;
  const subjects: TypesSubject[] = [];
  const notes: string[] = [];
  for (const entry of project.value.packs) {
    const subject = packSubject(entry.id, await loadDeclaredPack(project.value, entry));
    if (!subject.ok) return subject;
    subjects.push(subject.value);
  }
  for (const entry of project.value.graphs) {
    const subject = await graphSubject(project.value, entry);
    if (subject.ok) subjects.push(subject.value);
    else notes.push(`the graph ${quote(entry.id)} has no types: ${describeProblem(subject.refusal)}`);
  }
  return ok({ subjects, notes });
}

export interface GenerateTypesOptions {
  readonly pack: DocumentRef | undefined;
  readonly id: string | undefined;
}

export async function generateTypes(
  input: GenerateTypesOptions,
  workspace: Workspace,
): Promise<Result<Answer<TypesReport>>> {
  const one = input.pack || input.id ? await namedSubject(input, workspace) : undefined;
  const chosen = one?.ok ? ok<Chosen>({ subjects: [one.value] }) : (one ?? (await projectSubjects(workspace)));
  if (!chosen.ok) return chosen;
  const named = nameTypes(chosen.value.subjects);
  const jsonSchema = jsonSchemaFor(named, one ? "pack" : "project");
  const report: TypesReport = { status: "generated", typescript: typeScriptFor(named), jsonSchema };
  return answer(report, EXIT.ok, { notes: chosen.value.notes });
}
