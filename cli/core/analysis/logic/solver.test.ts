import { expect, test } from "bun:test";
import { dice, seeds } from "../testing/dice.ts";
import { Budget } from "./budget.ts";
import { Solver } from "./solver.ts";

const VARIABLES = 10;
const assignments = [...Array(2 ** VARIABLES).keys()];
const has = (assignment, literal) => ((assignment >> (literal >> 1)) & 1) !== (literal & 1);

test.each(seeds(100))("the solver agrees with trying every assignment (seed %d)", (seed) => {
  const { below, times } = dice(seed);
  const literals = (least, most) => [...new Set(times(least, most, () => below(2 * VARIABLES)))];
  const solver = new Solver(new Budget());
  for (let variable = 0; variable < VARIABLES; variable++) solver.addVariable();
  let solutions = assignments;
  for (let round = 0; round < 6; round++) {
    for (const clause of times(6, 10, () => literals(3, 3))) {
      solver.addClause(clause);
      solutions = solutions.filter((each) => clause.some((literal) => has(each, literal)));
    }
    const required = literals(0, 2);
    const preferred = literals(4, 8);
    let best = solutions.filter((each) => required.every((literal) => has(each, literal)));
    expect(solver.solve([...required, ...preferred], required.length)).toBe(best.length > 0);
    if (best.length === 0) continue;
    for (const literal of preferred) {
      const granting = best.filter((each) => has(each, literal));
      if (granting.length > 0) best = granting;
    }
    let found = 0;
    for (let variable = 0; variable < VARIABLES; variable++) found |= solver.holds(2 * variable) << variable;
    expect(best).toContain(found);
  }
});
