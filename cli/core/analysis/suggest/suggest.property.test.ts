import { expect, test } from "bun:test";
import { ok } from "../../diagnostic/result.ts";
import { compile } from "../../evaluate/evaluator.ts";
import { runMatrices } from "../../matrix/run.ts";
import { markUnreachable } from "../gates.ts";
import { firstFailing } from "../strength/rows.ts";
import { judgeVariants, planVariants, tally } from "../strength/strength.ts";
import { seeds } from "../testing/dice.ts";
import { packWith } from "../testing/packs.ts";
import { packMaker } from "../testing/random-packs.ts";
import { suggestInputs } from "./suggest.ts";

test.each(seeds(30))("suggested rows leave only what no input can show (seed %d)", (seed) => {
  const { members, inputs } = packMaker(seed);
  const pack = packWith(members());
  const evaluator = compile(pack);
  const rowOf = ({ facts, evidence }, index) => ({
    id: `row-${index}`,
    facts,
    evidenceAvailability: evidence,
    expectedDisposition: evaluator.decide(facts, evidence).value.disposition,
  });
  const coverageOf = (rows) => runMatrices(ok(evaluator), [{ rows }]).value.coverage;
  const everyRow = inputs.map(rowOf);
  const base = seed % 2 === 0 ? undefined : inputs[(seed * 7) % inputs.length];
  const { exact, suggestions } = suggestInputs(pack, { rows: [], base, hugs: seed % 3 === 0 });
  const rows = suggestions.map(({ witness }) => witness).map(rowOf);
  expect(exact).toBe(true);

  const stateOf = ({ status, reachable }) => (reachable === false ? "unreachable" : status);
  expect(markUnreachable(pack, coverageOf(rows)).coverage.map(stateOf)).toEqual(
    coverageOf(everyRow).map(({ status }) => (status === "covered" ? status : "unreachable")),
  );

  const variants = planVariants("pack", pack, 1000).value;
  expect(tally([...judgeVariants(pack, variants, rows)]).survived).toBe(0);
  for (const [index, { status, witness }] of [...judgeVariants(pack, variants, rows.slice(0, 1))].entries()) {
    if (status === "survived") expect(firstFailing([rowOf(witness)], compile(variants[index].make()))).toBeDefined();
    if (status === "equivalent") expect(firstFailing(everyRow, compile(variants[index].make()))).toBeUndefined();
  }
});
