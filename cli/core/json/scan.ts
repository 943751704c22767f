import { type JsonLimits, ROW_DEPTH } from "./limits.ts";

const QUOTE = 0x22;
const BACKSLASH = 0x5c;
const COLON = 0x3a;
const COMMA = 0x2c;
const MINUS = 0x2d;
const POINT = 0x2e;
const ZERO = 0x30;
const NINE = 0x39;
const LOWERCASE = 0x20;
/** Any decimal this short survives a double. */
const SHORT_NUMBER = 15;

export const DOUBTFUL = -1;

/** Where the string that opens at `start` closes. A surrogate escape is doubtful. */
function stringEnd(bytes: Uint8Array, start: number): number {
  for (let at = start + 1; at < bytes.length; at++) {
    const byte = bytes[at];
    if (byte === QUOTE) return at;
    if (byte === BACKSLASH && bytes[++at] === 0x75 && ((bytes[at + 1] ?? 0) | LOWERCASE) === 0x64) return DOUBTFUL;
  }
  return DOUBTFUL;
}

/** The last byte of the number at `start`, if a JavaScript number would print it back unchanged. */
function numberEnd(bytes: Uint8Array, start: number): number {
  let point = -1;
  let at = start + 1;
  for (; at < bytes.length; at++) {
    const byte = bytes[at] as number;
    if (byte === POINT) point = at;
    else if ((byte | LOWERCASE) === 0x65) return DOUBTFUL;
    else if (byte < ZERO || byte > NINE) break;
  }
  if (at - start > SHORT_NUMBER) return DOUBTFUL;
  if (point < 0) return bytes[start] === MINUS && bytes[start + 1] === ZERO ? DOUBTFUL : at - 1;
  const mayPrintWithExponent = at - point > 7 && bytes[point + 1] === ZERO;
  return bytes[at - 1] === ZERO || mayPrintWithExponent ? DOUBTFUL : at - 1;
}

/**
 * Counts the object members in JSON text, or answers DOUBTFUL if `JSON.parse` might pass a limit, alter a number or
 * accept a lone surrogate. Syntax is left to `JSON.parse`.
 */
export function countMembers(bytes: Uint8Array, limits: JsonLimits): number {
  const rowDepth = limits.rows === undefined ? 0 : ROW_DEPTH;
  let [members, depth, rows] = [0, 0, 0];
  // Every value but the root follows a comma or an opening bracket, so this never counts too few.
  let nodes = 1;
  for (let at = 0; at < bytes.length; at++) {
    const byte = bytes[at] as number;
    if (byte <= 0x20) continue;
    if (byte === QUOTE) {
      const end = stringEnd(bytes, at);
      if (end === DOUBTFUL || end - at > limits.tokenBytes) return DOUBTFUL;
      at = end;
    } else if (byte === COLON) members++;
    else if (byte === COMMA) {
      if (rowDepth > 0 && depth <= rowDepth) {
        if (++rows >= (limits.rows ?? 0)) return DOUBTFUL;
        nodes = 2;
      }
      if (++nodes > limits.nodes) return DOUBTFUL;
    } else if ((byte | LOWERCASE) === 0x7b) {
      if (++depth > limits.depth + rowDepth || ++nodes > limits.nodes) return DOUBTFUL;
    } else if ((byte | LOWERCASE) === 0x7d) depth--;
    else if (byte === MINUS || (byte >= ZERO && byte <= NINE)) {
      at = numberEnd(bytes, at);
      if (at === DOUBTFUL) return DOUBTFUL;
    }
  }
  return members;
}
