import type { Budget } from "./budget.ts";
import { DecisionQueue } from "./decision-queue.ts";

/** Twice a variable's number, plus one if it is negated. */
export type Literal = number;
/** At least one of its literals holds. The first two are watched. */
type Clause = Literal[];

const TRUE = 1;
const OPEN = 0;
const FALSE = -1;
const RESTART_AFTER = 100;
/** Priced for the memory that a clause holds. */
const CLAUSE_STEPS = 20;
const LITERAL_STEPS = 4;

/** A CDCL solver: it learns a clause from each contradiction, and keeps them between questions. */
export class Solver {
  private readonly values: number[] = [];
  private readonly watchers: Clause[][] = [];
  private readonly levels: number[] = [];
  private readonly reasons: (Clause | undefined)[] = [];
  private readonly lastHeld: Literal[] = [];
  private readonly met: boolean[] = [];
  private readonly queue = new DecisionQueue();
  private readonly trail: Literal[] = [];
  private readonly levelStarts: number[] = [];
  private propagated = 0;
  private contradictory = false;
  private readonly budget: Budget;

  constructor(budget: Budget) {
    this.budget = budget;
  }

  addVariable(): Literal {
    const variable = this.levels.push(0) - 1;
    this.values.push(OPEN, OPEN);
    this.watchers.push([], []);
    this.reasons.push(undefined);
    this.lastHeld.push(2 * variable + 1);
    this.met.push(false);
    this.queue.add(variable);
    return 2 * variable;
  }

  addClause(literals: readonly Literal[]): void {
    this.backtrack(0);
    if (literals.some((literal) => this.holds(literal))) return;
    const clause = literals.filter((literal) => this.values[literal] === OPEN);
    if (clause.length === 0) this.contradictory = true;
    else if (clause.length === 1) this.assign(clause[0] as Literal, undefined);
    else this.watch(clause);
  }

  /** Reads the solution, until the solver is next changed or asked. */
  holds(literal: Literal): boolean {
    return this.values[literal] === TRUE;
  }

  /** The first `required` preferences must hold. Each later one holds unless those before it rule it out. */
  solve(preferences: readonly Literal[], required: number): boolean {
    this.backtrack(0);
    this.budget.spend(10 + preferences.length);
    for (let contradictions = 0; !this.contradictory; ) {
      const broken = this.propagate();
      const level = this.levelStarts.length;
      if (broken && level === 0) this.contradictory = true;
      else if (broken) {
        this.learn(broken);
        if (++contradictions % RESTART_AFTER === 0) this.backtrack(preferences.length);
      } else {
        const guess = preferences[level] ?? this.lastHeld[this.queue.next(this.values) ?? this.lastHeld.length];
        if (guess === undefined) return true;
        if (level < required && this.values[guess] === FALSE) return false;
        this.levelStarts.push(this.trail.length);
        if (this.values[guess] === OPEN) this.assign(guess, undefined);
      }
    }
    return false;
  }

  private watch(clause: Clause): void {
    this.budget.spend(CLAUSE_STEPS + LITERAL_STEPS * clause.length);
    this.watchers[clause[0] as Literal]?.push(clause);
    this.watchers[clause[1] as Literal]?.push(clause);
  }

  private assign(literal: Literal, reason: Clause | undefined): void {
    this.values[literal] = TRUE;
    this.values[literal ^ 1] = FALSE;
    this.levels[literal >> 1] = this.levelStarts.length;
    this.reasons[literal >> 1] = reason;
    this.trail.push(literal);
  }

  private backtrack(level: number): void {
    const start = this.levelStarts[level];
    if (start === undefined) return;
    while (this.trail.length > start) {
      const literal = this.trail.pop() as Literal;
      this.values[literal] = OPEN;
      this.values[literal ^ 1] = OPEN;
      this.lastHeld[literal >> 1] = literal;
      this.queue.release(literal >> 1);
    }
    this.levelStarts.length = level;
    this.propagated = start;
  }

  /** Assigns whatever the clauses force, and returns a clause that has become false. */
  private propagate(): Clause | undefined {
    const { values, watchers, trail } = this;
    let steps = 1;
    let broken: Clause | undefined;
    while (!broken && this.propagated < trail.length) {
      const failed = (trail[this.propagated++] as Literal) ^ 1;
      const clauses = watchers[failed] as Clause[];
      steps += 1 + clauses.length;
      for (let index = clauses.length - 1; index >= 0 && !broken; index--) {
        const clause = clauses[index] as Clause;
        const other = (clause[0] as Literal) ^ (clause[1] as Literal) ^ failed;
        if (values[other] === TRUE) continue;
        let spare = 2;
        while (spare < clause.length && values[clause[spare] as Literal] === FALSE) spare++;
        steps += spare >> 2;
        if (spare < clause.length) {
          const replacement = clause[spare] as Literal;
          clause[0] = other;
          clause[1] = replacement;
          clause[spare] = failed;
          (watchers[replacement] as Clause[]).push(clause);
          clauses[index] = clauses[clauses.length - 1] as Clause;
          clauses.pop();
        } else if (values[other] === OPEN) this.assign(other, clause);
        else broken = clause;
      }
    }
    this.budget.spend(steps);
    return broken;
  }

  /** Traces a contradiction back to one literal of the present level, and returns to where its opposite is forced. */
  private learn(broken: Clause): void {
    const { met, levels, trail } = this;
    const involved: number[] = [];
    const causes: Literal[] = [];
    let pending = 0;
    let at = trail.length;
    let clause: Clause | undefined = broken;
    while (clause) {
      this.budget.spend(2 * clause.length);
      for (const literal of clause) {
        const variable = literal >> 1;
        if (met[variable] || levels[variable] === 0) continue;
        met[variable] = true;
        involved.push(variable);
        if (levels[variable] === this.levelStarts.length) pending++;
        else causes.push(literal);
      }
      do at--;
      while (!met[(trail[at] as Literal) >> 1]);
      clause = --pending > 0 ? this.reasons[(trail[at] as Literal) >> 1] : undefined;
    }
    const forced = (trail[at] as Literal) ^ 1;
    const levelOf = (literal: Literal): number => levels[literal >> 1] as number;
    const isImplied = (cause: Literal): boolean =>
      this.reasons[cause >> 1]?.every((literal) => met[literal >> 1] || levelOf(literal) === 0) === true;
    const kept = causes.filter((cause) => !isImplied(cause)).sort((a, b) => levelOf(b) - levelOf(a));
    for (const variable of involved) met[variable] = false;
    this.budget.spend(8 * involved.length);
    this.queue.promote(involved);
    this.backtrack(kept[0] === undefined ? 0 : levelOf(kept[0]));
    const learned = [forced, ...kept];
    if (kept.length > 0) this.watch(learned);
    this.assign(forced, learned);
  }
}
