/** Lifts surrogates above the rest of the first plane, where their code points lie. */
function weight(unit: number): number {
  return unit >= 0xd800 && unit <= 0xdfff ? unit + 0x2800 : unit;
}

/** Code point order, which is UTF-8 byte order and not JavaScript's default. */
export function compareText(a: string, b: string): number {
  const shared = Math.min(a.length, b.length);
  for (let index = 0; index < shared; index++) {
    const [x, y] = [a.charCodeAt(index), b.charCodeAt(index)];
    if (x !== y) return weight(x) - weight(y);
  }
  return a.length - b.length;
}

export function sorted(texts: Iterable<string>): string[] {
  return [...texts].sort(compareText);
}

export function sortedEntries<T>(entries: Iterable<readonly [string, T]>): (readonly [string, T])[] {
  return [...entries].sort(([a], [b]) => compareText(a, b));
}
