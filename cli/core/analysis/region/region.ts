import { type Box, contains, intersection, sideOf } from "../geometry/box.ts";
import type { Choice } from "../logic/logic.ts";
import { isSubset } from "../logic/runs.ts";

/** Every input of a region lies in `bounds`. Within them, every input of an alternative lies in the region. */
export interface Region {
  readonly bounds: Box<Choice>;
  readonly alternatives: readonly Box<Choice>[];
  /** Whether the alternatives leave nothing of the region out. */
  readonly complete: boolean;
}

export function regionOfBox(bounds: Box<Choice>): Region {
  return { bounds, alternatives: [new Map()], complete: true };
}

/** Where two complete regions meet. */
export function overlap(a: Region, b: Region): Region {
  const bounds = intersection([a.bounds, b.bounds]) ?? new Map();
  let boxes: Box<Choice>[] = [];
  for (const one of a.alternatives) {
    for (const other of b.alternatives) {
      const box = intersection([bounds, one, other]);
      if (!box || boxes.some((kept) => contains(kept, box))) continue;
      boxes = [...boxes.filter((kept) => !contains(box, kept)), box];
    }
  }
  const [only] = boxes;
  if (only && boxes.length === 1) return regionOfBox(only);
  const narrowing = (box: Box<Choice>): Box<Choice> =>
    new Map([...box].filter(([choice, side]) => !isSubset(sideOf(bounds, choice), side)));
  return { bounds, alternatives: boxes.map(narrowing), complete: true };
}
