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

export function valueEnd(text: string, start: number): number {
  let depth = 0;
  let at = start;
  while (at < text.length) {
    const character = text[at] as string;
    if (character === '"') at = stringEnd(text, at);
    else if (character === "{" || character === "[") [depth, at] = [depth + 1, at + 1];
    else if (character === "}" || character === "]") {
      if (depth === 0) break;
      [depth, at] = [depth - 1, at + 1];
    } else if (depth === 0 && (character === "," || character <= " ")) break;
    else {
      at++;
      continue;
    }
    if (depth === 0) break;
  }
  return at;
}

/** The members or items of the value at `start`, by pointer token. */
export function childrenAt(text: string, start: number): Map<string, Span> {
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
    const end = valueEnd(text, at);
    children.set(token, { name, start: at, end });
    at = skipSpace(text, end);
    if (text[at] !== ",") break;
    at = skipSpace(text, at + 1);
  }
  return children;
}
