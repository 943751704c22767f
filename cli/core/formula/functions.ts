import { Decimal, type Rounding } from "./decimal.ts";
import { matchesGlob } from "./glob.ts";
import { type Budget, ITEM_COST } from "./limits.ts";
import type { Dialect } from "./parser.ts";
import {
  CalendarDate,
  DateTime,
  Duration,
  dateOf,
  isFeelTime,
  type Moment,
  wholeDays,
  wholeMinutes,
  wholeMonths,
  wholeYears,
} from "./time.ts";
import {
  BOOLEAN,
  DATE,
  DATE_TIME,
  DURATION,
  hasOrder,
  INTEGER,
  isComparable,
  isIntegerType,
  itemOf,
  listOf,
  NUMBER,
  TEXT,
  type Type,
  unify,
} from "./type.ts";
import {
  compareScalars,
  costOf,
  costOfCopy,
  costOfDigits,
  gather,
  isList,
  isMember,
  type Known,
  keyOf,
  type Scalar,
  Unknown,
  unknownIn,
  type Value,
} from "./value.ts";

export interface Parameter {
  /** What it takes, for a message. */
  readonly words: string;
  /** `first` is the type of the first argument. `null` is accepted without asking. */
  accepts(type: Type, first: Type): boolean;
}

/** One way to call a function. A function has one for each number of arguments that it takes. */
export interface Signature {
  readonly parameters: readonly Parameter[];
  /** Its one list may also be given as separate arguments, as in `max(0, x)`. */
  readonly gathers?: true;
  result(first: Type, second?: Type): Type;
  /** No argument is unknown, though a list's items may be. Each has the type of its parameter. */
  apply(operands: never, budget: Budget, dialect: Dialect): Value;
}

type List = readonly Value[];

function ofKind(words: string, ...kinds: readonly Type["kind"][]): Parameter {
  return { words, accepts: ({ kind }) => kinds.includes(kind) };
}

function listWhere(words: string, accepts: (item: Type) => boolean): Parameter {
  return { words, accepts: (type) => type.kind === "list" && (type.item.kind === "null" || accepts(type.item)) };
}

const A_NUMBER = ofKind("a number", "number");
const A_TEXT = ofKind("text", "text");
const A_MOMENT = ofKind("a date or a date-time", "date", "date-time");
const A_LIST = ofKind("a list", "list");
const NUMBERS = listWhere("a list of numbers", ({ kind }) => kind === "number");
const ORDERED_ITEMS = listWhere("a list of numbers, texts or dates", hasOrder);
const COMPARABLE_ITEMS = listWhere("a list of one type", isComparable);
const AN_ITEM: Parameter = {
  words: "a value like the list's items",
  accepts: (type, list) => isComparable(type) && unify(type, itemOf(list)) !== undefined,
};

export const DIVIDES_BY_ZERO = Unknown.because("it divides by zero");
export const OUT_OF_RANGE = Unknown.because("a position is out of range");
const EMPTY_LIST = Unknown.because("a list is empty");
const NOT_WHOLE = Unknown.because("a scale is not a whole number");
const NO_SUCH_SCALE = Unknown.because("a scale is outside what DMN allows");
const NO_HOST = Unknown.because("a text is not a URL with a host");
const NO_SUCH_TIME = Unknown.because("there is no such date, time or duration");
const EMPTY_DELIMITER = Unknown.because("a delimiter is empty");
const URL_COST = 15;
/** At least the host, wherever a URL parser could find it. */
const AUTHORITY = /:[/\\\s]*([^/?#]*)/;

function signature<Operands extends readonly Known[]>(
  parameters: readonly Parameter[],
  result: Type | Signature["result"],
  apply: (operands: Operands, budget: Budget, dialect: Dialect) => Value,
): Signature {
  return { parameters, result: typeof result === "function" ? result : () => result, apply };
}

/** A function of all of a list's items, which is unknown if any of them is. */
function aggregate<Item extends Scalar>(
  parameter: Parameter,
  result: Type | Signature["result"],
  apply: (items: readonly Item[], budget: Budget, dialect: Dialect) => Value,
): Signature {
  const whole = signature([parameter], result, (operands: [List], budget, dialect) => {
    const items = operands[0];
    let unknown: Unknown | undefined;
    for (let index = 0; index < items.length; index++) unknown = gather(unknown, items[index]);
    budget.spend(items.length);
    return unknown ?? apply(items as readonly Item[], budget, dialect);
  });
  return { ...whole, gathers: true };
}

function total(items: readonly Decimal[], budget: Budget, dialect: Dialect): Decimal {
  let sum = items[0] ?? Decimal.ZERO;
  for (let index = 1; index < items.length; index++) {
    const item = items[index] as Decimal;
    budget.spend(costOfDigits(sum) + costOfDigits(item));
    sum = inDialect(sum.plus(item), dialect);
  }
  return sum;
}

function extreme(direction: 1 | -1): Signature {
  return aggregate(ORDERED_ITEMS, itemOf, (items, budget) => {
    let best = items[0];
    if (best === undefined) return EMPTY_LIST;
    for (let index = 1; index < items.length; index++) {
      const item = items[index] as Scalar;
      budget.spend(costOf(best) + costOf(item));
      if (compareScalars(item, best) * direction > 0) best = item;
    }
    return best;
  });
}

function innermost(type: Type): Type {
  return type.kind === "list" ? innermost(type.item) : type;
}

function distinctValues([items]: [List], budget: Budget): Value {
  const unknown = unknownIn(items, budget);
  if (unknown) return unknown;
  const seen = new Set<string>();
  return items.filter((item) => seen.size < seen.add(keyOf(item)).size);
}

/** Joins lists into one. An unknown list might have had any number of items, so the whole is unknown. */
export function joined(lists: List, budget: Budget): List | Unknown {
  const items: Value[] = [];
  let unknown: Unknown | undefined;
  budget.spend(lists.length);
  for (const list of lists) {
    if (!isList(list)) unknown = gather(unknown, list);
    else {
      budget.spend(list.length * ITEM_COST);
      for (const item of list) items.push(item);
    }
  }
  return unknown ?? items;
}

/** The exponents of decimal128, which FEEL's numbers are. */
export function isFeelScale(digits: number): boolean {
  return digits >= -6111 && digits <= 6175;
}

/** Our sums and products are exact, and FEEL's keep 34 digits. */
export function inDialect(number: Decimal, dialect: Dialect): Decimal {
  return dialect === "dmn" && number.length > 0 ? (number.dividedBy(Decimal.ONE) as Decimal) : number;
}

function toScale(rounding: Rounding): Signature {
  return signature([A_NUMBER, A_NUMBER], NUMBER, ([value, scale]: [Decimal, Decimal], budget, dialect) => {
    const digits = scale.toInteger();
    if (digits === undefined) return NOT_WHOLE;
    if (dialect === "dmn" && !isFeelScale(digits)) return NO_SUCH_SCALE;
    budget.spend(Math.max(0, -digits));
    return value.rounded(digits, rounding);
  });
}

function toWhole(rounding: Rounding): Signature {
  return signature([A_NUMBER], INTEGER, ([value]: [Decimal]) => value.rounded(0, rounding));
}

function integerIfAll(...types: readonly (Type | undefined)[]): Type {
  return types.every((type) => type === undefined || isIntegerType(type)) ? INTEGER : NUMBER;
}

function ofText(result: Type, apply: (text: string) => Value): Signature {
  return signature([A_TEXT], result, ([text]: [string], budget) => {
    budget.spend(costOfCopy(text));
    return apply(text);
  });
}

function timeFromText(result: Type, parse: (text: string) => Scalar | undefined): Signature {
  return signature([A_TEXT], result, ([text]: [string], budget, dialect) => {
    budget.spend(text.length);
    const value = parse(text);
    return value === undefined || (dialect === "dmn" && !isFeelTime(text)) ? NO_SUCH_TIME : value;
  });
}

function ofTwoTexts(apply: (text: string, part: string, budget: Budget) => boolean): Signature {
  return signature([A_TEXT, A_TEXT], BOOLEAN, ([text, part]: [string, string], budget) => apply(text, part, budget));
}

/** Positions count code points from 1, or from the end if they are negative. */
function substring([text, from, length]: [string, Decimal] | [string, Decimal, Decimal], budget: Budget): Value {
  budget.spend(costOfCopy(text));
  const characters = [...text];
  const position = from.toInteger() ?? 0;
  const taken = length === undefined ? characters.length : (length.toInteger() ?? -1);
  const start = position < 0 ? characters.length + position : position - 1;
  if (start < 0 || start > characters.length || taken < 0) return OUT_OF_RANGE;
  return characters.slice(start, start + taken).join("");
}

function split([text, delimiter]: [string, string], budget: Budget): Value {
  if (delimiter === "") return EMPTY_DELIMITER;
  budget.spend(text.length);
  const pieces = text.split(delimiter);
  budget.spend(pieces.length * ITEM_COST);
  return pieces;
}

function host([url]: [string], budget: Budget): Value {
  const length = AUTHORITY.exec(url)?.[1]?.length ?? 0;
  // Turning a name into Punycode takes the square of its length.
  budget.spend(URL_COST + costOfCopy(url) + Math.floor((length * length) / 64));
  return (URL.canParse(url) && new URL(url).hostname.toLowerCase()) || NO_HOST;
}

function elapsed(measure: (from: Moment, to: Moment) => number): Signature {
  return signature([A_MOMENT, A_MOMENT], INTEGER, (ends: [Moment, Moment]) =>
    Decimal.integer(measure(ends[0], ends[1])),
  );
}

function dateFrom([given]: [string | Moment]): Value {
  return typeof given === "string" ? (CalendarDate.parse(given) ?? NO_SUCH_TIME) : dateOf(given);
}

function dateFromParts([year, month, day]: [Decimal, Decimal, Decimal]): Value {
  const whole = (part: Decimal): number => part.toInteger() ?? Number.NaN;
  return CalendarDate.of(whole(year), whole(month), whole(day)) ?? NO_SUCH_TIME;
}

const SIGNATURES = {
  count: [signature([A_LIST], INTEGER, ([items]: [List]) => Decimal.integer(items.length))],
  sum: [
    aggregate<Decimal>(
      NUMBERS,
      (list) => integerIfAll(itemOf(list)),
      (items, budget, dialect) =>
        dialect === "dmn" && items.length === 0 ? Unknown.NULL : total(items, budget, dialect),
    ),
  ],
  mean: [
    aggregate<Decimal>(NUMBERS, NUMBER, (items, budget, dialect) => {
      return total(items, budget, dialect).dividedBy(Decimal.integer(items.length)) ?? EMPTY_LIST;
    }),
  ],
  min: [extreme(-1)],
  max: [extreme(1)],
  // One level: the checker makes a call for each.
  flatten: [
    signature(
      [A_LIST],
      (list) => listOf(innermost(list)),
      ([lists]: [List], budget) => joined(lists, budget),
    ),
  ],
  "distinct values": [signature([COMPARABLE_ITEMS], (list) => list, distinctValues)],
  "list contains": [
    signature([COMPARABLE_ITEMS, AN_ITEM], BOOLEAN, ([items, item]: [List, Known], budget) => {
      return isMember(item, items, budget);
    }),
  ],
  abs: [signature([A_NUMBER], integerIfAll, ([value]: [Decimal]) => value.abs())],
  floor: [toWhole("floor"), toScale("floor")],
  ceiling: [toWhole("ceiling"), toScale("ceiling")],
  modulo: [
    signature([A_NUMBER, A_NUMBER], integerIfAll, ([a, b]: [Decimal, Decimal]) => a.modulo(b) ?? DIVIDES_BY_ZERO),
  ],
  decimal: [toScale("half-even")],
  "round half up": [toScale("half-up")],
  "string length": [ofText(INTEGER, (text) => Decimal.integer([...text].length))],
  "upper case": [ofText(TEXT, (text) => text.toUpperCase())],
  "lower case": [ofText(TEXT, (text) => text.toLowerCase())],
  "starts with": [ofTwoTexts((text, part) => text.startsWith(part))],
  "ends with": [ofTwoTexts((text, part) => text.endsWith(part))],
  contains: [ofTwoTexts((text, part) => text.includes(part))],
  substring: [signature([A_TEXT, A_NUMBER], TEXT, substring), signature([A_TEXT, A_NUMBER, A_NUMBER], TEXT, substring)],
  split: [signature([A_TEXT, A_TEXT], listOf(TEXT), split)],
  glob: [ofTwoTexts(matchesGlob)],
  host: [signature([A_TEXT], TEXT, host)],
  date: [
    signature([ofKind("text or a date-time", "text", "date", "date-time")], DATE, dateFrom),
    signature([A_NUMBER, A_NUMBER, A_NUMBER], DATE, dateFromParts),
  ],
  "date and time": [timeFromText(DATE_TIME, DateTime.parse)],
  duration: [timeFromText(DURATION, Duration.parse)],
  years: [elapsed(wholeYears)],
  months: [elapsed(wholeMonths)],
  days: [elapsed(wholeDays)],
  minutes: [elapsed(wholeMinutes)],
} satisfies Readonly<Record<string, readonly Signature[]>>;

export const FUNCTIONS: ReadonlyMap<string, readonly Signature[]> = new Map(Object.entries(SIGNATURES));

export function signatureFor(name: string, operands: number): Signature | undefined {
  return FUNCTIONS.get(name)?.find(({ parameters }) => parameters.length === operands);
}
