/** A document's bytes, and the name under which messages refer to it. */
export interface Source {
  readonly name: string;
  readonly bytes: Uint8Array;
}

const encoder = new TextEncoder();
const strict = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });
const lenient = new TextDecoder("utf-8", { ignoreBOM: true });
const LONE_SURROGATE = /\p{Cs}/gu;

export function sourceFromText(name: string, text: string): Source {
  // Encoding would turn a lone surrogate into U+FFFD unnoticed. As an escape, the reader refuses it.
  const escaped = text.replace(LONE_SURROGATE, (unit) => `\\u${unit.charCodeAt(0).toString(16)}`);
  return { name, bytes: encoder.encode(escaped) };
}

export function byteLength(text: string): number {
  return encoder.encode(text).length;
}

/** The text, or undefined if the bytes are not UTF-8. */
export function decodeUtf8(bytes: Uint8Array): string | undefined {
  try {
    return strict.decode(bytes);
  } catch {
    return undefined;
  }
}

/** The text for showing to a person, whatever the bytes. */
export function displayText(bytes: Uint8Array): string {
  return lenient.decode(bytes);
}

export function byteOrderMark(bytes: Uint8Array): "utf-8" | "utf-16le" | "utf-16be" | undefined {
  if (bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf) return "utf-8";
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return "utf-16le";
  return bytes[0] === 0xfe && bytes[1] === 0xff ? "utf-16be" : undefined;
}

/** Plain UTF-8 for a file that an editor saved with a byte-order mark. Broken UTF-16 is left for the reader to refuse. */
export function asUtf8(source: Source): Source {
  const mark = byteOrderMark(source.bytes);
  if (mark === undefined) return source;
  if (mark === "utf-8") return { name: source.name, bytes: source.bytes.subarray(3) };
  try {
    const decoder = new TextDecoder(mark as "utf-16", { fatal: true });
    return { name: source.name, bytes: encoder.encode(decoder.decode(source.bytes)) };
  } catch {
    return source;
  }
}
