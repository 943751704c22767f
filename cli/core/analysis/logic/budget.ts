import { count } from "../../diagnostic/text.ts";

/** Steps for one analysis or comparison. A step is about one look at one clause, so the same pack always stops alike. */
export const WORK_BUDGET = 200_000_000;

/** Ends a search that cannot become a proof. `attempt` turns it into a reason. */
export class Unproven extends Error {}

export class Budget {
  spent = 0;
  private readonly steps: number;
  private readonly parent: Budget | undefined;

  /** What a budget with a parent spends, the parent spends too. */
  constructor(steps: number = WORK_BUDGET, parent?: Budget) {
    this.steps = steps;
    this.parent = parent;
  }

  spend(steps: number): void {
    this.spent += steps;
    this.parent?.spend(steps);
    if (this.spent > this.steps) throw new Unproven(`the work budget of ${count(this.steps, "step")} ran out`);
  }
}

export type Attempt<T> =
  { readonly exact: true; readonly value: T } | { readonly exact: false; readonly reason: string };

export function attempt<T>(work: () => T): Attempt<T> {
  try {
    return { exact: true, value: work() };
  } catch (error) {
    if (error instanceof Unproven) return { exact: false, reason: error.message };
    throw error;
  }
}

/** Whether an answer is a proof, and why not. */
export interface Exactness {
  readonly exact: boolean;
  readonly reason?: string;
}

export function exactness(tried: Attempt<unknown>): Exactness {
  return tried.exact ? { exact: true } : { exact: false, reason: tried.reason };
}
