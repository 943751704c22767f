import { printableJson } from "../../core/diagnostic/escape.ts";
import type { TypesReport } from "../../operations/spec/types.ts";
import type { Formats } from "../formats.ts";

export const formats: Formats<TypesReport> = {
  human: ({ typescript }) => typescript,
  others: {
    typescript: ({ typescript }) => typescript,
    "json-schema": ({ jsonSchema }) => `${printableJson(JSON.stringify(jsonSchema, null, 2))}\n`,
  },
};
