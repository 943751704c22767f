import { didYouMean } from "../../core/diagnostic/nearest.ts";
import { quote } from "../../core/diagnostic/text.ts";
import { arrayIndex } from "../../core/json/pointer.ts";
import { isArray, isObject, type Json, type JsonObject, member } from "../../core/json/value.ts";
import type { Tool } from "../setup/setup.ts";
import { declaredArguments } from "./names.ts";

const FACTS = ["tool", "tier", "approved", "arguments", "decimal", "supplied", "segments", "caller"];
const NO_PARTS = "that value has no parts";

function mayBe(schema: Json | undefined, ...wanted: string[]): boolean {
  const type = member(schema, "type");
  return type === undefined || (isArray(type) ? type : [type]).some((one) => wanted.includes(String(one)));
}

/** The schema at `tokens`: undefined if it says nothing of that place, and false if it rules the place out. */
function schemaAt(schema: Json | undefined, [token, ...rest]: readonly string[]): Json | undefined {
  if (token === undefined || !isObject(schema)) return schema;
  const [inArray, inObject] = [arrayIndex(token) >= 0 && mayBe(schema, "array"), mayBe(schema, "object")];
  if (inArray) return inObject || schema.prefixItems ? undefined : schemaAt(schema.items, rest);
  if (!inObject) return false;
  const others = schema.patternProperties ? undefined : schema.additionalProperties;
  return schemaAt(member(schema.properties, token) ?? others, rest);
}

function pathArguments({ entry }: Tool): readonly string[] {
  return "argv" in entry
    ? entry.params.filter(({ type }) => type.endsWith("path")).map(({ name }) => name)
    : entry.paths;
}

function argumentObstacle(
  tool: Tool,
  declared: JsonObject,
  fact: string,
  name: string,
  rest: readonly string[],
): string | undefined {
  const open = "server" in tool.entry && tool.entry.additionalProperties;
  if (open && !Object.hasOwn(declared, name) && (fact === "arguments" || fact === "decimal")) return undefined;
  if (!Object.hasOwn(declared, name))
    return didYouMean(name, Object.keys(declared)) ?? `there is no argument ${quote(name)}`;
  if (fact === "supplied") return rest.length > 0 ? NO_PARTS : undefined;
  if (fact === "segments") {
    if (!pathArguments(tool).includes(name)) return `${quote(name)} is not declared as a path`;
    const fits =
      rest.length <= (mayBe(declared[name], "array") ? 2 : 1) && rest.every((token) => arrayIndex(token) >= 0);
    return fits ? undefined : "segments are numbered from 0";
  }
  const schema = schemaAt(declared[name], rest);
  if (schema === false) return "the tool's schema has no such member";
  const numeric = fact !== "decimal" || mayBe(schema, "number", "integer", "array", "object");
  return numeric ? undefined : "`decimal` mirrors only numbers; read it under /arguments";
}

/** Why no call of the tool has a fact at this pointer. Undefined if one may, or if the tool is not pinned yet. */
export function supplyObstacle(tool: Tool, [fact, name, ...rest]: readonly string[]): string | undefined {
  if (fact === undefined) return undefined;
  if (!FACTS.includes(fact)) return didYouMean(fact, FACTS) ?? `the facts of a call are ${FACTS.join(", ")}`;
  if (name === undefined) return undefined;
  if (fact === "caller" && name === "claims") return undefined;
  if (fact === "caller")
    return ["subject", "authority"].includes(name) && rest.length === 0
      ? undefined
      : "a caller has `subject`, `authority` and `claims`";
  if (["tool", "tier", "approved"].includes(fact)) return NO_PARTS;
  return tool.definition && argumentObstacle(tool, declaredArguments(tool.definition), fact, name, rest);
}
