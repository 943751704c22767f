/** Digits of a number as it is written, in a formula or in the facts, once its exponent is spelt out. */
export const MOST_WRITTEN_DIGITS = 1000;
/** Digits of a computed number. An exact power of a 34-digit rate over 600 months needs about 22,000. */
export const MOST_DIGITS = 50_000;
/** Units of work in one decision. An operation on one list item costs about one. */
export const MOST_WORK = 20_000_000;
/** Units for an item of a new list. This is what bounds the memory of a decision. */
export const ITEM_COST = 10;
/** Units for a member of a record that is written out. */
export const MEMBER_COST = 3;
/** Brackets, calls and the like inside one another. */
export const MOST_NESTING = 64;
/** Operations that each take the result of the one before, as in a long sum. */
export const MOST_DEPTH = 500;
export const MOST_FORMULAS = 5000;
export const MOST_INPUTS = 5000;

/** Stops a computation. It never leaves this folder: whoever starts one turns it into a refusal. */
export class LimitReached {
  readonly limit: "work" | "digits" | "written digits";
  /** The input that passed it, if one did. */
  readonly pointer: string | undefined;

  constructor(limit: LimitReached["limit"], pointer?: string) {
    this.limit = limit;
    this.pointer = pointer;
  }
}

/** What is left of one decision's work. */
export class Budget {
  private left: number;

  constructor(units = MOST_WORK) {
    this.left = units;
  }

  spend(units: number): void {
    this.left -= units;
    if (this.left < 0) throw new LimitReached("work");
  }
}
