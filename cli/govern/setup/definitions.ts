import type { JsonObject } from "../../core/json/value.ts";
import { jsonTypeOf } from "./config.ts";
import type { CommandEntry, Parameter } from "./shape.ts";

const PATH_HELP: Partial<Record<Parameter["type"], string>> = {
  path: "An existing file, relative to the project",
  "new-path": "A file that does not exist yet, relative to the project",
};

const OUTPUT = {
  exitCode: { type: ["integer", "null"] },
  stdout: { type: "string" },
  stderr: { type: "string" },
  truncated: { type: "boolean" },
};

function propertyFor(parameter: Parameter): JsonObject {
  const description = PATH_HELP[parameter.type];
  return {
    type: jsonTypeOf(parameter),
    ...(parameter.enum && { enum: parameter.enum }),
    ...(description && { description }),
  };
}

export function commandDefinition(name: string, { description, params, tier }: CommandEntry): JsonObject {
  return {
    name,
    ...(description && { description }),
    inputSchema: {
      type: "object",
      properties: Object.fromEntries(params.map((parameter) => [parameter.name, propertyFor(parameter)])),
      required: params.filter(({ flag, required }) => !flag || required).map((parameter) => parameter.name),
      additionalProperties: false,
    },
    outputSchema: { type: "object", properties: OUTPUT, required: Object.keys(OUTPUT) },
    annotations: { readOnlyHint: tier === "readonly" },
  };
}
