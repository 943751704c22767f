import { expect, test } from "bun:test";
import { analyzePack } from "../analyze.ts";
import { contextOf } from "../context.ts";
import { Budget } from "../logic/budget.ts";
import { not } from "../logic/logic.ts";
import { complement, has, intersect, isSubset, positionsOf, runsOf, unite } from "../logic/runs.ts";
import { dice, seeds } from "../testing/dice.ts";
import { packWith } from "../testing/packs.ts";
import { asJson, grownTable } from "../testing/tables.ts";
import { BoxIndex, meets, sideOf } from "./box.ts";
import { merged, uncovered } from "./uncovered.ts";

const upTo = (size) => [...Array(size).keys()];

test.each(seeds(50))("runs behave as sets (seed %d)", (seed) => {
  const { chance } = dice(seed);
  const [a, b] = upTo(2).map(() => upTo(8).filter(() => chance(55)));
  const where = (test) => runsOf(upTo(8).filter(test));
  expect(positionsOf(runsOf(a))).toEqual(a);
  expect(upTo(8).filter((at) => has(runsOf(a), at))).toEqual(a);
  expect(intersect(runsOf(a), runsOf(b))).toEqual(where((at) => a.includes(at) && b.includes(at)));
  expect(unite(runsOf(a), runsOf(b))).toEqual(where((at) => a.includes(at) || b.includes(at)));
  expect(complement(runsOf(a), 8)).toEqual(where((at) => !a.includes(at)));
  expect(isSubset(runsOf(a), runsOf(b))).toBe(a.every((at) => b.includes(at)));
});

test.each(seeds(100))("every uncovered point lies in just one gap (seed %d)", (seed) => {
  const { times, below, chance } = dice(seed);
  const axes = times(1, 4, () => ({ size: 2 + below(4) }));
  const someSide = ({ size }) => unite(runsOf([below(size)]), runsOf(upTo(size).filter(() => chance(40))));
  const someBox = () => new Map(axes.filter(() => chance(70)).map((axis) => [axis, someSide(axis)]));
  const within = someBox();
  const boxes = times(0, 9, someBox);
  const gaps = merged([...uncovered(within, boxes, new Budget())], new Budget());
  const points = axes.reduce(
    (sofar, { size }) => sofar.flatMap((point) => upTo(size).map((at) => [...point, at])),
    [[]],
  );
  const holding = (list, point) =>
    list.filter((box) => axes.every((axis, at) => has(sideOf(box, axis), point[at]))).length;
  const isGap = (point) => holding([within], point) === 1 && holding(boxes, point) === 0;
  expect(points.map((point) => holding(gaps, point))).toEqual(points.map((point) => Number(isGap(point))));
  expect(new BoxIndex(boxes).meeting(within)).toEqual(upTo(boxes.length).filter((at) => meets(boxes[at], within)));
});

test.each(seeds(6))("geometry and the solver find the same in a table (seed %d)", (seed) => {
  const pack = packWith(
    asJson(grownTable(70, 2 + (seed % 4), seed % 3 === 0 ? 0 : 15, seed), seed % 2 ? "ignore" : "escalate"),
  );
  const { exact, findings, dispositions } = analyzePack(pack);
  const { space, model } = contextOf(pack, new Budget());
  const search = space.search();
  const found = (kind) => findings.filter((finding) => finding.kind === kind);
  const pairs = model.rules.flatMap((one, index) =>
    model.rules
      .slice(index + 1)
      .filter((other) => one.clause.outcome !== other.clause.outcome && search.finds([one.fires, other.fires]))
      .map((other) => [one.clause.id, other.clause.id]),
  );
  const endings = [...model.endings.values()].filter(({ claim }) => search.finds([claim]));
  const hasGap = search.finds([space.logic.inside(space.complete), ...model.rules.map(({ acts }) => not(acts))]);
  expect(exact).toBe(true);
  expect(found("conflict").map(({ rules }) => rules)).toEqual(pairs);
  expect(dispositions.map(({ disposition }) => disposition)).toEqual(
    endings.map(({ decision }) => decision.disposition),
  );
  expect(found("gap").some(({ severity }) => severity === "warning")).toBe(hasGap);
});
