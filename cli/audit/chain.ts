import { createHash, type Hash, randomBytes } from "node:crypto";
import { decodeUtf8 } from "../core/json/source.ts";
import { isObject, type JsonObject } from "../core/json/value.ts";
import { blocksOf, lastLine, linesOf } from "./lines.ts";
import type { Extent } from "./trail-file.ts";

export const TRAIL_ID = /^[0-9a-f]{32}$/;
const DIGEST = /^sha256:[0-9a-f]{64}$/;

/** The members that tie a line to everything before it. */
export interface Link {
  readonly trail: string;
  readonly sequence: number;
  readonly previous: string;
}

/** A damaged line is not a JSON object, or has some of the link's members and no usable link. */
export type Entry =
  | { readonly kind: "chained"; readonly record: JsonObject; readonly link: Link }
  | { readonly kind: "unchained"; readonly record: JsonObject }
  | { readonly kind: "damaged" };

const DAMAGED: Entry = { kind: "damaged" };

function parse(bytes: Uint8Array | undefined): unknown {
  try {
    return bytes && JSON.parse(decodeUtf8(bytes) ?? "");
  } catch {
    return undefined;
  }
}

/** The writer and the verifier both class lines here, so they cannot disagree. Numbers in `record` may be rounded. */
export function entryOf(bytes: Uint8Array | undefined): Entry {
  const record = parse(bytes);
  if (!isObject(record)) return DAMAGED;
  const { trail, sequence, previous } = record;
  if (trail === undefined && sequence === undefined && previous === undefined) return { kind: "unchained", record };
  if (typeof trail !== "string" || typeof sequence !== "number" || typeof previous !== "string") return DAMAGED;
  const usable = TRAIL_ID.test(trail) && Number.isSafeInteger(sequence) && sequence > 0 && DIGEST.test(previous);
  return usable ? { kind: "chained", record, link: { trail, sequence, previous } } : DAMAGED;
}

/** Unlike the digest of a document, it is not remembered: lines are many, and share their buffer. */
export function lineDigest(bytes: Uint8Array): string {
  return `sha256:${createHash("sha256").update(bytes).digest("hex")}`;
}

/** Digests of ever longer beginnings of a file. No byte is hashed twice, and none until it is needed. */
export class PrefixDigest {
  private readonly fd: number;
  private readonly hash: Hash = createHash("sha256");
  private hashed = 0;

  constructor(fd: number) {
    this.fd = fd;
  }

  /** The digest of the first `size` bytes followed by `suffix`. */
  upTo(size: number, suffix = ""): string {
    for (const block of blocksOf(this.fd, this.hashed, size)) this.hash.update(block);
    this.hashed = size;
    return `sha256:${this.hash.copy().update(suffix).digest("hex")}`;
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
  /** For the next line, once a torn one has been given its newline. */
  readonly next: Link;
}

/** Where the chain stands at the end of the file. After a chained line, only that line is read. */
export function tailOf(extent: Extent): Tail {
  const line = extent.size > 0 ? lastLine(extent) : undefined;
  const torn = line !== undefined && !line.terminated;
  const entry = line && entryOf(line.bytes);
  if (entry?.kind === "chained" && line?.bytes) {
    const { trail, sequence } = entry.link;
    const next = { trail, sequence: sequence + 1, previous: lineDigest(line.bytes) };
    return { state: torn ? "torn" : "sound", begun: true, next };
  }
  const { lines, trail } = survey(extent);
  const previous = new PrefixDigest(extent.fd).upTo(extent.size, torn ? "\n" : "");
  return {
    state: torn ? "torn" : entry?.kind === "damaged" ? "damaged" : "sound",
    begun: trail !== undefined,
    next: { trail: trail ?? randomBytes(16).toString("hex"), sequence: lines + 1, previous },
  };
}
