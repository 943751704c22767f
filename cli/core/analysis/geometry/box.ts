import { intersect, isSubset, overlaps, type Runs } from "../logic/runs.ts";

/** One direction of a space, with the positions from 0 up to its size. */
export interface Axis {
  readonly size: number;
}

/** The points whose position on each listed axis is one of those given. A box is never empty. */
export type Box<A extends Axis = Axis> = ReadonlyMap<A, Runs>;

export function sideOf<A extends Axis>(box: Box<A>, axis: A): Runs {
  return box.get(axis) ?? [0, axis.size];
}

/** Undefined if they have no point in common. */
export function intersection<A extends Axis>(boxes: readonly Box<A>[]): Box<A> | undefined {
  const shared = new Map<A, Runs>();
  for (const box of boxes) {
    for (const [axis, runs] of box) {
      const known = shared.get(axis);
      const side = !known ? runs : isSubset(known, runs) ? known : intersect(known, runs);
      if (side.length === 0) return undefined;
      shared.set(axis, side);
    }
  }
  return shared;
}

export function meets<A extends Axis>(one: Box<A>, other: Box<A>): boolean {
  for (const [axis, runs] of one) {
    const side = other.get(axis);
    if (side && !overlaps(runs, side)) return false;
  }
  return true;
}

export function contains<A extends Axis>(outer: Box<A>, inner: Box<A>): boolean {
  for (const [axis, runs] of outer) if (!isSubset(sideOf(inner, axis), runs)) return false;
  return true;
}

/** Sets of boxes, one bit a box, for one axis. Entry `p` of a list is about position `p`. */
interface AxisIndex {
  /** Those that have an inner position below `p`, and those that have one from `p` on. */
  readonly below: readonly Int32Array[];
  readonly from: readonly Int32Array[];
  readonly first: Int32Array;
  readonly last: Int32Array;
}

/**
 * Finds which of many boxes meet another, by their extents on each axis. The two end positions of an axis are kept
 * apart from the inner ones: they stand for missing and odd values, which most rows' boxes have in common.
 */
export class BoxIndex<A extends Axis> {
  private readonly boxes: readonly (Box<A> | undefined)[];
  private readonly words: number;
  private readonly axes = new Map<A, AxisIndex>();

  /** An entry that is undefined is empty, and meets nothing. */
  constructor(boxes: readonly (Box<A> | undefined)[]) {
    this.boxes = boxes;
    this.words = (boxes.length + 31) >> 5;
  }

  /** Their indexes, ascending. */
  meeting(box: Box<A>): number[] {
    const { boxes, words } = this;
    const candidates = new Int32Array(words).fill(-1);
    for (const [axis, side] of box) this.narrow(candidates, axis, side);
    const found: number[] = [];
    for (let word = 0; word < words; word++) {
      for (let bits = candidates[word] as number; bits !== 0; bits &= bits - 1) {
        const index = 32 * word + 31 - Math.clz32(bits & -bits);
        const other = boxes[index];
        if (other && meets(box, other)) found.push(index);
      }
    }
    return found;
  }

  private narrow(candidates: Int32Array, axis: A, side: Runs): void {
    const { below, from, first, last } = this.indexOf(axis);
    const inner = intersect(side, [1, axis.size - 1]);
    const starting = below[inner.at(-1) ?? 0] as Int32Array;
    const ending = from[inner[0] ?? 0] as Int32Array;
    const hasFirst = side[0] === 0 ? -1 : 0;
    const hasLast = side.at(-1) === axis.size ? -1 : 0;
    for (let word = 0; word < this.words; word++) {
      const atEnds = ((first[word] as number) & hasFirst) | ((last[word] as number) & hasLast);
      candidates[word] =
        (candidates[word] as number) & (((starting[word] as number) & (ending[word] as number)) | atEnds);
    }
  }

  private indexOf(axis: A): AxisIndex {
    const known = this.axes.get(axis);
    if (known) return known;
    const { size } = axis;
    const empty = (): Int32Array => new Int32Array(this.words);
    const below = Array.from({ length: size + 1 }, empty);
    const from = Array.from({ length: size + 1 }, empty);
    const index = { below, from, first: empty(), last: empty() };
    this.boxes.forEach((box, at) => {
      const side = box ? sideOf(box, axis) : [];
      const inner = intersect(side, [1, size - 1]);
      if (side[0] === 0) setBit(index.first, at);
      if (side.at(-1) === size) setBit(index.last, at);
      if (inner.length === 0) return;
      setBit(below[(inner[0] as number) + 1] as Int32Array, at);
      setBit(from[(inner.at(-1) as number) - 1] as Int32Array, at);
    });
    below.reduce(addTo);
    from.reduceRight(addTo);
    this.axes.set(axis, index);
    return index;
  }
}

function setBit(bits: Int32Array, index: number): void {
  bits[index >> 5] = (bits[index >> 5] as number) | (1 << (index & 31));
}

function addTo(added: Int32Array, bits: Int32Array): Int32Array {
  for (let word = 0; word < bits.length; word++) bits[word] = (bits[word] as number) | (added[word] as number);
  return bits;
}
