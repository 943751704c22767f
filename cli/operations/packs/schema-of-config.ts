import { tokensOf } from "../../core/json/pointer.ts";
import type { JsonObject } from "../../core/json/value.ts";
import { implies } from "../../core/pack/structure/object.ts";
import { CONFIG_VERSIONS, ConfigShape, NOT_BUILT, SINCE } from "../../workspace/config.ts";
import { jsonSchemaOf } from "../json-schema.ts";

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
  return {
    $schema,
    $id: CONFIG_SCHEMA_ID,
    title: "jpack.json",
    ...shape,
    allOf: [...tooEarly, ...nonEmpty, ...unsupported],
  };
}
