import { MIB } from "../core/json/limits.ts";
import type { Source } from "../core/json/source.ts";

const MOST_ENTRIES = 64;
const MOST_BYTES = 16 * MIB;

/** Keeps what `derive` made of recent sources. Only the very same bytes reuse it, so an edit is live at once. */
export function remembering<T>(derive: (source: Source) => T): (source: Source) => T {
  const kept = new Map<string, { readonly bytes: Uint8Array; readonly value: T }>();
  let size = 0;
  return (source) => {
    const known = kept.get(source.name);
    if (known && Buffer.compare(known.bytes, source.bytes) === 0) return known.value;
    size += source.bytes.length - (known?.bytes.length ?? 0);
    if (kept.size >= MOST_ENTRIES || size > MOST_BYTES) {
      kept.clear();
      size = source.bytes.length;
    }
    const value = derive(source);
    kept.set(source.name, { bytes: source.bytes, value });
    return value;
  };
}
