export function viewOf(bytes: Uint8Array): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
}

/**
 * A copy of some valid JSON text, to be recognised again quickly. Eight bytes are compared as one double: two doubles
 * with different bits are equal only if both are zero, and JSON text holds no zero byte.
 */
export class BytePattern {
  readonly length: number;
  private readonly words: Float64Array;
  /** The first and last four bytes; below four, the first, middle and last byte. */
  private readonly head: number;
  private readonly tail: number;

  constructor(view: DataView, start: number, end: number) {
    const length = end - start;
    this.length = length;
    this.head = length < 4 ? few(view, start, length) : view.getInt32(start, true);
    this.tail = length < 4 ? 0 : view.getInt32(end - 4, true);
    this.words = new Float64Array(length > 8 ? (length + 3) >> 3 : 0);
    for (let index = 0; index < this.words.length; index++) {
      this.words[index] = view.getFloat64(Math.min(start + 8 * index, end - 8), true);
    }
  }

  /** The pattern must fit in the view from `at` on. */
  isAt(view: DataView, at: number): boolean {
    const { length, words } = this;
    if (length < 4) return few(view, at, length) === this.head;
    if (view.getInt32(at + length - 4, true) !== this.tail) return false;
    if (length <= 8) return view.getInt32(at, true) === this.head;
    const last = words.length - 1;
    for (let index = 0; index < last; index++) if (view.getFloat64(at + 8 * index, true) !== words[index]) return false;
    return view.getFloat64(at + Math.min(8 * last, length - 8), true) === words[last];
  }
}

function few(view: DataView, at: number, length: number): number {
  return view.getUint8(at) | (view.getUint8(at + (length >> 1)) << 8) | (view.getUint8(at + length - 1) << 16);
}
