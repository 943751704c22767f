import { didYouMean } from "../../core/diagnostic/nearest.ts";
import { listed, quote } from "../../core/diagnostic/text.ts";
import type { Input, InputType } from "../../core/formula/extension.ts";
import { arrayIndex, pointerTo } from "../../core/json/pointer.ts";
import { isArray, isObject, type Json, type JsonObject, member } from "../../core/json/value.ts";
import { COMMON_FACTS, declarationsIn } from "../setup/fact-types.ts";
import type { Hook, Setup, Tool } from "../setup/setup.ts";
import { pathNames } from "./facts.ts";
import { declaredArguments } from "./names.ts";

const ARGUMENT_FACTS = ["arguments", "decimal", "supplied", "segments"];
const FACTS = ["tool", "tier", "approved", ...ARGUMENT_FACTS, "paths", "commands", "history", "now", "caller"];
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

function segmentsObstacle(
  { entry }: Tool | Hook,
  schema: Json | undefined,
  name: string,
  rest: readonly string[],
): string | undefined {
  if (!pathNames(entry).includes(name)) return `${quote(name)} is not declared as a path`;
  const fits = rest.length <= (mayBe(schema, "array") ? 2 : 1) && rest.every((token) => arrayIndex(token) >= 0);
  return fits ? undefined : "segments are numbered from 0";
}

/** Undefined for a hook, and for a tool that is not pinned yet. */
function argumentsOf(tool: Tool | Hook): JsonObject | undefined {
  return "definition" in tool && tool.definition ? declaredArguments(tool.definition) : undefined;
}

function argumentObstacle(tool: Tool | Hook, fact: string, name: string, rest: readonly string[]): string | undefined {
  const declared = argumentsOf(tool);
  const isOpen =
    "server" in tool.entry && tool.entry.additionalProperties && (fact === "arguments" || fact === "decimal");
  if (declared && !Object.hasOwn(declared, name) && !isOpen)
    return didYouMean(name, Object.keys(declared)) ?? `there is no argument ${quote(name)}`;
  if (fact === "supplied") return rest.length > 0 ? NO_PARTS : undefined;
  if (fact === "segments") return segmentsObstacle(tool, member(declared, name), name, rest);
  const schema = schemaAt(member(declared, name), rest);
  if (schema === false) return "the tool's schema has no such member";
  const numeric = fact !== "decimal" || mayBe(schema, "number", "integer", "array", "object");
  return numeric ? undefined : "`decimal` mirrors only numbers; read it under /arguments";
}

function callerObstacle({ config }: Setup, name: string, [claim]: readonly string[]): string | undefined {
  if (name !== "claims")
    return ["subject", "authority"].includes(name) && claim === undefined
      ? undefined
      : "a caller has `subject`, `authority` and `claims`";
  const isListed = claim === undefined ? config.http?.claims : config.http?.claims?.includes(claim);
  return isListed ? undefined : "list the claim in `http.claims`";
}

function historyObstacle({ counters }: Setup, name: string, rest: readonly string[]): string | undefined {
  const names = counters.map((counter) => counter.name);
  if (!names.includes(name)) return didYouMean(name, names) ?? `\`history\` has no counter ${quote(name)}`;
  return rest.length > 0 ? NO_PARTS : undefined;
}

/** Why no call of the tool has a fact at this pointer. Undefined if one may. */
export function supplyObstacle(setup: Setup, tool: Tool | Hook, tokens: readonly string[]): string | undefined {
  const [fact, name, ...rest] = tokens;
  if (fact === undefined) return undefined;
  if (!FACTS.includes(fact)) return didYouMean(fact, FACTS) ?? `the facts of a call are ${FACTS.join(", ")}`;
  if (name === undefined) return undefined;
  if (fact === "caller") return callerObstacle(setup, name, rest);
  if (fact === "history") return historyObstacle(setup, name, rest);
  if (ARGUMENT_FACTS.includes(fact)) return argumentObstacle(tool, fact, name, rest);
  const spelled = tokens
    .map((token) => (arrayIndex(token) >= 0 ? "[]" : `.${token}`))
    .join("")
    .slice(1);
  const own = COMMON_FACTS.map(([common]) => common).filter((common) => common.startsWith(`${fact}[`));
  if (own.length === 0) return NO_PARTS;
  return own.some((common) => `${common}.`.startsWith(`${spelled}.`) || common === `${spelled}[]`)
    ? undefined
    : `it holds ${listed(own.map(quote))}`;
}

/** Text may spell a number or a date. */
function accepts(declared: InputType, given: InputType): boolean {
  if (given === "decimal") return declared === "decimal" || declared === "integer";
  return given === "text"
    ? declared !== "boolean"
    : declared === given || (given === "date-time" && declared === "text");
}

/** Why a call's fact is not of the type, or not the list, that a pack declares. */
export function typeObstacle(tool: Tool | Hook, { steps, type }: Input): string | undefined {
  const spelled = steps
    .map((step) => (step === null ? "[]" : `.${step}`))
    .join("")
    .slice(1);
  if (steps[0] === "history" && (type === "boolean" || type.startsWith("date"))) return "a counter is a `decimal`";
  const schema = "definition" in tool ? tool.definition?.inputSchema : undefined;
  const given = [...COMMON_FACTS, ...declarationsIn(schema, "arguments")];
  const bare = (name: string): string => `${name.replaceAll("[]", "")}.`;
  const [name, own] =
    given.find(([other]) => bare(other) === bare(spelled)) ??
    given.find(([other]) => bare(other).startsWith(bare(spelled))) ??
    [];
  if (name === undefined || own === undefined || (name === spelled && accepts(type, own))) return undefined;
  return `a call has ${quote(name)}, of the type ${quote(own)}`;
}

/** The pointer to the list of the caller's in which these tokens pick one item, if they do. */
export function indexedList(tool: Tool | Hook, tokens: readonly string[]): string | undefined {
  const [fact = "", name = ""] = tokens;
  if (fact === "paths" || fact === "commands") return arrayIndex(name) >= 0 ? `/${fact}` : undefined;
  const position = tokens.findIndex((token, index) => index >= 2 && arrayIndex(token) >= 0);
  if (position < 0 || !["arguments", "decimal", "segments", "caller"].includes(fact)) return undefined;
  const schema = schemaAt(member(argumentsOf(tool), name), tokens.slice(2, position));
  // The segments of one path have a fixed meaning. Those of a list of paths are one level deeper.
  const isList = fact === "segments" ? tokens.length > 3 || member(schema, "type") === "array" : mayBe(schema, "array");
  return isList ? pointerTo(tokens.slice(0, position)) : undefined;
}
