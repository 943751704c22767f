import type { LoadedGraph } from "../core/analysis/graph/loaded-graph.ts";
import type { LoadedPack } from "../core/evaluate/admit.ts";
import type { Graph } from "../core/graph/graph.ts";
import type { GraphInputs } from "../core/graph/inputs.ts";
import type { GraphRow } from "../core/graph/rows.ts";
import { caseInputs } from "../core/graph/shared-inputs.ts";
import type { Row } from "../core/matrix/matrix.ts";
import { loadGraphRows, loadMatrix } from "./load.ts";
import { type GraphEntry, type ReadableProject, rowFilesOf } from "./project.ts";

/** Where a pack's tests are, if it belongs to a project. */
export interface PackWithTests {
  readonly loaded: LoadedPack;
  readonly project?: ReadableProject | undefined;
  readonly matrices?: readonly string[] | undefined;
}

/** The rows of a pack with formulas, near which the analysis looks for real inputs. It can do without any. */
export async function rowsToVary({ loaded, project, matrices = [] }: PackWithTests): Promise<Row[]> {
  if (!project || !loaded.evaluator.ok || !loaded.evaluator.value.pack.facts) return [];
  const read = await Promise.all(matrices.map((path) => loadMatrix(project, path, loaded)));
  return read.flatMap((matrix) => (matrix.ok ? matrix.value.rows : []));
}

/** A graph's rows, or none if they cannot be read. */
export async function ownGraphRows(
  project: ReadableProject,
  entry: GraphEntry,
  graph: Graph,
): Promise<readonly GraphRow[]> {
  const file = await loadGraphRows(project, graph, rowFilesOf(entry));
  return file.ok ? file.value.rows : [];
}

export function inputsOfRows({ plan, load }: LoadedGraph, rows: readonly GraphRow[]): GraphInputs[] {
  return rows.map((row) => caseInputs(plan, load, row)).flatMap((inputs) => (inputs.ok ? inputs.value : []));
}
