import { createHash, type Hash, randomBytes } from "node:crypto";
import { decodeUtf8 } from "../core/json/source.ts";
import { isObject, type JsonObject } from "../core/json/value.ts";
import { blocksOf, lastLine, linesOf } from "./lines.ts";
import type { Extent } from "./trail-file.ts";

export const TRAIL_ID = /^[0-9a-f]{32}$/;
export const DIGEST = /^sha256:[0-9a-f]{64}$/;
export const LAST_SEQUENCE = 2 ** 53 - 2;

/** Names one record: its trail, and its line there. */
export interface Position {
  readonly trail: string;
  readonly sequence: number;
}

/** The members that tie a line to everything before it. */
export interface Link extends Position {
  readonly previous: string;
}

/** A damaged line is not a JSON object, or has some of the link's members and no usable link. */
export type Entry =
  | { readonly kind: "chained"; readonly record: JsonObject; readonly link: Link }
  | { readonly kind: "unchained"; readonly record: JsonObject }
  | { readonly kind: "damaged" };

const DAMAGED: Entry = { kind: "damaged" };

function parse(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

export function isSequence(value: unknown): value is number {
  return typeof value === "number" && Number.isInteger(value) && value >= 1 && value <= LAST_SEQUENCE;
}

/** Whether the JSON text gives a member that integer as digits alone. `3.0` and `3e0` parse alike, and do not count. */
export function hasPlainInteger(text: string, name: string, value: number): boolean {
  return text.includes(`"${name}":${value},`) || new RegExp(`"${name}"\\s*:\\s*${value}\\s*[,}]`).test(text);
}

/** The writer and the verifier both class lines here, so they cannot disagree. Numbers in `record` may be rounded. */
export function entryOf(bytes: Uint8Array | undefined): Entry {
  const text = bytes && decodeUtf8(bytes);
  const record = text && parse(text);
  if (!text || !isObject(record)) return DAMAGED;
  const { trail, sequence, previous } = record;
  if (trail === undefined && sequence === undefined && previous === undefined) return { kind: "unchained", record };
  if (typeof trail !== "string" || !TRAIL_ID.test(trail)) return DAMAGED;
  if (typeof previous !== "string" || !DIGEST.test(previous)) return DAMAGED;
  if (!isSequence(sequence) || !hasPlainInteger(text, "sequence", sequence)) return DAMAGED;
  return { kind: "chained", record, link: { trail, sequence, previous } };
}

export function isDiscontinuity(entry: Entry): boolean {
  return entry.kind !== "damaged" && entry.record.kind === "discontinuity";
}

/** Unlike the digest of a document, it is not remembered: lines are many, and share their buffer. */
export function lineDigest(line: Uint8Array | string): string {
  return `sha256:${createHash("sha256").update(line).digest("hex")}`;
}

/** Digests of ever longer beginnings of a file. No byte is hashed twice, and none until it is needed. */
export class PrefixDigest {
  private readonly extent: Extent;
  private readonly hash: Hash = createHash("sha256");
  private hashed = 0;

  constructor(extent: Extent) {
    this.extent = extent;
  }

  upTo(size: number): string {
    for (const block of blocksOf(this.extent, this.hashed, size)) this.hash.update(block);
    this.hashed = size;
    return `sha256:${this.hash.copy().digest("hex")}`;
  }
}

/** Counts the lines and finds the trail's id, which takes a pass over the file. */
function survey(extent: Extent): { lines: number; trail: string | undefined } {
  let lines = 0;
  let trail: string | undefined;
  for (const { number, bytes, terminated } of linesOf(extent)) {
    lines = number;
    if (trail !== undefined || !terminated || !bytes?.includes('"trail"')) continue;
    const entry = entryOf(bytes);
    if (entry.kind === "chained") trail = entry.link.trail;
  }
  return { lines, trail };
}

export interface Tail {
  /** `torn`: no final newline. `damaged`: the last line has its newline, but is no record. */
  readonly state: "sound" | "torn" | "damaged";
  /** Whether any line is chained. */
  readonly begun: boolean;
  /** For the next line. After a torn line, that is the record of its repair, whose link passes over it. */
  readonly next: Link;
}

/** Where the chain stands at the end of the file. After a chained line, only that line is read. */
export function tailOf(extent: Extent): Tail {
  const line = extent.size > 0 ? lastLine(extent) : undefined;
  if (line && !line.terminated) {
    const { begun, next } = tailOf({ ...extent, size: line.start });
    return { state: "torn", begun, next: { ...next, sequence: next.sequence + 1 } };
  }
  const entry = line && entryOf(line.bytes);
  if (entry?.kind === "chained" && line?.bytes) {
    const { trail, sequence } = entry.link;
    return { state: "sound", begun: true, next: { trail, sequence: sequence + 1, previous: lineDigest(line.bytes) } };
  }
  const { lines, trail } = survey(extent);
  const previous = new PrefixDigest(extent).upTo(extent.size);
  return {
    state: entry?.kind === "damaged" ? "damaged" : "sound",
    begun: trail !== undefined,
    next: { trail: trail ?? randomBytes(16).toString("hex"), sequence: lines + 1, previous },
  };
}
