import { compareDecimals, type Decimal, formatDecimal, parseDecimal } from "../../json/decimal.ts";

// Decimals may be a megabyte long, so this works on their digits: BigInt would be too slow, or refuse.

function addOne(digits: string, by: 1 | -1): string {
  const [carries, becomes] = by === 1 ? ["9", "0"] : ["0", "9"];
  let at = digits.length - 1;
  while (digits[at] === carries) at--;
  return digits.slice(0, Math.max(at, 0)) + (Number(digits[at] ?? 0) + by) + becomes.repeat(digits.length - at - 1);
}

function withPoint(negative: boolean, digits: string, places: number): Decimal {
  const whole = digits.slice(0, digits.length - places).replace(/^0+/, "") || "0";
  return parseDecimal(`${negative ? "-" : ""}${whole}.${digits.slice(digits.length - places)}0`);
}

/** The nearest multiple of 10^-places that lies strictly above (1) or below (-1) the value. */
function nextMultiple({ negative, whole, fraction }: Decimal, places: number, direction: 1 | -1): Decimal {
  const digits = whole + fraction.slice(0, places).padEnd(places, "0");
  const isZero = whole === "0" && fraction === "";
  if (isZero || negative === (direction === -1)) return withPoint(direction === -1, addOne(digits, 1), places);
  return withPoint(negative, fraction.length > places ? digits : addOne(digits, -1), places);
}

/** The value plus or minus 10^-places, with any finer digits kept. */
export function moved(value: Decimal, places: number, direction: 1 | -1): Decimal {
  const finer = value.fraction.slice(places);
  if (finer === "") return nextMultiple(value, places, direction);
  const digits = value.whole + value.fraction.slice(0, places);
  const by = value.negative === (direction === -1) ? 1 : -1;
  if (by === 1 || /[1-9]/.test(digits)) {
    return withPoint(value.negative, addOne(digits, by) + finer, value.fraction.length);
  }
  const complement = addOne(
    finer.replace(/\d/g, (digit) => String(9 - Number(digit))),
    1,
  );
  return withPoint(!value.negative, digits + complement, value.fraction.length);
}

const FEW_PLACES = [0, 1, 2, 3, 4, 5, 6];

/** A value with few digits, strictly between two others. Either end may be open, but not both. */
export function valueBetween(low: Decimal | undefined, high: Decimal | undefined): string {
  if (low === undefined) return high === undefined ? "0" : formatDecimal(nextMultiple(high, 0, -1));
  const fits = (places: number): boolean => !high || compareDecimals(nextMultiple(low, places, 1), high) < 0;
  const places = FEW_PLACES.find(fits) ?? Math.max(low.fraction.length, high?.fraction.length ?? 0) + 1;
  return formatDecimal(nextMultiple(low, places, 1));
}
