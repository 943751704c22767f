import type { LoadedPack } from "../core/evaluate/admit.ts";
import type { Row } from "../core/matrix/matrix.ts";
import { loadMatrix } from "./load.ts";
import type { ReadableProject } from "./project.ts";

/** Where a pack's tests are, if it belongs to a project. */
export interface Tested {
  readonly loaded: LoadedPack;
  readonly project?: ReadableProject | undefined;
  readonly matrices?: readonly string[] | undefined;
}

/** The rows of a pack with formulas, near which the analysis looks for real inputs. It can do without any. */
export async function rowsToVary({ loaded, project, matrices = [] }: Tested): Promise<Row[]> {
  if (!project || !loaded.evaluator.ok || !loaded.evaluator.value.pack.facts) return [];
  const read = await Promise.all(matrices.map((path) => loadMatrix(project, path, loaded)));
  return read.flatMap((matrix) => (matrix.ok ? matrix.value.rows : []));
}
