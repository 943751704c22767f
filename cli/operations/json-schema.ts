import { toJsonSchema } from "@valibot/to-json-schema";
import type * as v from "valibot";
import type { JsonObject } from "../core/json/value.ts";

/** JSON Schema for what a valibot shape accepts. Its `check` actions have no counterpart, and are left out. */
export function jsonSchemaOf(shape: v.GenericSchema): JsonObject {
  return toJsonSchema(shape, { target: "draft-2020-12", typeMode: "input", ignoreActions: ["check"] }) as JsonObject;
}
