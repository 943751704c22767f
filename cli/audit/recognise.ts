import { entryOf } from "./chain.ts";
import { linesOf } from "./lines.ts";
import type { Extent } from "./trail-file.ts";

const OPENING = '{"recordVersion"';

/** Whether any line is a record, or the first is what a crash leaves of one: its beginning, or zeros. */
export function resemblesTrail(extent: Extent): boolean {
  for (const { number, bytes } of linesOf(extent)) {
    const opening = number === 1 ? bytes?.toString("latin1", 0, OPENING.length) : undefined;
    if (opening && OPENING.startsWith(opening.replace(/\0+$/, ""))) return true;
    const entry = entryOf(bytes);
    if (entry.kind === "chained" || (entry.kind === "unchained" && entry.record.recordVersion !== undefined))
      return true;
  }
  return extent.size === 0;
}
