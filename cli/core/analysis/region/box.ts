import type { Dimension } from "../space/space.ts";

/** The inputs whose position in each listed dimension is one of those given, which ascend. */
export type Box = ReadonlyMap<Dimension, readonly number[]>;

/** Every input of a region lies in `bounds`. Within them, every input of an alternative lies in the region. */
export interface Region {
  readonly bounds: Box;
  readonly alternatives: readonly Box[];
  /** Whether the alternatives leave nothing of the region out. */
  readonly complete: boolean;
}

export function positionsIn(box: Box, dimension: Dimension): readonly number[] {
  return box.get(dimension) ?? [...dimension.samples.keys()];
}

function intersection(a: Box, b: Box): Box {
  const box = new Map(a);
  for (const [dimension, positions] of b) {
    const allowed = new Set(positions);
    box.set(dimension, a.get(dimension)?.filter((position) => allowed.has(position)) ?? positions);
  }
  return box;
}

function contains(outer: Box, inner: Box): boolean {
  return [...outer].every(([dimension, positions]) => {
    const allowed = new Set(positions);
    return positionsIn(inner, dimension).every((position) => allowed.has(position));
  });
}

/** Where two complete regions meet, which they must. */
export function overlap(a: Region, b: Region): Region {
  const bounds = intersection(a.bounds, b.bounds);
  let boxes: Box[] = [];
  for (const pair of a.alternatives.flatMap((one) => b.alternatives.map((other) => intersection(one, other)))) {
    const box = intersection(bounds, pair);
    if ([...box.values()].some(({ length }) => length === 0) || boxes.some((kept) => contains(kept, box))) continue;
    boxes = [...boxes.filter((kept) => !contains(box, kept)), box];
  }
  const [only] = boxes;
  if (only && boxes.length === 1) return { bounds: only, alternatives: [new Map()], complete: true };
  const narrowing = (box: Box): Box =>
    new Map([...box].filter(([dimension, { length }]) => length < positionsIn(bounds, dimension).length));
  return { bounds, alternatives: boxes.map(narrowing), complete: true };
}
