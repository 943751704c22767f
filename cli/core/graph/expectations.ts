import type { Decision } from "../evaluate/disposition.ts";
import { describeDisposition } from "../evaluate/words.ts";
import type { Json } from "../json/value.ts";
import { decodeExpectation, meetsOpenExpectation, type OpenExpectation } from "../matrix/expectation.ts";
import { decisionFault } from "../matrix/faults.ts";
import type { ExpectedTarget } from "../matrix/matrix.ts";
import type { Graph } from "./graph.ts";
import type { GraphRow } from "./rows.ts";

export interface NodeExpectation {
  readonly disposition: OpenExpectation;
  /** How a decision departs from it, if it does. */
  faultOf(decision: Decision): string | undefined;
}

export function openFault(expected: OpenExpectation, { disposition, handoffTarget }: Decision): string | undefined {
  if (meetsOpenExpectation(expected, disposition)) return undefined;
  return `expected ${describeDisposition(expected)}, got ${describeDisposition(disposition, handoffTarget)}`;
}

function whole(written: Json | undefined, target: ExpectedTarget | null | undefined): NodeExpectation[] {
  const decoded = written === undefined ? undefined : decodeExpectation(written);
  if (!decoded?.ok) return [];
  return [{ disposition: decoded.value, faultOf: (decision) => decisionFault(decoded.value, target, decision) }];
}

function open(disposition: OpenExpectation | undefined): NodeExpectation[] {
  return disposition ? [{ disposition, faultOf: (decision) => openFault(disposition, decision) }] : [];
}

/** The legal expectations that a row has of one node. The result node can have two. */
export function expectationsOf(graph: Graph, row: GraphRow, node: string): NodeExpectation[] {
  return [
    ...(node === graph.result
      ? [...whole(row.expectedDisposition, row.expectedHandoffTarget), ...open(row.expect)]
      : []),
    ...whole(row.expectedNodes?.get(node), row.expectedNodeHandoffTargets?.get(node)),
    ...open(row.expectOfNodes?.get(node)),
  ];
}
