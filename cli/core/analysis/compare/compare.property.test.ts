import { expect, test } from "bun:test";
import { compile } from "../../evaluate/evaluator.ts";
import { rule } from "../../evaluate/testing/packs.ts";
import { seeds } from "../testing/dice.ts";
import { packWith } from "../testing/packs.ts";
import { packMaker } from "../testing/random-packs.ts";
import { readWords } from "../testing/read-words.ts";
import { comparePacks } from "./compare.ts";

const nameOf = ({ from, to, fromTarget, toTarget }) => JSON.stringify([from, fromTarget, to, toTarget]);
const met = { equivalent: 0, wholeRegions: 0, transitions: 0 };

test.each(seeds(200))("the transitions agree with brute force (seed %d)", (seed) => {
  const { members, edit, inputs } = packMaker(seed);
  const before = members();
  const packs = [before, seed % 5 === 0 ? members() : edit(before)].map(packWith);
  const evaluators = packs.map(compile);
  const moveOf = ({ facts, evidence }) => {
    const [old, next] = evaluators.map((evaluator) => evaluator.decide(facts, evidence).value);
    const move = {
      from: old.disposition,
      to: next.disposition,
      fromTarget: old.handoffTarget,
      toTarget: next.handoffTarget,
    };
    return old.canonical === next.canonical && old.handoffTarget?.name === next.handoffTarget?.name
      ? undefined
      : nameOf(move);
  };
  const moves = inputs.map(moveOf);
  const expected = [...new Set(moves.filter(Boolean))].sort();
  const { exact, equivalent, transitions } = comparePacks(...packs);

  expect({ exact, equivalent }).toEqual({ exact: true, equivalent: expected.length === 0 });
  expect(transitions.map(nameOf).sort()).toEqual(expected);
  met.equivalent += equivalent;
  for (const transition of transitions) {
    const name = nameOf(transition);
    const inside = readWords(transition.when, packs);
    expect(moveOf(transition.witness)).toBe(name);
    expect(transition.rules.length + (transition.settings?.length ?? 0)).toBeGreaterThan(0);
    expect(inputs.filter((input, index) => inside && inside(input) !== (moves[index] === name))).toEqual([]);
    met.transitions++;
    met.wholeRegions += inside !== undefined;
  }
});

test("some random changes are equivalent, and nearly every region is said in full", () => {
  expect(met.equivalent).toBeGreaterThan(10);
  expect(met.wholeRegions / met.transitions).toBeGreaterThan(0.9);
});

test("a set that was edited is not named, since it has two meanings", () => {
  const listing = (values, outcome) =>
    packWith({
      valueSets: [{ id: "some", entries: values.map((value) => ({ value })) }],
      rules: [rule("listed", { op: "fact", path: "/a", operator: "in", valueSet: "some" }, outcome)],
    });
  const whens = (...packs) => comparePacks(...packs).transitions.map(({ when }) => when);
  const before = listing(["x", "y", "z"], "yes");
  expect(whens(before, listing(["x", "y", "z"], "no"))).toEqual(["/a is in the set some"]);
  expect(whens(before, listing(["x", "y"], "no"))).toContain('/a is one of "x", "y"');
});
