import * as v from "valibot";
import { JSON_LIMITS, type JsonLimits } from "../json/limits.ts";
import { readSavedJson } from "../json/read.ts";
import { AnyJson, describeIssue } from "../json/shape.ts";
import { isObject, type JsonObject, textMember } from "../json/value.ts";
import { type Line, linesOf } from "./lines.ts";
import type { Extent } from "./trail-file.ts";

/** A record wraps its inputs, each of which may have used the whole limit, and edges may have deepened them. */
const RECORD_LIMITS: JsonLimits = { ...JSON_LIMITS, depth: JSON_LIMITS.depth + 8, nodes: 4 * JSON_LIMITS.nodes };

const AnyObject = v.custom<JsonObject>(isObject, "must be an object");
const identity = { id: v.string(), version: v.string(), digest: v.string() };
const common = { recordVersion: v.literal("1"), run: v.string(), at: v.string(), disposition: AnyObject };
const Fed = v.object({ facts: v.array(v.string()), evidence: v.array(v.string()) });

/** Only the members that we act on. Others are let be, since other runtimes write the same trail. */
const DecisionRecord = v.variant("kind", [
  v.object({
    ...common,
    kind: v.literal("evaluation"),
    pack: v.object(identity),
    graph: v.optional(v.object({ ...identity, node: v.string(), fed: v.optional(Fed) })),
    inputs: v.object({ facts: AnyJson, evidence: v.nullish(AnyObject), evidenceSupplied: v.boolean() }),
  }),
  v.object({ ...common, kind: v.literal("graph-composite"), graph: v.object({ ...identity, resultNode: v.string() }) }),
]);

export type DecisionRecord = v.InferOutput<typeof DecisionRecord> & { readonly line: number };
export type EvaluationRecord = Extract<DecisionRecord, { kind: "evaluation" }>;
export type CompositeRecord = Extract<DecisionRecord, { kind: "graph-composite" }>;

export interface UnreadableLine {
  readonly kind: "unreadable";
  readonly line: number;
  readonly detail: string;
}

/** `audit repair` has marked the lines just before this one: they belong to a decision that was never given. */
export interface RepairMark {
  readonly kind: "discontinuity";
  readonly line: number;
}

function recordAt({ number: line, bytes, terminated }: Line): DecisionRecord | UnreadableLine | RepairMark | undefined {
  const unreadable = (detail: string): UnreadableLine => ({ kind: "unreadable", line, detail });
  if (bytes === undefined) return unreadable("the line is too long");
  const parsed = readSavedJson({ name: "", bytes }, RECORD_LIMITS);
  if (!parsed.ok && parsed.kind === "empty") return undefined;
  if (!parsed.ok) return unreadable(terminated ? parsed.refusal.message : "the line is incomplete");
  if (textMember(parsed.value, "kind") === "discontinuity") return { kind: "discontinuity", line };
  const read = v.safeParse(DecisionRecord, parsed.value, { abortEarly: true });
  return read.success ? { ...read.output, line } : unreadable(describeIssue(read.issues[0]).message);
}

/** Streams a trail's records with their numbers as written. It does not check the chain. */
export function* recordsOf(extent: Extent): Generator<DecisionRecord | UnreadableLine | RepairMark> {
  for (const line of linesOf(extent)) {
    const record = recordAt(line);
    if (record) yield record;
  }
}
