import { EXIT, ok, type Result, recode, refuse } from "../core/diagnostic/result.ts";
import { quotePath } from "../core/diagnostic/text.ts";
import { type LoadedPack, loadPack } from "../core/evaluate/admit.ts";
import { DOCUMENT_BYTES } from "../core/json/limits.ts";
import type { Source } from "../core/json/source.ts";
import { MATRIX_BYTES, type Matrix } from "../core/matrix/matrix.ts";
import { readMatrix } from "../core/matrix/read-matrix.ts";
import { isSpreadsheet } from "../core/sheet/file-kind.ts";
import { isEscape } from "../host/confine.ts";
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

export async function loadMatrix({ folder }: Project, path: string, pack: LoadedPack): Promise<Result<LoadedMatrix>> {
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
