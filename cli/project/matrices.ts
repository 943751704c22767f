import type { Result } from "../diagnostic/result.ts";
import type { LoadedPack } from "../evaluate/admit.ts";
import { MATRIX_BYTES, type Matrix } from "../matrix/matrix.ts";
import { readMatrix } from "../matrix/read-matrix.ts";
import type { Project } from "./project.ts";

export interface LoadedMatrix extends Matrix {
  /** Things to tell the user once, on stderr. */
  readonly notes?: readonly string[];
}

export async function loadMatrix({ folder }: Project, path: string, _pack: LoadedPack): Promise<Result<LoadedMatrix>> {
  const source = folder.read(path, MATRIX_BYTES);
  return source.ok ? readMatrix(source.value) : source;
}
