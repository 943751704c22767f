import { printableJson } from "../core/diagnostic/escape.ts";
import { defineCommand } from "../door/command.ts";
import { document, text } from "../door/field.ts";
import type { Formats } from "../report/formats.ts";
import { generateTypes, type TypesReport } from "../workspace/types.ts";
import { configField } from "./fields.ts";

const fields = {
  pack: document({ argv: "[pack]", help: "A pack file, or the id of a pack or graph (default: all of the project's)" }),
  id: text({ argv: "--id <id>", help: "Only the pack, or the graph, with this id" }),
  config: configField,
};

const formats: Formats<TypesReport> = {
  human: ({ typescript }) => typescript,
  others: {
    typescript: ({ typescript }) => typescript,
    "json-schema": ({ jsonSchema }) => `${printableJson(JSON.stringify(jsonSchema, null, 2))}\n`,
  },
};

export const command = defineCommand({
  summary: "Print TypeScript types, or a JSON Schema, for the facts and answers of packs and graphs.",
  example: "jpack types --id refunds > refunds.ts",
  input: fields,
  run: generateTypes,
  formats,
});
