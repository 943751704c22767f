import type { Location } from "../diagnostic/diagnostic.ts";
import { placesIn } from "./lines.ts";
import { tokensOf } from "./pointer.ts";
import { asUtf8, displayText, type Source } from "./source.ts";
import { childrenAt, type Span, skipSpace, valueEnd } from "./spans.ts";

export function locateOffset(file: string, text: string, offset: number): Location {
  return placesIn(file, text)(offset, offset + 1);
}

/** A value, its member name, or offsets in the string that it is (in UTF-16 units, after unescaping). */
export type Part = "value" | "name" | { readonly start: number; readonly end: number };

/** A pointer that selects nothing is placed at its nearest ancestor. */
export type Locator = (pointer: string, part?: Part) => Location;

/** Where unit `offset` of the string that opens at `quote` is written. */
function offsetInString(text: string, quote: number, offset: number): number {
  let at = quote + 1;
  for (let units = 0; units < offset && at < text.length && text[at] !== '"'; units++) {
    if (text[at] !== "\\") at++;
    else at += text[at + 1] === "u" ? 6 : 2;
  }
  return at;
}

/** Positions in a valid JSON document. Nothing is worked out until one is asked for, and nothing twice. */
export function locator(source: Source): Locator {
  let index: { text: string; place: ReturnType<typeof placesIn>; root: Span } | undefined;
  const containers = new Map<Span, Map<string, Span>>();
  const largeEnds = new Map<number, number>();
  return (pointer, part = "value") => {
    if (index === undefined) {
      const text = displayText(asUtf8(source).bytes);
      const start = skipSpace(text, 0);
      index = { text, place: placesIn(source.name, text), root: { name: start, start, end: start + 1 } };
    }
    const { text, place } = index;
    let span = index.root;
    for (const token of tokensOf(pointer)) {
      const children = containers.get(span) ?? childrenAt(text, span.start, largeEnds);
      containers.set(span, children);
      const child = children.get(token);
      if (child === undefined) return place(span.start, span.start + 1);
      span = child;
    }
    if (typeof part === "object" && text[span.start] === '"') {
      return place(offsetInString(text, span.start, part.start), offsetInString(text, span.start, part.end));
    }
    const [start, end] = part === "name" ? [span.name, valueEnd(text, span.name)] : [span.start, span.end];
    return place(start, end);
  };
}
