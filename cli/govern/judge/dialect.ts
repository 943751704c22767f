import { select } from "../../core/json/pointer.ts";
import { isArray, isObject, type Json, type JsonObject } from "../../core/json/value.ts";

/** Keywords whose members are schemas, under names that may look like keywords. */
const NAMED = ["properties", "patternProperties", "dependentSchemas", "dependencies", "$defs", "definitions"];
const DATA = ["const", "enum", "dependentRequired"];
/** The validator would read an `id` inside one of these as a schema's name. */
const ANNOTATION = /^(?:default|examples?|x-.*)$/;
const OLD_DIALECT = /^https?:\/\/json-schema\.org\/(?:draft-04\/)?schema#?$/;
const BOUNDS = { exclusiveMinimum: "minimum", exclusiveMaximum: "maximum" };

/** Most languages allow `\_` and `[\w-.]`. The validator compiles with the `u` flag, which does not. */
function unicodePattern(pattern: string): string {
  const escaped = (mark: string): string => `\\u{${mark.charCodeAt(0).toString(16)}}`;
  return pattern
    .replace(/\\./gs, (pair) => (/[ -/:-@[-`{-~]/.test(pair.charAt(1)) ? escaped(pair.charAt(1)) : pair))
    .replace(/\[[^\]]*\]/g, (set) => set.replace(/(?<=\\[dsw])-|-(?=\\[dsw])/gi, escaped));
}

function memberFor(schema: JsonObject, keyword: string, value: Json): [string, Json][] {
  if (keyword === "$dynamicRef") throw new Error("`$dynamicRef` is not supported");
  // `url` is no standard format, and the validator's test for it takes exponential time.
  if (ANNOTATION.test(keyword) || (keyword === "format" && value === "url")) return [];
  if (keyword === "$schema" && OLD_DIALECT.test(String(value)))
    return [[keyword, "http://json-schema.org/draft-07/schema#"]];
  if (keyword === "pattern" && typeof value === "string") return [[keyword, unicodePattern(value)]];
  if (Object.hasOwn(BOUNDS, keyword) && typeof value === "boolean") {
    const bound = schema[BOUNDS[keyword as keyof typeof BOUNDS]];
    return value && bound !== undefined ? [[keyword, bound]] : [];
  }
  if (!NAMED.includes(keyword) || !isObject(value)) return [[keyword, DATA.includes(keyword) ? value : adapted(value)]];
  const named = (name: string): string => (keyword === "patternProperties" ? unicodePattern(name) : name);
  return [[keyword, Object.fromEntries(Object.entries(value).map(([name, part]) => [named(name), adapted(part)]))]];
}

/** A schema as servers write them, in the form that the validator reads. Throws if part of it would go unchecked. */
export function adapted(schema: Json): Json {
  if (isArray(schema)) return schema.map(adapted);
  if (!isObject(schema)) return schema;
  return Object.fromEntries(Object.entries(schema).flatMap(([keyword, value]) => memberFor(schema, keyword, value)));
}

/** False where a client's validator would throw: at a `$ref` that leads nowhere, or a pattern that it cannot read. */
export function compiles(root: Json, part: Json = root): boolean {
  if (!isArray(part) && !isObject(part)) return true;
  const { $ref, pattern } = isObject(part) ? part : ({} as JsonObject);
  try {
    if (typeof pattern === "string") new RegExp(pattern, "u");
    if (typeof $ref === "string" && $ref !== "#")
      if (!$ref.startsWith("#/") || select(root, decodeURIComponent($ref.slice(1))) === undefined) return false;
  } catch {
    return false;
  }
  return Object.values(part).every((inner) => compiles(root, inner));
}
