import type { Location } from "../diagnostic/diagnostic.ts";
import { sanitize } from "../diagnostic/text.ts";
import { tokensOf } from "./pointer.ts";
import { asUtf8, displayText, type Source } from "./source.ts";
import { childrenAt, type Span, skipSpace, valueEnd } from "./spans.ts";

const [EXCERPT_BEFORE, EXCERPT_AFTER] = [60, 100];

function lineStarts(text: string): number[] {
  return [0, ...Array.from(text.matchAll(/\r\n?|\n/g), (match) => match.index + match[0].length)];
}

function lineAt(starts: readonly number[], offset: number): number {
  let [low, high] = [0, starts.length];
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if ((starts[middle] as number) <= offset) low = middle;
    else high = middle;
  }
  return low;
}

function place(file: string, text: string, starts: readonly number[], start: number, end: number): Location {
  const line = lineAt(starts, start);
  const lineStart = starts[line] as number;
  const from = Math.max(lineStart, start - EXCERPT_BEFORE);
  const to = Math.min(starts[line + 1] ?? text.length, start + EXCERPT_AFTER);
  const clean = (part: string): string => sanitize(part.replaceAll("\t", "  ").replace(/\p{Cs}/gu, "?"));
  const before = (from > lineStart ? "…" : "") + clean(text.slice(from, start));
  const after = clean(text.slice(start, to).replace(/[\r\n]+$/, ""));
  const pairs = text.slice(lineStart, start).match(/[\udc00-\udfff]/g)?.length ?? 0;
  return {
    file,
    line: line + 1,
    column: start - lineStart - pairs + 1,
    excerpt: { text: before + after, start: before.length, length: Math.max(1, Math.min(end - start, after.length)) },
  };
}

export function locateOffset(file: string, text: string, offset: number): Location {
  return place(file, text, lineStarts(text.slice(0, offset + EXCERPT_AFTER)), offset, offset + 1);
}

/** Finds a value, or its member name. A pointer that selects nothing is placed at its nearest ancestor. */
export type Locator = (pointer: string, part?: "value" | "name") => Location;

/** Positions in a valid JSON document. Nothing is worked out until one is asked for, and nothing twice. */
export function locator(source: Source): Locator {
  let index: { text: string; starts: number[]; root: Span } | undefined;
  const containers = new Map<Span, Map<string, Span>>();
  return (pointer, part = "value") => {
    if (index === undefined) {
      const text = displayText(asUtf8(source).bytes);
      const start = skipSpace(text, 0);
      index = { text, starts: lineStarts(text), root: { name: start, start, end: start + 1 } };
    }
    const { text, starts } = index;
    let span = index.root;
    for (const token of tokensOf(pointer)) {
      const children = containers.get(span) ?? childrenAt(text, span.start);
      containers.set(span, children);
      const child = children.get(token);
      if (child === undefined) return place(source.name, text, starts, span.start, span.start + 1);
      span = child;
    }
    const [start, end] = part === "name" ? [span.name, valueEnd(text, span.name)] : [span.start, span.end];
    return place(source.name, text, starts, start, end);
  };
}
