import { timestamp } from "../../audit/stamp.ts";
import { ok, type Result } from "../../core/diagnostic/result.ts";
import { quote } from "../../core/diagnostic/text.ts";
import { Decimal } from "../../core/formula/decimal.ts";
import { isDecimal } from "../../core/json/decimal.ts";
import { select } from "../../core/json/pointer.ts";
import { type JsonObject, textMember } from "../../core/json/value.ts";
import { deny } from "../denial.ts";
import { LIMITS } from "../limits.ts";
import type { Counter } from "../setup/counters.ts";
import type { Account, Posting, Totals } from "../state/ledger.ts";
import type { Caller } from "./facts.ts";
import { decimalOf, isNumber } from "./numbers.ts";

/** Whose call it is. */
export interface Sender {
  readonly caller: Caller;
  /** Undefined where the transport has none. */
  readonly session?: string | undefined;
}

export interface Counted {
  /** With `now` and `history`. */
  readonly facts: JsonObject;
  /** What the call adds to the counters if it is sent. */
  readonly postings: readonly Posting[];
}

function accountOf({ name, isShared, windowMs }: Counter, { caller, session }: Sender): Account | undefined {
  if (windowMs === undefined && session === undefined) return undefined;
  const scope = {
    ...(!isShared && { subject: caller.subject }),
    ...(windowMs === undefined && { session }),
  };
  return { counter: name, scope: JSON.stringify(scope), windowMs };
}

function amountOf(counter: Counter, facts: JsonObject): Result<Decimal> {
  const { name, tools, sum } = counter;
  if (!tools.includes(textMember(facts, "tool")) || !counter.mayCount(facts)) return ok(Decimal.ZERO);
  if (sum === undefined) return ok(Decimal.ONE);
  const value = select(facts, sum);
  const text = isNumber(value) ? decimalOf(value) : value;
  // Room for a sign and a point.
  const amount = isDecimal(text) && text.length <= LIMITS.numberDigits + 2 ? Decimal.parse(text) : undefined;
  if (amount && amount.compare(Decimal.ZERO) >= 0) return ok(amount);
  const fault = amount ? "is negative" : value === undefined ? "is missing" : "is not a number";
  return deny("HISTORY", `the counter ${quote(name)} sums ${quote(sum)}, which ${fault}`);
}

/** Adds the time and the counters to a call's facts. Each counter includes the call itself. */
export function counted(
  counters: readonly Counter[],
  totals: Totals,
  call: JsonObject,
  sender: Sender,
  now: number,
): Result<Counted> {
  const facts = { ...call, now: timestamp(new Date(now)) };
  const history = new Map<string, string>();
  const postings: Posting[] = [];
  for (const counter of counters) {
    const amount = amountOf(counter, facts);
    if (!amount.ok) return amount;
    const account = accountOf(counter, sender);
    if (!account) continue;
    history.set(counter.name, totals.total(account, now).plus(amount.value).toString());
    if (amount.value.compare(Decimal.ZERO) > 0) postings.push({ account, at: now, amount: amount.value });
  }
  return ok({ facts: { ...facts, history: Object.fromEntries(history) }, postings });
}
