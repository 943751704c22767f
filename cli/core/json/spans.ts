/** Offsets in valid JSON text. An array item's `name` is its `start`. */
export interface Span {
  readonly name: number;
  readonly start: number;
  readonly end: number;
}

export function skipSpace(text: string, from: number): number {
  let at = from;
  while (text.charCodeAt(at) <= 0x20) at++;
  return at;
}

function stringEnd(text: string, start: number): number {
  let at = start + 1;
  while (at < text.length && text[at] !== '"') at += text[at] === "\\" ? 2 : 1;
  return at + 1;
}

const LARGE = 4096;

/** `largeEnds` keeps the ends of large containers by their starts, so that deep nesting is not scanned at each level. */
export function valueEnd(text: string, start: number, largeEnds?: Map<number, number>): number {
  const known = largeEnds?.get(start);
  if (known !== undefined) return known;
  if (text[start] === '"') return stringEnd(text, start);
  let at = start;
  if (text[start] !== "{" && text[start] !== "[") {
    while (/[^\s,\]}]/.test(text[at] ?? "")) at++;
    return at;
  }
  const open: number[] = [];
  do {
    const character = text[at];
    if (character === "{" || character === "[") open.push(at);
    else if (character === "}" || character === "]") {
      const opened = open.pop() ?? at;
      if (at - opened > LARGE) largeEnds?.set(opened, at + 1);
    }
    at = character === '"' ? stringEnd(text, at) : at + 1;
  } while (open.length > 0 && at < text.length);
  return at;
}

/** The members or items of the value at `start`, by pointer token. */
export function childrenAt(text: string, start: number, largeEnds: Map<number, number>): Map<string, Span> {
  const children = new Map<string, Span>();
  const isObject = text[start] === "{";
  if (!isObject && text[start] !== "[") return children;
  let at = skipSpace(text, start + 1);
  while (at < text.length && text[at] !== "}" && text[at] !== "]") {
    const name = at;
    let token = String(children.size);
    if (isObject) {
      const nameEnd = stringEnd(text, name);
      token = JSON.parse(text.slice(name, nameEnd));
      at = skipSpace(text, skipSpace(text, nameEnd) + 1);
    }
    const end = valueEnd(text, at, largeEnds);
    children.set(token, { name, start: at, end });
    at = skipSpace(text, end);
    if (text[at] !== ",") break;
    at = skipSpace(text, at + 1);
  }
  return children;
}
