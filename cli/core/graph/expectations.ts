import type { Disposition } from "../evaluate/disposition.ts";
import { decodeExpectation } from "../matrix/expectation.ts";
import type { ExpectedTarget } from "../matrix/matrix.ts";
import type { Graph } from "./graph.ts";
import type { GraphRow } from "./rows.ts";

export interface NodeExpectation {
  readonly disposition: Disposition;
  readonly target: ExpectedTarget | null | undefined;
}

/** The legal expectations that a row has of one node. The result node can have two. */
export function expectationsOf(graph: Graph, row: GraphRow, node: string): NodeExpectation[] {
  const written = [
    [node === graph.result ? row.expectedDisposition : undefined, row.expectedHandoffTarget] as const,
    [row.expectedNodes?.get(node), row.expectedNodeHandoffTargets?.get(node)] as const,
  ];
  return written.flatMap(([disposition, target]) => {
    const decoded = disposition === undefined ? undefined : decodeExpectation(disposition);
    return decoded?.ok ? [{ disposition: decoded.value, target }] : [];
  });
}
