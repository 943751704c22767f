// Under 2026-07-28 a property with `"x-mcp-header": "Region"` is repeated in the header `Mcp-Param-Region`.
import { quote } from "../../core/diagnostic/text.ts";
import { numberKey } from "../../core/json/exact-number.ts";
import { decodeUtf8 } from "../../core/json/source.ts";
import { isArray, isObject, type Json, member, textMember } from "../../core/json/value.ts";
import { decimalOf, isNumber } from "../judge/numbers.ts";

const MARK = "x-mcp-header";
const TOKEN = /^[\w!#$%&'*+.^`|~-]+$/;
const WRAPPED = /^=\?base64\?(.*)\?=$/s;
const DECIMAL = /^-?(?:0|[1-9]\d*)(?:\.\d+)?$/;
const MIRRORED_TYPES = ["string", "integer", "boolean"];
/** Keywords that hold data, in which the mark means nothing. */
const DATA = ["const", "enum", "default", "examples"];
/** Keywords that hold schemas by name. */
const NAMED = ["properties", "patternProperties", "dependentSchemas", "$defs", "definitions"];

/** Undefined if it is malformed. */
function decodeHeader(text: string): string | undefined {
  const [, base64] = WRAPPED.exec(text) ?? [];
  if (base64 === undefined) return /^[\t -~]*$/.test(text) ? text : undefined;
  const bytes = Buffer.from(base64, "base64");
  return bytes.toString("base64") === base64 ? decodeUtf8(bytes) : undefined;
}

export function encodeHeader(text: string): string {
  const plain = /^[!-~](?:[ -~]*[!-~])?$/.test(text) && !WRAPPED.test(text);
  return plain ? text : `=?base64?${Buffer.from(text).toString("base64")}?=`;
}

/** Undefined for a value that has no header. */
export function headerText(value: Json | undefined): string | undefined {
  if (isNumber(value)) return decimalOf(value);
  return typeof value === "string" || typeof value === "boolean" ? String(value) : undefined;
}

/** Numbers are compared by value, so `42.0` stands for 42. */
export function headerMatches(sent: string, value: Json | undefined): boolean {
  const text = decodeHeader(sent);
  if (text === undefined) return false;
  if (!isNumber(value)) return text === headerText(value);
  return DECIMAL.test(text) && numberKey(text) === (typeof value === "number" ? numberKey(String(value)) : value.key);
}

/** The headers that a schema asks for, each with its argument if that is given. */
export function paramHeaders(schema: Json | undefined, given: Json | undefined): [string, Json | undefined][] {
  const properties = member(schema, "properties");
  return Object.entries(isObject(properties) ? properties : {}).flatMap(([name, property]) => {
    const header = textMember(property, MARK);
    const value = member(given, name);
    return TOKEN.test(header) ? [[`mcp-param-${header.toLowerCase()}`, value]] : paramHeaders(property, value);
  });
}

/** Every schema with the mark, and whether `properties` alone lead to it. */
function* marked(schema: Json | undefined, reachable: boolean): Generator<[Json, boolean]> {
  if (isArray(schema)) for (const item of schema) yield* marked(item, false);
  if (!isObject(schema)) return;
  if (Object.hasOwn(schema, MARK)) yield [schema, reachable];
  for (const [keyword, value] of Object.entries(schema)) {
    if (DATA.includes(keyword)) continue;
    const parts = NAMED.includes(keyword) && isObject(value) ? Object.values(value) : [value];
    for (const part of parts) yield* marked(part, reachable && keyword === "properties");
  }
}

/** Why a client must reject a tool with this input schema. */
export function headerFault(inputSchema: Json | undefined): string | undefined {
  const seen = new Set<string>();
  for (const [schema, reachable] of marked(inputSchema, true)) {
    const name = textMember(schema, MARK);
    const its = `its ${MARK} ${quote(name)}`;
    if (!TOKEN.test(name)) return `${its} is not a header's name`;
    if (!reachable || schema === inputSchema) return `${its} is not on a property that \`properties\` alone leads to`;
    if (!MIRRORED_TYPES.includes(textMember(schema, "type"))) return `${its} is not on a string, integer or boolean`;
    if (seen.has(name.toLowerCase())) return `${its} is used twice`;
    seen.add(name.toLowerCase());
  }
  return undefined;
}
