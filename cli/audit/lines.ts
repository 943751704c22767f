import { MIB } from "../core/json/limits.ts";
import type { Extent } from "./trail-file.ts";

/** Above the largest record that the limits on inputs allow. */
export const LINE_BYTES = 128 * MIB;
export const NEWLINE = 0x0a;

const BLOCK = MIB / 4;
const FIRST_LOOK_BACK = 4096;

export interface Line {
  /** From 1. */
  readonly number: number;
  readonly start: number;
  /** Without the newline. */
  readonly length: number;
  /** Valid until the next line is asked for. Undefined for a line over `LINE_BYTES`. */
  readonly bytes: Buffer | undefined;
  readonly terminated: boolean;
}

/** The bytes from `start` up to `end`, in pieces that share one buffer. */
export function* blocksOf({ fill }: Extent, start: number, end: number): Generator<Buffer> {
  const buffer = Buffer.allocUnsafe(Math.min(BLOCK, end - start));
  for (let at = start; at < end; at += BLOCK) yield fill(buffer.subarray(0, Math.min(BLOCK, end - at)), at);
}

function readLine({ fill }: Extent, start: number, length: number): Buffer | undefined {
  return length > LINE_BYTES ? undefined : fill(Buffer.allocUnsafe(length), start);
}

/** Holds one block and one line at a time, however long the file is. */
export function* linesOf(extent: Extent): Generator<Line> {
  const { size } = extent;
  let number = 0;
  let start = 0;
  let base = 0;
  for (const block of blocksOf(extent, 0, size)) {
    for (let end = block.indexOf(NEWLINE); end >= 0; end = block.indexOf(NEWLINE, end + 1)) {
      const length = base + end - start;
      const bytes = start >= base ? block.subarray(start - base, end) : readLine(extent, start, length);
      yield { number: ++number, start, length, bytes, terminated: true };
      start += length + 1;
    }
    base += block.length;
  }
  const length = size - start;
  if (length > 0)
    yield { number: number + 1, start, length, bytes: readLine(extent, start, length), terminated: false };
}

/** Read from the end, so its cost does not depend on what comes before. The extent must not be empty. */
export function lastLine(extent: Extent): Omit<Line, "number"> {
  const { size, fill } = extent;
  let from = Math.max(0, size - FIRST_LOOK_BACK);
  const last = fill(Buffer.allocUnsafe(size - from), from);
  const terminated = last.at(-1) === NEWLINE;
  const end = terminated ? size - 1 : size;
  const near = last.subarray(0, end - from);
  let newline = near.lastIndexOf(NEWLINE);
  if (newline >= 0 || from === 0) {
    const bytes = near.subarray(newline + 1);
    return { start: end - bytes.length, length: bytes.length, bytes, terminated };
  }
  const buffer = Buffer.allocUnsafe(BLOCK);
  while (newline < 0 && from > 0) {
    const length = Math.min(BLOCK, from);
    from -= length;
    newline = fill(buffer.subarray(0, length), from).lastIndexOf(NEWLINE);
  }
  const start = from + newline + 1;
  return { start, length: end - start, bytes: readLine(extent, start, end - start), terminated };
}
