import { quote } from "../core/diagnostic/text.ts";

/** What is wrong with a value, as the rest of a sentence about it. */
export interface Flaw {
  readonly is: string;
  readonly hint?: string | undefined;
}

export function isScalar(value: unknown): value is string | boolean | number | null {
  return typeof value === "string" || typeof value === "boolean" || value === null || Number.isFinite(value);
}

/** An object whose own properties are all that it holds. It may come from another realm, or have no prototype. */
export function isPlainObject(value: unknown): value is Readonly<Record<string, unknown>> {
  if (typeof value !== "object" || value === null) return false;
  const prototype: object | null = Object.getPrototypeOf(value);
  if (prototype === Object.prototype || prototype === null) return true;
  return Object.getPrototypeOf(prototype) === null && Object.keys(prototype).length === 0;
}

/** The result of `parseFacts`. As a plain object, it would pass for facts in which everything is missing. */
export class Unopened {}

const HINTS: ReadonlyMap<string, string> = new Map([
  ["Date", "pass a string, such as `date.toISOString()`"],
  ["Map", "pass `Object.fromEntries(map)`"],
  ["Set", "pass `[...set]`"],
  ["Promise", "await it"],
]);

/** For a value that is neither a scalar, an array nor a plain object. */
export function describeForeign(value: unknown): Flaw {
  if (typeof value === "number") return { is: `is ${value}`, hint: "leave out a fact that is not known" };
  if (typeof value === "bigint") {
    return { is: "is a bigint", hint: "pass `String(n)` for a threshold, or use `parseFacts` for an exact number" };
  }
  if (typeof value !== "object") return { is: `is a ${typeof value}` };
  if (value instanceof Unopened)
    return { is: "is the result of `parseFacts`", hint: "check `ok`, and pass its `value`" };
  const name: unknown = value?.constructor?.name;
  const is =
    typeof name === "string" && name && name !== "Object" ? `is an instance of ${quote(name)}` : "is not plain";
  return { is, hint: HINTS.get(String(name)) ?? "pass a plain object or a string" };
}
