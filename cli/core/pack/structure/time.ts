const DATE = /^(\d{4})-(\d\d)-(\d\d)$/;
const TIME = /^[Tt](\d\d):(\d\d):(\d\d)(?:\.\d+)?(?:[Zz]|([+-])(\d\d):(\d\d))$/;
const MONTH_LENGTHS = [31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31];
const DAY_MINUTES = 24 * 60;

/** RFC 3339 `full-date`. */
export function isDate(text: string): boolean {
  const [, year = 0, month = 0, day = 0] = DATE.exec(text)?.map(Number) ?? [];
  const leapDay = month === 2 && year % 4 === 0 && (year % 100 !== 0 || year % 400 === 0) ? 1 : 0;
  return day >= 1 && day <= (MONTH_LENGTHS[month - 1] ?? 0) + leapDay;
}

/** RFC 3339 `date-time`. A leap second falls only in the last minute of a UTC day. */
export function isDateTime(text: string): boolean {
  const time = TIME.exec(text.slice(10));
  if (time === null || !isDate(text.slice(0, 10))) return false;
  const [, hour = 0, minute = 0, second = 0, , zoneHour = 0, zoneMinute = 0] = time.map((part) => Number(part ?? 0));
  if (hour > 23 || minute > 59 || zoneHour > 23 || zoneMinute > 59) return false;
  const offset = (zoneHour * 60 + zoneMinute) * (time[4] === "-" ? -1 : 1);
  return second < 60 || (second === 60 && (hour * 60 + minute - offset + 1) % DAY_MINUTES === 0);
}
