import type { Result } from "../../core/diagnostic/result.ts";
import type { LoadedPack } from "../../core/evaluate/admit.ts";
import type { PackEntry } from "../../workspace/project.ts";

export interface PackIdentity {
  readonly id: string;
  readonly packId: string;
  readonly packVersion: string;
  readonly path: string;
}

export function identityOf({ id, path }: PackEntry, loaded?: Result<LoadedPack>): PackIdentity {
  const { packId = "", packVersion = "" } = loaded?.ok ? loaded.value : {};
  return { id, packId, packVersion, path };
}

export interface MatrixPaths {
  readonly matrixPath?: string | undefined;
  /** Present if a discovered pack has several matrices. `matrixPath` is the first. */
  readonly matrixPaths?: readonly string[] | undefined;
}

export function matrixPathsOf({ matrices }: PackEntry): MatrixPaths {
  return { matrixPath: matrices[0], matrixPaths: matrices.length > 1 ? matrices : undefined };
}
