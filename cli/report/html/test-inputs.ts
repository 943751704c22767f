// A row's result does not keep its inputs, since most reports never show them. The page reads them again.

import type { LoadedPack } from "../../core/evaluate/admit.ts";
import type { Graph } from "../../core/graph/graph.ts";
import type { GraphRow } from "../../core/graph/rows.ts";
import { isObject, type Json, member } from "../../core/json/value.ts";
import type { Matrix } from "../../core/matrix/matrix.ts";
import { loadGraphRows, loadMatrix } from "../../workspace/load.ts";
import type { Project } from "../../workspace/project.ts";
import { isFailing, type Row, type Suite } from "../ci/results.ts";

/** What one pack is given. `node` is its step, in a graph whose steps each have their own. */
export interface Given {
  readonly node?: string;
  readonly facts: Json | undefined;
  readonly evidence: Json | undefined;
}

export type TestInputs = ReadonlyMap<Row, readonly Given[]>;

/** A row of a file, whose inputs are read only if they will be shown. */
type Written = readonly [id: string, inputs: () => readonly Given[]];

const MOST_LISTED = 500;

/** The rows that the page lists: the failing ones first. */
export function listedRows({ rows }: Suite): Row[] {
  return [...rows.filter(isFailing), ...rows.filter((row) => !isFailing(row))].slice(0, MOST_LISTED);
}

/** Results are in the order of the files. Rows that were not selected have none, and ids may repeat between files. */
function matched(suite: Suite, written: Iterable<Written>): TestInputs {
  const listed = new Set(listedRows(suite));
  const found = new Map<Row, readonly Given[]>();
  let next = 0;
  for (const [id, inputs] of written) {
    const row = suite.rows[next];
    if (row?.id !== id) continue;
    next++;
    if (listed.has(row)) found.set(row, inputs());
  }
  return found;
}

function* writtenIn(matrices: readonly Matrix[]): Generator<Written> {
  for (const matrix of matrices) {
    const { skimmed } = matrix;
    for (const index of (skimmed ?? matrix).rows.keys()) {
      const inputs = (): Given[] => {
        const row = skimmed ? skimmed.rowAt(index) : matrix.rows[index];
        return [{ facts: row?.facts, evidence: row?.evidenceAvailability }];
      };
      yield [skimmed ? skimmed.idAt(index) : (matrix.rows[index]?.id ?? ""), inputs];
    }
  }
}

export async function packTestInputs(
  project: Project,
  paths: readonly string[],
  pack: LoadedPack,
  suite: Suite,
): Promise<TestInputs> {
  const read = await Promise.all(paths.map((path) => loadMatrix(project, path, pack)));
  return matched(suite, writtenIn(read.flatMap((matrix) => (matrix.ok ? matrix.value : []))));
}

function givenIn({ inputs, facts, evidence }: GraphRow): Given[] {
  if (inputs === undefined) return [{ facts, evidence }];
  const nodes = Object.entries(isObject(inputs) ? inputs : {});
  return nodes.map(([node, given]) => ({ node, facts: member(given, "facts"), evidence: member(given, "evidence") }));
}

export async function graphTestInputs(
  project: Project,
  paths: readonly string[],
  graph: Graph,
  suite: Suite,
): Promise<TestInputs> {
  const file = await loadGraphRows(project, graph, paths);
  const rows = file.ok ? file.value.rows : [];
  return matched(
    suite,
    rows.map((row): Written => [row.id, () => givenIn(row)]),
  );
}
