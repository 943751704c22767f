import * as v from "valibot";
import { canonicalText, type Decision, type Disposition } from "../core/evaluate/disposition.ts";
import { MOST_NODES } from "../core/graph/graph.ts";
import { JSON_LIMITS, type JsonLimits } from "../core/json/limits.ts";
import { readSavedJson } from "../core/json/read.ts";
import { AnyJson, AnyObject, describeIssue } from "../core/json/shape.ts";
import { byteOrderMark } from "../core/json/source.ts";
import { equalityKey } from "../core/json/stringify.ts";
import { textMember } from "../core/json/value.ts";
import { decodeExpectation } from "../core/matrix/expectation.ts";
import { AuditFault } from "./fault.ts";
import { type Line, linesOf } from "./lines.ts";
import type { Extent } from "./trail-file.ts";

/** A record wraps its inputs, each of which may have used the whole limit. */
const RECORD_LIMITS: JsonLimits = { ...JSON_LIMITS, depth: JSON_LIMITS.depth + 8, nodes: 4 * JSON_LIMITS.nodes };

/** A repair can itself be cut short, and then be repaired. */
const MOST_TORN_IN_A_ROW = 16;

const LegalDisposition = v.pipe(
  AnyJson,
  v.rawTransform(({ dataset, addIssue, NEVER }): Disposition => {
    const decoded = decodeExpectation(dataset.value);
    if (decoded.ok) return decoded.value;
    addIssue({ message: "is not a legal disposition" });
    return NEVER;
  }),
);
const identity = { id: v.string(), version: v.string(), digest: v.string() };
const common = {
  recordVersion: v.literal("1"),
  run: v.string(),
  at: v.string(),
  ref: v.fallback(v.optional(v.string()), undefined),
  reviewed: v.fallback(v.optional(v.boolean()), undefined),
  disposition: LegalDisposition,
  outputs: v.optional(AnyObject),
};
const Fed = v.object({ facts: v.array(v.string()), evidence: v.array(v.string()) });

const NodePlace = v.object({ ...identity, node: v.string(), fed: v.optional(Fed), skippedBy: v.optional(v.string()) });
const ofPack = {
  ...common,
  pack: v.object({ ...identity, specVersion: v.fallback(v.optional(v.string()), undefined) }),
  inputs: v.object({ facts: AnyJson, evidence: v.nullish(AnyObject), evidenceSupplied: v.boolean() }),
};

/** Only the members that we act on. Others are let be, since other runtimes write the same trail. */
const StoredRecord = v.variant("kind", [
  v.object({ ...ofPack, kind: v.literal("evaluation"), graph: v.optional(NodePlace) }),
  v.object({ ...ofPack, kind: v.literal("skipped-node"), graph: NodePlace }),
  v.object({ ...common, kind: v.literal("graph-composite"), graph: v.object({ ...identity, resultNode: v.string() }) }),
]);

type Stored = v.InferOutput<typeof StoredRecord> & { readonly line: number };
export type EvaluationRecord = Extract<Stored, { kind: "evaluation" }>;
export type NodeRecord = Extract<Stored, { kind: "evaluation" | "skipped-node" }>;

/** A graph's decision: its composite record, with the records of its nodes in run order. */
export type GraphRecord = Extract<Stored, { kind: "graph-composite" }> & {
  readonly nodes: readonly NodeRecord[];
};

/** What a record keeps of a decision. */
export type RecordedAnswer = Pick<Decision, "disposition"> & { readonly outputs?: Decision["outputs"] | undefined };

export function isSameAnswer(a: RecordedAnswer, b: RecordedAnswer): boolean {
  if (canonicalText(a.disposition) !== canonicalText(b.disposition)) return false;
  return a.outputs === b.outputs || equalityKey(a.outputs ?? {}) === equalityKey(b.outputs ?? {});
}

export interface UnreadableLine {
  readonly kind: "unreadable";
  readonly line: number;
  readonly detail: string;
}

function recordAt({ number: line, bytes, terminated }: Line): Stored | UnreadableLine | "repaired" | "blank" {
  const unreadable = (detail: string): UnreadableLine => ({ kind: "unreadable", line, detail });
  if (bytes === undefined) return unreadable("the line is too long");
  const parsed = readSavedJson({ name: "", bytes }, RECORD_LIMITS);
  if (!parsed.ok && parsed.kind === "empty") return "blank";
  if (!parsed.ok) return unreadable(`${terminated ? "it is not JSON" : "it is incomplete"}: ${parsed.refusal.message}`);
  if (textMember(parsed.value, "kind") === "discontinuity") return "repaired";
  const read = v.safeParse(StoredRecord, parsed.value, { abortEarly: true });
  return read.success ? { ...read.output, line } : unreadable(describeIssue(read.issues[0]).message);
}

/**
 * Streams the decisions after line `since`, with numbers as they were written. It does not check the chain. Left out,
 * as never answered, are a line that `audit repair` has marked and the nodes of a run that has no composite. Given
 * `mention`, it passes over the lines that do not hold that text.
 */
export function* decisionsOf(
  extent: Extent,
  since = 0,
  mention?: string,
): Generator<EvaluationRecord | GraphRecord | UnreadableLine> {
  const wanted = mention === undefined ? undefined : Buffer.from(mention);
  let nodes: NodeRecord[] = [];
  let doubtful: UnreadableLine[] = [];
  for (const line of linesOf(extent)) {
    if (line.number === 1 && line.bytes && byteOrderMark(line.bytes)?.startsWith("utf-16")) {
      throw new AuditFault("it has been saved as UTF-16", "use the trail as it was written, in UTF-8");
    }
    if (line.number <= since - MOST_NODES || (wanted && !line.bytes?.includes(wanted))) continue;
    const record = recordAt(line);
    if (record === "repaired") doubtful = [];
    if (typeof record === "string") continue;
    if (record.kind !== "unreadable" || doubtful.length > MOST_TORN_IN_A_ROW) yield* doubtful.splice(0);
    if (record.kind === "unreadable") {
      if (record.line > since) doubtful.push(record);
      continue;
    }
    if (nodes[0]?.run !== record.run || nodes.length > MOST_NODES) nodes = [];
    if (record.kind === "skipped-node" || (record.kind === "evaluation" && record.graph)) nodes.push(record);
    else if (record.line <= since) nodes = [];
    else yield record.kind === "evaluation" ? record : { ...record, nodes: nodes.splice(0) };
  }
  yield* doubtful;
}
