export const DECIMAL = /^-?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?$/;

/** A decimal string (Core §2.2), split so that equal values have equal parts. */
export interface Decimal {
  readonly negative: boolean;
  readonly whole: string;
  readonly fraction: string;
}

export function isDecimal(value: unknown): value is string {
  return typeof value === "string" && DECIMAL.test(value);
}

/** `text` must satisfy `isDecimal`. */
export function parseDecimal(text: string): Decimal {
  const signed = text.startsWith("-");
  const point = text.indexOf(".");
  let end = text.length;
  while (point >= 0 && text[end - 1] === "0") end--;
  const whole = text.slice(signed ? 1 : 0, point < 0 ? end : point);
  const fraction = point < 0 ? "" : text.slice(point + 1, end);
  return { negative: signed && (whole !== "0" || fraction !== ""), whole, fraction };
}

/** The shortest spelling, which is the same for equal values. */
export function formatDecimal({ negative, whole, fraction }: Decimal): string {
  return `${negative ? "-" : ""}${whole}${fraction && `.${fraction}`}`;
}

function compareDigits(a: string, b: string): number {
  return a < b ? -1 : a > b ? 1 : 0;
}

/** Exact, in linear time. */
export function compareDecimals(a: Decimal, b: Decimal): number {
  if (a.negative !== b.negative) return a.negative ? -1 : 1;
  const [x, y] = a.negative ? [b, a] : [a, b];
  return x.whole.length - y.whole.length || compareDigits(x.whole, y.whole) || compareDigits(x.fraction, y.fraction);
}
