import { expect, test } from "bun:test";
import { unwrap } from "../diagnostic/testing/unwrap.ts";
import { load, page } from "../source/testing/pages.ts";
import { explain } from "./explain.ts";
import { all, any, evaluatorOf, fact, not, packWith } from "./testing/packs.ts";

const SIZES = [1, 2, 3, 4, 5, 6, 7, 8];
const limitFor = (size) => 1000 + 500 * size;
const rule = (id, when) => ({ id, description: `About ${id}.`, when, outcome: "yes", onUnknown: "escalate" });
const told = (evaluator, facts, expected) => explain(unwrap(evaluator.observe(facts)), expected);
const namesIn = (causes) => causes.map(({ message }) => message.split("`")[1]);

const rules = SIZES.map((size) =>
  rule(
    `size-${size}`,
    all(fact("/size", "equals", `${size}`), fact("/gross", "less-than-or-equal", `${limitFor(size)}`)),
  ),
);
const packs = {
  rules: evaluatorOf(packWith({ rules, fallbackOutcome: "no" })),
  rows: unwrap(
    load(
      page({
        Inputs: ["Input|Type", "size|integer", "gross|decimal"],
        "Decision (unique)": [
          "Rule|size|gross|→ outcome|Why",
          ...SIZES.map((size) => `size-${size}|${size}|<= ${limitFor(size)}|yes|About size-${size}.`),
          "huge|> 20|< 0|no|",
        ],
      }),
    ).evaluator,
  ),
};

test.each(Object.keys(packs))("a household of four is told of the %s for four, five and six", (kind) => {
  const facts = { size: "4", gross: "3100" };
  const { whyNot, leftOut, nearest } = told(packs[kind], facts, "yes");
  expect([namesIn(whyNot), leftOut, nearest]).toEqual([["size-4", "size-5", "size-6"], 5, undefined]);
  expect(whyNot[0].message).toEndWith("`size-4` (About size-4) does not hold");
  expect(namesIn(told(packs[kind], facts).nearest)).toEqual(["size-4", "size-5", "size-6"]);
  expect(told(packs[kind], { size: "4", gross: "3000" }).nearest).toBeUndefined();
});

test("one comparison of an `any` is enough, and a `not` turns that round", () => {
  const [a, b, c] = ["/a", "/b", "/c"].map((path) => fact(path, "equals", true));
  const isFalse = (path) => fact(path, "equals", false);
  const evaluator = evaluatorOf(
    packWith({
      rules: [
        rule("two", all(a, b)),
        rule("three", not(any(...["/a", "/b", "/c"].map(isFalse)))),
        rule("one", any(a, b, c)),
      ],
    }),
  );
  expect(namesIn(told(evaluator, { a: false, b: false, c: false }).nearest)).toEqual(["one", "two", "three"]);
});
