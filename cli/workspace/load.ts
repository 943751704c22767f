import type { RefusalCode } from "../core/diagnostic/codes.ts";
import { describeProblem, EXIT, ok, type Result, recode, refuse } from "../core/diagnostic/result.ts";
import { quotePath } from "../core/diagnostic/text.ts";
import { type LoadedPack, loadReading } from "../core/evaluate/admit.ts";
import { classify } from "../core/evaluate/errors.ts";
import type { FormulaLanguage } from "../core/formula/extension.ts";
import { GRAPH_BYTES, type Graph, type PackLoader } from "../core/graph/graph.ts";
import { type Plan, packsByNode, planGraph } from "../core/graph/plan.ts";
import { readGraph } from "../core/graph/read-graph.ts";
import { type GraphRows, joinRows, ROWS_BYTES, readRows } from "../core/graph/rows.ts";
import { DOCUMENT_BYTES } from "../core/json/limits.ts";
import type { Source } from "../core/json/source.ts";
import { MATRIX_BYTES, type Matrix } from "../core/matrix/matrix.ts";
import { readMatrix } from "../core/matrix/read-matrix.ts";
import { factsExtensionIn } from "../core/pack/facts-extension.ts";
import { readJsonPack, validateReading } from "../core/pack/validate.ts";
import type { PackReading, Validation, ValidationOptions } from "../core/pack/validation.ts";
import { isSpreadsheet } from "../core/sheet/file-kind.ts";
import { formatOf } from "../core/source/format.ts";
import { isEscape } from "../host/confine.ts";
import { isOversized } from "../host/read-file.ts";
import { findPack, type GraphEntry, type PackEntry, type ReadableProject } from "./project.ts";
import { remembering } from "./remember.ts";

/** Only a pack that uses the formula language pays for loading it. */
async function languageFor(reading: Result<PackReading>): Promise<FormulaLanguage | undefined> {
  const document = reading.ok && "document" in reading.value ? reading.value.document : undefined;
  if (factsExtensionIn(document) === undefined) return undefined;
  return (await import("../core/formula/language.ts")).FORMULA_LANGUAGE;
}

const loadPackOnce = remembering(async (source) => {
  const format = formatOf(source);
  if (format !== "json") return (await import("../core/source/load.ts")).loadTablePack(source, format);
  const reading = readJsonPack(source);
  return loadReading(source, reading, await languageFor(reading));
});

/**
 * Every pack that a command reads comes through here, so that a pack which needs more code than Core's can have it
 * loaded first. A long-lived process does the work once for the same bytes.
 */
export async function loadPackFrom(source: Source): Promise<LoadedPack> {
  return loadPackOnce(source);
}

/** Validation alone, with options that loading does not have. */
export async function validatePackFrom(source: Source, options: ValidationOptions): Promise<Result<Validation>> {
  const format = formatOf(source);
  if (format !== "json") return (await import("../core/source/load.ts")).validateTablePack(source, format, options);
  const reading = readJsonPack(source);
  return reading.ok
    ? ok(validateReading(reading.value, { ...options, language: await languageFor(reading) }))
    : reading;
}

/** Fails only if the file cannot be read. An invalid pack loads, and says what is wrong with it. */
export async function loadDeclaredPack({ folder }: ReadableProject, { path }: PackEntry): Promise<Result<LoadedPack>> {
  const source = folder.read(path, DOCUMENT_BYTES);
  if (source.ok) return ok(await loadPackFrom(source.value));
  return isEscape(source) ? recode(source, "PROJECT-PACK-PATH") : source;
}

export interface LoadedMatrix extends Matrix {
  /** Things to tell the user once, on stderr. */
  readonly notes?: readonly string[];
}

/** Below this, `JSON.parse` is done before the skimmer would be compiled. */
const WORTH_SKIMMING = 262_144;

async function readJsonMatrix(source: Source, { evaluator }: LoadedPack): Promise<Result<Matrix>> {
  if (source.bytes.length < WORTH_SKIMMING || !evaluator.ok) return readMatrix(source);
  const { skimMatrix } = await import("../core/matrix/skim-matrix.ts");
  const skimmed = skimMatrix(source, evaluator.value);
  return skimmed ? ok(skimmed) : readMatrix(source);
}

export async function loadMatrix(
  { folder }: ReadableProject,
  path: string,
  pack: LoadedPack,
): Promise<Result<LoadedMatrix>> {
  const source = folder.read(path, MATRIX_BYTES);
  if (!source.ok) return source;
  if (!isSpreadsheet(path)) return readJsonMatrix(source.value, pack);
  const valid = pack.validation.ok ? pack.validation.value.pack : undefined;
  if (valid === undefined) {
    const message = `${quotePath(path)} cannot be read until its pack is valid: the pack gives each cell its type`;
    return refuse("TABLE-PACK", EXIT.failed, message);
  }
  const { readSheetMatrix } = await import("../core/sheet/read-cases.ts");
  return readSheetMatrix(source.value, valid);
}

/** Why a pack file cannot be read as a JSON object, if it cannot. */
export function whyUnreadable(loaded: Result<LoadedPack>): string | undefined {
  if (!loaded.ok) return describeProblem(loaded.refusal);
  const { document, evaluator } = loaded.value;
  return document || evaluator.ok ? undefined : describeProblem(evaluator.refusal);
}

const readGraphOnce = remembering(readGraph);

/** Each kind of graph file has its own code for being too big. */
export function withSizeCode(source: Result<Source>, code: RefusalCode): Result<Source> {
  return !source.ok && isOversized(source) ? recode(source, code) : source;
}

export function graphFrom(read: Result<Source>): Result<Graph> {
  const source = withSizeCode(read, "RESOURCE-GRAPH-BYTE-LIMIT");
  return source.ok ? readGraphOnce(source.value) : source;
}

/** JSON, or a spreadsheet by its name. */
export async function rowsFrom(
  read: Result<Source>,
  project: ReadableProject,
  graph: Graph,
): Promise<Result<GraphRows>> {
  const source = withSizeCode(read, "RESOURCE-GRAPH-ROWS-BYTE-LIMIT");
  if (!source.ok) return source;
  if (!isSpreadsheet(source.value.name)) return readRows(source.value);
  const plan = planIn(project, graph);
  if (!plan.ok) return plan;
  // The packs give each cell its type.
  const packs = packsByNode(plan.value, await loadNodePacks(project, graph));
  if (!packs.ok) return packs;
  const { readGraphSheet } = await import("../core/sheet/read-graph-rows.ts");
  return readGraphSheet(source.value, plan.value, packs.value);
}

/** The rows of some files of the project, as one list. */
export async function loadGraphRows(
  project: ReadableProject,
  graph: Graph,
  paths: readonly string[],
): Promise<Result<GraphRows>> {
  const files: GraphRows[] = [];
  for (const path of paths) {
    const file = await rowsFrom(project.folder.read(path, ROWS_BYTES), project, graph);
    if (!file.ok) return file;
    files.push(file.value);
  }
  return ok(joinRows(files));
}

export function loadDeclaredGraph({ folder }: ReadableProject, { path }: GraphEntry): Result<Graph> {
  return graphFrom(folder.read(path, GRAPH_BYTES));
}

export function decisionIds({ packs }: ReadableProject): string[] {
  return packs.map(({ id }) => id);
}

export function planIn(project: ReadableProject, graph: Graph): Result<Plan> {
  return planGraph(graph, decisionIds(project));
}

export function planDeclaredGraph(project: ReadableProject, entry: GraphEntry): Result<Plan> {
  const graph = loadDeclaredGraph(project, entry);
  return graph.ok ? planIn(project, graph.value) : graph;
}

const nodePacks = new WeakMap<ReadableProject, Map<string, Promise<Result<LoadedPack>>>>();

async function readNodePack(project: ReadableProject, id: string): Promise<Result<LoadedPack>> {
  const entry = findPack(project, id);
  if (!entry.ok) return entry;
  const loaded = await loadDeclaredPack(project, entry.value);
  if (loaded.ok) return loaded;
  if (isOversized(loaded)) return classify(loaded, "pack-not-conformant", undefined);
  return recode(loaded, "GRAPH-NODE-PACK-READ", EXIT.io);
}

/** Reads a pack once for as long as the project is open, so that every node and row sees the same bytes. */
export function loadNodePack(project: ReadableProject, id: string): Promise<Result<LoadedPack>> {
  const known = nodePacks.get(project) ?? new Map<string, Promise<Result<LoadedPack>>>();
  const loaded = known.get(id) ?? readNodePack(project, id);
  nodePacks.set(project, known.set(id, loaded));
  return loaded;
}

/** The packs of a graph's nodes. One that cannot be read fails when its node asks for it. */
export async function loadNodePacks(project: ReadableProject, { nodes }: Graph): Promise<PackLoader> {
  const packs = new Map<string, Result<LoadedPack>>();
  for (const { pack } of nodes.values()) packs.set(pack, await loadNodePack(project, pack));
  return (id) => {
    const loaded = packs.get(id);
    if (loaded === undefined) throw new Error(`no node of the graph uses the pack ${id}`);
    return loaded;
  };
}
