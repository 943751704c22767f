import { plainDecimal } from "../numbers.ts";
import type { StoredCell } from "../sheet.ts";
import { damaged } from "./damage.ts";

/** What a number format makes of a stored number. */
export type Format = "number" | "percentage" | "date";

/** A spreadsheet keeps this many digits. The further ones that it writes are noise from binary arithmetic. */
const PRECISION = 15;
const STORED = /^([-+]?)(?=\.?[0-9])([0-9]*)(?:\.([0-9]*))?(?:[eE]([-+]?[0-9]{1,3}))?$/;
const DAY_SECONDS = 86_400;
/** The serial number of 1970-01-01 in each of the two date systems. */
const UNIX_EPOCH = { 1900: 25_569, 1904: 24_107 };
const BUILT_IN_DATES = [
  [14, 22],
  [27, 36],
  [45, 47],
  [50, 58],
  [71, 81],
] as const;

export type DateSystem = keyof typeof UNIX_EPOCH;

export function formatOf(id: number, code: string | undefined): Format {
  if (code === undefined) {
    if (BUILT_IN_DATES.some(([first, last]) => id >= first && id <= last)) return "date";
    return id === 9 || id === 10 ? "percentage" : "number";
  }
  const tokens = code.slice(0, 255).replace(/"[^"]*"|[\\_*].|\[(?![hms]+\])[^\]]*\]|general|standard/gi, "");
  if (tokens.includes("%")) return "percentage";
  return /[dmyhs]/i.test(tokens) && !/#|(?<!s\.0*)0/i.test(tokens) ? "date" : "number";
}

/** The decimal that the spreadsheet shows at full precision: `0.30000000000000004` is 0.3. No float is involved. */
function shownDecimal(stored: string, shift: number): string {
  const [, sign, whole, fraction = "", power = "0"] = STORED.exec(stored) ?? [];
  if (whole === undefined) throw damaged("a number cell holds something else");
  let digits = (whole + fraction).replace(/^0+/, "");
  let exponent = Number(power) - fraction.length;
  const excess = digits.length - PRECISION;
  if (excess > 0 && excess <= -exponent) {
    digits = String(BigInt(digits.slice(0, PRECISION)) + (digits.charAt(PRECISION) >= "5" ? 1n : 0n));
    exponent += excess;
  }
  const plain = plainDecimal(digits, "", exponent + shift);
  let end = plain.length;
  if (plain.includes(".")) while (plain[end - 1] === "0") end--;
  const text = plain.slice(0, plain[end - 1] === "." ? end - 1 : end);
  return sign === "-" && text !== "0" ? `-${text}` : text;
}

/** Midnight is left out of a date, and a time of day has no date. */
export function isoDate(text: string): StoredCell {
  return { kind: "date", text: text.replace(/(?:T00:00:00)?(?:\.0+)?Z?$/, "") };
}

function dateOf(serial: number, system: DateSystem): StoredCell {
  // The 1900 system counts a 29 February that never was.
  const days = serial - UNIX_EPOCH[system] + (system === 1900 && serial < 60 ? 1 : 0);
  const date = new Date(Math.round(days * DAY_SECONDS) * 1000);
  if (serial < 0 || !(date.getUTCFullYear() <= 9999)) return { kind: "error", text: "########" };
  return isoDate(date.toISOString().slice(serial < 1 ? 11 : 0));
}

export function storedNumber(stored: string, format: Format, system: DateSystem): StoredCell {
  const text = shownDecimal(stored, format === "percentage" ? 2 : 0);
  if (format === "date") return dateOf(Number(text), system);
  return { kind: format, text: format === "percentage" ? `${text}%` : text };
}
