import { expect, test } from "bun:test";
import { operandTypes } from "../evaluate/comparable.ts";
import { canonicalText } from "../evaluate/disposition.ts";
import { compile } from "../evaluate/evaluator.ts";
import { rule } from "../evaluate/testing/packs.ts";
import { select } from "../json/pointer.ts";
import { typeOf } from "../json/value.ts";
import { sitesOf } from "../pack/sites.ts";
import { analyzePack } from "./analyze.ts";
import { Budget } from "./logic/budget.ts";
import { has } from "./logic/runs.ts";
import { Space } from "./space/space.ts";
import { seeds } from "./testing/dice.ts";
import { packWith } from "./testing/packs.ts";
import { packMaker } from "./testing/random-packs.ts";
import { readWords } from "./testing/read-words.ts";

const holding = ({ steps }) =>
  steps.filter(({ clause, verdict }) => clause && verdict.truth === "true").map(({ clause }) => clause);

function conflictsIn(run) {
  const deciding = holding(run).filter(({ outcome }) => outcome);
  return deciding.flatMap((one, index) =>
    deciding
      .slice(index + 1)
      .filter(({ outcome }) => outcome !== one.outcome)
      .map((other) => `${one.id} ${other.id}`),
  );
}

function bruteForce(pack, inputs, runs) {
  const held = new Set(runs.flatMap(holding));
  const isRedundant = (rule) => {
    const without = compile({
      ...pack,
      rules: pack.rules.map((each) => (each === rule ? { ...rule, when: { op: "literal", value: false } } : each)),
    });
    return inputs.every(
      ({ facts, evidence }, index) =>
        without.decide(facts, evidence).value.canonical === runs[index].decision.canonical,
    );
  };
  const types = Map.groupBy(
    sitesOf(pack).map(({ comparison }) => comparison),
    ({ path }) => path,
  );
  const isMixed = (uses) =>
    new Set(uses.flatMap(({ operator, value }) => (operator === "in" ? value : [value])).map(typeOf)).size > 1;
  return [
    ...[...new Set(runs.flatMap(conflictsIn))].map((pair) => `conflict ${pair}`),
    ...(runs.some(({ decision }) => decision.disposition.reasons.includes("no-match")) ? ["gap /rules"] : []),
    ...pack.rules.filter((rule) => !held.has(rule)).map(({ id }) => `dead-rule ${id}`),
    ...pack.exceptions.filter((each) => !held.has(each)).map(({ id }) => `dead-exception ${id}`),
    ...pack.rules.filter(isRedundant).map(({ id }) => `redundant-rule ${id}`),
    ...pack.outcomes.flatMap(({ id }, index) =>
      runs.some(({ decision }) => decision.disposition.outcomeId === id)
        ? []
        : `unreachable-outcome /outcomes/${index}`,
    ),
    ...[...types].filter(([, uses]) => isMixed(uses)).map(([path]) => `mixed-types ${path}`),
  ];
}

const nameOf = ({ kind, rules, pointer, message }) =>
  `${kind} ${kind === "mixed-types" ? message.split(" ")[0] : (rules?.join(" ") ?? pointer)}`;
const isGap = ({ decision }) => decision.disposition.reasons.includes("no-match");
const kindsMet = new Set();

test.each(seeds(200))("the analysis agrees with brute force (seed %d)", (seed) => {
  const { members, inputs } = packMaker(seed);
  const pack = packWith(members());
  const evaluator = compile(pack);
  const observe = ({ facts, evidence }) => evaluator.observe(facts, evidence).value;
  const runs = inputs.map(observe);
  const { exact, dispositions, findings } = analyzePack(pack);

  expect(exact).toBe(true);
  const reached = dispositions.map(({ disposition }) => canonicalText(disposition));
  expect(reached.toSorted()).toEqual([...new Set(runs.map(({ decision }) => decision.canonical))].sort());
  expect(dispositions.map(({ witness }) => observe(witness).decision.canonical)).toEqual(reached);
  expect(
    findings
      .map(nameOf)
      .filter((name, at, names) => name !== "gap /rules" || names.indexOf(name) === at)
      .sort(),
  ).toEqual(bruteForce(pack, inputs, runs).sort());

  for (const { kind, rules, when, witness, message } of findings) {
    kindsMet.add(kind);
    if (kind === "conflict") {
      expect(conflictsIn(observe(witness))).toContain(rules.join(" "));
      const [region, proviso] = when.split(", unless ");
      const inside = region.includes("not (") ? undefined : readWords(region, [pack]);
      const weighed = (run) =>
        !proviso || rules.every((id) => run.steps.some(({ clause, verdict }) => clause?.id === id && verdict.truth));
      const wrong = inputs.filter(
        (input, index) =>
          inside && weighed(runs[index]) && inside(input) !== conflictsIn(runs[index]).includes(rules.join(" ")),
      );
      expect(wrong).toEqual([]);
    }
    if (kind === "mixed-types" && witness) {
      const uses = sitesOf(pack).filter(({ comparison }) => comparison.path === message.split(" ")[0]);
      const type = typeOf(select(witness.facts, uses[0].comparison.path));
      expect(new Set(uses.map(({ comparison }) => operandTypes(comparison).includes(type))).size).toBe(2);
    }
    if (kind === "gap") expect(isGap(observe(witness))).toBe(true);
  }

  // Each complete input that matches no rule lies in just one gap, and no other lies in any.
  const regions = findings.filter(({ kind }) => kind === "gap").map(({ when }) => readWords(when, [pack]));
  const space = new Space([pack], new Budget());
  const isComplete = (input) => [...space.complete].every(([choice, side]) => has(side, space.pointOf(input)(choice)));
  const isMisplaced = (input, index) => regions.filter((inside) => inside(input)).length !== Number(isGap(runs[index]));
  if (regions.every(Boolean))
    expect(inputs.filter((input, index) => isMisplaced(input, index) && isComplete(input))).toEqual([]);
});

test.each(seeds(40))("a pack of many rules is searched to the same ends (seed %d)", (seed) => {
  const members = packMaker(seed).members();
  const idle = Array.from({ length: 70 }, (_, index) => rule(`idle${index}`, { op: "literal", value: false }, "yes"));
  const [few, many] = [members.rules, [...members.rules, ...idle]].map((rules) =>
    analyzePack(packWith({ ...members, rules })),
  );
  expect(many.exact).toBe(true);
  expect(many.dispositions.map(({ disposition }) => disposition)).toEqual(
    few.dispositions.map(({ disposition }) => disposition),
  );
});

test("the random packs show every kind of finding", () => {
  expect(kindsMet.size).toBe(7);
});
