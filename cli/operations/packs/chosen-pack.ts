import { EXIT, type Failure, ok, type Result, refuse, withHint } from "../../core/diagnostic/result.ts";
import type { LoadedPack } from "../../core/evaluate/admit.ts";
import { DOCUMENT_BYTES } from "../../core/json/limits.ts";
import { ID } from "../../core/json/shape.ts";
import { isOversized } from "../../host/read-file.ts";
import { loadDeclaredPack, loadPackOnce } from "../../workspace/load.ts";
import { findProject, openProject } from "../../workspace/open.ts";
import { findPack, type PackEntry, type Project } from "../../workspace/project.ts";
import { readDocument } from "../documents.ts";
import type { DocumentRef } from "../field.ts";
import type { Context } from "../operation.ts";

export interface PackChoice {
  readonly pack: DocumentRef | undefined;
  readonly packId: string | undefined;
  readonly config: string | undefined;
}

export interface ChosenPack {
  /** The project whose rules govern the decision. A pack given by path or text may have none. */
  readonly project: Project | undefined;
  /** Present if the pack was chosen by its decision id. */
  readonly entry: PackEntry | undefined;
  /** A failure here is the size limit: an evaluation error, to be raised in its turn. */
  readonly loaded: Result<LoadedPack>;
}

export function packChoiceFault({ pack, packId }: PackChoice, { door }: Pick<Context, "door">): Failure | undefined {
  if ((pack === undefined) !== (packId === undefined)) return undefined;
  const ways = door === "argv" ? "a pack file or --pack-id" : "`pack` or `pack_id`";
  return refuse("INVOCATION-PACK-ID", EXIT.malformed, `give either ${ways}${pack ? ", not both" : ""}`);
}

function chosen(
  project: Project | undefined,
  entry: PackEntry | undefined,
  loaded: Result<LoadedPack>,
): Result<ChosenPack> {
  return loaded.ok || isOversized(loaded) ? ok({ project, entry, loaded }) : loaded;
}

/** The pack to decide with. The choice must have passed `packChoiceFault`. */
export function choosePack({ pack, packId = "", config }: PackChoice, context: Context): Result<ChosenPack> {
  if (pack !== undefined) {
    const project = findProject(context, config, "configured");
    if (!project.ok) return project;
    const source = readDocument(context, pack, DOCUMENT_BYTES);
    if (source.ok) return chosen(project.value, undefined, ok(loadPackOnce(source.value)));
    const isId = "path" in pack && ID.test(pack.path) && !isOversized(source);
    const hint = isId ? `for one of the project's packs, write --pack-id ${pack.path}` : undefined;
    return chosen(project.value, undefined, withHint(source, hint));
  }
  const project = openProject(context, config);
  if (!project.ok) return project;
  const entry = findPack(project.value, packId);
  return entry.ok ? chosen(project.value, entry.value, loadDeclaredPack(project.value, entry.value)) : entry;
}
