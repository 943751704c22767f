import { Decimal } from "../../core/formula/decimal.ts";

/** One counter, as it is kept for one caller, one session or everyone. */
export interface Account {
  readonly counter: string;
  readonly scope: string;
  /** Undefined if nothing ever leaves it. */
  readonly windowMs: number | undefined;
}

export interface Posting {
  readonly account: Account;
  /** In milliseconds since 1970. */
  readonly at: number;
  readonly amount: Decimal;
}

export interface Totals {
  /** Of what was posted less than the account's window before `now`. */
  total(account: Account, now: number): Decimal;
}

export interface Ledger extends Totals {
  /** Gives the posting as it was kept, which may be at a later time if the clock has gone back. */
  post(posting: Posting): Posting;
}

/** A ledger that starts empty and touches no file. */
export function ledgerInMemory(): Ledger {
  const postings: Posting[] = [];
  return {
    total({ counter, scope, windowMs = Number.POSITIVE_INFINITY }, now) {
      return postings
        .filter(({ account, at }) => account.counter === counter && account.scope === scope && at > now - windowMs)
        .reduce((sum, { amount }) => sum.plus(amount), Decimal.ZERO);
    },
    post(posting) {
      postings.push(posting);
      return posting;
    },
  };
}
