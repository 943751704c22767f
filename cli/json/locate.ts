import type { Location } from "../diagnostic/diagnostic.ts";
import { sanitize } from "../diagnostic/text.ts";
import { tokensOf } from "./pointer.ts";
import { asUtf8, displayText, type Source } from "./source.ts";
import { childrenAt, type Span, skipSpace, valueEnd } from "./spans.ts";

const [EXCERPT_BEFORE, EXCERPT_AFTER] = [60, 100];

interface Lines {
  readonly text: string;
  readonly starts: readonly number[];
  /** Where each surrogate pair ends, since a pair is one column. */
  readonly pairs: readonly number[];
}

function linesOf(text: string): Lines {
  const ends = (pattern: RegExp): number[] => {
    const offsets = [0];
    while (pattern.test(text)) offsets.push(pattern.lastIndex);
    return offsets;
  };
  return { text, starts: ends(/\r\n?|\n/g), pairs: ends(/[\udc00-\udfff]/g) };
}

/** The position of the last of `starts` that is not past `offset`. */
function lastAt(starts: readonly number[], offset: number): number {
  let [low, high] = [0, starts.length];
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if ((starts[middle] as number) <= offset) low = middle;
    else high = middle;
  }
  return low;
}

function place(file: string, { text, starts, pairs }: Lines, start: number, end: number): Location {
  const line = lastAt(starts, start);
  const lineStart = starts[line] as number;
  const from = Math.max(lineStart, start - EXCERPT_BEFORE);
  const to = Math.min(starts[line + 1] ?? text.length, start + EXCERPT_AFTER);
  const clean = (part: string): string => sanitize(part.replaceAll("\t", "  ").replace(/\p{Cs}/gu, "?"));
  const before = (from > lineStart ? "…" : "") + clean(text.slice(from, start));
  const after = clean(text.slice(start, to).replace(/[\r\n]+$/, ""));
  return {
    file,
    line: line + 1,
    column: start - lineStart - (lastAt(pairs, start) - lastAt(pairs, lineStart)) + 1,
    excerpt: { text: before + after, start: before.length, length: Math.max(1, Math.min(end - start, after.length)) },
  };
}

export function locateOffset(file: string, text: string, offset: number): Location {
  return place(file, linesOf(text.slice(0, offset + EXCERPT_AFTER)), offset, offset + 1);
}

/** Finds a value, or its member name. A pointer that selects nothing is placed at its nearest ancestor. */
export type Locator = (pointer: string, part?: "value" | "name") => Location;

/** Positions in a valid JSON document. Nothing is worked out until one is asked for, and nothing twice. */
export function locator(source: Source): Locator {
  let index: { lines: Lines; root: Span } | undefined;
  const containers = new Map<Span, Map<string, Span>>();
  const largeEnds = new Map<number, number>();
  return (pointer, part = "value") => {
    if (index === undefined) {
      const text = displayText(asUtf8(source).bytes);
      const start = skipSpace(text, 0);
      index = { lines: linesOf(text), root: { name: start, start, end: start + 1 } };
    }
    const { lines } = index;
    const { text } = lines;
    let span = index.root;
    for (const token of tokensOf(pointer)) {
      const children = containers.get(span) ?? childrenAt(text, span.start, largeEnds);
      containers.set(span, children);
      const child = children.get(token);
      if (child === undefined) return place(source.name, lines, span.start, span.start + 1);
      span = child;
    }
    const [start, end] = part === "name" ? [span.name, valueEnd(text, span.name)] : [span.start, span.end];
    return place(source.name, lines, start, end);
  };
}
