// What a set of boxes leaves uncovered. Take the rows `age < 18` and `age >= 21 and member`. The space is cut where a
// row ends, so that few rows lie on both sides: at 18 first. One row covers the lower half whole. The upper half is
// cut again at 21 and at `member`, and what no row reaches is left: `age [18..21)`, and `age >= 21 and not member`.

import type { Budget } from "../logic/budget.ts";
import { complement, intersect, isSubset, overlaps, type Runs, unite } from "../logic/runs.ts";
import { type Axis, type Box, intersection, sideOf } from "./box.ts";

/** A box with a side for every axis, in the order of a list of axes. */
type Sides = readonly Runs[];

/** A part of the space, and the boxes that meet it, each cut down to it. */
interface Part {
  readonly sides: Sides;
  readonly boxes: readonly Sides[];
}

/** The positions `low` of an axis go to one half, and the others to the other. */
interface Cut {
  readonly axis: number;
  readonly low: Runs;
  readonly cost: number;
}

const SIDE_STEPS = 6;
/** Cuts along the sides of this many boxes are tried on an axis, beside those between two positions. */
const SIDES_TRIED = 3;

/** A box on both sides of a cut splits the gaps beside it, so that matters more than halves of equal size. */
function costOf(low: number, high: number, total: number): number {
  return 4 * total * (low + high - total) + Math.max(low, high);
}

/** The cheapest cut between two positions, found by one sweep along the axis. */
function sweep({ sides, boxes }: Part, axis: number): Cut | undefined {
  const side = sides[axis] as Runs;
  const total = boxes.length;
  const starts = new Int32Array(total);
  const ends = new Int32Array(total);
  for (let index = 0; index < total; index++) {
    const runs = (boxes[index] as Sides)[axis] as Runs;
    starts[index] = runs[0] as number;
    ends[index] = runs[runs.length - 1] as number;
  }
  starts.sort();
  ends.sort();
  let best = 0;
  let least = Infinity;
  let started = 0;
  let ended = 0;
  while (ended < total) {
    const at = Math.min(starts[started] ?? Infinity, ends[ended] as number);
    while (ends[ended] === at) ended++;
    const cost = costOf(started, total - ended, total);
    if (cost < least && at > (side[0] as number) && at < (side[side.length - 1] as number)) {
      best = at;
      least = cost;
    }
    while (starts[started] === at) started++;
  }
  return least === Infinity ? undefined : { axis, low: [0, best], cost: least };
}

/** Names have no order, so the sets that rows list are better cuts than any one point on their axis. */
function alongSides({ sides, boxes }: Part, axis: number): Cut[] {
  const side = sides[axis] as Runs;
  const cuts: Cut[] = [];
  for (const box of boxes) {
    const low = box[axis] as Runs;
    if (low.length === 2 || isSubset(side, low)) continue;
    const touching = boxes.filter((other) => overlaps(other[axis] as Runs, low)).length;
    const within = boxes.filter((other) => isSubset(other[axis] as Runs, low)).length;
    if (cuts.push({ axis, low, cost: costOf(touching, boxes.length - within, boxes.length) }) === SIDES_TRIED) break;
  }
  return cuts;
}

function half({ sides, boxes }: Part, axis: number, runs: Runs): Part {
  const kept: Sides[] = [];
  for (const box of boxes) {
    const whole = box[axis] as Runs;
    if (isSubset(whole, runs)) kept.push(box);
    else {
      const side = intersect(whole, runs);
      if (side.length > 0) kept.push(box.with(axis, side));
    }
  }
  return { sides: sides.with(axis, intersect(sides[axis] as Runs, runs)), boxes: kept };
}

/** The first of the cheapest. No box may hold all of the part. */
function cheapestCut(part: Part): Cut {
  let best: Cut | undefined;
  for (const [axis, side] of part.sides.entries()) {
    if (part.boxes.every((box) => isSubset(side, box[axis] as Runs))) continue;
    const between = sweep(part, axis);
    if (between && (!best || between.cost < best.cost)) best = between;
    for (const cut of alongSides(part, axis)) if (!best || cut.cost < best.cost) best = cut;
  }
  return best as Cut;
}

function* piecesOf(whole: Part, axes: readonly Axis[], budget: Budget): Generator<Sides> {
  const pending = [whole];
  for (let part = pending.pop(); part; part = pending.pop()) {
    const { sides, boxes } = part;
    budget.spend(SIDE_STEPS * axes.length * (1 + boxes.length));
    if (boxes.length === 0) yield sides;
    else if (!boxes.some((box) => sides.every((side, axis) => isSubset(side, box[axis] as Runs)))) {
      const { axis, low } = cheapestCut(part);
      pending.push(half(part, axis, complement(low, (axes[axis] as Axis).size)), half(part, axis, low));
    }
  }
}

/** Disjoint boxes that together hold just the points of `within` that none of `boxes` has. */
export function* uncovered<A extends Axis>(
  within: Box<A>,
  boxes: readonly Box<A>[],
  budget: Budget,
): Generator<Box<A>> {
  const named = new Set<A>();
  for (const box of boxes) for (const axis of box.keys()) named.add(axis);
  const axes = [...named];
  budget.spend(SIDE_STEPS * axes.length * boxes.length);
  const sides = axes.map((axis) => sideOf(within, axis));
  const clipped = boxes
    .map((box) => axes.map((axis, index) => intersect(sideOf(box, axis), sides[index] as Runs)))
    .filter((box) => box.every((side) => side.length > 0));
  for (const piece of piecesOf({ sides, boxes: clipped }, axes, budget)) {
    yield new Map([...within, ...axes.map((axis, index) => [axis, piece[index] as Runs] as const)]);
  }
}

/**
 * One uncovered box, in `preferred` if there is one. A position that every box has is the worst place to look: what is
 * uncovered there is uncovered at any other too. A missing value is often one, and would spoil every cut.
 */
export function someUncovered<A extends Axis>(
  within: Box<A>,
  preferred: Box<A>,
  boxes: readonly Box<A>[],
  budget: Budget,
): Box<A> | undefined {
  const best = intersection([within, preferred]);
  if (boxes.length === 0) return best ?? within;
  const [found] = best ? uncovered(best, boxes, budget) : [];
  if (found) return found;
  const rest = new Map(within);
  for (const axis of new Set(boxes.flatMap((box) => [...box.keys()]))) {
    const common = boxes.reduce((sofar, box) => intersect(sofar, sideOf(box, axis)), sideOf(within, axis));
    const others = intersect(sideOf(within, axis), complement(common, axis.size));
    const [only = 0] = intersect(common, sideOf(best ?? within, axis)).concat(common);
    rest.set(axis, others.length > 0 ? others : [only, only + 1]);
  }
  const isSearched = best !== undefined && [...rest].every(([axis, side]) => isSubset(side, sideOf(best, axis)));
  return isSearched ? undefined : uncovered(rest, boxes, budget).next().value;
}

/** Joins disjoint boxes that differ on one axis only, until no two do. All must name the same axes. */
export function merged<A extends Axis>(boxes: readonly Box<A>[], budget: Budget): Box<A>[] {
  const axes = [...(boxes[0]?.keys() ?? [])];
  const numbers = new Map<string, number>();
  const sides: Runs[] = [];
  const numberOf = (side: Runs): number => {
    const key = side.join();
    if (!numbers.has(key)) numbers.set(key, sides.push(side) - 1);
    return numbers.get(key) as number;
  };
  let left = boxes.map((box) => axes.map((axis) => numberOf(sideOf(box, axis))));
  for (let idle = 0, axis = axes.length - 1; idle < axes.length; axis = (axis + axes.length - 1) % axes.length) {
    budget.spend(SIDE_STEPS * axes.length * left.length);
    const byRest = new Map<string, number[]>();
    for (const box of left) {
      const rest = box.with(axis, 0).join();
      const other = byRest.get(rest);
      if (!other) byRest.set(rest, box);
      else other[axis] = numberOf(unite(sides[other[axis] as number] as Runs, sides[box[axis] as number] as Runs));
    }
    idle = byRest.size < left.length ? 1 : idle + 1;
    left = [...byRest.values()];
  }
  return left.map((box) => new Map(axes.map((axis, index) => [axis, sides[box[index] as number] as Runs])));
}
