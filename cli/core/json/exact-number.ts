const TOKEN = /^(-?)(\d+)(?:\.(\d+))?(?:[eE]([+-]?)(\d+))?$/;
const SAFE_DIGITS = 15;

function withoutTrailingZeros(digits: string): string {
  let end = digits.length;
  while (end > 0 && digits[end - 1] === "0") end--;
  return digits.slice(0, end);
}

/** Adds a small amount to an exponent of any length. BigInt would take quadratic time on a long one. */
function shiftExponent(negative: boolean, digits: string, by: number): string {
  if (digits.length <= SAFE_DIGITS) return String((negative ? -Number(digits) : Number(digits)) + by);
  const sum: number[] = [];
  let carry = negative ? -by : by;
  let index = digits.length;
  while (carry !== 0) {
    const column = carry + Number(digits[--index] ?? 0);
    carry = Math.floor(column / 10);
    sum.push(column - carry * 10);
  }
  const magnitude = digits.slice(0, Math.max(index, 0)) + sum.reverse().join("");
  return (negative ? "-" : "") + magnitude.replace(/^0+/, "");
}

/** One text per mathematical value: significant digits, `e`, exponent. */
export function numberKey(token: string): string {
  const [, sign, whole = "", fraction = "", exponentSign, exponent = ""] = TOKEN.exec(token) ?? [];
  const padded = (whole + fraction).replace(/^0+/, "");
  const digits = withoutTrailingZeros(padded);
  if (digits === "") return "0";
  const shift = padded.length - digits.length - fraction.length;
  return `${sign}${digits}e${shiftExponent(exponentSign === "-", exponent.replace(/^0+/, ""), shift)}`;
}

/** A JSON number that a JavaScript number would round or respell, such as `9007199254740993` or `1.10`. */
export class ExactNumber {
  readonly text: string;
  readonly key: string;
  /** The JavaScript number of the same value, if there is one. */
  readonly plain: number | undefined;

  constructor(text: string) {
    this.text = text;
    this.key = numberKey(text);
    const nearest = Number(text);
    this.plain = Number.isFinite(nearest) && numberKey(String(nearest)) === this.key ? nearest : undefined;
  }
}

/** A JavaScript number always stands for the decimal that `String` prints for it. */
export function numberFromToken(token: string): number | ExactNumber {
  const value = Number(token);
  return String(value) === token ? value : new ExactNumber(token);
}
