import type { JsonObject } from "../../json/value.ts";

const DEFINITIONS = { type: "object", additionalProperties: { anyOf: [{ type: "string" }, { type: "object" }] } };

/** For editors. The validator checks the extension in its semantic layer, where it can say more. */
export const FACTS_SCHEMA: JsonObject = {
  description: "Typed inputs, formulas and outputs. It must be listed in metadata.requiredExtensions.",
  type: "object",
  required: ["version"],
  additionalProperties: false,
  properties: {
    version: { const: "1" },
    dialect: { const: "dmn", description: "Computes as DMN does, where that differs." },
    inputs: {
      description: "Each name is a dotted path, with [] for a list's items, or a JSON Pointer.",
      type: "object",
      additionalProperties: {
        description: "A type, and optionally its domain.",
        type: "string",
        pattern: "^\\s*(?:text|boolean|integer|decimal|date|date-time)(?![A-Za-z-])",
        examples: ["text", "boolean", "integer [1..20]", "decimal >= 0", "date", "date-time"],
      },
    },
    formulas: { description: "Each is a formula or a table. Rules read it as the fact /<name>.", ...DEFINITIONS },
    conditions: { description: "Formulas that only rules read.", ...DEFINITIONS },
    outputs: {
      description: "The formulas whose values come with an outcome.",
      type: "array",
      items: { type: "string" },
      uniqueItems: true,
    },
  },
};
