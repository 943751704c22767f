import { ok, type Result, recode } from "../diagnostic/result.ts";
import { type LoadedPack, loadPack } from "../evaluate/admit.ts";
import { DOCUMENT_BYTES } from "../json/limits.ts";
import type { Source } from "../json/source.ts";
import { isEscape } from "./confine.ts";
import type { PackEntry, Project } from "./project.ts";
import { remembering } from "./remember.ts";

/** `loadPack`, which a long-lived process does once for the same bytes. */
export const loadPackOnce: (source: Source) => LoadedPack = remembering(loadPack);

/** Fails only if the file cannot be read. An invalid pack loads, and says what is wrong with it. */
export function loadDeclaredPack({ folder }: Project, { path }: PackEntry): Result<LoadedPack> {
  const source = folder.read(path, DOCUMENT_BYTES);
  if (source.ok) return ok(loadPackOnce(source.value));
  return isEscape(source) ? recode(source, "PROJECT-PACK-PATH") : source;
}
