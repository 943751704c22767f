import type { Checkpoint } from "./checkpoint.ts";

export type FindingName =
  | "previous-mismatch"
  | "sequence-mismatch"
  | "trail-mismatch"
  | "incomplete-last-line"
  | "line-too-long"
  | "damaged-line"
  | "checkpoint-mismatch"
  | "checkpoint-beyond-trail"
  | "checkpoint-coverage-missing";

export interface Finding {
  readonly name: FindingName;
  readonly line: number;
  readonly detail: string;
}

/** Counts of lines. The first five add up to all of them. */
export interface Coverage {
  /** Unchained records before the first link, which seals them as one block. */
  legacyPrefix: number;
  chained: number;
  /** Later unchained records that a link after them seals. */
  unchained: number;
  /** Unchained records that no link follows. */
  uncovered: number;
  damaged: number;
  readonly signed: 0;
  /** Lines up to the last checkpoint that matched on an unbroken chain. */
  checkpointed: number;
}

export interface Segment {
  readonly firstLine: number;
  readonly lastLine: number;
}

/** Damaged lines that the chain has sealed. `line` is the record that did so. */
export interface Gap {
  readonly line: number;
  readonly damagedLine: number;
}

/** Each list holds only its first items. */
export interface Verification {
  readonly status: "valid" | "segmented" | "invalid";
  readonly lines: number;
  readonly bytes: number;
  readonly trail?: string;
  /** The last chained record. */
  readonly head?: Checkpoint;
  readonly coverage: Readonly<Coverage>;
  readonly segments: readonly Segment[];
  readonly segmentsTotal: number;
  readonly discontinuities: readonly Gap[];
  readonly discontinuitiesTotal: number;
  readonly findings: readonly Finding[];
  readonly findingsTotal: number;
}
