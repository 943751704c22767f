import { LimitReached, MOST_DIGITS, MOST_WRITTEN_DIGITS } from "./limits.ts";

export type Rounding = "floor" | "ceiling" | "half-even" | "half-up";

/** Significant digits of a quotient, as in IEEE 754 decimal128. */
const QUOTIENT_DIGITS = 34;
/** Any whole number of this many digits is exact in a double, and no two such decimals share one. */
const SAFE_DIGITS = 15;
const SAFE_LIMIT = 10 ** SAFE_DIGITS;
const MAX_SAFE = BigInt(Number.MAX_SAFE_INTEGER);
const POWERS = Array.from({ length: SAFE_DIGITS + 1 }, (_, exponent) => Number(`1e${exponent}`));
const BIG_POWERS = Array.from({ length: 101 }, (_, exponent) => 10n ** BigInt(exponent));
const LARGE = 10n ** 100n;
const DIGITS_PER_HEX_DIGIT = Math.log10(16);
const NUMBER = /^(-?)(\d*)(?:\.(\d+))?(?:[eE]([+-]?\d+))?$/;

function bigPower(exponent: number): bigint {
  return BIG_POWERS[exponent] ?? 10n ** BigInt(exponent);
}

function magnitude(units: bigint): bigint {
  return units < 0n ? -units : units;
}

/** Close to the count of digits, in linear time; 0 for a number that is too short to matter. */
function longLength(units: bigint): number {
  const size = magnitude(units);
  return size < LARGE ? 0 : Math.floor(size.toString(16).length * DIGITS_PER_HEX_DIGIT);
}

function trailingZeros(digits: string, most: number): number {
  let zeros = 0;
  while (zeros < most && digits[digits.length - 1 - zeros] === "0") zeros++;
  return zeros;
}

/** `divisor` must be positive. */
function roundedQuotient(dividend: bigint, divisor: bigint, rounding: Rounding): bigint {
  const truncated = dividend / divisor;
  const twiceRest = 2n * magnitude(dividend - truncated * divisor);
  if (twiceRest === 0n) return truncated;
  const away = truncated + (dividend < 0n ? -1n : 1n);
  switch (rounding) {
    case "floor":
      return dividend < 0n ? away : truncated;
    case "ceiling":
      return dividend < 0n ? truncated : away;
    case "half-up":
      return twiceRest >= divisor ? away : truncated;
    case "half-even":
      if (twiceRest === divisor) return truncated % 2n === 0n ? truncated : away;
      return twiceRest > divisor ? away : truncated;
  }
}

/**
 * An exact number: `units` × 10^-`scale`, so 12.50 is 1250 at scale 2. `units` is a double exactly when it is a safe
 * integer, which nearly every amount is. A result that is not safe is worked out again in `bigint`.
 * Whatever would pass `MOST_DIGITS` throws `LimitReached`.
 */
export class Decimal {
  static readonly ZERO = new Decimal(0, 0);
  static readonly ONE = new Decimal(1, 0);

  declare readonly units: number | bigint;
  /** Never negative. Equal numbers may differ in it. */
  declare readonly scale: number;

  private constructor(units: number | bigint, scale: number) {
    this.units = units;
    this.scale = scale;
  }

  /** `whole` must be a safe integer. */
  static integer(whole: number): Decimal {
    return new Decimal(whole, 0);
  }

  /** `units` × 10^-`scale`, for any whole scale. */
  static scaled(units: bigint, scale: number): Decimal {
    if (units === 0n) return Decimal.ZERO;
    if (Math.abs(scale) > MOST_DIGITS) throw new LimitReached("digits");
    if (scale < 0) return Decimal.scaled(units * bigPower(-scale), 0);
    if (magnitude(units) <= MAX_SAFE) return new Decimal(Number(units), scale);
    if (longLength(units) > MOST_DIGITS) throw new LimitReached("digits");
    return new Decimal(units, scale);
  }

  /** Digits, with an optional sign, fraction and exponent. Undefined for other text, or past `MOST_WRITTEN_DIGITS`. */
  static parse(text: string): Decimal | undefined {
    const match = NUMBER.exec(text);
    if (match === null) return undefined;
    const [, sign, whole = "", fraction = "", exponent = "0"] = match;
    if (whole === "" && fraction === "") return undefined;
    const padded = (whole + fraction).replace(/^0+/, "");
    if (padded === "") return Decimal.ZERO;
    const zeros = trailingZeros(padded, padded.length);
    const length = padded.length - zeros;
    const scale = fraction.length - zeros - Number(exponent);
    if (Math.max(length, scale, length - scale) > MOST_WRITTEN_DIGITS) return undefined;
    const digits = sign + padded.slice(0, length);
    return length <= SAFE_DIGITS && scale >= 0
      ? new Decimal(Number(digits), scale)
      : Decimal.scaled(BigInt(digits), scale);
  }

  /** The decimal that `String` prints for a finite double. */
  static fromNumber(value: number): Decimal {
    if (Number.isSafeInteger(value)) return new Decimal(value, 0);
    const hundredths = Math.round(value * 100);
    if (Math.abs(hundredths) < SAFE_LIMIT && hundredths / 100 === value) return new Decimal(hundredths, 2);
    return Decimal.parse(String(value)) as Decimal;
  }

  get sign(): number {
    return this.units > 0 ? 1 : this.units < 0 ? -1 : 0;
  }

  /** About how many digits it has, or 0 if they are few. Work on long numbers is charged by this. */
  get length(): number {
    const digits = typeof this.units === "number" ? 0 : longLength(this.units) || SAFE_DIGITS;
    return this.scale > SAFE_DIGITS ? Math.max(digits, this.scale) : digits;
  }

  isInteger(): boolean {
    const { units, scale } = this;
    if (scale === 0) return true;
    if (typeof units === "bigint") return units % bigPower(scale) === 0n;
    return units % (POWERS[scale] ?? Number.POSITIVE_INFINITY) === 0;
  }

  /** Undefined if it has a fraction. A very large one is only close, and may be infinite. */
  toInteger(): number | undefined {
    return this.isInteger() ? Number(this.rounded(0, "floor").units) : undefined;
  }

  negated(): Decimal {
    return new Decimal(-this.units, this.scale);
  }

  abs(): Decimal {
    return this.units < 0 ? this.negated() : this;
  }

  plus(other: Decimal): Decimal {
    const scale = Math.max(this.scale, other.scale);
    const sum = this.safeUnitsAt(scale) + other.safeUnitsAt(scale);
    if (Number.isSafeInteger(sum)) return new Decimal(sum, scale);
    return Decimal.scaled(this.unitsAt(scale) + other.unitsAt(scale), scale);
  }

  minus(other: Decimal): Decimal {
    return this.plus(other.negated());
  }

  times(other: Decimal): Decimal {
    const scale = this.scale + other.scale;
    if (typeof this.units === "number" && typeof other.units === "number" && scale <= SAFE_DIGITS) {
      const product = this.units * other.units;
      if (Number.isSafeInteger(product)) return new Decimal(product, scale);
    }
    return Decimal.scaled(BigInt(this.units) * BigInt(other.units), scale);
  }

  /** To 34 significant digits, half to even. Undefined for a division by zero. */
  dividedBy(other: Decimal): Decimal | undefined {
    if (other.units === 0) return undefined;
    return this.shortQuotient(other) ?? this.longQuotient(other);
  }

  /** The rest of a division that rounds down, so it has the sign of `other`. Undefined if that is zero. */
  modulo(other: Decimal): Decimal | undefined {
    if (other.units === 0) return undefined;
    const scale = Math.max(this.scale, other.scale);
    const divisor = other.unitsAt(scale);
    return Decimal.scaled(((this.unitsAt(scale) % divisor) + divisor) % divisor, scale);
  }

  /** Exact. `exponent` must not be negative. Undefined if it is not whole. */
  power(exponent: Decimal): Decimal | undefined {
    const times = exponent.toInteger();
    if (times === undefined) return undefined;
    if (times === 0) return Decimal.ONE;
    if (this.units === 0) return this;
    if (this.abs().compare(Decimal.ONE) === 0) return exponent.modulo(Decimal.integer(2))?.sign ? this : Decimal.ONE;
    const { units, scale } = this.shortest();
    const size = typeof units === "number" ? Math.log10(Math.abs(units)) : String(units).length - 1;
    if (Math.max(size, scale) * times > MOST_DIGITS) throw new LimitReached("digits");
    return Decimal.scaled(BigInt(units) ** BigInt(times), scale * times);
  }

  /** To `scale` digits after the point. A negative scale rounds to tens, hundreds and so on. */
  rounded(scale: number, rounding: Rounding): Decimal {
    if (scale >= this.scale) return this;
    if (scale < -MOST_DIGITS) throw new LimitReached("digits");
    const { units } = this;
    const divisor = POWERS[this.scale - scale];
    if (typeof units === "bigint" || units < 0 || scale < 0 || divisor === undefined || rounding === "half-even") {
      return Decimal.scaled(roundedQuotient(BigInt(units), bigPower(this.scale - scale), rounding), scale);
    }
    const rest = units % divisor;
    const goesUp = rounding === "ceiling" ? rest > 0 : rounding === "half-up" && 2 * rest >= divisor;
    return new Decimal((units - rest) / divisor + (goesUp ? 1 : 0), scale);
  }

  /** Negative, zero or positive. */
  compare(other: Decimal): number {
    const scale = Math.max(this.scale, other.scale);
    const difference = this.safeUnitsAt(scale) - other.safeUnitsAt(scale);
    if (!Number.isNaN(difference)) return difference;
    const exact = this.unitsAt(scale) - other.unitsAt(scale);
    return exact > 0n ? 1 : exact < 0n ? -1 : 0;
  }

  /** The shortest decimal string (Core §2.2), which is the same for equal numbers. */
  toString(): string {
    const { units, scale } = this;
    if (scale === 0) return String(units);
    const digits = String(units < 0 ? -units : units).padStart(scale + 1, "0");
    const point = digits.length - scale;
    const end = digits.length - trailingZeros(digits, scale);
    const fraction = end > point ? `.${digits.slice(point, end)}` : "";
    return `${units < 0 ? "-" : ""}${digits.slice(0, point)}${fraction}`;
  }

  /** NaN if a double would not hold them. */
  private safeUnitsAt(scale: number): number {
    if (typeof this.units !== "number") return Number.NaN;
    if (scale === this.scale) return this.units;
    const units = this.units * (POWERS[scale - this.scale] ?? Number.NaN);
    return Number.isSafeInteger(units) ? units : Number.NaN;
  }

  private unitsAt(scale: number): bigint {
    return BigInt(this.units) * bigPower(scale - this.scale);
  }

  private shortest(): Decimal {
    const zeros = trailingZeros(String(this.units), this.scale);
    return zeros === 0 ? this : Decimal.scaled(BigInt(this.units) / bigPower(zeros), this.scale - zeros);
  }

  /** The quotient, if it ends within a few digits. */
  private shortQuotient({ units: divisor, scale: divisorScale }: Decimal): Decimal | undefined {
    if (typeof divisor !== "number") return undefined;
    const least = Math.max(this.scale, divisorScale);
    for (let scale = least; scale <= least + 4; scale += 2) {
      const dividend = this.safeUnitsAt(scale);
      if (dividend % divisor === 0) return new Decimal(dividend / divisor, scale - divisorScale);
    }
    return undefined;
  }

  private longQuotient(other: Decimal): Decimal {
    const dividend = magnitude(BigInt(this.units));
    const divisor = magnitude(BigInt(other.units));
    const shifted = (shift: number): readonly [bigint, bigint] =>
      shift < 0 ? [dividend, divisor * bigPower(-shift)] : [dividend * bigPower(shift), divisor];
    // The lengths tell the quotient's to within one digit.
    const guess = QUOTIENT_DIGITS - String(dividend).length + String(divisor).length;
    const [above, below] = shifted(guess);
    const shift = above >= below * bigPower(QUOTIENT_DIGITS) ? guess - 1 : guess;
    const units = roundedQuotient(...shifted(shift), "half-even");
    return Decimal.scaled(this.sign === other.sign ? units : -units, shift + this.scale - other.scale).shortest();
  }
}
