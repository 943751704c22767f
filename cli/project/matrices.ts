import { EXIT, ok, type Result, refuse } from "../diagnostic/result.ts";
import { quotePath } from "../diagnostic/text.ts";
import type { LoadedPack } from "../evaluate/admit.ts";
import type { Source } from "../json/source.ts";
import { MATRIX_BYTES, type Matrix } from "../matrix/matrix.ts";
import { readMatrix } from "../matrix/read-matrix.ts";
import { isSpreadsheet } from "../table/file-kind.ts";
import type { Project } from "./project.ts";

export interface LoadedMatrix extends Matrix {
  /** Things to tell the user once, on stderr. */
  readonly notes?: readonly string[];
}

/** Below this, `JSON.parse` is done before the skimmer would be compiled. */
const WORTH_SKIMMING = 262_144;

async function readJsonMatrix(source: Source, { evaluator }: LoadedPack): Promise<Result<Matrix>> {
  if (source.bytes.length < WORTH_SKIMMING || !evaluator.ok) return readMatrix(source);
  const { skimMatrix } = await import("../matrix/skim-matrix.ts");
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
  const { readTableMatrix } = await import("../table/read-table.ts");
  return readTableMatrix(source.value, valid);
}
