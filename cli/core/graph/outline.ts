import type { Edge } from "./graph.ts";
import type { Plan } from "./plan.ts";

export type Feed =
  | { readonly from: string; readonly fact: string }
  | { readonly from: string; readonly outputs: string }
  | { readonly from: string; readonly needsOutcome: true }
  | { readonly from: string; readonly evidence: string; readonly onUnresolved: "unknown" | "absent" };

export interface OutlineStep {
  readonly node: string;
  readonly pack: string;
  readonly feeds: readonly Feed[];
}

/** A plan as plain data: the nodes in run order, and what each is fed. */
export interface Outline {
  readonly resultNode: string;
  readonly steps: readonly OutlineStep[];
}

function feedsOf({ from, fact, outputs, evidence, needsOutcome }: Edge): Feed[] {
  return [
    ...(fact === undefined ? [] : [{ from, fact }]),
    ...(outputs === undefined ? [] : [{ from, outputs }]),
    ...(evidence ? [{ from, evidence: evidence.id, onUnresolved: evidence.onUnresolved }] : []),
    ...(needsOutcome ? [{ from, needsOutcome }] : []),
  ];
}

export function outlineOf({ graph, steps }: Plan): Outline {
  return {
    resultNode: graph.result,
    steps: steps.map(({ node, pack, incoming }) => ({ node, pack, feeds: incoming.flatMap(feedsOf) })),
  };
}
