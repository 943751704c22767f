import { expect, test } from "bun:test";
import { formatDecimal, parseDecimal } from "../../json/decimal.ts";
import { dice, seeds } from "../testing/dice.ts";
import { moved, valueBetween } from "./steps.ts";

const thousandths = (amount) => parseDecimal((amount / 1000).toFixed(3));

test.each(seeds(20))("moving a decimal agrees with integer arithmetic (seed %d)", (seed) => {
  const { below, pick } = dice(seed);
  for (let turn = 0; turn < 100; turn++) {
    const amount = (below(41) - 20) * pick([1, 7, 50, 999, 1000]);
    const places = below(4);
    const direction = pick([-1, 1]);
    expect(moved(thousandths(amount), places, direction)).toEqual(thousandths(amount + direction * 10 ** (3 - places)));
  }
});

test.each([
  ["300", "500", "301"],
  ["0.25", "0.3", "0.26"],
  ["1", "2", "1.1"],
  ["-1.5", "4", "-1"],
  ["-0.5", "0", "-0.4"],
  ["99.5", undefined, "100"],
  [undefined, "0.25", "0"],
  [undefined, "0", "-1"],
  ["0.00000001", "0.00000002", "0.000000011"],
])("between %s and %s lies %s", (low, high, expected) => {
  expect(valueBetween(low && parseDecimal(low), high && parseDecimal(high))).toBe(expected);
});

test("a decimal of a million digits moves exactly", () => {
  expect(formatDecimal(moved(parseDecimal("9".repeat(1e6)), 0, 1))).toBe(`1${"0".repeat(1e6)}`);
});
