import { expect, test } from "bun:test";
import { evaluatorOf, factsPack, rule } from "../../evaluate/testing/packs.ts";
import { analyzePack } from "../analyze.ts";
import { comparePacks } from "../compare/compare.ts";
import { is, outcomes } from "../testing/packs.ts";

const RULES = [rule("holds", is("/it", true), "yes", "escalate"), rule("fails", is("/it", false), "no", "escalate")];
const packOf = (extension) => evaluatorOf(factsPack(extension, { outcomes: outcomes("yes", "no"), rules: RULES })).pack;

test("a constant that a free value reads is named when it changes, as it is when written in place", () => {
  const withRate = (rate) => packOf({ inputs: { a: "decimal", b: "decimal" }, formulas: { rate, it: "a * rate > b" } });
  const { exact, reason } = comparePacks(withRate("5"), withRate("6"));
  expect([exact, reason]).toEqual([false, expect.stringContaining("the formula `rate` changed")]);
  expect(comparePacks(withRate("5"), withRate("2 + 3")).equivalent).toBe(true);
});

test("two free values that read alike can be put into words", () => {
  const extension = { inputs: { "xs[].v": "decimal" }, formulas: { it: "sum(xs.v) = 0" } };
  const { transitions } = comparePacks(packOf(extension), packOf({ ...extension, dialect: "dmn" }));
  expect(transitions[0]).toMatchObject({ from: { outcomeId: "yes" }, witness: { facts: { xs: [] } } });
}, 60_000);

test("an assumed value is spelled with the brackets that it needs", () => {
  const square = "(x - abs(x)) * (x - abs(x))";
  const { dispositions } = analyzePack(packOf({ inputs: { x: "integer" }, formulas: { it: `${square} < 0` } }));
  expect(dispositions.flatMap(({ witness }) => Object.keys(witness.assumes ?? {}))).toEqual([square]);
}, 60_000);
