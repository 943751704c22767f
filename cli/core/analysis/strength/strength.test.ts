import { expect, test } from "bun:test";
import { unwrap } from "../../diagnostic/testing/unwrap.ts";
import { compile } from "../../evaluate/evaluator.ts";
import { evaluatorOf, fact, factsPack, rule } from "../../evaluate/testing/packs.ts";
import { load } from "../../source/testing/pages.ts";
import { analyzePack } from "../analyze.ts";
import { suggestInputs } from "../suggest/suggest.ts";
import { dice, seeds } from "../testing/dice.ts";
import { documentOf, formulaMaker, pageOf } from "../testing/random-formulas.ts";
import { asJson, asMarkdown, grownTable } from "../testing/tables.ts";
import { firstFailing } from "./rows.ts";
import { judgeVariants, planVariants } from "./strength.ts";

const variantsOf = (pack) => unwrap(planVariants("pack", pack, 100_000));
const rowsFor = (evaluator, inputs) =>
  inputs.map(({ facts, evidence }, index) => {
    const { disposition, outputs } = unwrap(evaluator.decide(facts, evidence));
    return { id: `row-${index}`, facts, expectedDisposition: disposition, expectedOutputs: outputs };
  });

/** Holds each verdict to the variant compiled whole. `everyRow` stands for all inputs. */
function check(evaluator, variants, rows, everyRow = []) {
  const results = [...judgeVariants(evaluator.pack, variants, rows)];
  for (const [index, { id, status, noticedBy, witness }] of results.entries()) {
    if (status === "not-derivable") continue;
    const changed = compile(variants[index].make());
    expect([id, noticedBy]).toEqual([id, firstFailing(rows, changed)?.id]);
    if (witness) expect(firstFailing(rowsFor(evaluator, [witness]), changed)).toBeDefined();
    if (status === "equivalent") expect([id, firstFailing(everyRow, changed)]).toEqual([id, undefined]);
  }
  return results;
}

test("the constants and operators of a formula are varied, and a survivor has a real input", () => {
  const extension = { inputs: { wage: "decimal >= 0" }, formulas: { net: "wage * 0.8 - 100" } };
  const evaluator = evaluatorOf(
    factsPack(extension, { rules: [rule("low", fact("/net", "less-than", "700"), "yes")], fallbackOutcome: "no" }),
  );
  const variants = variantsOf(evaluator.pack).filter(({ declaration }) => declaration === "formulas/net");
  const results = check(evaluator, variants, rowsFor(evaluator, [{ facts: { wage: 900 } }]));
  expect(results.map(({ change, status, witness }) => [change, witness ? "shown" : status])).toEqual([
    ["the operator of `wage * 0.8` becomes `+`, in the formula `net`", "noticed"],
    ["the operator of `wage * 0.8 - 100` becomes `+`, in the formula `net`", "noticed"],
    ["`100` becomes `101`, in the formula `net`", "shown"],
    ["`100` becomes `99`, in the formula `net`", "shown"],
    ["`0.8` becomes `0.7`, in the formula `net`", "shown"],
    ["`0.8` becomes `0.9`, in the formula `net`", "noticed"],
  ]);
});

test.each(seeds(6))("variants of formulas and tables are judged as brute force judges them (seed %d)", (seed) => {
  const maker = formulaMaker(seed, seed % 3 > 0);
  const evaluator =
    seed % 2 === 0 ? evaluatorOf(documentOf(maker.parts())) : unwrap(load(pageOf(maker.tables())).evaluator);
  const everyRow = rowsFor(evaluator, maker.inputs);
  const variants = variantsOf(evaluator.pack);
  expect(new Set(variants.map(({ id }) => id)).size).toBe(variants.length);
  check(
    evaluator,
    variants.filter((_, index) => index % 3 === 0),
    everyRow.filter((_, index) => index % 97 === 96),
    everyRow,
  );
});

test.each(seeds(3))("suggested inputs for a table are real, and notice every variant that can be (seed %d)", (seed) => {
  const evaluator = unwrap(load(pageOf(formulaMaker(seed, true).tables())).evaluator);
  const { exact, suggestions } = suggestInputs(evaluator.pack, { rows: [] });
  const rows = rowsFor(
    evaluator,
    suggestions.map(({ witness }) => witness),
  );
  expect(exact).toBe(true);
  expect(
    [...judgeVariants(evaluator.pack, variantsOf(evaluator.pack), rows)].filter(({ status }) => status === "survived"),
  ).toEqual([]);
});

test.each([
  ["JSON", (table) => evaluatorOf(asJson(table))],
  ["a unique table", (table) => unwrap(load(asMarkdown(table)).evaluator)],
  ["a first table", (table) => unwrap(load(asMarkdown(table, "first")).evaluator)],
])("a slice of a large pack judges a variant as the whole does: %s", (_, evaluatorFor) => {
  const evaluator = evaluatorFor(grownTable(70, 3));
  const { findings, dispositions } = analyzePack(evaluator.pack);
  const rows = rowsFor(
    evaluator,
    [...findings, ...dispositions].flatMap(({ witness }) => witness ?? []),
  );
  const { chance } = dice(0);
  const results = check(
    evaluator,
    variantsOf(evaluator.pack).filter(() => chance(2)),
    rows,
  );
  expect(results.map(({ status }) => status)).toEqual(expect.arrayContaining(["noticed", "survived"]));
});
