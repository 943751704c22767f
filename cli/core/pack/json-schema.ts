import { isArray, isObject, type Json, type JsonObject, member, textMember } from "../json/value.ts";
import { packShape } from "./structure/document.ts";
import { implies } from "./structure/object.ts";
import type { Dialect, SchemaWriter } from "./structure/shape.ts";
import { isAtLeast, type SpecVersion } from "./versions.ts";

const DEFINITIONS = "#/$defs/";

interface Written {
  readonly root: JsonObject;
  readonly definitions: JsonObject;
}

function write(dialect: Dialect): Written {
  const definitions: Record<string, JsonObject> = {};
  const writer: SchemaWriter = {
    ...dialect,
    define(name, definition) {
      if (!Object.hasOwn(definitions, name)) {
        // Taking the name first lets a condition refer to itself.
        definitions[name] = {};
        definitions[name] = definition();
      }
      return { $ref: DEFINITIONS + name };
    },
  };
  return { root: packShape.schema(writer), definitions };
}

/** The maxima in which `base` is stricter than `extended`, each at its place in the document. */
function stricter(base: Written, extended: Written): JsonObject {
  const difference = (tight: Json | undefined, loose: Json | undefined, open: readonly string[]): Json | undefined => {
    const name = textMember(tight, "$ref").slice(DEFINITIONS.length);
    if (name !== "") {
      return open.includes(name)
        ? undefined
        : difference(base.definitions[name], extended.definitions[name], [...open, name]);
    }
    if (isArray(tight) && isArray(loose)) {
      const branches = tight.flatMap((branch, index) => difference(branch, loose[index], open) ?? []);
      return branches.length > 0 ? branches : undefined;
    }
    if (!isObject(tight)) return tight === loose ? undefined : tight;
    const keywords = Object.keys(tight).flatMap((keyword) => {
      const changed = difference(tight[keyword], member(loose, keyword), open);
      return changed === undefined ? [] : [[keyword, changed] as const];
    });
    const type = textMember(tight, "type");
    return keywords.length > 0 ? { ...(type && { type }), ...Object.fromEntries(keywords) } : undefined;
  };
  return difference(base.root, extended.root, []) as JsonObject;
}

export function packSchemaId(version: SpecVersion): string {
  return `urn:jpack:schema:pack:${version}`;
}

/** JSON Schema (2020-12) for the structural layer of one Core version, both profiles included. */
export function packSchema(version: SpecVersion): JsonObject {
  const extended = write({ version, profile: "extended" });
  const notExtended = { properties: { profile: { const: "base" } } };
  return {
    $schema: "https://json-schema.org/draft/2020-12/schema",
    $id: packSchemaId(version),
    title: `Judgment Pack, Core ${version}`,
    description: "The structure of a pack, as jpack checks it. Formats must be asserted. References are not checked.",
    ...extended.root,
    ...(isAtLeast(version, "0.3.0") && implies(notExtended, stricter(write({ version, profile: "base" }), extended))),
    $defs: extended.definitions,
  };
}
