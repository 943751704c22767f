import { expect, test } from "bun:test";
import { unwrap } from "../diagnostic/testing/unwrap.ts";
import { evaluatorOf, fact, factsPack, rule } from "../evaluate/testing/packs.ts";
import { load, page } from "../source/testing/pages.ts";
import { analyzePack } from "./analyze.ts";
import { comparePacks } from "./compare/compare.ts";
import { unreachableProbes } from "./probes.ts";
import { is, outcomes } from "./testing/packs.ts";

const packOf = (extension, rules, members = {}) =>
  evaluatorOf(factsPack(extension, { outcomes: outcomes("yes", "no"), rules, ...members })).pack;
const pageOf = (sections) => unwrap(load(page(sections)).evaluator).pack;
const holds = (name, outcome) => rule(name, is(`/${name}`, true), outcome, "escalate");
const findingsOf = (pack, kind, options) => analyzePack(pack, options).findings.filter((each) => each.kind === kind);
const AGE = ["Input|Type", "age|integer [0..120]", 'tier|text "basic", "gold"'];

test("an integer has no gap between its neighbours, and a listed text no other value", () => {
  const pack = pageOf({
    Inputs: AGE,
    Decision: ["age|tier|-> outcome", "<= 17|-|no", '>= 18|"basic"|no', '>= 18|"gold"|yes'],
  });
  expect(analyzePack(pack)).toMatchObject({ exact: true, findings: [] });
});

test("two comparisons of the same free values share one ordering", () => {
  const formulas = { limit: "1696 + 596 * size", within: "gross * 12 <= limit", over: "limit < gross * 12" };
  const pack = packOf({ inputs: { gross: "decimal", size: "integer" }, formulas }, [
    holds("within", "yes"),
    holds("over", "no"),
  ]);
  expect(analyzePack(pack)).toMatchObject({ exact: true, findings: [] });
});

test("a finding that no real input shows says what it assumes, and leaves the other kinds proven", () => {
  const rules = [
    rule("negative", fact("/square", "less-than", "0"), "no"),
    rule("any", { op: "literal", value: true }, "yes"),
  ];
  const analysis = analyzePack(packOf({ inputs: { x: "integer" }, formulas: { square: "x * x" } }, rules));
  expect(analysis.exact).toBe(false);
  expect(analysis.inexactKinds).toContain("conflict");
  expect(analysis.inexactKinds).not.toContain("gap");
  expect(analysis.findings[0]).toMatchObject({ kind: "conflict", witness: { assumes: { square: "-1" } } });
  expect(analysis.findings[0].message).toStartWith("possible");
});

test("a known case shows what no search would find", () => {
  const rules = [holds("lucky", "no"), rule("any", { op: "literal", value: true }, "yes")];
  const pack = packOf({ inputs: { x: "integer" }, formulas: { lucky: "modulo(x * x * x, 1000003) = 483608" } }, rules);
  const facts = { x: 9876 };
  expect(findingsOf(pack, "conflict")[0].witness).toHaveProperty("assumes");
  expect(findingsOf(pack, "conflict", { cases: [{ facts, evidence: {} }] })[0].witness).toEqual({
    facts,
    evidence: {},
  });
});

test.each([
  ["total / size", "it divides by zero"],
  ["if size = 0 then 0 else total / size", undefined],
  ["max(parts)", "a list is empty"],
  ["if count(parts) > 0 then max(parts) else 0", undefined],
  ['sum(parts) + days(since, since + duration("P30D"))', undefined],
])("`%s` on complete inputs: %s", (share, cause) => {
  const inputs = { total: "decimal", size: "integer >= 0", "parts[]": "decimal", since: "date" };
  const pack = packOf({ inputs, formulas: { share, twice: "share * 2" } }, [
    rule("a", fact("/twice", "less-than", "5"), "yes"),
  ]);
  const messages = findingsOf(pack, "unknown-formula").map(({ message }) => message);
  expect(messages).toEqual(cause ? [`the formula \`share\` can be unknown though no input is missing: ${cause}`] : []);
});

test("a boundary outside the domain is out of reach", () => {
  const rules = [rule("a", fact("/n", "less-than", "2.5"), "yes"), rule("b", fact("/n", "greater-than", "3"), "no")];
  const { unreachable } = unreachableProbes(
    packOf({ inputs: { n: "integer" } }, rules),
    new Set(["boundary:/n:2.5", "boundary:/n:3"]),
  );
  expect([...unreachable]).toEqual(["boundary:/n:2.5"]);
});

test("a table's findings speak of its rows and cells", () => {
  const rows = [
    "Rule|age|tier|-> outcome",
    "child|< 16|-|no",
    'teen|[14..18)|"gold"|yes',
    "adult|>= 21|-|yes",
    'senior|>= 65|"gold"|yes',
    "ghost|> 120|-|no",
  ];
  expect(analyzePack(pageOf({ Inputs: AGE, Decision: rows })).findings).toMatchObject([
    {
      kind: "conflict",
      table: "Decision",
      rules: ["child", "teen"],
      when: 'age >= 14 and age < 16 and tier is "gold"',
    },
    { kind: "overlap", rules: ["adult", "senior"], witness: { facts: { age: "65", tier: "gold" } } },
    { kind: "gap", cells: { age: "[16..18)", tier: '"basic"' } },
    { kind: "gap", cells: { age: "[18..21)", tier: "-" } },
    {
      kind: "dead-rule",
      rules: ["ghost"],
      message: "row `ghost` of `Decision` holds for no input that the pack accepts",
    },
  ]);
});

test("a masked row names the rows that take its inputs, in a formula's table too", () => {
  const rate = ["Rule|age|-> rate", "young|< 30|1", "old|>= 60|2", "middle|[30..60)|3", "student|[18..35]|0"];
  const pack = pageOf({ Inputs: AGE, "rate (first)": rate, "Decision (first)": ["rate|-> outcome", "1|yes", "-|no"] });
  expect(analyzePack(pack).findings).toMatchObject([
    { kind: "dead-rule", table: "rate", rules: ["student"], maskedBy: ["young", "middle"] },
  ]);
});

const benefit = (formula, inputs = { gross: "decimal >= 0" }) =>
  packOf(
    { inputs, formulas: { benefit: formula }, outputs: ["benefit"] },
    [rule("paid", fact("/benefit", "greater-than", "0"), "yes")],
    { fallbackOutcome: "no" },
  );

test("a changed formula is named, is never exact, and is shown by real inputs", () => {
  const { equivalent, exact, reason, transitions } = comparePacks(
    benefit("max(0, 298 - 0.3 * gross)"),
    benefit("max(0, 298 - 0.4 * gross)"),
  );
  expect([equivalent, exact]).toEqual([false, false]);
  expect(reason).toContain("the formula `benefit` changed");
  const real = transitions.filter(({ witness }) => !witness.assumes);
  expect(real.map(({ from, to, outputs }) => [from.outcomeId, to.outcomeId, outputs])).toEqual([
    ["yes", "yes", ["benefit"]],
    ["yes", "no", undefined],
  ]);
  expect(real[0].fromOutputs).not.toEqual(real[0].toOutputs);
});

test("a formula that is only spelled otherwise, or a domain that is, changes nothing", () => {
  const old = benefit("298 - 0.3 * gross", { gross: "integer > 0" });
  expect(comparePacks(old, benefit("(300 - 2) - (0.30 * gross)", { gross: "integer >= 1" }))).toMatchObject({
    equivalent: true,
    exact: true,
  });
});

test("a changed domain is named, with a value that only one pack refuses", () => {
  expect(comparePacks(benefit("gross"), benefit("gross", { gross: "decimal [0..5000]" }))).toMatchObject({
    equivalent: false,
    exact: false,
    refusals: ["only the new pack refuses some values of `gross`, such as 5001"],
  });
});

test("a collect table says who gains and who loses each value", () => {
  const perks = (limit, tier) =>
    pageOf({
      Inputs: AGE,
      "perks (collect)": ["age|tier|-> perks", `>= ${limit}|-|"lounge"`, `-|${tier}|"bag"`, '-|"gold"|"lounge"'],
      "Decision (first)": ["age|-> outcome|-> extras", "< 2|no|perks", "-|yes|perks"],
    });
  const { exact, listChanges } = comparePacks(perks(65, '"gold"'), perks(60, '"basic"'));
  expect(exact).toBe(true);
  expect(listChanges.map(({ change, value, when }) => [change, value, when])).toEqual([
    ["gained", "lounge", 'age >= 60 and age < 65 and tier is "basic"'],
    ["gained", "bag", 'tier is "basic"'],
    ["lost", "bag", 'tier is "gold"'],
  ]);
});

test("a gap is found where a column is unknown and another rules out every row", () => {
  const pack = pageOf({
    Inputs: ["Input|Type", "total|integer 6", "size|integer 0, 2"],
    "Decision (first)": ["total / size|size|-> outcome", "< 5|2|yes", ">= 5|2|no", "1000|3|no"],
  });
  const gaps = findingsOf(pack, "gap").filter(({ witness }) => !witness.assumes);
  expect(gaps).toMatchObject([{ witness: { facts: { size: "0" } } }]);
});

test("a list is made as long as a count needs, and no longer", () => {
  const extension = { inputs: { "parts[]": "decimal" }, formulas: { size: "count(parts)", total: "sum(parts) + 450" } };
  const rules = [
    rule("many", fact("/size", "greater-than", "40"), "no"),
    rule("dear", fact("/total", "greater-than", "900"), "yes"),
  ];
  const { dispositions } = analyzePack(packOf(extension, rules));
  expect(dispositions.slice(0, 2).map(({ witness }) => witness.facts.parts.length)).toEqual([1, 41]);
});
