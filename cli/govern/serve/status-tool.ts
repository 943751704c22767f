import { ok } from "../../core/diagnostic/result.ts";
import { stringify } from "../../core/json/stringify.ts";
import { isObject, type Json, type JsonObject } from "../../core/json/value.ts";
import { deny } from "../denial.ts";
import { STATUS_TOOL } from "../setup/shape.ts";
import type { Catalog } from "../tools/catalog.ts";
import { type Passage, voided } from "./gate.ts";

export const STATUS_DEFINITION: JsonObject = {
  name: STATUS_TOOL,
  description:
    "Checks the servers behind the governor now. Gives each one's source, state and time of check, and says why a tool is hidden.",
  inputSchema: { type: "object", properties: {}, additionalProperties: false },
  annotations: { readOnlyHint: true },
};

export function statusPassage(catalog: Catalog, given: Json): Passage {
  if (!isObject(given) || Object.keys(given).length > 0)
    return voided(deny("ARGUMENTS", "the tool takes no arguments"));
  return {
    verdict: "SEAL",
    async send() {
      await catalog.check();
      const status = catalog.status();
      return ok({ result: { content: [{ type: "text", text: stringify(status) }], structuredContent: status } });
    },
  };
}
