import type { Location } from "../diagnostic/diagnostic.ts";
import { sanitize } from "../diagnostic/text.ts";
import { displayText } from "./source.ts";

interface Position {
  readonly line: number;
  readonly column: number;
}

const EXCERPT_BEFORE = 60;
const EXCERPT_AFTER = 100;
/** Positions are kept this far apart, which bounds both the memory and the cost of finding one. */
const STRIDE = 1024;

function advance(text: string, start: Position, from: number, to: number): Position {
  let { line, column } = start;
  for (let at = from; at < to; at++) {
    const unit = text.charCodeAt(at);
    if (unit === 0x0a || (unit === 0x0d && text.charCodeAt(at + 1) !== 0x0a)) {
      line++;
      column = 1;
    } else if (unit < 0xdc00 || unit > 0xdfff) column++;
  }
  return { line, column };
}

function excerptAt(text: string, start: number, end: number, column: number): NonNullable<Location["excerpt"]> {
  const clean = (part = ""): string => sanitize(part.replaceAll("\t", "  ").replace(/\p{Cs}/gu, "?"));
  const lead =
    text
      .slice(Math.max(0, start - EXCERPT_BEFORE), start)
      .split(/[\r\n]/)
      .at(-1) ?? "";
  const before = ([...lead].length < column - 1 ? "…" : "") + clean(lead);
  const after = clean(text.slice(start, start + EXCERPT_AFTER).split(/[\r\n]/)[0]);
  return { text: before + after, start: before.length, length: Math.max(1, Math.min(end - start, after.length)) };
}

/** Gives the place of a span of `text`. */
export function placesIn(file: string, text: string): (start: number, end: number) => Location {
  const marks: Position[] = [{ line: 1, column: 1 }];
  const positionAt = (offset: number): Position => {
    const mark = Math.floor(offset / STRIDE);
    for (let next = marks.length; next <= mark; next++) {
      marks.push(advance(text, marks[next - 1] as Position, (next - 1) * STRIDE, next * STRIDE));
    }
    return advance(text, marks[mark] as Position, mark * STRIDE, offset);
  };
  return (start, end) => {
    const { line, column } = positionAt(start);
    return { file, line, column, end: positionAt(end), excerpt: excerptAt(text, start, end, column) };
  };
}

/** Wide enough for an excerpt in any script. */
const WINDOW_BYTES = 4 * EXCERPT_AFTER;

/** As `placesIn`, for offsets into UTF-8 that is too large to decode whole. It is quickest when they rise. Without `end` there is no excerpt. */
export function placesInBytes(file: string, bytes: Uint8Array): (start: number, end?: number) => Location {
  let cursor = { offset: 0, line: 1, column: 1 };
  return (start, end) => {
    let { offset, line, column } = cursor.offset <= start ? cursor : { offset: 0, line: 1, column: 1 };
    for (; offset < start; offset++) {
      const byte = bytes[offset] as number;
      if (byte === 0x0a || (byte === 0x0d && bytes[offset + 1] !== 0x0a)) {
        line++;
        column = 1;
      } else if (byte < 0x80 || byte > 0xbf) column++;
    }
    cursor = { offset, line, column };
    if (end === undefined) return { file, line, column };
    const before = displayText(bytes.subarray(Math.max(0, start - WINDOW_BYTES), start));
    const text = before + displayText(bytes.subarray(start, start + WINDOW_BYTES));
    const span = displayText(bytes.subarray(start, end));
    const excerpt = excerptAt(text, before.length, before.length + span.length, column);
    return { file, line, column, end: advance(span, { line, column }, 0, span.length), excerpt };
  };
}
