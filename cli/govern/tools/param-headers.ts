import { isObject, type Json, member, textMember } from "../../core/json/value.ts";
import { decimalOf, isNumber } from "../judge/numbers.ts";

const WRAPPED = /^=\?base64\?(.*)\?=$/s;

export function decodeHeader(text: string): string {
  const [, base64] = WRAPPED.exec(text) ?? [];
  return base64 === undefined ? text : Buffer.from(base64, "base64").toString();
}

export function encodeHeader(text: string): string {
  const plain = /^[!-~](?:[ -~]*[!-~])?$/.test(text) && !WRAPPED.test(text);
  return plain ? text : `=?base64?${Buffer.from(text).toString("base64")}?=`;
}

function textFor(value: Json | undefined): string | undefined {
  if (isNumber(value)) return decimalOf(value);
  return typeof value === "string" || typeof value === "boolean" ? String(value) : undefined;
}

/** The headers that a schema asks to have mirrored from the arguments (2026-07-28), each with its value if given. */
export function paramHeaders(schema: Json | undefined, given: Json | undefined): [string, string | undefined][] {
  const properties = member(schema, "properties");
  return Object.entries(isObject(properties) ? properties : {}).flatMap(([name, property]) => {
    const [header, value] = [textMember(property, "x-mcp-header"), member(given, name)];
    if (!/^[\w!#$%&'*+.^`|~-]+$/.test(header)) return paramHeaders(property, value);
    return [[`mcp-param-${header.toLowerCase()}`, textFor(value)]];
  });
}
