import { expect, test } from "bun:test";
import { ExplanationBudget } from "./brief.ts";

test("the last pack of a run still has its first rows explained", () => {
  const budget = new ExplanationBudget();
  const explained = () => Array.from({ length: 500 }, (_, earlier) => budget.allows(earlier)).filter(Boolean).length;
  expect(Array.from({ length: 7 }, explained)).toEqual([200, 200, 200, 200, 200, 120, 20]);
});
