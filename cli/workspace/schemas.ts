import { toJsonSchema } from "@valibot/to-json-schema";
import type * as v from "valibot";
import { FORMAT_VERSION } from "../core/graph/graph.ts";
import { GraphShape } from "../core/graph/read-graph.ts";
import { tokensOf } from "../core/json/pointer.ts";
import type { JsonObject } from "../core/json/value.ts";
import { implies } from "../core/pack/structure/object.ts";
import { CONFIG_VERSIONS, ConfigShape, NEED_CHAIN, NOT_BUILT, SINCE } from "./config.ts";

/** JSON Schema for what a valibot shape accepts. Its `check` actions have no counterpart, and are left out. */
export function jsonSchemaOf(shape: v.GenericSchema): JsonObject {
  return toJsonSchema(shape, { target: "draft-2020-12", typeMode: "input", ignoreActions: ["check"] }) as JsonObject;
}

export const NEWEST_CONFIG_VERSION = String(CONFIG_VERSIONS.at(-1));
export const CONFIG_SCHEMA_ID = `urn:judgmentpack:runtime:jpack-config:${NEWEST_CONFIG_VERSION}`;

/** A schema that applies `rule` at a pointer, where the token `*` stands for every member. */
function at(pointer: string, rule: JsonObject | false): JsonObject {
  const nest = (inner: JsonObject | false, token: string): JsonObject =>
    token === "*" ? { additionalProperties: inner } : { properties: { [token]: inner } };
  return tokensOf(pointer).reduceRight(nest, rule) as JsonObject;
}

export function configSchema(): JsonObject {
  const { $schema = "", ...shape } = jsonSchemaOf(ConfigShape);
  const tooEarly = SINCE.map(([pointer, since]) =>
    implies(
      at("/configVersion", { enum: CONFIG_VERSIONS.filter((version) => Number(version) < since) }),
      at(pointer, false),
    ),
  );
  const nonEmpty = ["/graphs", "/packs/*/facts/*", "/packs/*/evidence/*"].map((pointer) =>
    at(pointer, { minProperties: 1 }),
  );
  const unsupported = NOT_BUILT.map((pointer) => at(pointer, false));
  const isUnchained = at("/audit", { required: ["chain"], ...at("/chain", { const: false }) });
  const unchained = NEED_CHAIN.map((pointer) => implies(isUnchained, at(pointer, false)));
  return {
    $schema,
    $id: CONFIG_SCHEMA_ID,
    title: "jpack.json",
    ...shape,
    allOf: [...tooEarly, ...nonEmpty, ...unchained, ...unsupported],
  };
}

export const GRAPH_SCHEMA_ID = `urn:judgmentpack:runtime:jgraph:${FORMAT_VERSION}`;

export function graphSchema(): JsonObject {
  const { $schema = "", ...shape } = jsonSchemaOf(GraphShape);
  return { $schema, $id: GRAPH_SCHEMA_ID, title: "Judgment graph", ...shape };
}
