import { compareText } from "../json/order.ts";
import { pointerTo } from "../json/pointer.ts";
import { type Json, setMember } from "../json/value.ts";
import { Decimal } from "./decimal.ts";
import { type Budget, ITEM_COST, MEMBER_COST } from "./limits.ts";
import type { CalendarDate, DateTime, Duration } from "./time.ts";

export type Scalar = Decimal | string | boolean | CalendarDate | DateTime | Duration;
/** A list or a record may still hold parts that are not known. */
export type Known = Scalar | readonly Value[] | RecordValue;
export type Value = Known | Unknown;

/** Where a lack of knowledge began: at an absent input, at unknown evidence, or at an operation with no answer. */
export type Origin = { readonly input: string } | { readonly evidence: string } | { readonly reason: string };

/** An unknown stops gathering origins at this many, so a long list of absent inputs costs no memory. */
const MOST_ORIGINS = 1000;

/**
 * No value. It is *missing* if it is an absent input or a `null`, and *unknown* if it was computed from either, or
 * could not be computed. Only `= null` tells the two apart. It keeps its origins, which is how an answer can say
 * which inputs it needs.
 */
export class Unknown {
  /** The `null` of a formula, and a blank output cell. */
  static readonly NULL = new Unknown(true, { reason: "a value is null" }, []);

  declare readonly isMissing: boolean;
  declare private readonly origin: Origin | undefined;
  declare private readonly parts: readonly Unknown[];
  declare private readonly size: number;

  private constructor(isMissing: boolean, origin: Origin | undefined, parts: readonly Unknown[]) {
    this.isMissing = isMissing;
    this.origin = origin;
    this.parts = parts;
    this.size = parts.reduce((size, part) => size + part.size, 1);
  }

  static absent(pointer: string): Unknown {
    return new Unknown(true, { input: pointer }, []);
  }

  static lacking(evidence: string): Unknown {
    return new Unknown(false, { evidence }, []);
  }

  /** `reason` is a clause, such as "it divides by zero". */
  static because(reason: string): Unknown {
    return new Unknown(false, { reason }, []);
  }

  /** The pointer, if this is an absent input itself. */
  get input(): string | undefined {
    return this.isMissing && this.origin && "input" in this.origin ? this.origin.input : undefined;
  }

  /** What is computed from this, and from `other`, which may be known. It is never missing. */
  with(other?: Value): Unknown {
    if (other instanceof Unknown && other !== this && this.size < MOST_ORIGINS) {
      return new Unknown(false, undefined, [this, other]);
    }
    return this.isMissing ? new Unknown(false, this.origin, this.parts) : this;
  }

  /** A member of a missing record is missing too. */
  member(name: string): Unknown {
    const { input } = this;
    return input === undefined ? this : Unknown.absent(input + pointerTo([name]));
  }

  /** In the order in which they were met. One may be given twice. */
  origins(): Origin[] {
    const origins: Origin[] = [];
    const waiting: Unknown[] = [this];
    for (let next = waiting.pop(); next && origins.length < MOST_ORIGINS; next = waiting.pop()) {
      if (next.origin) origins.push(next.origin);
      waiting.push(...next.parts.toReversed());
    }
    return origins;
  }
}

/** Adds `value` to what is unknown so far, if it is unknown. */
export function gather(sofar: Unknown | undefined, value: Value | undefined): Unknown | undefined {
  if (!(value instanceof Unknown)) return sofar;
  return sofar === undefined ? value.with() : sofar.with(value);
}

export class RecordValue {
  /** Records of one origin share this array. */
  declare readonly names: readonly string[];
  declare readonly values: readonly Value[];

  constructor(names: readonly string[], values: readonly Value[]) {
    this.names = names;
    this.values = values;
  }

  member(name: string): Value {
    return this.values[this.names.indexOf(name)] ?? Unknown.NULL;
  }
}

export function isList(value: Value): value is readonly Value[] {
  return Array.isArray(value);
}

/** For two values of one type that has an order. Text is ordered by code point. */
export function compareScalars(a: Scalar, b: Scalar): number {
  if (a instanceof Decimal) return a.compare(b as Decimal);
  if (typeof a === "string") return compareText(a, b as string);
  return (a as CalendarDate).compare(b as CalendarDate);
}

/** Units of work for reading a text or a number whole. Long arithmetic grows faster than its digits. */
export function costOf(value: Known): number {
  if (typeof value === "string") return 1 + (value.length >> 3);
  return value instanceof Decimal ? 1 + costOfDigits(value) : 1;
}

/** Units of work for making a text of this length, which takes memory as well as time. */
export function costOfCopy(text: string): number {
  return text.length >> 2;
}

/** A record's members cost less than a list's items, but once it is written out it holds their names too. */
function costOfRecord({ names }: RecordValue): number {
  return names.reduce((cost, name) => cost + MEMBER_COST + costOfCopy(name), 0);
}

/** 0 for a short number. */
export function costOfDigits({ length }: Decimal): number {
  return length === 0 ? 0 : length + ((length * length) >>> 13);
}

/** What is not known in a value, at any depth. `counts` says which gaps matter. */
export function unknownIn(value: Value, budget: Budget, counts?: (gap: Unknown) => boolean): Unknown | undefined {
  if (value instanceof Unknown) return counts === undefined || counts(value) ? value.with() : undefined;
  const parts = value instanceof RecordValue ? value.values : value;
  if (!isList(parts)) {
    budget.spend(typeof parts === "string" ? costOfCopy(parts) : costOf(parts));
    return undefined;
  }
  budget.spend(value instanceof RecordValue ? costOfRecord(value) : parts.length * ITEM_COST);
  let unknown: Unknown | undefined;
  for (const part of parts) unknown = gather(unknown, unknownIn(part, budget, counts));
  return unknown;
}

/** For values of one type with nothing unknown in them: equal exactly when they are. */
export function keyOf(value: Value): string {
  if (typeof value === "string") return JSON.stringify(value);
  if (isList(value)) return `[${value.map(keyOf).join()}]`;
  if (!(value instanceof RecordValue)) return String(value);
  return keyOf(value.names.toSorted().map((name) => value.member(name)));
}

/** For two values of one type. Anything unknown in either makes the answer unknown. */
export function areEqual(a: Known, b: Known, budget: Budget): boolean | Unknown {
  if (typeof a === "boolean") return a === b;
  if (typeof a === "string" || a instanceof Decimal) {
    budget.spend(costOf(a) + costOf(b) - 2);
    return typeof a === "string" ? a === b : a.compare(b as Decimal) === 0;
  }
  return gather(unknownIn(a, budget), unknownIn(b, budget)) ?? keyOf(a) === keyOf(b);
}

const WORTH_INDEXING = 32;
const indexes = new WeakMap<readonly Value[], ReadonlySet<string> | Unknown>();

/** Kept with the list, so that testing each item of one long list against another is not a loop in a loop. */
function keysOf(items: readonly Value[], budget: Budget): ReadonlySet<string> | Unknown {
  const keys = indexes.get(items) ?? unknownIn(items, budget) ?? new Set(items.map(keyOf));
  indexes.set(items, keys);
  return keys;
}

/** Whether a list holds a value. An unknown item makes the answer unknown. */
export function isMember(value: Known, items: readonly Value[], budget: Budget): boolean | Unknown {
  let unknown = unknownIn(value, budget);
  if (items.length >= WORTH_INDEXING) {
    const keys = keysOf(items, budget);
    return keys instanceof Unknown ? (gather(unknown, keys) as Unknown) : (unknown ?? keys.has(keyOf(value)));
  }
  let isFound = false;
  budget.spend(items.length);
  for (const item of items) {
    const equal = item instanceof Unknown ? item : areEqual(value, item, budget);
    if (equal === true) isFound = true;
    else unknown = gather(unknown, equal);
  }
  return unknown ?? isFound;
}

/** A number as a decimal string, a date as ISO text, and `null` for what is missing or unknown. */
export function toJson(value: Value): Json {
  if (typeof value !== "object") return value;
  if (value instanceof Unknown) return null;
  if (isList(value)) return value.map(toJson);
  if (!(value instanceof RecordValue)) return value.toString();
  const members: Record<string, Json> = {};
  for (const [index, name] of value.names.entries()) setMember(members, name, toJson(value.values[index] as Value));
  return members;
}
