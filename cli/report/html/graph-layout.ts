import type { Plan } from "../../core/graph/plan.ts";

export interface Size {
  readonly width: number;
  readonly height: number;
}

/** `x` and `y` are its centre. */
export interface Box extends Size {
  x: number;
  y: number;
}

export interface Layout extends Size {
  readonly nodes: ReadonlyMap<string, Box>;
  /** For each edge, the boxes that it passes through: its source, its label, free lanes, its target. */
  readonly routes: readonly (readonly Box[])[];
}

const ACROSS = 24;
const DOWN = 28;
const MARGIN = 8;
const LANE = 4;

/** Each node sits as low as it can, just above the first node that it feeds. Labels take the odd levels. */
function levelsOf({ graph, steps }: Plan): Map<string, number> {
  const heights = new Map<string, number>();
  for (const { node } of steps.toReversed()) {
    const fed = graph.edges.filter(({ from }) => from === node);
    heights.set(node, Math.max(0, ...fed.map(({ to }) => (heights.get(to) ?? 0) + 2)));
  }
  const top = Math.max(...heights.values());
  return new Map(Array.from(heights, ([node, height]) => [node, top - height]));
}

/** Puts each box as near as it can to the middle of those that it leads to, with none overlapping. */
function spread(level: readonly Box[], next: ReadonlyMap<Box, readonly Box[]>): void {
  const wish = (box: Box): number => {
    const below = next.get(box) ?? [];
    return below.reduce((sum, { x }) => sum + x, 0) / (below.length || 1);
  };
  let [edge, drift] = [Number.NEGATIVE_INFINITY, 0];
  for (const box of level.toSorted((a, b) => wish(a) - wish(b))) {
    box.x = Math.max(wish(box), edge + ACROSS + box.width / 2);
    edge = box.x + box.width / 2;
    drift += (box.x - wish(box)) / level.length;
  }
  for (const box of level) box.x -= drift;
}

/** Top to bottom. An edge holds a place on every level that it crosses, so it never runs through a box. */
export function layOut(plan: Plan, sizeOfNode: (node: string) => Size, labels: readonly Size[]): Layout {
  const levelOf = levelsOf(plan);
  const levels: Box[][] = Array.from({ length: Math.max(...levelOf.values()) + 1 }, () => []);
  const add = (level: number, size: Size): Box => {
    const box = { ...size, x: 0, y: 0 };
    levels[level]?.push(box);
    return box;
  };
  const nodes = new Map(plan.steps.map(({ node }) => [node, add(levelOf.get(node) ?? 0, sizeOfNode(node))]));
  const next = new Map<Box, Box[]>();
  const routes = plan.graph.edges.map(({ from, to }, index) => {
    const [first, last] = [(levelOf.get(from) ?? 0) + 1, levelOf.get(to) ?? 0];
    const between = Array.from({ length: last - first }, (_, step) =>
      add(first + step, (step === 0 && labels[index]) || { width: LANE, height: 0 }),
    );
    const route = [nodes.get(from), ...between, nodes.get(to)].filter((box) => box !== undefined);
    for (const [step, box] of route.entries())
      next.set(box, [...(next.get(box) ?? []), ...route.slice(step + 1, step + 2)]);
    return route;
  });
  for (const level of levels.toReversed()) spread(level, next);

  const boxes = levels.flat();
  const left = Math.min(...boxes.map(({ x, width }) => x - width / 2)) - MARGIN;
  let top = MARGIN;
  for (const level of levels) {
    const height = Math.max(0, ...level.map((box) => box.height));
    for (const box of level) Object.assign(box, { x: Math.round(box.x - left), y: top + height / 2, height });
    top += height + DOWN;
  }
  const width = Math.ceil(Math.max(...boxes.map(({ x, width }) => x + width / 2))) + MARGIN;
  return { width, height: top - DOWN + MARGIN, nodes, routes };
}
