import { randomBytes } from "node:crypto";

/** Shared by the records of one call. */
export function newRunId(): string {
  return randomBytes(8).toString("hex");
}

/** RFC 3339 in UTC, without trailing zeros in the fraction. */
export function timestamp(time: Date = new Date()): string {
  return time.toISOString().replace(/\.?0*Z$/, "Z");
}
