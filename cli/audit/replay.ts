import { describeProblem } from "../core/diagnostic/result.ts";
import type { Disposition } from "../core/evaluate/disposition.ts";
import { type Explanation, explain } from "../core/evaluate/explain.ts";
import { describeDisposition } from "../core/evaluate/words.ts";
import { explainNode } from "../core/graph/explain-node.ts";
import type { Target } from "../core/pack/pack.ts";
import { decisionsOf, type EvaluationRecord, type GraphRecord } from "./read-decisions.ts";
import { type Departure, departs, type Redecided, redecideGraph, redecidePack, type Today } from "./redecide.ts";
import { Tally } from "./tally.ts";
import type { Extent } from "./trail-file.ts";

export type Side =
  | { readonly disposition: Disposition; readonly handoffTarget?: Target | undefined }
  | { readonly evaluationError: { class?: string; phase?: string; code: string }; readonly detail: string };

export interface Difference {
  readonly line: number;
  readonly run: string;
  readonly at: string;
  readonly kind: "pack" | "graph";
  /** The id under which the project declares it. */
  readonly id: string;
  readonly old: Side | undefined;
  readonly new: Side | undefined;
  /** In a graph, the first node that now decides differently. The explanation is then that node's. */
  readonly firstNode?: { readonly node?: string | undefined; readonly old?: Side; readonly new?: Side };
  readonly explanation?: Explanation;
}

/** How many decisions went from one answer to another, in words. */
export interface Change {
  readonly kind: "pack" | "graph";
  readonly id: string;
  readonly detail: string;
  count: number;
}

export interface Replay {
  readonly status: "passed" | "mismatch" | "incomplete" | "skipped";
  readonly summary: {
    readonly total: number;
    readonly same: number;
    readonly different: number;
    readonly skipped: number;
  };
  readonly changes: readonly Change[];
  readonly differences: readonly Difference[];
  readonly skipped: readonly { readonly line: number; readonly detail: string }[];
}

type Different = Extract<Redecided, { status: "different" }>;

function sides({ old, now }: Departure): { old: Side | undefined; new: Side | undefined } {
  const before = old && { disposition: old };
  if (now === undefined) return { old: before, new: undefined };
  if (now.ok) {
    const { disposition, handoffTarget } = now.value.decision;
    return { old: before, new: { disposition, handoffTarget } };
  }
  const { code, evaluationError: error } = now.refusal;
  const evaluationError = { ...(error && { class: error.class, phase: error.phase }), code };
  return { old: before, new: { evaluationError, detail: describeProblem(now.refusal) } };
}

export function describeSide(side: Side | undefined): string {
  if (side === undefined) return "not in the graph";
  return "disposition" in side ? describeDisposition(side.disposition, side.handoffTarget) : "refused";
}

function differenceOf(record: EvaluationRecord | GraphRecord, { id, overall, firstNode }: Different): Difference {
  const { old, now, run } = firstNode ?? overall;
  const facts = record.kind === "evaluation" ? record.inputs.facts : undefined;
  return {
    line: record.line,
    run: record.run,
    at: record.at,
    kind: record.kind === "evaluation" ? "pack" : "graph",
    id,
    ...sides(overall),
    ...(firstNode && { firstNode: { node: firstNode.node, ...sides(firstNode) } }),
    ...(now?.ok && { explanation: run ? explainNode(run, old?.outcomeId) : explain(now.value, old?.outcomeId, facts) }),
  };
}

function countChange(changes: Map<string, Change>, kind: Change["kind"], { id, overall }: Different): void {
  const { old, new: now } = sides(overall);
  const inner = !departs(overall);
  const detail = inner
    ? `still ${describeSide(now)}, but a node differs`
    : `${describeSide(old)} → ${describeSide(now)}`;
  const key = `${kind} ${id} ${detail}`;
  const change = changes.get(key) ?? { kind, id, detail, count: 0 };
  change.count++;
  changes.set(key, change);
}

/** Decides every recorded input after line `since` again. All are counted, and the first `limit` differences listed. */
export function replayTrail(extent: Extent, today: Today, since: number, limit: number): Replay {
  const differences: Difference[] = [];
  const changes = new Map<string, Change>();
  const skipped = new Tally<Replay["skipped"][number]>();
  const counts = { same: 0, different: 0, foreign: 0, unsure: 0 };
  for (const record of decisionsOf(extent, since)) {
    if (record.kind === "unreadable") {
      counts.unsure++;
      skipped.add({ line: record.line, detail: record.detail });
      continue;
    }
    const result = record.kind === "evaluation" ? redecidePack(record, today) : redecideGraph(record, today);
    counts[result.status]++;
    if ("detail" in result) skipped.add({ line: record.line, detail: result.detail });
    if (result.status !== "different") continue;
    countChange(changes, record.kind === "evaluation" ? "pack" : "graph", result);
    if (differences.length < limit) differences.push(differenceOf(record, result));
  }
  const { same, different, unsure } = counts;
  return {
    status: different > 0 ? "mismatch" : unsure > 0 ? "incomplete" : same > 0 ? "passed" : "skipped",
    summary: { total: same + different + skipped.total, same, different, skipped: skipped.total },
    changes: [...changes.values()].sort((a, b) => b.count - a.count),
    differences,
    skipped: skipped.kept,
  };
}
