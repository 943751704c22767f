const SECONDS_A_MINUTE = 60;
const SECONDS_AN_HOUR = 3600;
const SECONDS_A_DAY = 86_400;
const LAST_YEAR = 9999;
const MONTH_LENGTHS = [31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31];
const DAYS_BEFORE_MONTH = [0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334];
/** From 0000-01-01 to 1970-01-01. */
const DAYS_BEFORE_EPOCH = 719_528;
const TIME = /^[Tt]([01]\d|2[0-3]):([0-5]\d):([0-5]\d)(?:\.(\d{1,100}))?(?:[Zz]|([+-])([01]\d|2[0-3]):([0-5]\d))$/;
const DURATION =
  /^(-?)P(?!$)(?:(\d{1,9})Y)?(?:(\d{1,9})M)?(?:(\d{1,9})W)?(?:(\d{1,9})D)?(?:T(?!$)(?:(\d{1,9})H)?(?:(\d{1,9})M)?(?:(\d{1,12})S)?)?$/;
const NOT_IN_FEEL = /[Wtz]|^-?P\d+[YM].*[DT]|T.*[+-](?:14:(?!00)|1[5-9]|2)/;

function isLeapYear(year: number): boolean {
  return year % 4 === 0 && (year % 100 !== 0 || year % 400 === 0);
}

function monthLength(year: number, month: number): number {
  return month === 2 && isLeapYear(year) ? 29 : (MONTH_LENGTHS[month - 1] ?? 0);
}

/** NaN unless all are digits. */
function digitsAt(text: string, start: number, end: number): number {
  let value = 0;
  for (let at = start; at < end; at++) {
    const digit = text.charCodeAt(at) - 0x30;
    value = digit >= 0 && digit <= 9 ? value * 10 + digit : Number.NaN;
  }
  return value;
}

function padded(value: number, length = 2): string {
  return String(value).padStart(length, "0");
}

/** A length of time. Months are kept apart, because they differ in length. */
export class Duration {
  readonly months: number;
  readonly seconds: number;

  private constructor(months: number, seconds: number) {
    this.months = months;
    this.seconds = seconds;
  }

  /** ISO 8601, in whole units: `P30D`, `P1Y6M`, `-PT90M`. */
  static parse(text: string): Duration | undefined {
    const match = DURATION.exec(text);
    if (match === null) return undefined;
    const part = (group: number): number => Number(match[group] ?? 0);
    const days = part(4) * 7 + part(5);
    const seconds = days * SECONDS_A_DAY + part(6) * SECONDS_AN_HOUR + part(7) * SECONDS_A_MINUTE + part(8);
    const duration = new Duration(part(2) * 12 + part(3), seconds);
    return match[1] ? duration.negated() : duration;
  }

  negated(): Duration {
    return new Duration(0 - this.months, 0 - this.seconds);
  }

  toString(): string {
    const months = Math.abs(this.months);
    const seconds = Math.abs(this.seconds);
    const unit = (amount: number, letter: string): string => (amount >= 1 ? `${Math.floor(amount)}${letter}` : "");
    const date = unit(months / 12, "Y") + unit(months % 12, "M") + unit(seconds / SECONDS_A_DAY, "D");
    const hours = unit((seconds % SECONDS_A_DAY) / SECONDS_AN_HOUR, "H");
    const time = hours + unit((seconds % SECONDS_AN_HOUR) / SECONDS_A_MINUTE, "M") + unit(seconds % 60, "S");
    const sign = this.months < 0 || this.seconds < 0 ? "-" : "";
    return date || time ? `${sign}P${date}${time && `T${time}`}` : "P0D";
  }
}

/** A day of the Gregorian calendar, in the years 0000 to 9999. Whatever would leave them gives undefined. */
export class CalendarDate {
  declare readonly year: number;
  declare readonly month: number;
  declare readonly day: number;

  private constructor(year: number, month: number, day: number) {
    this.year = year;
    this.month = month;
    this.day = day;
  }

  /** The three must be whole or NaN. */
  static of(year: number, month: number, day: number): CalendarDate | undefined {
    const exists = year >= 0 && year <= LAST_YEAR && day >= 1 && day <= monthLength(year, month);
    return exists ? new CalendarDate(year, month, day) : undefined;
  }

  /** `2026-03-01`. */
  static parse(text: string): CalendarDate | undefined {
    if (text.length !== 10 || text[4] !== "-" || text[7] !== "-") return undefined;
    return CalendarDate.of(digitsAt(text, 0, 4), digitsAt(text, 5, 7), digitsAt(text, 8, 10));
  }

  static fromEpochDay(epochDay: number): CalendarDate | undefined {
    const date = new Date(epochDay * SECONDS_A_DAY * 1000);
    return CalendarDate.of(date.getUTCFullYear(), date.getUTCMonth() + 1, date.getUTCDate());
  }

  /** Days since 1970-01-01. */
  get epochDay(): number {
    const { year, month, day } = this;
    const leapDays = Math.ceil(year / 4) - Math.ceil(year / 100) + Math.ceil(year / 400);
    const thisYear = (DAYS_BEFORE_MONTH[month - 1] as number) + (month > 2 && isLeapYear(year) ? 1 : 0) + day - 1;
    return year * 365 + leapDays + thisYear - DAYS_BEFORE_EPOCH;
  }

  compare(other: CalendarDate): number {
    return this.year - other.year || this.month - other.month || this.day - other.day;
  }

  /** A day that the new month lacks becomes its last. Undefined for a duration with part of a day. */
  plus({ months, seconds }: Duration): CalendarDate | undefined {
    if (seconds % SECONDS_A_DAY !== 0) return undefined;
    const moved = this.plusMonths(months);
    return moved && CalendarDate.fromEpochDay(moved.epochDay + seconds / SECONDS_A_DAY);
  }

  plusMonths(months: number): CalendarDate | undefined {
    const total = this.year * 12 + this.month - 1 + months;
    const year = Math.floor(total / 12);
    const month = total - year * 12 + 1;
    return CalendarDate.of(year, month, Math.min(this.day, monthLength(year, month)));
  }

  toString(): string {
    return `${padded(this.year, 4)}-${padded(this.month)}-${padded(this.day)}`;
  }
}

/** An instant, and the offset from UTC in which it was written. */
export class DateTime {
  /** The date as it was written. */
  readonly date: CalendarDate;
  /** Seconds since that date's midnight, as written. */
  readonly second: number;
  /** The digits after the seconds' point, without trailing zeros. */
  readonly fraction: string;
  /** Seconds east of UTC. */
  readonly offset: number;

  private constructor(date: CalendarDate, second: number, fraction: string, offset: number) {
    this.date = date;
    this.second = second;
    this.fraction = fraction;
    this.offset = offset;
  }

  static at(epochSecond: number, fraction = "", offset = 0): DateTime | undefined {
    const localDay = Math.floor((epochSecond + offset) / SECONDS_A_DAY);
    const date = CalendarDate.fromEpochDay(localDay);
    if (date === undefined || !CalendarDate.fromEpochDay(Math.floor(epochSecond / SECONDS_A_DAY))) return undefined;
    return new DateTime(date, epochSecond + offset - localDay * SECONDS_A_DAY, fraction, offset);
  }

  /** RFC 3339, with an offset and without a leap second. */
  static parse(text: string): DateTime | undefined {
    const date = CalendarDate.parse(text.slice(0, 10));
    const match = TIME.exec(text.slice(10));
    if (date === undefined || match === null) return undefined;
    const clock = (group: number): number =>
      Number(match[group] ?? 0) * SECONDS_AN_HOUR + Number(match[group + 1] ?? 0) * SECONDS_A_MINUTE;
    const offset = match[5] === "-" ? 0 - clock(6) : clock(6);
    const local = date.epochDay * SECONDS_A_DAY + clock(1) + Number(match[3]);
    return DateTime.at(local - offset, (match[4] ?? "").replace(/0+$/, ""), offset);
  }

  /** Whole seconds since 1970-01-01T00:00:00Z. */
  get epochSecond(): number {
    return this.date.epochDay * SECONDS_A_DAY + this.second - this.offset;
  }

  compare(other: DateTime): number {
    return this.epochSecond - other.epochSecond || compareFractions(this, other);
  }

  plus({ months, seconds }: Duration): DateTime | undefined {
    const moved = this.date.plusMonths(months);
    if (moved === undefined) return undefined;
    const shift = (moved.epochDay - this.date.epochDay) * SECONDS_A_DAY + seconds;
    return DateTime.at(this.epochSecond + shift, this.fraction, this.offset);
  }

  /** In UTC, so it is the same for equal instants. */
  toString(): string {
    const whole = new Date(this.epochSecond * 1000).toISOString().slice(0, 19);
    return `${whole}${this.fraction && `.${this.fraction}`}Z`;
  }
}

/** FEEL takes its texts from XML Schema: no weeks, no months beside days, no small letters, no offset past 14 hours. */
export function isFeelTime(text: string): boolean {
  return !NOT_IN_FEEL.test(text);
}

export type Moment = CalendarDate | DateTime;
type Instant = Pick<DateTime, "epochSecond" | "fraction">;

function compareFractions(a: Instant, b: Instant): number {
  return a.fraction < b.fraction ? -1 : a.fraction > b.fraction ? 1 : 0;
}

/** The date as it was written. */
export function dateOf(moment: Moment): CalendarDate {
  return moment instanceof DateTime ? moment.date : moment;
}

/** By the clock as written. A plain date has no time of day, so beside one only the dates count. */
function compareTimesOfDay(a: Moment, b: Moment): number {
  return a instanceof DateTime && b instanceof DateTime ? a.second - b.second || compareFractions(a, b) : 0;
}

/** Drops the last of `units` if the `rest` runs against it, because that unit is then not complete. */
function completed(units: number, rest: number): number {
  return units * rest < 0 ? units - Math.sign(units) : units;
}

export function wholeMonths(from: Moment, to: Moment): number {
  const start = dateOf(from);
  const end = dateOf(to);
  const months = (end.year - start.year) * 12 + end.month - start.month;
  return completed(months, end.day - start.day || compareTimesOfDay(to, from));
}

export function wholeYears(from: Moment, to: Moment): number {
  return Math.trunc(wholeMonths(from, to) / 12);
}

export function wholeDays(from: Moment, to: Moment): number {
  return completed(dateOf(to).epochDay - dateOf(from).epochDay, compareTimesOfDay(to, from));
}

/** Time that has passed, whatever the offsets. A plain date starts at midnight in the other's offset. */
export function wholeMinutes(from: Moment, to: Moment): number {
  const instant = (moment: Moment, other: Moment): Instant => {
    if (moment instanceof DateTime) return moment;
    const offset = other instanceof DateTime ? other.offset : 0;
    return { epochSecond: moment.epochDay * SECONDS_A_DAY - offset, fraction: "" };
  };
  const start = instant(from, to);
  const end = instant(to, from);
  const seconds = completed(end.epochSecond - start.epochSecond, compareFractions(end, start));
  return Math.trunc(seconds / SECONDS_A_MINUTE);
}
