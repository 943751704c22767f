import { compareDecimals, type Decimal, formatDecimal, isDecimal, parseDecimal } from "../json/decimal.ts";

export const NOT_DECIMAL = -1;

/** Decimals this short map to doubles without two of them meeting or changing order. */
const SHORT_DECIMAL = 15;
const FEW = 12;
const MINUS = 0x2d;
const POINT = 0x2e;
const ZERO = 0x30;

/** The double for a short decimal, given as text or as bytes; NaN if it is not a decimal. */
function shortValue(text: string | Uint8Array, start: number, end: number): number {
  let first = start;
  let digits = 0;
  let scale = 0;
  for (let at = start; at < end; at++) {
    const digit = (typeof text === "string" ? text.charCodeAt(at) : (text[at] as number)) - ZERO;
    if (digit >= 0 && digit <= 9) {
      if (at === first + 1 && digits === 0) return Number.NaN;
      digits = digits * 10 + digit;
      scale *= 10;
    } else if (digit === POINT - ZERO && scale === 0 && at > first) scale = 1;
    else if (digit === MINUS - ZERO && at === start) first++;
    else return Number.NaN;
  }
  if (scale === 1 || end === first) return Number.NaN;
  return (first > start ? -digits : digits) / (scale || 1);
}

function rankAmong(thresholds: Float64Array, value: number): number {
  if (Number.isNaN(value)) return NOT_DECIMAL;
  let low = 0;
  let high = thresholds.length;
  while (high - low > FEW) {
    const middle = (low + high) >> 1;
    if ((thresholds[middle] as number) < value) low = middle + 1;
    else high = middle + 1;
  }
  // Counting takes no branch that depends on the value, which makes it quicker than searching on.
  let rank = 2 * low;
  for (let at = low; at < high; at++)
    rank += +(value > (thresholds[at] as number)) + +(value >= (thresholds[at] as number));
  return rank;
}

/** The thresholds that one fact is compared with. A value's rank is 2i+1 on threshold i, and 2i just below it. */
export class Thresholds {
  private readonly exact: readonly Decimal[];
  private readonly short: Float64Array | undefined;

  constructor(texts: Iterable<string>) {
    const distinct = [...new Set(Array.from(texts, (text) => formatDecimal(parseDecimal(text))))];
    this.exact = distinct.map(parseDecimal).sort(compareDecimals);
    const allShort = distinct.every((text) => text.length <= SHORT_DECIMAL);
    this.short = allShort ? Float64Array.from(this.exact, (decimal) => Number(formatDecimal(decimal))) : undefined;
  }

  rank(text: string): number {
    return this.shortRank(text, 0, text.length) ?? this.exactRank(text);
  }

  /** Undefined if the value or a threshold is too long to be ranked this way. */
  shortRank(text: string | Uint8Array, start: number, end: number): number | undefined {
    if (this.short === undefined || end - start > SHORT_DECIMAL) return undefined;
    return rankAmong(this.short, shortValue(text, start, end));
  }

  private exactRank(text: string): number {
    const { exact } = this;
    let [low, high] = [0, exact.length];
    if (!isDecimal(text)) return NOT_DECIMAL;
    const value = parseDecimal(text);
    while (low < high) {
      const middle = (low + high) >> 1;
      const order = compareDecimals(exact[middle] as Decimal, value);
      if (order === 0) return 2 * middle + 1;
      if (order < 0) low = middle + 1;
      else high = middle;
    }
    return 2 * low;
  }
}
