import { compareDecimals, type Decimal, formatDecimal, isDecimal, parseDecimal } from "../json/decimal.ts";

export const NOT_DECIMAL = -1;

/** Decimals this short map to doubles without two of them meeting or changing order. */
const SHORT_DECIMAL = 15;

/** The double for a short decimal string; NaN if the text is not a decimal. */
function shortValue(text: string): number {
  const first = text.charCodeAt(0) === 0x2d ? 1 : 0;
  let digits = 0;
  let scale = 0;
  for (let at = first; at < text.length; at++) {
    const digit = text.charCodeAt(at) - 0x30;
    if (digit >= 0 && digit <= 9) {
      if (at === first + 1 && digits === 0) return Number.NaN;
      digits = digits * 10 + digit;
      scale *= 10;
    } else if (digit === -2 && scale === 0 && at > first) scale = 1;
    else return Number.NaN;
  }
  if (scale === 1 || text.length === first) return Number.NaN;
  return (first ? -digits : digits) / (scale || 1);
}

/** The thresholds that one fact is compared with. A value's rank is 2i+1 on threshold i, and 2i just below it. */
export class Thresholds {
  private readonly exact: readonly Decimal[];
  private readonly short: readonly number[] | undefined;

  constructor(texts: Iterable<string>) {
    const distinct = [...new Set(Array.from(texts, (text) => formatDecimal(parseDecimal(text))))];
    this.exact = distinct.map(parseDecimal).sort(compareDecimals);
    const allShort = distinct.every((text) => text.length <= SHORT_DECIMAL);
    this.short = allShort ? this.exact.map((decimal) => shortValue(formatDecimal(decimal))) : undefined;
  }

  rank(text: string): number {
    const { short, exact } = this;
    let low = 0;
    let high = exact.length;
    if (short !== undefined && text.length <= SHORT_DECIMAL) {
      const value = shortValue(text);
      if (Number.isNaN(value)) return NOT_DECIMAL;
      while (low < high) {
        const middle = (low + high) >> 1;
        if ((short[middle] as number) < value) low = middle + 1;
        else high = middle;
      }
      return 2 * low + (low < short.length && short[low] === value ? 1 : 0);
    }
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
