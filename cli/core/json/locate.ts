import type { Location } from "../diagnostic/diagnostic.ts";
import { placesIn } from "./lines.ts";
import { tokensOf } from "./pointer.ts";
import { asUtf8, displayText, type Source } from "./source.ts";
import { childrenAt, type Span, skipSpace, valueEnd } from "./spans.ts";

export function locateOffset(file: string, text: string, offset: number): Location {
  return placesIn(file, text)(offset, offset + 1);
}

/** Finds a value, or its member name. A pointer that selects nothing is placed at its nearest ancestor. */
export type Locator = (pointer: string, part?: "value" | "name") => Location;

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
    const [start, end] = part === "name" ? [span.name, valueEnd(text, span.name)] : [span.start, span.end];
    return place(start, end);
  };
}
