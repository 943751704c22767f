import type { Budget } from "./budget.ts";
import { type Choice, type Claim, type Logic, not } from "./logic.ts";
import { type Literal, Solver } from "./solver.ts";

const VARIABLE_STEPS = 20;

/** Looks for positions that make claims true. It takes in only the part of the logic that it is asked about. */
export class Search {
  private readonly logic: Logic;
  private readonly budget: Budget;
  private readonly solver: Solver;
  private readonly literals = new Map<number, Literal>();

  constructor(logic: Logic, budget: Budget) {
    this.logic = logic;
    this.budget = budget;
    this.solver = new Solver(budget);
  }

  /** From now on, at least one of the claims holds. */
  demand(claims: readonly Claim[]): void {
    this.solver.addClause([...new Set(claims)].map((claim) => this.load(claim)));
  }

  /** Whether `required` can all hold. If so, the solution grants as many of `preferred` as it can, in order. */
  finds(required: readonly Claim[], preferred: readonly Claim[] = []): boolean {
    const preferences = required.concat(preferred).map((claim) => this.load(claim));
    return this.solver.solve(preferences, required.length);
  }

  /** Whether a claim that it has taken in depends on the choice. */
  involves(choice: Choice): boolean {
    return choice.size > 1 && this.literals.has(choice.first);
  }

  /** Whether the last solution has a claim that it was asked about. */
  holds(claim: Claim): boolean {
    return this.solver.holds(this.load(claim));
  }

  /** The position in the last solution, of a choice that it involves. */
  position({ first, size }: Choice): number {
    const start = this.literals.get(first) as Literal;
    let position = 0;
    while (position < size - 1 && this.solver.holds(start + 2 * position)) position++;
    return position;
  }

  load(claim: Claim): Literal {
    const known = this.literals.get(claim >> 1);
    if (known !== undefined) return known ^ (claim & 1);
    const pending = [claim >> 1];
    for (let number = pending.at(-1); number !== undefined; number = pending.at(-1)) {
      const node = this.logic.nodes[number] ?? [];
      if (this.literals.has(number)) pending.pop();
      else if ("size" in node) this.addChoice(node);
      else {
        const before = pending.length;
        for (const input of node) if (!this.literals.has(input >> 1)) pending.push(input >> 1);
        if (pending.length === before) this.addConjunction(number, node);
      }
    }
    return this.load(claim);
  }

  private addVariable(number: number): Literal {
    this.budget.spend(VARIABLE_STEPS);
    const literal = this.solver.addVariable();
    this.literals.set(number, literal);
    return literal;
  }

  private addChoice({ first, size }: Choice): void {
    for (let step = 0; step < size - 1; step++) {
      const above = this.addVariable(first + step);
      if (step > 0) this.solver.addClause([not(above), above - 2]);
    }
  }

  private addConjunction(number: number, claims: readonly Claim[]): void {
    const conjunction = this.addVariable(number);
    const inputs = claims.map((claim) => this.load(claim));
    for (const input of inputs) this.solver.addClause([not(conjunction), input]);
    this.solver.addClause([conjunction, ...inputs.map(not)]);
  }
}
