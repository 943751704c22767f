import { randomBytes } from "node:crypto";
import { lastLine, linesOf } from "./lines.ts";
import { entryOf, type Link, lineDigest, PrefixDigest } from "./link.ts";
import type { Extent } from "./trail-file.ts";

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
