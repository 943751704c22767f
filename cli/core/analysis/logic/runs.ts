/** A set of positions, as the ascending ends of its runs: `[2, 5, 8, 9]` holds 2, 3, 4 and 8. */
export type Runs = readonly number[];

export function runsBetween(from: number, to: number): Runs {
  return from < to ? [from, to] : [];
}

/** `positions` must ascend. */
export function runsOf(positions: Iterable<number>): Runs {
  const runs: number[] = [];
  for (const position of positions) {
    if (runs.at(-1) === position) runs[runs.length - 1] = position + 1;
    else runs.push(position, position + 1);
  }
  return runs;
}

export function runsWhere<T>(items: readonly T[], test: (item: T) => boolean): Runs {
  return runsOf(items.flatMap((item, position) => (test(item) ? position : [])));
}

/** Each run, as its first position and the one after its last. */
export function spansOf(runs: Runs): [from: number, to: number][] {
  const spans: [number, number][] = [];
  for (let at = 0; at < runs.length; at += 2) spans.push([runs[at] as number, runs[at + 1] as number]);
  return spans;
}

export function positionsOf(runs: Runs): number[] {
  return spansOf(runs).flatMap(([from, to]) => Array.from({ length: to - from }, (_, step) => from + step));
}

export function has(runs: Runs, position: number): boolean {
  const passed = runs.findIndex((end) => end > position);
  return passed % 2 === 1;
}

export function intersect(one: Runs, other: Runs): Runs {
  const runs: number[] = [];
  let a = 0;
  let b = 0;
  while (a < one.length && b < other.length) {
    const from = Math.max(one[a] as number, other[b] as number);
    const to = Math.min(one[a + 1] as number, other[b + 1] as number);
    if (from < to) runs.push(from, to);
    if (one[a + 1] === to) a += 2;
    else b += 2;
  }
  return runs;
}

export function overlaps(one: Runs, other: Runs): boolean {
  let a = 0;
  let b = 0;
  while (a < one.length && b < other.length) {
    if ((one[a + 1] as number) <= (other[b] as number)) a += 2;
    else if ((other[b + 1] as number) <= (one[a] as number)) b += 2;
    else return true;
  }
  return false;
}

export function complement(runs: Runs, size: number): Runs {
  const start = runs[0] === 0 ? runs.slice(1) : [0, ...runs];
  return start.at(-1) === size ? start.slice(0, -1) : [...start, size];
}

export function unite(one: Runs, other: Runs): Runs {
  const size = Math.max(one.at(-1) ?? 0, other.at(-1) ?? 0);
  return complement(intersect(complement(one, size), complement(other, size)), size);
}

export function isSubset(inner: Runs, outer: Runs): boolean {
  let at = 0;
  for (let run = 0; run < inner.length; run += 2) {
    while (at < outer.length && (outer[at + 1] as number) < (inner[run + 1] as number)) at += 2;
    if (at === outer.length || (outer[at] as number) > (inner[run] as number)) return false;
  }
  return true;
}
