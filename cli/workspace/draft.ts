// A pack and its rows, given by the caller, as a project of their own in memory.
import { ok, type Result } from "../core/diagnostic/result.ts";
import { DOCUMENT_BYTES } from "../core/json/limits.ts";
import { asUtf8, displayText, type Source } from "../core/json/source.ts";
import { MATRIX_BYTES } from "../core/matrix/matrix.ts";
import { isSpreadsheet } from "../core/sheet/file-kind.ts";
import { filesInMemory } from "../host/files.ts";
import { type DocumentRef, documentsFault, readDocument } from "./documents.ts";
import { loadDeclaredPack, loadMatrix } from "./load.ts";
import type { PackEntry, ReadableProject } from "./project.ts";
import type { Workspace } from "./workspace.ts";

export interface Draft {
  readonly project: ReadableProject;
  readonly entry: PackEntry;
}

export interface DraftDocuments {
  readonly pack: DocumentRef;
  readonly matrix: DocumentRef | undefined;
}

/** A matrix's name tells its format. Text that has no such name is CSV unless it opens as JSON does. */
function matrixPath(source: Source): string {
  if (isSpreadsheet(source.name)) return `matrix${source.name.slice(source.name.lastIndexOf("."))}`;
  const opening = displayText(asUtf8(source).bytes.subarray(0, 1024));
  return source.name.endsWith(".json") || /^\s*(?:[[{]|$)/.test(opening) ? "matrix" : "matrix.csv";
}

/** It fails if the rows cannot be read. A pack that is invalid is for the work that follows to report. */
export async function openDraft({ pack, matrix }: DraftDocuments, workspace: Workspace): Promise<Result<Draft>> {
  const packSource = documentsFault([pack, matrix]) ?? readDocument(workspace, pack, DOCUMENT_BYTES);
  if (!packSource.ok) return packSource;
  const matrixSource = matrix && readDocument(workspace, matrix, MATRIX_BYTES);
  if (matrixSource && !matrixSource.ok) return matrixSource;
  const sources = new Map([["pack", packSource.value]]);
  if (matrixSource) sources.set(matrixPath(matrixSource.value), matrixSource.value);
  const contents = new Map(Array.from(sources, ([path, { bytes }]) => [path, bytes]));
  const entry = { id: "draft", path: "pack", matrices: [...sources.keys()].slice(1), facts: [], evidence: [] };
  const project = {
    configVersion: "",
    configPath: "",
    config: undefined,
    packs: [entry],
    graphs: [],
    requireReviewed: false,
    requireComparableFacts: false,
    strayFiles: [],
    folder: filesInMemory(contents, (path) => sources.get(path)?.name ?? path),
  };
  const loaded = await loadDeclaredPack(project, entry);
  if (!loaded.ok) return loaded;
  for (const path of entry.matrices) {
    const rows = await loadMatrix(project, path, loaded.value);
    if (!rows.ok) return loaded.value.evaluator.ok || !isSpreadsheet(path) ? rows : loaded.value.evaluator;
  }
  return ok({ project, entry });
}
