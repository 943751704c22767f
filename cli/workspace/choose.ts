import { resolve } from "node:path";
import { badArguments, ok, type Result, withHint } from "../core/diagnostic/result.ts";
import type { LoadedPack } from "../core/evaluate/admit.ts";
import { GRAPH_BYTES, type Graph } from "../core/graph/graph.ts";
import { DOCUMENT_BYTES } from "../core/json/limits.ts";
import { ID } from "../core/json/shape.ts";
import { isOversized } from "../host/read-file.ts";
import { type DocumentRef, idArgument, isStdin, readDocument } from "./documents.ts";
import { graphFrom, loadDeclaredGraph, loadDeclaredPack, loadPackFrom } from "./load.ts";
import type { PackWithTests } from "./own-rows.ts";
import { findGraph, findPack, type GraphEntry, type PackEntry, type Project } from "./project.ts";
import type { Workspace } from "./workspace.ts";

export interface PackChoice {
  readonly pack: DocumentRef | undefined;
  readonly packId: string | undefined;
}

export interface ChosenPack {
  /** The project whose rules govern the decision. A pack given by path or text may have none. */
  readonly project: Project | undefined;
  /** Present if the pack was chosen by its decision id. */
  readonly entry: PackEntry | undefined;
  /** A failure here is the size limit: an evaluation error, to be raised in its turn. */
  readonly loaded: Result<LoadedPack>;
}

function chosen(
  project: Project | undefined,
  entry: PackEntry | undefined,
  loaded: Result<LoadedPack>,
): Result<ChosenPack> {
  return loaded.ok || isOversized(loaded) ? ok({ project, entry, loaded }) : loaded;
}

/** The pack to decide with. Exactly one of `pack` and `packId` must be given. */
export async function choosePack({ pack, packId = "" }: PackChoice, workspace: Workspace): Promise<Result<ChosenPack>> {
  if (pack !== undefined) {
    const project = workspace.findProject("configured");
    if (!project.ok) return project;
    const source = readDocument(workspace, pack, DOCUMENT_BYTES);
    if (source.ok) return chosen(project.value, undefined, ok(await loadPackFrom(source.value)));
    const isId = "path" in pack && ID.test(pack.path) && !isOversized(source);
    const hint = isId ? `for one of the project's packs, write --pack-id ${pack.path}` : undefined;
    return chosen(project.value, undefined, withHint(source, hint));
  }
  const project = workspace.project();
  if (!project.ok) return project;
  const entry = findPack(project.value, packId);
  return entry.ok ? chosen(project.value, entry.value, await loadDeclaredPack(project.value, entry.value)) : entry;
}

export interface NamedPack extends PackWithTests {
  /** Its decision id, or else its path, or else the argument that held its text. */
  readonly id: string;
  readonly path: string;
}

export async function packById(id: string, workspace: Workspace): Promise<Result<NamedPack>> {
  const project = workspace.project();
  if (!project.ok) return project;
  const entry = findPack(project.value, id);
  if (!entry.ok) return entry;
  const loaded = await loadDeclaredPack(project.value, entry.value);
  const { path, matrices } = entry.value;
  return loaded.ok ? ok({ id, path, loaded: loaded.value, project: project.value, matrices }) : loaded;
}

/** A file or text. An argument that names no file may be the decision id of one of the project's packs. */
export async function packFrom(reference: DocumentRef, workspace: Workspace): Promise<Result<NamedPack>> {
  const id = idArgument(reference, workspace);
  const project = id === undefined ? undefined : workspace.findProject();
  if (id !== undefined && project?.ok && project.value && findPack(project.value, id).ok)
    return packById(id, workspace);
  const source = readDocument(workspace, reference, DOCUMENT_BYTES);
  if (!source.ok) return source;
  const loaded = await loadPackFrom(source.value);
  return ok({
    id: source.value.name,
    path: "path" in reference ? reference.path : "",
    loaded,
    ...("path" in reference &&
      loaded.evaluator.ok &&
      loaded.evaluator.value.pack.facts &&
      testsAt(reference.path, workspace)),
  });
}

function testsAt(path: string, workspace: Workspace): Omit<PackWithTests, "loaded"> {
  const found = workspace.findProject();
  const project = found.ok ? found.value : undefined;
  const entry = project?.packs.find((each) => resolve(project.folder.root, each.path) === resolve(workspace.cwd, path));
  return { project, matrices: entry?.matrices };
}

export interface GraphChoice {
  readonly graph: DocumentRef | undefined;
  readonly id?: string | undefined;
}

export interface ChosenGraph {
  readonly project: Project;
  readonly graph: Graph;
  /** As the caller or the project spelled it. */
  readonly path: string;
  /** Present if the project declares this very file. */
  readonly entry: GraphEntry | undefined;
}

export function declaredAt({ graphs, folder }: Project, path: string, { cwd }: Workspace): GraphEntry | undefined {
  return graphs.find((entry) => resolve(folder.root, entry.path) === resolve(cwd, path));
}

function chooseDeclared(id: string, workspace: Workspace): Result<ChosenGraph> {
  const project = workspace.project();
  if (!project.ok) return project;
  const entry = findGraph(project.value, id);
  if (!entry.ok) return entry;
  const graph = loadDeclaredGraph(project.value, entry.value);
  return graph.ok
    ? ok({ project: project.value, graph: graph.value, path: entry.value.path, entry: entry.value })
    : graph;
}

/** A graph given as a file or as text is loaded before the project. */
export function chooseGraph({ graph: given, id }: GraphChoice, workspace: Workspace): Result<ChosenGraph> {
  const named = id ?? idArgument(given, workspace);
  if (named !== undefined) return chooseDeclared(named, workspace);
  if (given === undefined) return badArguments("no graph was named");
  const graph = graphFrom(readDocument(workspace, given, GRAPH_BYTES));
  if (!graph.ok) return graph;
  const project = workspace.project();
  if (!project.ok) return project;
  const path = "path" in given ? given.path : "";
  const entry = path === "" || isStdin(given) ? undefined : declaredAt(project.value, path, workspace);
  return ok({ project: project.value, graph: graph.value, path, entry });
}

/** The one graph that `id` names, or all of them. */
export function selectGraphs(project: Project, id: string | undefined): Result<readonly GraphEntry[]> {
  if (id === undefined) return ok(project.graphs);
  const entry = findGraph(project, id);
  return entry.ok ? ok([entry.value]) : entry;
}
