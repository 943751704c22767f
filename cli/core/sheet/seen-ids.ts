import { MATRIX_ROWS } from "../matrix/matrix.ts";

/** Comfortably more than the most entries. */
const SLOTS = 300_007;

function hash(text: string, multiplier: number): number {
  let state = text.length;
  for (let at = 0; at < text.length; at++) {
    state = Math.imul(state ^ text.charCodeAt(at), multiplier);
    state = Math.imul(state ^ (state >>> 15), multiplier);
    state ^= state >>> 13;
  }
  return state >>> 0;
}

/**
 * The row of each id, for as many ids as a matrix may have, in fixed memory. Keeping the ids themselves would nearly
 * treble a batch's memory, so each is known by 64 bits of hash. A chance match could only refuse a row, never decide it.
 */
export class SeenIds {
  /** Each slot is two hashes and a row. Row 0 marks a free one. */
  private readonly slots = new Uint32Array(3 * SLOTS);
  private size = 0;

  /** The row that had the id first, if this is not it. */
  claim(id: string, row: number): number | undefined {
    const { slots } = this;
    const [high, low] = [hash(id, 0x85ebca6b), hash(id, 0xc2b2ae35)];
    let at = 3 * (high % SLOTS);
    for (; slots[at + 2] !== 0; at = (at + 3) % slots.length) {
      if (slots[at] === high && slots[at + 1] === low) return slots[at + 2];
    }
    if (this.size++ < MATRIX_ROWS) slots.set([high, low, row], at);
    return undefined;
  }
}
