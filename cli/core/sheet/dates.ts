// Dates as spreadsheet programs and people write them. A declared date is read if it can mean only one day. The rest
// recognises a text that a program took for a date, such as `1-10` that came back as `10-Jan`, so that it is refused.
import { monthOf } from "./spellings.ts";

export type DateSystem = 1900 | 1904;

const DAY_SECONDS = 86_400;
/** The serial number of 1970-01-01 in each of the two date systems. */
const UNIX_EPOCH = { 1900: 25_569, 1904: 24_107 };
/** From 1927 to 2173. */
const SERIAL = /^[1-9][0-9]{4}(?:[.,][0-9]+)?$/;
const LONGEST_DATE = 60;

const TIME = /(?:^|T|[, ]+)([0-9]{1,2}):([0-9]{1,2})(?::([0-9]{2})(?:[.,][0-9]+)?)?\s?(?:([ap])\.?\s?m\.?)?/i;
const TRAILING_TIME = new RegExp(`${TIME.source}\\s?(?:Z|UTC|GMT)?\\s?(?:[-+][0-9]{2}:?(?:[0-9]{2})?)?$`, "i");
const NUMERIC_DATES = [
  /^[0-9]{4}([./-]) ?[0-9]{1,2}\1 ?[0-9]{1,2}\.?$/,
  /^[0-9]{1,2}([./-]) ?[0-9]{1,2}\1 ?[0-9]{4}$/,
  /^[0-9]{1,2}([/-])[0-9]{1,2}\1[0-9]{2}$/,
  /^(?:[0-9]{2}\.[0-9]{2}\.[0-9]{2}|[0-9]{1,2}\. ?[0-9]{1,2}\.)$/,
  /^(?:[0-9]{1,2}[/-][0-9]{1,4}|[0-9]{4}[/-][0-9]{1,2})$/,
  /^(?:[0-9]{1,4} ?[年月日년월일] ?){2,3}$/,
];
/** Czech and Slovak programs write the month in Roman numerals: `10.I` or `XI.50`. */
const ROMAN_MONTHS = ["I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX", "X", "XI", "XII"];
const ROMAN_DATE = /^(?:[0-9]{1,2}\.[IVX]+(?:\.[0-9]{2,4})?|[IVX]+\.[0-9]{2})$/;
const DATE_PRONE = /^[0-9]{1,4}(?: ?[./-] ?[0-9]{1,4}){1,2}\.?$/;

export function dateOfSerial(serial: number, system: DateSystem): Date {
  // The 1900 system counts a 29 February that never was.
  const days = serial - UNIX_EPOCH[system] + (system === 1900 && serial < 60 ? 1 : 0);
  return new Date(Math.round(days * DAY_SECONDS) * 1000);
}

/** The numbers in a date that names its month, with the month's own. */
function namedDateParts(text: string): number[] | undefined {
  const tokens = text.match(/[0-9]+|[\p{L}\p{M}]+/gu) ?? [];
  const numbers = tokens.filter((token) => /^[0-9]{1,4}$/.test(token));
  if (numbers.length === 0 || numbers.length > 2) return undefined;
  // The last, since a weekday comes first and may look like a month: `mar.` is Tuesday in French.
  const month = tokens.map(monthOf).findLast((each) => each !== undefined);
  const otherWords = tokens.filter((token) => !/^(?:[0-9]{1,4}|st|nd|rd|th|de|of|er)$/.test(token)).length - 1;
  if (month === undefined || otherWords > (numbers.length === 2 ? 3 : 0)) return undefined;
  return [...numbers.map(Number), month];
}

function numbersIn(text: string): number[] {
  return (text.match(/[0-9]+/g) ?? []).map(Number);
}

/** The day, month and year, as far as given and in no known order, of a text that is written as a date. */
export function writtenDateParts(text: string): number[] | undefined {
  if (text.length > LONGEST_DATE || !/[0-9]/.test(text)) return undefined;
  const day = text.replace(TRAILING_TIME, "");
  const romanMonth = ROMAN_DATE.test(day) ? ROMAN_MONTHS.indexOf(day.replace(/[0-9.]/g, "")) + 1 : 0;
  if (romanMonth > 0) return [...numbersIn(day), romanMonth];
  return NUMERIC_DATES.some((pattern) => pattern.test(day)) ? numbersIn(day) : namedDateParts(day);
}

/** The same for a text that may be a date's serial number. */
export function serialDateParts(text: string): number[] | undefined {
  if (!SERIAL.test(text)) return undefined;
  const date = dateOfSerial(Number.parseInt(text, 10), 1900);
  return [date.getUTCFullYear(), date.getUTCMonth() + 1, date.getUTCDate()];
}

/** The same for a text that a spreadsheet program may take for a date as it is typed: `1-10`, `1.2.3`, `SEPT2`. */
export function proneDateParts(text: string): number[] | undefined {
  return DATE_PRONE.test(text) ? numbersIn(text) : writtenDateParts(text);
}

function isoDay(year: number, month: number, day: number): string {
  return [String(year).padStart(4, "0"), ...[month, day].map((part) => String(part).padStart(2, "0"))].join("-");
}

const MIDNIGHT = /(?:T|[, ]+)(?:0?0:00(?::00(?:\.0+)?)?(?: ?Z| UTC)?|12:00(?::00)?\s?AM)$/i;

/** The days, in ISO form, that a text with a full year may mean: two for `01/02/2024`. They need not exist. */
export function daysMeant(text: string): string[] {
  if (text.length > LONGEST_DATE) return [];
  const day = text.replace(MIDNIGHT, "");
  const parts = TIME.test(day) ? undefined : writtenDateParts(day);
  const digits: readonly string[] = day.match(/[0-9]+/g) ?? [];
  const yearAt = digits.findIndex((part) => part.length === 4);
  if (parts?.length !== 3 || yearAt < 0) return [];
  const [first = 0, second = 0, third = 0] = parts;
  const namesMonth = digits.length === 2;
  if (namesMonth) return [yearAt === 0 ? isoDay(first, third, second) : isoDay(second, third, first)];
  if (yearAt === 0) return [isoDay(first, second, third)];
  const dayFirst = second <= 12 ? [isoDay(third, second, first)] : [];
  const monthFirst = first <= 12 && first !== second ? [isoDay(third, first, second)] : [];
  return [...dayFirst, ...monthFirst];
}

const INSTANT =
  /^([0-9]{4}-[0-9]{2}-[0-9]{2})[T ]([0-9]{2}:[0-9]{2})(:[0-9]{2}(?:\.[0-9]+)?)? ?(?:Z|UTC|([-+][0-9]{2}):?([0-9]{2})?)$/i;

/** In the form of RFC 3339, if the text has a date, a time and an offset. */
export function instantMeant(text: string): string | undefined {
  const [, day, time, seconds = ":00", hours, minutes = "00"] = INSTANT.exec(text) ?? [];
  return day && `${day}T${time}${seconds}${hours ? `${hours}:${minutes}` : "Z"}`;
}

/** A year may have lost or gained its century. */
function isSamePart(a: number, b: number): boolean {
  return a === b || (Math.max(a, b) >= 1900 && Math.max(a, b) % 100 === Math.min(a, b));
}

export function haveSameParts(a: readonly number[], b: readonly number[]): boolean {
  return a.length === b.length && a.every((part, at) => isSamePart(part, b[at] ?? -1));
}

/** Whether two dates may be one, written in two orders and perhaps without its year or day. */
export function mayBeSameDate(a: readonly number[], b: readonly number[]): boolean {
  const fewer = a.length <= b.length ? a : b;
  const rest = [...(fewer === a ? b : a)];
  return fewer.every((part) => {
    const at = rest.findIndex((other) => isSamePart(part, other));
    return at >= 0 && rest.splice(at, 1).length > 0;
  });
}

/** The seconds since midnight of the time in a text. */
export function secondsOf(text: string): number | undefined {
  const [, hours, minutes, seconds = "0", half] = TIME.exec(text.slice(0, LONGEST_DATE)) ?? [];
  if (hours === undefined) return undefined;
  const hour = half ? (Number(hours) % 12) + (half.toLowerCase() === "p" ? 12 : 0) : Number(hours);
  return (hour * 60 + Number(minutes)) * 60 + Number(seconds);
}

/** The same for a text that is only a time. */
export function timeOfDay(text: string): number | undefined {
  return text.length <= LONGEST_DATE && TRAILING_TIME.exec(text)?.index === 0 ? secondsOf(text) : undefined;
}

/** The same for a time that is shown as the fraction of a day that stores it. */
export function timeOfFraction(text: string): number | undefined {
  return /^0[.,][0-9]+$/.test(text) ? Math.round(Number(text.replace(",", ".")) * DAY_SECONDS) : undefined;
}
