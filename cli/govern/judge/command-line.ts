import { ok, type Result } from "../../core/diagnostic/result.ts";
import { quote } from "../../core/diagnostic/text.ts";
import { type Json, type JsonObject, member } from "../../core/json/value.ts";
import { deny } from "../denial.ts";
import { jsonTypeOf } from "../setup/config.ts";
import type { CommandEntry, Parameter } from "../setup/shape.ts";
import { decimalOf, isNumber } from "./numbers.ts";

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

function wordFor(value: Json): string {
  return (isNumber(value) && decimalOf(value)) || String(value);
}

/** The exact argv for arguments that fit the command's schema. No value can become a flag. */
export function commandLine({ argv, params }: CommandEntry, given: JsonObject): Result<string[]> {
  const [flags, positionals]: [string[], string[]] = [[], []];
  for (const { name, flag } of params) {
    const value = member(given, name);
    if (value === undefined || (flag && value === false)) continue;
    const word = wordFor(value);
    if (word.includes("\0")) return deny("ARGUMENTS", `${quote(name)} must not hold a NUL character`);
    if (!flag && word.startsWith("-")) return deny("ARGUMENTS", `${quote(name)} must not start with \`-\``);
    if (flag) flags.push(value === true ? `--${name}` : `--${name}=${word}`);
    else positionals.push(word);
  }
  return ok([...argv, ...flags, ...(positionals.length > 0 ? ["--", ...positionals] : [])]);
}
