// The analysis of packs with `jpack.facts`, held to brute force over small domains.
import { expect, test } from "bun:test";
import { unwrap } from "../diagnostic/testing/unwrap.ts";
import { canonicalText, decisionKey } from "../evaluate/disposition.ts";
import { evaluatorOf } from "../evaluate/testing/packs.ts";
import { Compiler, Frame } from "../formula/compile.ts";
import { inputsReader } from "../formula/prepare.ts";
import { isFirstHit, isSingleHit } from "../formula/table.ts";
import { compileCells, rowFinder } from "../formula/table-run.ts";
import { toJson, Unknown } from "../formula/value.ts";
import { load } from "../source/testing/pages.ts";
import { analyzePack } from "./analyze.ts";
import { comparePacks } from "./compare/compare.ts";
import { isExactFor } from "./finding.ts";
import { tablesOf } from "./findings/tables.ts";
import { Budget } from "./logic/budget.ts";
import { modelOf } from "./model.ts";
import { endingKey } from "./replay.ts";
import { Space } from "./space/space.ts";
import { seeds } from "./testing/dice.ts";
import { documentOf, formulaMaker, isComplete, pageOf } from "./testing/random-formulas.ts";

const decide = (evaluator, { facts, evidence }) => unwrap(evaluator.decide(facts, evidence));
const fromPage = (tables) => unwrap(load(pageOf(tables)).evaluator);
const distinct = (items) => [...new Set(items)].sort();
const shown = (value) => (value instanceof Unknown ? (value.isMissing ? "missing" : "unknown") : toJson(value));

function holdsToEvaluator(evaluator, inputs) {
  const space = new Space([evaluator.pack], new Budget());
  const { endings, conditions } = modelOf(space, evaluator.pack);
  for (const input of inputs) {
    const { decision, computation } = unwrap(evaluator.observe(input.facts));
    const { names } = evaluator.pack.facts;
    const encoded = space.unlessRefused(input, (reading) => ({
      input,
      values: names.map((name) => shown(reading.valueOfSymbolic(conditions.prepared.formulas.values.get(name)))),
      endings: [...endings].filter(([, { claim }]) => reading.holds(claim)).map(([key]) => key),
    }));
    const values = names.map((name) => shown(computation.at(`/${name}`)));
    if (!Bun.deepEquals(encoded, { input, values, endings: [endingKey(decision)] })) {
      expect(encoded).toEqual({ input, values, endings: [endingKey(decision)] });
    }
  }
}

function checkDispositions(evaluator, inputs, { dispositions }) {
  const listed = dispositions.map(({ disposition }) => canonicalText(disposition));
  expect(listed).toEqual(expect.arrayContaining(distinct(inputs.map((input) => decide(evaluator, input).canonical))));
  for (const { disposition, witness } of dispositions) {
    if (!witness.assumes) expect(decide(evaluator, witness).disposition).toEqual(disposition);
  }
}

function checkComparison(old, next, inputs, isExact) {
  const { equivalent, exact, reason, transitions } = comparePacks(old.pack, next.pack);
  const moveOf = (input) => {
    const [from, to] = [decide(old, input), decide(next, input)];
    return decisionKey(from) === decisionKey(to) ? [] : [from.canonical + to.canonical];
  };
  const moves = distinct(inputs.flatMap(moveOf));
  const listed = transitions.map(({ from, to }) => canonicalText(from) + canonicalText(to));
  expect(reason ?? "").not.toContain("fault");
  expect(listed).toEqual(expect.arrayContaining(moves));
  if (moves.length > 0) expect(equivalent).toBe(false);
  for (const [index, { witness }] of transitions.entries()) {
    if (witness.assumes) expect(exact).toBe(false);
    else expect(moveOf(witness)).toEqual([listed[index]]);
  }
  if (isExact) expect([exact, listed.toSorted()]).toEqual([true, moves]);
}

test.each(seeds(24))("formulas: what is proven is so (seed %d)", (seed) => {
  const isExact = seed % 2 === 0;
  const maker = formulaMaker(seed, isExact);
  const parts = maker.parts();
  const evaluator = evaluatorOf(documentOf(parts));
  holdsToEvaluator(evaluator, maker.inputs);
  const analysis = analyzePack(evaluator.pack);
  expect(analysis.reason ?? "").not.toContain("fault");
  if (isExact) expect(analysis.exact).toBe(true);
  checkDispositions(evaluator, maker.inputs, analysis);

  const runs = maker.inputs.map(({ facts }) => unwrap(evaluator.observe(facts)));
  const holding = ({ steps }) => steps.filter(({ verdict }) => verdict.truth === "true").map(({ clause }) => clause.id);
  const alive = new Set(runs.flatMap(holding));
  const isRedundant = (index) => {
    const rules = parts.rules.with(index, { ...parts.rules[index], when: { op: "literal", value: false } });
    const without = evaluatorOf(documentOf({ ...parts, rules }));
    return maker.inputs.every((input, at) => decisionKey(decide(without, input)) === decisionKey(runs[at].decision));
  };
  const found = (kind) => analysis.findings.filter((each) => each.kind === kind).map(({ rules }) => rules[0]);
  const expected = {
    "dead-rule": parts.rules.filter(({ id }) => !alive.has(id)).map(({ id }) => id),
    "redundant-rule": parts.rules.filter((_, index) => isRedundant(index)).map(({ id }) => id),
  };
  for (const [kind, ids] of Object.entries(expected)) {
    expect(ids).toEqual(isExact ? found(kind) : expect.arrayContaining(found(kind)));
  }
  const canBeUnknown = runs.some(
    ({ computation }, at) =>
      isComplete(maker.inputs[at]) &&
      (isExact || "xs" in maker.inputs[at].facts) &&
      ["/f", "/g", "/p"].some((name) => shown(computation.at(name)) === "unknown"),
  );
  if (canBeUnknown) expect(analysis.findings.map(({ kind }) => kind)).toContain("unknown-formula");

  const edited = maker.edit(parts);
  // Two outputs that are different inputs are compared as a free value.
  checkComparison(
    evaluator,
    evaluatorOf(documentOf(edited)),
    maker.inputs,
    isExact && !parts.outputs && !edited.outputs,
  );
});

/** For each input, each row's truth. */
function rowTruths(evaluator, table, inputs) {
  const { tree, formulas } = evaluator.pack.facts;
  const compiler = new Compiler("jpack", new Map(formulas.map(({ name }, position) => [name, position])));
  const finders = table.rows.map((_, row) => rowFinder({ ...table, order: [row] }, compileCells(table, compiler)));
  const bodies = formulas.map(({ body }) => compiler.expression(body));
  return inputs.map(({ facts }) => {
    const frame = new Frame();
    frame.inputs = inputsReader(tree)(facts, frame);
    for (const body of bodies) frame.formulas.push(body(frame));
    return finders.map((find) => find(frame)).map((rows) => (rows instanceof Unknown ? "unknown" : rows.length === 1));
  });
}

function pairsIn(table, truths) {
  if (!isSingleHit(table.hitPolicy) || isFirstHit(table.hitPolicy)) return [];
  return table.rows.flatMap((one, a) =>
    table.rows
      .filter((_, b) => b > a && truths.some((row) => row[a] === true && row[b] === true))
      .map((other) => `${one.id} ${other.id}`),
  );
}

// On the last two, a column is unknown for every input.
test.each([...seeds(40), 141, 570])(
  "tables: every finding, and gaps pasted back complete the table (seed %d)",
  (seed) => {
    const isExact = seed % 2 === 0;
    const maker = formulaMaker(seed, isExact);
    const inputs = maker.inputs.filter(({ facts }) => !("xs" in facts));
    const tables = maker.tables();
    const evaluator = fromPage(tables);
    holdsToEvaluator(evaluator, inputs);
    const analysis = analyzePack(evaluator.pack);
    expect(analysis.reason ?? "").not.toContain("fault");
    if (isExact) expect(analysis.exact).toBe(true);
    checkDispositions(evaluator, inputs, analysis);

    for (const table of tablesOf(evaluator.pack)) {
      const truths = rowTruths(evaluator, table, inputs);
      const found = (...kinds) =>
        analysis.findings.filter((each) => kinds.includes(each.kind) && each.table === table.name);
      const isTaken = (row, at) =>
        row[at] === true && (!isFirstHit(table.hitPolicy) || row.slice(0, at).every((truth) => truth === false));
      const dead = table.rows.filter((_, at) => !truths.some((row) => isTaken(row, at))).map(({ id }) => id);
      const listedDead = found("dead-rule").map(({ rules }) => rules[0]);
      expect(dead).toEqual(isExactFor(["dead-rule"], analysis) ? listedDead : expect.arrayContaining(listedDead));
      const pairs = found("conflict", "overlap");
      const real = pairs.filter(({ witness }) => !witness.assumes).map(({ rules }) => rules.join(" "));
      expect(pairsIn(table, truths)).toEqual(expect.arrayContaining(real));
      if (table.hitPolicy === "unique")
        expect(pairs.map(({ rules }) => rules.join(" "))).toEqual(expect.arrayContaining(pairsIn(table, truths)));

      if (["collect", "collect count"].includes(table.hitPolicy)) continue;
      const written = tables[table.name];
      const hasGap = inputs.some((input, at) => isComplete(input) && truths[at].every((truth) => truth === false));
      if (hasGap) expect(found("gap")).not.toEqual([]);
      // One that no row can fill, since a column is unknown there.
      if (found("gap").some(({ cells }) => !cells)) continue;
      const added = found("gap").map(({ cells }) => [
        ...Object.values(cells),
        ...written.rows[0].slice(written.headers.length),
      ]);
      const filled = fromPage({ ...tables, [table.name]: { ...written, rows: [...written.rows, ...added] } });
      const after = rowTruths(
        filled,
        tablesOf(filled.pack).find(({ name }) => name === table.name),
        inputs,
      );
      const wrong = inputs.filter((input, at) => {
        const taken = after[at].slice(written.rows.length).filter((truth) => truth === true).length;
        const isGap = truths[at].every((truth) => truth === false);
        // A column that is itself unknown leaves a pasted row unknown too.
        return isComplete(input) && !after[at].includes("unknown") && taken !== Number(isGap);
      });
      expect({ added, wrong }).toEqual({ added, wrong: [] });
    }
    checkComparison(evaluator, fromPage(maker.editCell(tables)), inputs, isExact);
  },
);
