import { compareDecimals, parseDecimal } from "../../core/json/decimal.ts";
import { ExactNumber, numberKey } from "../../core/json/exact-number.ts";
import { isArray, isObject, type Json } from "../../core/json/value.ts";
import { LIMITS } from "../limits.ts";

export type JsonNumber = number | ExactNumber;

export function isNumber(value: unknown): value is JsonNumber {
  return typeof value === "number" || value instanceof ExactNumber;
}

/** The shortest decimal string of the same value, or undefined if that has too many digits. */
export function decimalOf(value: JsonNumber): string | undefined {
  const key = typeof value === "number" ? numberKey(String(value)) : value.key;
  const [, sign = "", digits = "0", power = "0"] = /^(-?)(\d+)e(-?\d+)$/.exec(key) ?? [];
  const whole = digits.length + Number(power);
  if (Math.max(whole, 1) + Math.max(-Number(power), 0) > LIMITS.numberDigits) return undefined;
  if (whole <= 0) return `${sign}0.${"0".repeat(-whole)}${digits}`;
  return (
    sign + (whole >= digits.length ? digits.padEnd(whole, "0") : `${digits.slice(0, whole)}.${digits.slice(whole)}`)
  );
}

export function numbersIn(value: Json): JsonNumber[] {
  if (isNumber(value)) return [value];
  return isArray(value) || isObject(value) ? Object.values(value).flatMap(numbersIn) : [];
}

/** The numbers of `value` as decimal strings, at the same pointers. Null keeps the place of an item that has none. */
export function mirrorOf(value: Json): Json | undefined {
  if (isNumber(value)) return decimalOf(value);
  if (isArray(value)) {
    const items = value.map((item) => mirrorOf(item) ?? null);
    return items.some((item) => item !== null) ? items : undefined;
  }
  const members = Object.entries(isObject(value) ? value : {}).map(([name, item]) => [name, mirrorOf(item)]);
  const kept = members.filter(([, mirror]) => mirror !== undefined);
  return kept.length > 0 ? Object.fromEntries(kept) : undefined;
}

/** A copy with each number that is not plain replaced. Its objects inherit nothing, not even `constructor`. */
export function mapExact(value: unknown, replace: (number: ExactNumber) => unknown): unknown {
  if (value instanceof ExactNumber) return replace(value);
  if (isArray(value)) return value.map((item) => mapExact(item, replace));
  if (!isObject(value)) return value;
  const copy: Record<string, unknown> = Object.create(null);
  for (const name of Object.keys(value)) copy[name] = mapExact(value[name], replace);
  return copy;
}

export function nearest({ text }: ExactNumber): number {
  return Number(text);
}

/** With `nearest`, the two doubles that the number lies between. */
export function beyond(number: ExactNumber): number {
  if (number.plain !== undefined) return number.plain;
  const near = nearest(number);
  const size = (value: JsonNumber): string => (decimalOf(value) ?? "0").replace("-", "");
  const larger = compareDecimals(parseDecimal(size(number)), parseDecimal(size(near))) > 0;
  const bits = new DataView(new ArrayBuffer(8));
  bits.setFloat64(0, near);
  bits.setBigUint64(0, bits.getBigUint64(0) + (larger ? 1n : -1n));
  return bits.getFloat64(0);
}
