import type { Problem } from "../diagnostic/finding.ts";
import { listed, quote } from "../diagnostic/text.ts";
import { numberKey } from "../json/exact-number.ts";
import {
  haveSameParts,
  mayBeSameDate,
  proneDateParts,
  secondsOf,
  serialDateParts,
  timeOfDay,
  timeOfFraction,
  writtenDateParts,
} from "./dates.ts";
import { isWindows1252 } from "./decode.ts";
import { isShortened, readNumber } from "./numbers.ts";
import { type Cell, textOf } from "./sheet.ts";
import { booleanOf, fold, letters, logicalValue, looseSpellings } from "./spellings.ts";
import { withoutTextGuard } from "./write-csv.ts";

/** A spreadsheet keeps 15 digits of a card or account number that is typed as a number. */
const PRECISION = 15;
const PAST_PRECISION = /^[0-9]{16,}$/;
const ISO_DATE = /^[0-9]{4}-[0-9]{2}-[0-9]{2}(?![0-9])/;
const ISO_DATE_LENGTH = 10;
/** A date whose month is in a language that we do not list, or whose parts are not separated. */
const OTHER_DATE = /^(?:[0-9]{1,2}\.?[ -]\p{L}{3,12}\.?[ -][0-9]{2,4}|\p{L}{3,12} [0-9]{1,2}, [0-9]{4}|[0-9]{8})$/u;
const FRACTION = /^(?:([0-9]+) )?([0-9]+)\/([1-9][0-9]*)$/;
const SCIENTIFIC = /^-?[1-9](?:[.,]([0-9]+))?e\+?[0-9]{1,3}$/i;
/** More digits than a float holds exactly, as in `3.1000000000000001`. */
const FLOAT_NOISE = /^-?(?=[0-9.]{16,}$)[0-9]+\.[0-9]*(?:0{6}|9{6})[0-9]{0,3}$/;
const NOISELESS_DIGITS = 12;
/** Characters outside ASCII, or what a wrong decoding or an escape has left in their place. */
const FOREIGN = /(?:[^\0->@-\x7f]|&#?\w{2,8};|\\u[0-9a-f]{4}|%[89a-f][0-9a-f])+/gi;
const NOT_ASCII = /[^\0-\x7f]/;
const AS_TEXT = "format the column as text and type the value again";

/** The values that a spreadsheet program, in any locale, may take a text for. */
function numberKeys(text: string): string[] {
  if (!/[0-9]/.test(text)) return [];
  const [, whole = "0", above, below] = FRACTION.exec(text) ?? [];
  if (above !== undefined) {
    const value = Number(whole) + Number(above) / Number(below);
    return Number.isFinite(value) ? [numberKey(value.toPrecision(PRECISION))] : [];
  }
  if (FLOAT_NOISE.test(text)) return [text, Number(text).toPrecision(NOISELESS_DIGITS)].map(numberKey);
  const isPercentage = text.endsWith("%");
  const readings = Object.values(readNumber(isPercentage ? text.slice(0, -1).trim() : text));
  return [...new Set(readings.map((decimal) => numberKey(isPercentage ? `${decimal}e-2` : decimal)))];
}

function haveOtherCurrencies(a: string, b: string): boolean {
  const [first, second] = [a, b].map((text) => /\p{Sc}|[A-Z]{3}/u.exec(text)?.[0]);
  return first !== undefined && second !== undefined && first !== second;
}

/** Whether `text` is `literal` with the digits past a spreadsheet's precision cut or rounded off. */
function isRoundedFrom(text: string, literal: string): boolean {
  if (!PAST_PRECISION.test(literal) || text.length !== literal.length || !/^0+$/.test(text.slice(PRECISION)))
    return false;
  return [0, 1].includes(Number(text.slice(0, PRECISION)) - Number(literal.slice(0, PRECISION)));
}

/** Whether `text` is `literal` in scientific notation, which shows only its first digits. */
function isScientificFormOf(text: string, literal: string): boolean {
  const written = SCIENTIFIC.exec(text);
  if (!written || !/^-?[0-9]+$/.test(literal)) return false;
  const digits = Math.min(PRECISION, 1 + (written[1]?.length ?? 0));
  return Number(literal).toPrecision(digits) === Number(text.replace(",", ".")).toPrecision(digits);
}

function separatorsOf(text: string): string {
  return text.replace(/[0-9]+/g, "0");
}

function skeleton(text: string): string {
  return text.replace(FOREIGN, "?").toLowerCase();
}

/** Whether `text`, which has the skeleton of `literal`, is more likely a wrong decoding of it than another word. */
function isGarbled(text: string, literal: string): boolean {
  const western = /^[\0->@-\x7fÀ-ÿ]*$/;
  if (text.length === literal.length && western.test(text) && western.test(literal)) return false;
  return [...text].every((character) => character === "\ufffd" || isWindows1252(character));
}

/** A text may have several keys, or none. */
function indexBy<Key>(texts: readonly string[], keysOf: (text: string) => readonly Key[]): Map<Key, string[]> {
  const groups = new Map<Key, string[]>();
  for (const text of texts) {
    for (const key of keysOf(text)) groups.set(key, [...(groups.get(key) ?? []), text]);
  }
  return groups;
}

function optional<T>(value: T | undefined): T[] {
  return value === undefined ? [] : [value];
}

function rewritten(literal: string | undefined, how: string, hint = AS_TEXT): Problem | undefined {
  return literal === undefined ? undefined : { message: `may be the pack's ${quote(literal)} ${how}`, hint };
}

/** The texts that a pack compares one fact with. */
export class Literals {
  private readonly exact: ReadonlySet<string>;
  private readonly byFold: ReadonlyMap<string, string[]>;
  private readonly byLetters: ReadonlyMap<string, string[]>;
  private readonly bySpelling: ReadonlyMap<string, string[]>;
  private readonly byNumber: ReadonlyMap<string, string[]>;
  private readonly byTime: ReadonlyMap<number, string[]>;
  private readonly byTruth: ReadonlyMap<boolean, string[]>;
  private readonly bySkeleton: ReadonlyMap<string, string[]>;
  private readonly isoDates: readonly string[];
  /** Every literal with a digit is a date, so a cell with a digit is meant as one too. */
  private readonly areAllDates: boolean;
  private readonly dateProne: readonly { readonly literal: string; readonly parts: readonly number[] }[];

  constructor(texts: readonly string[]) {
    this.exact = new Set(texts);
    this.byFold = indexBy(texts, (text) => [fold(text).trim()]);
    this.byLetters = indexBy(texts, (text) => [letters(text)]);
    this.bySpelling = indexBy(texts, looseSpellings);
    this.byNumber = indexBy(texts, numberKeys);
    this.byTime = indexBy(texts, (text) => optional(timeOfDay(text)));
    this.byTruth = indexBy(texts, (text) => (/^(?:true|false|yes|no)$/i.test(text) ? optional(booleanOf(text)) : []));
    this.bySkeleton = indexBy(texts, (text) => (NOT_ASCII.test(text) ? [skeleton(text)] : []));
    this.isoDates = texts.filter((text) => ISO_DATE.test(text));
    this.areAllDates = texts.every((text) => ISO_DATE.test(text) || !/[0-9]/.test(text));
    this.dateProne = texts.flatMap((literal) =>
      ISO_DATE.test(literal) ? [] : optional(proneDateParts(literal)).map((parts) => ({ literal, parts })),
    );
  }

  /** The literal that a text is, or is alone in matching but for its case, its typography or a guard such as `'`. */
  find(text: string): string | undefined {
    if (this.exact.has(text)) return text;
    const bare = withoutTextGuard(text);
    if (this.exact.has(bare)) return bare;
    const alike = this.byFold.get(fold(text)) ?? this.byFold.get(fold(bare));
    return alike?.length === 1 ? alike[0] : undefined;
  }

  /** The literals that are this number: `3.1` and `3.10`. */
  withValue(decimal: string): readonly string[] {
    return this.byNumber.size === 0 ? [] : (this.byNumber.get(numberKey(decimal)) ?? []);
  }

  /** For a text that is no literal: the one that was perhaps meant, as `A+` by `A`. */
  nearly(text: string): string | undefined {
    const key = letters(text);
    return key === "" ? undefined : this.byLetters.get(key)?.[0];
  }

  /** For a cell that is no literal: the signs that it was one until a spreadsheet program rewrote it. */
  damage(cell: Cell): Problem | undefined {
    const text = textOf(cell);
    const alike = this.byFold.get(fold(text));
    if (alike) return { message: `may mean ${listed(alike.map(quote), "or")}`, hint: "write it as the pack does" };
    return (
      this.asNumber(cell) ??
      this.asIsoDate(text) ??
      this.asOtherDate(cell) ??
      this.asTime(text) ??
      this.asLogicalValue(text) ??
      this.misdecoded(text) ??
      this.respelled(text) ??
      this.amongLines(text)
    );
  }

  private asNumber(cell: Cell): Problem | undefined {
    if (this.byNumber.size === 0) return undefined;
    const text = textOf(cell);
    const whole = text.replace(/[.,]0+$/, "");
    const isRounded =
      PAST_PRECISION.test(whole) &&
      (typeof cell !== "string" || [...this.exact].some((literal) => isRoundedFrom(whole, literal)));
    if (isShortened(text) || isRounded) return { message: "has lost some of its digits", hint: AS_TEXT };
    const twin = SCIENTIFIC.test(text) ? [...this.exact].find((each) => isScientificFormOf(text, each)) : undefined;
    if (twin !== undefined) return rewritten(twin, "rewritten as a number");
    const equal = numberKeys(text)
      .flatMap((key) => this.byNumber.get(key) ?? [])
      .find((literal) => !haveOtherCurrencies(literal, text));
    return rewritten(equal, equal?.includes(text) ? "with its zeros dropped" : "rewritten as a number");
  }

  private asIsoDate(text: string): Problem | undefined {
    const [example] = this.isoDates;
    if (example === undefined) return undefined;
    const problem = { message: "is not a date as the pack writes them", hint: `write it like ${quote(example)}` };
    if (!ISO_DATE.test(text)) {
      if (this.areAllDates && /\p{Nd}/u.test(text)) return problem;
      return writtenDateParts(text) || serialDateParts(text) || OTHER_DATE.test(text) ? problem : undefined;
    }
    const hasTime = (date: string): boolean => date.length > ISO_DATE_LENGTH;
    if (this.isoDates.every((date) => hasTime(date) !== hasTime(text))) return problem;
    const minuteOf = (date: string): number => Math.floor((secondsOf(date) ?? 0) / 60);
    const twin = this.isoDates.find((date) => {
      const isSameMinute = date.startsWith(text.slice(0, ISO_DATE_LENGTH)) && minuteOf(date) === minuteOf(text);
      return isSameMinute && separatorsOf(date) !== separatorsOf(text);
    });
    return rewritten(twin, "in another form", "write it as the pack does");
  }

  private asOtherDate(cell: Cell): Problem | undefined {
    if (typeof cell !== "string" && cell.kind === "date" && this.isoDates.length === 0) {
      return { message: "is stored as a date, and the pack compares it with other text", hint: AS_TEXT };
    }
    if (this.dateProne.length === 0) return undefined;
    const text = textOf(cell);
    const parts = writtenDateParts(text) ?? serialDateParts(text);
    if (parts === undefined) return undefined;
    // `10-1` beside `1-10` is another value in the same notation, so only the same order counts there.
    const twin = this.dateProne.find(({ literal, parts: own }) =>
      separatorsOf(literal) === separatorsOf(text) ? haveSameParts(own, parts) : mayBeSameDate(own, parts),
    );
    return rewritten(twin?.literal, "rewritten as a date");
  }

  private asTime(text: string): Problem | undefined {
    if (this.byTime.size === 0) return undefined;
    return rewritten(this.byTime.get(timeOfDay(text) ?? timeOfFraction(text) ?? -1)?.[0], "rewritten as a time");
  }

  private asLogicalValue(text: string): Problem | undefined {
    const truth = this.byTruth.size > 0 ? booleanOf(text) : undefined;
    if (truth === undefined) return undefined;
    // One side must say `true` or `false` outright: `NO` and `NE` may be two countries.
    const twin = this.byTruth
      .get(truth)
      ?.find((literal) => (logicalValue(text) ?? logicalValue(literal)) !== undefined);
    return rewritten(twin, "rewritten as a Boolean");
  }

  private misdecoded(text: string): Problem | undefined {
    if (this.bySkeleton.size === 0) return undefined;
    const original = this.bySkeleton.get(skeleton(text))?.find((literal) => isGarbled(text, literal));
    return rewritten(original, "in another encoding", "save the file as CSV UTF-8");
  }

  private respelled(text: string): Problem | undefined {
    const [twin] = looseSpellings(text).flatMap((key) => this.bySpelling.get(key) ?? []);
    return rewritten(twin, "in another spelling", "write it as the pack does");
  }

  /** In a file of one column, nothing else shows that stray quotes have joined some rows. */
  private amongLines(text: string): Problem | undefined {
    const literal = text.includes("\n") ? text.split("\n").find((line) => this.exact.has(line)) : undefined;
    return rewritten(literal, "joined with other lines", "remove any stray quotes, and write one value in a cell");
  }
}
