import { ok, type Result } from "../../core/diagnostic/result.ts";
import type { LoadedPack } from "../../core/evaluate/admit.ts";
import { DOCUMENT_BYTES } from "../../core/json/limits.ts";
import { loadDeclaredPack, loadPackOnce } from "../../workspace/load.ts";
import { findProject, openProject } from "../../workspace/open.ts";
import { findPack } from "../../workspace/project.ts";
import { idArgument, readDocument } from "../documents.ts";
import type { DocumentRef } from "../field.ts";
import type { Context } from "../operation.ts";

export interface NamedPack {
  /** Its decision id, or else its path, or else the argument that held its text. */
  readonly id: string;
  readonly path: string;
  readonly loaded: LoadedPack;
}

export function packById(id: string, config: string | undefined, context: Context): Result<NamedPack> {
  const project = openProject(context, config);
  if (!project.ok) return project;
  const entry = findPack(project.value, id);
  if (!entry.ok) return entry;
  const loaded = loadDeclaredPack(project.value, entry.value);
  return loaded.ok ? ok({ id, path: entry.value.path, loaded: loaded.value }) : loaded;
}

/** A file or text. An argument that names no file may be the decision id of one of the project's packs. */
export function packFrom(reference: DocumentRef, config: string | undefined, context: Context): Result<NamedPack> {
  const id = idArgument(reference, context);
  const project = id === undefined ? undefined : findProject(context, config);
  if (id !== undefined && project?.ok && project.value && findPack(project.value, id).ok)
    return packById(id, config, context);
  const source = readDocument(context, reference, DOCUMENT_BYTES);
  if (!source.ok) return source;
  return ok({
    id: source.value.name,
    path: "path" in reference ? reference.path : "",
    loaded: loadPackOnce(source.value),
  });
}
