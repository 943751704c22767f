// Apart from facts.ts because it loads the JSON Schema validator, which a hook does not need.
import type { Result } from "../../core/diagnostic/result.ts";
import { isObject, type Json, type JsonObject } from "../../core/json/value.ts";
import { deny } from "../denial.ts";
import { type Hook, rootOf, type Setup, type Tool } from "../setup/setup.ts";
import { type Caller, type Prepared, pinnedDefinition, prepareHook, prepareValid } from "./facts.ts";
import { argumentsFault } from "./schema.ts";

const NOT_AN_OBJECT = deny("ARGUMENTS", "the arguments must be an object");

/** Checks a call's arguments against `definition`, resolves its paths, and derives the facts. */
export function prepare(
  setup: Setup,
  tool: Tool,
  definition: JsonObject,
  given: Json,
  caller: Caller,
): Result<Prepared> {
  if (!isObject(given)) return NOT_AN_OBJECT;
  const open = "server" in tool.entry && tool.entry.additionalProperties;
  return argumentsFault(definition, given, open) ?? prepareValid(setup, tool, definition, given, caller);
}

/** The same from the files alone, for a tool or a hook. */
export function prepareRehearsal(setup: Setup, governed: Tool | Hook, given: Json, caller: Caller): Result<Prepared> {
  if (!("definition" in governed))
    return isObject(given) ? prepareHook(setup, governed, given, caller, rootOf(setup, governed.entry)) : NOT_AN_OBJECT;
  const definition = pinnedDefinition(governed);
  return definition.ok ? prepare(setup, governed, definition.value, given, caller) : definition;
}
