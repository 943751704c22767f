import { Decimal } from "./decimal.ts";
import { CalendarDate, DateTime } from "./time.ts";
import type { Scalar } from "./value.ts";

/** What a formula is known to give when the pack loads. A value of any type may also be missing or unknown. */
export type Type =
  | { readonly kind: "number"; readonly isInteger: boolean }
  | { readonly kind: "text" | "boolean" | "date" | "date-time" | "duration" }
  // Never has a value: the type of `null`, and of the items of `[]`. It fits wherever another type does.
  | { readonly kind: "null" }
  // Values of several types, as a table's column may give. It can be passed on, but nothing computes with it.
  | { readonly kind: "any" }
  | { readonly kind: "list"; readonly item: Type }
  | { readonly kind: "record"; readonly members: ReadonlyMap<string, Type> };

export const INTEGER: Type = { kind: "number", isInteger: true };
export const NUMBER: Type = { kind: "number", isInteger: false };
export const TEXT: Type = { kind: "text" };
export const BOOLEAN: Type = { kind: "boolean" };
export const DATE: Type = { kind: "date" };
export const DATE_TIME: Type = { kind: "date-time" };
export const DURATION: Type = { kind: "duration" };
export const NULL: Type = { kind: "null" };
export const ANY: Type = { kind: "any" };

export function listOf(item: Type): Type {
  return { kind: "list", item };
}

/** `null` for anything but a list. */
export function itemOf(type: Type): Type {
  return type.kind === "list" ? type.item : NULL;
}

interface Measure {
  readonly depth: number;
  readonly parts: number;
  /** Whether `any` is in it. */
  readonly isMixed: boolean;
}

const measures = new WeakMap<Type, Measure>();

/** A type's size if it were written out. Types share their parts, so each is measured once. */
export function measure(type: Type): Measure {
  const known = measures.get(type);
  if (known) return known;
  const inner = (type.kind === "record" ? [...type.members.values()] : type.kind === "list" ? [type.item] : []).map(
    measure,
  );
  const measured = {
    depth: 1 + inner.reduce((deepest, { depth }) => Math.max(deepest, depth), 0),
    parts: 1 + inner.reduce((sum, { parts }) => sum + parts, 0),
    isMixed: type.kind === "any" || inner.some(({ isMixed }) => isMixed),
  };
  measures.set(type, measured);
  return measured;
}

/** Whether `=` applies. */
export function isComparable(type: Type): boolean {
  return !measure(type).isMixed;
}

export function isIntegerType(type: Type): boolean {
  return type.kind === "null" || (type.kind === "number" && type.isInteger);
}

export function typeOfScalar(value: Scalar | null): Type {
  if (value === null) return NULL;
  if (typeof value === "string") return TEXT;
  if (typeof value === "boolean") return BOOLEAN;
  if (value instanceof Decimal) return value.isInteger() ? INTEGER : NUMBER;
  if (value instanceof CalendarDate) return DATE;
  return value instanceof DateTime ? DATE_TIME : DURATION;
}

/** The type that holds the values of both, if there is one. */
export function unify(a: Type, b: Type): Type | undefined {
  if (a === b || b.kind === "null") return a;
  if (a.kind === "null") return b;
  if (a.kind === "any" || b.kind === "any") return ANY;
  if (a.kind === "number" && b.kind === "number") return a.isInteger ? b : a;
  if (a.kind === "list" && b.kind === "list") {
    const item = unify(a.item, b.item);
    return item && listOf(item);
  }
  if (a.kind !== "record" || b.kind !== "record") return a.kind === b.kind ? a : undefined;
  if (a.members.size !== b.members.size) return undefined;
  const members = new Map<string, Type>();
  for (const [name, own] of a.members) {
    const other = b.members.get(name);
    const both = other && unify(own, other);
    if (both === undefined) return undefined;
    members.set(name, both);
  }
  return { kind: "record", members };
}

/** Whether `<` and the like apply. */
export function hasOrder({ kind }: Type): boolean {
  return kind === "number" || kind === "text" || kind === "date" || kind === "date-time" || kind === "null";
}

const WORDS: Readonly<Record<Type["kind"], readonly [one: string, many: string]>> = {
  number: ["a number", "numbers"],
  text: ["text", "texts"],
  boolean: ["a Boolean", "Booleans"],
  date: ["a date", "dates"],
  "date-time": ["a date-time", "date-times"],
  duration: ["a duration", "durations"],
  null: ["null", "nothing"],
  any: ["a value of mixed types", "values of mixed types"],
  list: ["a list", "lists"],
  record: ["a record", "records"],
};

/** "a number", "a list of dates". */
export function typeInWords(type: Type): string {
  return type.kind === "list" ? `a list of ${WORDS[type.item.kind][1]}` : WORDS[type.kind][0];
}
