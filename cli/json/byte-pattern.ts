/** Bytes that can also be read four at a time. */
export interface Bytes {
  readonly bytes: Uint8Array;
  readonly view: DataView;
}

export function viewOf(bytes: Uint8Array): Bytes {
  return { bytes, view: new DataView(bytes.buffer, bytes.byteOffset, bytes.length) };
}

/** A copy of some bytes, to be recognised again quickly. */
export class BytePattern {
  readonly length: number;
  /** Whole words from the start and then the last four bytes; or, below four bytes, each byte. */
  private readonly parts: Int32Array;

  constructor({ bytes, view }: Bytes, start: number, end: number) {
    this.length = end - start;
    this.parts = new Int32Array(this.length < 4 ? this.length : (this.length + 3) >> 2);
    for (let index = 0; index < this.parts.length; index++) {
      this.parts[index] =
        this.length < 4 ? (bytes[start + index] as number) : view.getInt32(Math.min(start + 4 * index, end - 4), true);
    }
  }

  /** The pattern must fit in the view from `at` on. */
  isAt(view: DataView, at: number): boolean {
    const { length, parts } = this;
    if (length < 4) {
      for (let index = 0; index < length; index++) if (view.getUint8(at + index) !== parts[index]) return false;
      return true;
    }
    const last = parts.length - 1;
    if (view.getInt32(at + length - 4, true) !== parts[last]) return false;
    for (let index = 0; index < last; index++) if (view.getInt32(at + 4 * index, true) !== parts[index]) return false;
    return true;
  }
}

export function hashBytes({ bytes, view }: Bytes, start: number, end: number, seed: number): number {
  let hash = seed ^ (end - start);
  let at = start;
  for (; at + 4 <= end; at += 4) hash = Math.imul(hash ^ (hash >>> 15) ^ view.getInt32(at, true), 0x9e3779b1);
  for (; at < end; at++) hash = Math.imul(hash ^ (hash >>> 15) ^ (bytes[at] as number), 0x85ebca6b);
  return hash;
}

const CACHE_BITS = 6;

/** Remembers what `derive` made of recently met bytes. */
export class BytesCache<T> {
  private readonly entries: ({ readonly pattern: BytePattern; readonly value: T } | undefined)[] = new Array(
    2 << CACHE_BITS,
  ).fill(undefined);
  private readonly derive: (bytes: Uint8Array) => T;

  constructor(derive: (bytes: Uint8Array) => T) {
    this.derive = derive;
  }

  get(input: Bytes, start: number, end: number): T {
    // Two entries for each hash, so that two common values that collide do not keep evicting each other.
    const first = 2 * (hashBytes(input, start, end, 0) >>> (32 - CACHE_BITS));
    for (let index = first; index < first + 2; index++) {
      const entry = this.entries[index];
      if (entry !== undefined && entry.pattern.length === end - start && entry.pattern.isAt(input.view, start))
        return entry.value;
    }
    const value = this.derive(input.bytes.subarray(start, end));
    this.entries[first + 1] = this.entries[first];
    this.entries[first] = { pattern: new BytePattern(input, start, end), value };
    return value;
  }
}
