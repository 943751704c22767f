import { didYouMean } from "../../core/diagnostic/nearest.ts";
import type { Failure } from "../../core/diagnostic/result.ts";
import { quote } from "../../core/diagnostic/text.ts";
import { pointerTo, select } from "../../core/json/pointer.ts";
import { isArray, isObject, type Json, type JsonObject, member, textMember } from "../../core/json/value.ts";
import { foldCase } from "../../protocol/jsonrpc/members.ts";
import { deny } from "../denial.ts";

type Schemas = readonly (Json | undefined)[];

/** With the schemas that these bring in by composition, or by a `$ref` into `root`. */
function expanded(root: Json, schemas: Schemas): Schemas {
  const all = new Set(schemas);
  for (const schema of all) {
    const reference = textMember(schema, "$ref");
    if (/^#(?:\/|$)/.test(reference)) all.add(select(root, reference.slice(1)));
    for (const keyword of ["allOf", "anyOf", "oneOf"]) {
      const parts = member(schema, keyword);
      for (const part of isArray(parts) ? parts : []) all.add(part);
    }
  }
  return [...all].filter(isObject);
}

function propertiesOf(schemas: Schemas): JsonObject {
  const lists = schemas.map((schema) => member(schema, "properties")).filter(isObject);
  return Object.fromEntries(lists.flatMap((properties) => Object.entries(properties)));
}

export function declaredArguments({ inputSchema = null }: JsonObject): JsonObject {
  return propertiesOf(expanded(inputSchema, [inputSchema]));
}

/** Go and .NET servers match names whatever their case, so they would read a member that no pack has looked at. */
function twinFault(root: Json, schemas: Schemas, value: Json, at: readonly string[]): Failure | undefined {
  if (!isArray(value) && !isObject(value)) return undefined;
  const here = expanded(root, schemas);
  const declared = propertiesOf(here);
  const spellings = new Map(Object.keys(declared).map((name) => [foldCase(name), name]));
  const items = here.flatMap((schema) => [member(schema, "items"), member(schema, "prefixItems")].flat());
  for (const [name, part] of Object.entries(value)) {
    if (isObject(value) && !Object.hasOwn(declared, name)) {
      const twin = spellings.get(foldCase(name));
      if (twin !== undefined)
        return deny("ARGUMENTS", `${quote(pointerTo([...at, name]))} differs from ${quote(twin)} only in case`);
      spellings.set(foldCase(name), name);
    }
    if (typeof part !== "object") continue;
    const inner = isArray(value)
      ? items
      : here.map((schema) => member(member(schema, "properties"), name) ?? member(schema, "additionalProperties"));
    const fault = twinFault(root, inner, part, [...at, name]);
    if (fault) return fault;
  }
  return undefined;
}

/** `open` leaves undeclared arguments to the schema's own `additionalProperties`. */
export function namesFault(definition: JsonObject, given: JsonObject, open = false): Failure | undefined {
  const declared = declaredArguments(definition);
  const stray = Object.keys(given).find((name) => !Object.hasOwn(declared, name));
  if (stray !== undefined && !open)
    return deny("ARGUMENTS", `the tool has no argument ${quote(stray)}`, didYouMean(stray, Object.keys(declared)));
  return twinFault(definition.inputSchema ?? null, [definition.inputSchema], given, []);
}
