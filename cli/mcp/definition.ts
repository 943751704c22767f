import type { Tool as Definition } from "@modelcontextprotocol/server";
import { type JsonSchema, toJsonSchema } from "@valibot/to-json-schema";
import * as v from "valibot";
import type { Argument, ServedTool } from "./tools.ts";

/** What any payload may hold. Only the envelope is required, because a refusal has little else. */
const COMMON = {
  outputVersion: v.string(),
  tool: v.looseObject({ name: v.string(), version: v.string() }),
  command: v.string(),
  status: v.string(),
  diagnostics: v.optional(v.array(v.looseObject({ code: v.string(), message: v.string() }))),
};

const EVALUATION_ERROR = v.optional(v.looseObject({ class: v.string(), phase: v.string() }));

/** Several model providers refuse a list of types, or null as one, and all of them take `anyOf`. */
function portable(schema: JsonSchema): JsonSchema {
  const { type, anyOf, items, ...rest } = schema;
  const inner = typeof items === "object" && !Array.isArray(items) ? { items: portable(items) } : {};
  const choices = Array.isArray(type) ? type.map((one): JsonSchema => ({ type: one })) : anyOf;
  if (choices === undefined) return { ...schema, ...inner };
  const kept = choices.filter((choice) => typeof choice === "object" && choice.type !== "null");
  return kept.length === 1 && typeof kept[0] === "object" ? { ...kept[0], ...rest } : { anyOf: kept, ...rest };
}

/** Without `$schema`, which clients of the two protocol eras would read differently. */
function jsonSchemaOf(schema: v.GenericSchema): JsonSchema {
  const { $schema: _, ...converted } = toJsonSchema(schema, { typeMode: "input", errorMode: "ignore" });
  return converted;
}

function argumentSchema({ schema, field }: Argument): JsonSchema {
  const help = field.toolHelp ?? field.help;
  if (!field.isDocument) return { ...portable(jsonSchemaOf(schema)), description: help };
  const description = `${help}. Send the JSON itself or its text in a string, never a file name.`;
  return { anyOf: [{ type: "string" }, { type: "object", additionalProperties: true }], description };
}

function outputSchema({ decides, output = {} }: ServedTool): JsonSchema {
  const members = Object.entries(output).map(([member, schema]) => [member, v.optional(schema)]);
  const refusal = decides ? { evaluationError: EVALUATION_ERROR } : {};
  return jsonSchemaOf(v.looseObject({ ...COMMON, ...refusal, ...Object.fromEntries(members) }));
}

function titleOf(name: string): string {
  const words = name.replace(/^experimental_/, "").replaceAll("_", " ");
  return words.charAt(0).toUpperCase() + words.slice(1);
}

/** A tool as `tools/list` shows it. */
export function definitionOf(tool: ServedTool): Definition {
  const { name, description } = tool;
  const all = [...tool.arguments.values()];
  const required = all.filter(({ field }) => field.required).map((argument) => argument.name);
  const inputSchema: object = {
    type: "object",
    additionalProperties: false,
    properties: Object.fromEntries(all.map((argument) => [argument.name, argumentSchema(argument)])),
    ...(required.length > 0 && { required }),
  };
  const readOnly = !tool.decides;
  return {
    name,
    title: titleOf(name),
    description,
    inputSchema: inputSchema as Definition["inputSchema"],
    outputSchema: outputSchema(tool) as Definition["outputSchema"],
    annotations: { readOnlyHint: readOnly, destructiveHint: false, idempotentHint: readOnly, openWorldHint: false },
  };
}
