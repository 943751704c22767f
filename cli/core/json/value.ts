import { ExactNumber } from "./exact-number.ts";

export type Json = null | boolean | number | ExactNumber | string | readonly Json[] | JsonObject;

export interface JsonObject {
  readonly [name: string]: Json;
}

export type JsonType = "null" | "boolean" | "number" | "string" | "array" | "object";

export function isArray(value: unknown): value is readonly Json[] {
  return Array.isArray(value);
}

export function isObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value) && !(value instanceof ExactNumber);
}

export function typeOf(value: Json): JsonType {
  if (value === null) return "null";
  if (typeof value === "string") return "string";
  if (typeof value === "boolean") return "boolean";
  if (isArray(value)) return "array";
  return isObject(value) ? "object" : "number";
}

/** "a string", "an array", "null". */
export function describeType(type: JsonType): string {
  return type === "null" ? type : `${type === "array" || type === "object" ? "an" : "a"} ${type}`;
}

/** An own member of an object: `constructor` and `__proto__` are ordinary names. */
export function member(value: Json | undefined, name: string): Json | undefined {
  return isObject(value) && Object.hasOwn(value, name) ? value[name] : undefined;
}

/** A member that should be a string, read from a document that may be invalid. */
export function textMember(value: Json | undefined, name: string): string {
  const found = member(value, name);
  return typeof found === "string" ? found : "";
}

/** Assigning to an inherited name, such as `__proto__`, could run a setter or throw, so that one is defined instead. */
export function setMember<T>(object: Record<string, T>, name: string, value: T): void {
  if (!(name in object)) object[name] = value;
  else Object.defineProperty(object, name, { value, enumerable: true, writable: true, configurable: true });
}
