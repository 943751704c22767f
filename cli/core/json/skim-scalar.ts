import { readJson } from "./read.ts";
import { DOUBTFUL } from "./scan.ts";
import type { Json } from "./value.ts";

const QUOTE = 0x22;
const BACKSLASH = 0x5c;

/** A short string of plain ASCII, which is several times quicker to build this way than by the reader. */
function plainString(bytes: Uint8Array): string | undefined {
  const last = bytes.length - 1;
  if (last < 1 || last > 64 || bytes[0] !== QUOTE || bytes[last] !== QUOTE) return undefined;
  const units: number[] = [];
  for (let at = 1; at < last; at++) {
    const byte = bytes[at] as number;
    if (byte < 0x20 || byte > 0x7f || byte === BACKSLASH || byte === QUOTE) return undefined;
    units.push(byte);
  }
  return String.fromCharCode(...units);
}

/** Some bytes as a JSON value, if the strict reader accepts them. */
export function valueIn(bytes: Uint8Array): Json | undefined {
  const plain = plainString(bytes);
  if (plain !== undefined) return plain;
  const parsed = readJson({ name: "", bytes });
  return parsed.ok ? parsed.value : undefined;
}

export function skipBlanks(bytes: Uint8Array, from: number, limit: number): number {
  let at = from;
  for (; at < limit; at++) {
    const byte = bytes[at];
    if (byte !== 0x20 && byte !== 0x0a && byte !== 0x0d && byte !== 0x09) break;
  }
  return at;
}

/** Escapes and other scripts are left to the strict reader. */
function unusualStringEnd(bytes: Uint8Array, start: number, limit: number): number {
  let at = start + 1;
  while (at < limit && bytes[at] !== QUOTE) at += bytes[at] === BACKSLASH ? 2 : 1;
  return at < limit && valueIn(bytes.subarray(start, at + 1)) !== undefined ? at + 1 : DOUBTFUL;
}

/** Where the valid string that opens at `start` ends. */
export function stringEnd(bytes: Uint8Array, start: number, limit: number): number {
  for (let at = start + 1; at < limit; at++) {
    const byte = bytes[at] as number;
    if (byte === QUOTE) return at + 1;
    if (byte < 0x20 || byte > 0x7f || byte === BACKSLASH) break;
  }
  return unusualStringEnd(bytes, start, limit);
}

function digitsEnd(bytes: Uint8Array, start: number, limit: number): number {
  let at = start;
  while (at < limit && (bytes[at] as number) >= 0x30 && (bytes[at] as number) <= 0x39) at++;
  return at > start ? at : DOUBTFUL;
}

function numberEnd(bytes: Uint8Array, start: number, limit: number): number {
  const first = bytes[start] === 0x2d ? start + 1 : start;
  let at = first < limit && bytes[first] === 0x30 ? first + 1 : digitsEnd(bytes, first, limit);
  if (at !== DOUBTFUL && at < limit && bytes[at] === 0x2e) at = digitsEnd(bytes, at + 1, limit);
  if (at === DOUBTFUL || at >= limit || ((bytes[at] as number) | 0x20) !== 0x65) return at;
  return digitsEnd(bytes, bytes[at + 1] === 0x2b || bytes[at + 1] === 0x2d ? at + 2 : at + 1, limit);
}

const [TRUE, NULL, ALSE] = ["true", "null", "alse"].map((word) =>
  new DataView(new TextEncoder().encode(word).buffer).getInt32(0, true),
);

/** Where the number, `true`, `false` or `null` at `start` ends. */
export function wordEnd(bytes: Uint8Array, view: DataView, start: number, limit: number): number {
  if ((bytes[start] as number) <= 0x39) return numberEnd(bytes, start, limit);
  if (bytes[start] === 0x66)
    return start + 5 <= limit && view.getInt32(start + 1, true) === ALSE ? start + 5 : DOUBTFUL;
  const word = start + 4 <= limit ? view.getInt32(start, true) : 0;
  return word === TRUE || word === NULL ? start + 4 : DOUBTFUL;
}
