import { expect, test } from "bun:test";
import fc from "fast-check";
import { planOf } from "../../core/graph/testing/fixtures.ts";
import { layOut } from "./graph-layout.ts";

const pairs = fc.array(
  fc.tuple(fc.nat(7), fc.nat(7)).filter(([from, to]) => from < to),
  { maxLength: 16 },
);

test("in any graph, boxes lie apart and inside the picture, and edges run downwards", () => {
  const property = fc.property(pairs, (joins) => {
    const nodes = Object.fromEntries(Array.from({ length: 8 }, (_, index) => [`n${index}`, { pack: "echo" }]));
    const edges = joins.map(([from, to], index) => ({ from: `n${from}`, to: `n${to}`, fact: `/f${index}` }));
    const labels = edges.map((_, index) => ({ width: 20 + 15 * index, height: 24 }));
    const layout = layOut(planOf({ nodes, edges, result: "n7" }), () => ({ width: 120, height: 56 }), labels);
    const boxes = [...new Set([...layout.nodes.values(), ...layout.routes.flat()])];
    const touch = (a, b) =>
      2 * Math.abs(a.x - b.x) < a.width + b.width && 2 * Math.abs(a.y - b.y) <= a.height + b.height;
    expect(boxes.some((a) => boxes.some((b) => a !== b && touch(a, b)))).toBe(false);
    expect(boxes.every(({ x, width }) => x >= width / 2 && x + width / 2 <= layout.width)).toBe(true);
    expect(layout.routes.every((route) => route.slice(1).every(({ y }, step) => y > route[step].y))).toBe(true);
  });
  fc.assert(property, { seed: 5, numRuns: 60 });
});
