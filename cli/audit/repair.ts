import type { Result } from "../core/diagnostic/result.ts";
import { commit, linesFor, type WritableTrail, withWritable } from "./append.ts";
import { tailOf } from "./chain.ts";
import { lastLine } from "./lines.ts";
import { newRunId, timestamp } from "./stamp.ts";

export interface Discontinuity {
  readonly reason: "incomplete-last-line" | "damaged-line";
  /** The line that was kept. The record about it is the next one. */
  readonly line: number;
  readonly bytes: number;
}

/**
 * Ends a torn last line and chains a `discontinuity` record after it, changing no byte that was there. `about` says
 * who did so. The answer is undefined if the trail ends soundly.
 */
export function repairTrail(file: WritableTrail, about: object = {}): Result<Discontinuity | undefined> {
  return withWritable(file, false, (extent) => {
    const { state, next } = tailOf(extent);
    if (state === "sound") return undefined;
    const reason = state === "torn" ? "incomplete-last-line" : "damaged-line";
    const discontinuity: Discontinuity = { reason, line: next.sequence - 1, bytes: lastLine(extent).length };
    const record = JSON.stringify({ run: newRunId(), at: timestamp(), kind: "discontinuity", ...about, discontinuity });
    commit(file, extent, Buffer.concat([Buffer.from(state === "torn" ? "\n" : ""), linesFor([record], next)]));
    return discontinuity;
  });
}
