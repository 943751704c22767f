import { expect, test } from "bun:test";
import { operandTypes } from "../evaluate/comparable.ts";
import { canonicalText } from "../evaluate/disposition.ts";
import { compile } from "../evaluate/evaluator.ts";
import { select } from "../json/pointer.ts";
import { typeOf } from "../json/value.ts";
import { sitesOf } from "../pack/sites.ts";
import { analyzePack } from "./analyze.ts";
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
  expect(findings.map(nameOf).sort()).toEqual(bruteForce(pack, inputs, runs).sort());

  for (const { kind, rules, when, witness, message } of findings) {
    kindsMet.add(kind);
    if (kind === "conflict") {
      expect(conflictsIn(observe(witness))).toContain(rules.join(" "));
      const [region, proviso] = when.split(", unless ");
      const inside = region.includes("not (") ? undefined : readWords(region);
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
    if (kind === "gap") {
      const isGap = ({ decision }) => decision.disposition.reasons.includes("no-match");
      const inside = readWords(when);
      expect(isGap(observe(witness))).toBe(true);
      expect(inputs.filter((input, index) => inside && inside(input) !== isGap(runs[index]))).toEqual([]);
    }
  }
});

test("the random packs show every kind of finding", () => {
  expect(kindsMet.size).toBe(7);
});
