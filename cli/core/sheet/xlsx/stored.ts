import { type DateSystem, dateOfSerial } from "../dates.ts";
import { plainDecimal } from "../numbers.ts";
import type { StoredCell } from "../sheet.ts";

type Display = "number" | "percentage" | "date";

/** What a number format makes of a stored number. Its sections may each make something else. */
export type Format = Display | ((value: number) => Display);

/** A spreadsheet keeps this many digits. The further ones that it writes are noise from binary arithmetic. */
const PRECISION = 15;
const STORED = /^([-+]?)(?=\.?[0-9])([0-9]*)(?:\.([0-9]*))?(?:[eE]([-+]?[0-9]{1,3}))?$/;
/** Already as a spreadsheet shows it. */
const PLAIN = /^(?:0|-?[1-9][0-9]*(?:\.[0-9]*[1-9])?)$/;
const CONDITION = /\[(<=|>=|<>|<|>|=)\s*([-+]?[0-9.]+(?:e[-+]?[0-9]+)?)\]/i;
const BUILT_IN_PERCENTAGES = [9, 10, 67, 68];
const BUILT_IN_DATES = [
  [14, 22],
  [27, 36],
  [45, 47],
  [50, 58],
  [71, 81],
] as const;

function displayOf(section: string): Display {
  const tokens = section.replace(/\[(?![hms]+\])[^\]]*\]|general|standard/gi, "");
  if (tokens.includes("%")) return "percentage";
  return /[dmyhs]/i.test(tokens) && !/#|(?<!s\.0*)0/i.test(tokens) ? "date" : "number";
}

/** Without conditions, the sections are for positive numbers, negative numbers and zero. */
function shows(sections: readonly string[], index: number, value: number): boolean {
  const [, operator, operand] = CONDITION.exec(sections[index] ?? "") ?? [];
  if (operator !== undefined) {
    const bound = Number(operand);
    return operator.includes(value < bound ? "<" : value > bound ? ">" : "=");
  }
  if (index === sections.length - 1) return true;
  if (index === 1) return value < 0;
  return sections.length === 2 ? value >= 0 : value > 0;
}

export function formatOf(id: number, code: string | undefined): Format {
  if (code === undefined) {
    if (BUILT_IN_DATES.some(([first, last]) => id >= first && id <= last)) return "date";
    return BUILT_IN_PERCENTAGES.includes(id) ? "percentage" : "number";
  }
  const bare = code.slice(0, 255).replace(/"[^"]*"|[\\_*]./g, "");
  // A fourth section, or one with `@`, is for text.
  const sections = bare.split(";", 3).filter((section, index) => index === 0 || !section.includes("@"));
  const displays = sections.map(displayOf);
  const [first = "number"] = displays;
  if (displays.every((display) => display === first)) return first;
  return (value) => displays.find((_, index) => shows(sections, index, value)) ?? "number";
}

/** The decimal that the spreadsheet shows at full precision: `0.30000000000000004` is 0.3. No float is involved. */
function shownDecimal(stored: string, shift: number): string {
  if (shift === 0 && stored.length <= PRECISION && PLAIN.test(stored)) return stored;
  const [, sign, whole = "", fraction = "", power = "0"] = STORED.exec(stored) ?? [];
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
  const date = dateOfSerial(serial, system);
  if (serial < 0 || !(date.getUTCFullYear() <= 9999)) return { kind: "error", text: "########" };
  return isoDate(date.toISOString().slice(serial < 1 ? 11 : 0));
}

export function storedNumber(stored: string, format: Format, system: DateSystem): StoredCell {
  // Some writers store `NaN` or `INF`, which a spreadsheet program shows as an error.
  if (!STORED.test(stored)) return { kind: "error", text: stored };
  const kind = typeof format === "string" ? format : format(Number(stored));
  const text = shownDecimal(stored, kind === "percentage" ? 2 : 0);
  if (kind === "date") return dateOf(Number(text), system);
  return { kind, text: kind === "percentage" ? `${text}%` : text };
}
