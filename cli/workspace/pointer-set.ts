/** How a pointer stands to a set of pointers. */
export interface Kinship {
  /** The set holds it, or something inside it. */
  readonly leadsTo: boolean;
  /** The set holds it, or something that contains it. */
  readonly liesWithin: boolean;
}

/** How many of the sorted `keys` come before `key`. */
function rank(keys: readonly string[], key: string): number {
  let [low, high] = [0, keys.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((keys[middle] as string) < key) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** With a final slash, containment is a prefix test and kin sort side by side, so each question is a binary search. */
export function kinshipWith(pointers: readonly string[]): (pointer: string) => Kinship {
  const keys = pointers.map((pointer) => `${pointer}/`).sort();
  const outermost: string[] = [];
  const inside = (key: string, outer: string | undefined): boolean => outer !== undefined && key.startsWith(outer);
  for (const key of keys) if (!inside(key, outermost.at(-1))) outermost.push(key);
  return (pointer) => {
    const key = `${pointer}/`;
    const at = rank(outermost, key);
    return {
      leadsTo: keys[rank(keys, key)]?.startsWith(key) ?? false,
      liesWithin: outermost[at] === key || inside(key, outermost[at - 1]),
    };
  };
}
