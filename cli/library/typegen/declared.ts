// The types of a pack with `jpack.facts`: what it admits, and what it gives back.
import type { FactsExtension, Input, InputRecord, InputTree } from "../../core/formula/extension.ts";
import type { Checked } from "../../core/formula/syntax.ts";
import type { Type } from "../../core/formula/type.ts";
import { DECIMAL } from "../../core/json/decimal.ts";
import { pointerTo } from "../../core/json/pointer.ts";
import type { JsonObject } from "../../core/json/value.ts";
import { listedTexts } from "../../core/pack/fact-uses.ts";
import { block, comment, literal, property, propertyKey } from "./syntax.ts";

const DECIMAL_STRING = { type: "string", pattern: DECIMAL.source };
const NULL = { type: "null" };

const INPUT_TYPES: Readonly<
  Record<Input["type"], { readonly typeScript: string; readonly schema: readonly JsonObject[] }>
> = {
  text: { typeScript: "string", schema: [{ type: "string" }] },
  boolean: { typeScript: "boolean", schema: [{ type: "boolean" }] },
  integer: {
    typeScript: "number | DecimalString",
    schema: [{ type: "integer" }, { type: "string", pattern: "^-?(?:0|[1-9][0-9]*)(?:\\.0+)?$" }],
  },
  decimal: { typeScript: "number | DecimalString", schema: [{ type: "number" }, DECIMAL_STRING] },
  date: { typeScript: "string", schema: [{ type: "string", format: "date" }] },
  "date-time": { typeScript: "string", schema: [{ type: "string", format: "date-time" }] },
};

/** The inputs that are left to the caller, when edges feed these pointers. */
export function unfedInputs({ members }: InputRecord, fed: readonly string[] = [], at = ""): InputRecord {
  const left = [...members].flatMap(([name, tree]): [string, InputTree][] => {
    const pointer = at + pointerTo([name]);
    if (fed.includes(pointer)) return [];
    if (tree.kind !== "record") return [[name, tree]];
    const inner = unfedInputs(tree, fed, pointer);
    return inner.members.size > 0 ? [[name, inner]] : [];
  });
  return { kind: "record", members: new Map(left) };
}

export function inputsType(tree: InputTree): string {
  switch (tree.kind) {
    case "input":
      return listedTexts(tree.input)?.map(literal).join(" | ") ?? INPUT_TYPES[tree.input.type].typeScript;
    case "list":
      return `readonly (${inputsType(tree.item)} | null)[]`;
    case "record": {
      const lines = [...tree.members].flatMap(([name, member]) => [
        ...(member.kind === "input" ? [comment(member.input.declaration)] : []),
        property(name, `${inputsType(member)} | null`),
      ]);
      return lines.length > 0 ? block(lines) : "object";
    }
  }
}

function optionalInput(tree: InputTree): JsonObject {
  if (tree.kind !== "input") return { anyOf: [inputsSchema(tree), NULL] };
  const listed = listedTexts(tree.input);
  const choices = listed ? [{ type: "string", enum: listed }] : INPUT_TYPES[tree.input.type].schema;
  return { description: tree.input.declaration, anyOf: [...choices, NULL] };
}

/** A range is only described: JSON Schema cannot hold a decimal string to one. */
export function inputsSchema(tree: Exclude<InputTree, { kind: "input" }>): JsonObject {
  if (tree.kind === "list") return { type: "array", items: optionalInput(tree.item) };
  const members = Array.from(tree.members, ([name, member]) => [name, optionalInput(member)] as const);
  return { type: "object", properties: Object.fromEntries(members) };
}

/** Whether a value always comes out of some computation, and so is never `null` in an outcome. */
function isComputed(node: Checked, computed: ReadonlySet<string>, { dialect }: FactsExtension): boolean {
  const branches = [node];
  for (const branch of branches) {
    if (branch.kind === "if") branches.push(branch.whenTrue, branch.whenFalse);
    else if (branch.kind === "formula" ? !computed.has(branch.name) : mayBeNull(branch, dialect)) return false;
  }
  return true;
}

const NEVER_NULL: ReadonlySet<Checked["kind"]> = new Set([
  "input",
  "list",
  "record",
  "negate",
  "not",
  "missing",
  "arithmetic",
  "compare",
  "and",
  "or",
  "in",
  "some",
  "every",
  "for",
  "filter",
]);

function mayBeNull(node: Checked, dialect: FactsExtension["dialect"]): boolean {
  if (node.kind === "literal") return node.value === null;
  return node.kind === "call" ? dialect === "dmn" : !NEVER_NULL.has(node.kind);
}

function outputsOf(extension: FactsExtension): { name: string; type: Type; isNullable: boolean }[] {
  const computed = new Set(extension.tree.members.keys());
  for (const { name, body } of extension.formulas) if (isComputed(body, computed, extension)) computed.add(name);
  return extension.outputs.map((output) => ({ ...output, isNullable: !computed.has(output.name) }));
}

function valueType(type: Type, isNullable = true): string {
  const orNull = isNullable ? " | null" : "";
  switch (type.kind) {
    case "null":
      return "null";
    case "any":
      return "unknown";
    case "number":
      return `DecimalString${orNull}`;
    case "boolean":
      return `boolean${orNull}`;
    case "text":
    case "date":
    case "date-time":
    case "duration":
      return `string${orNull}`;
    case "list":
      return `readonly (${valueType(type.item)})[]${orNull}`;
    case "record":
      return (
        block(Array.from(type.members, ([name, own]) => `readonly ${propertyKey(name)}: ${valueType(own)};`)) + orNull
      );
  }
}

export function outputsType(extension: FactsExtension): string {
  const line = ({ name, type, isNullable }: ReturnType<typeof outputsOf>[number]): string =>
    `readonly ${propertyKey(name)}: ${valueType(type, isNullable)};`;
  return block(outputsOf(extension).map(line));
}

function objectSchema(members: readonly (readonly [string, JsonObject])[]): JsonObject {
  return { type: "object", properties: Object.fromEntries(members), required: members.map(([name]) => name) };
}

function valueSchema(type: Type): JsonObject {
  switch (type.kind) {
    case "null":
      return NULL;
    case "any":
      return {};
    case "number":
      return DECIMAL_STRING;
    case "boolean":
      return { type: "boolean" };
    case "text":
    case "duration":
      return { type: "string" };
    case "date":
    case "date-time":
      return { type: "string", format: type.kind };
    case "list":
      return { type: "array", items: nullable(type.item) };
    case "record":
      return objectSchema(Array.from(type.members, ([name, own]) => [name, nullable(own)] as const));
  }
}

function nullable(type: Type): JsonObject {
  return type.kind === "null" ? NULL : { anyOf: [valueSchema(type), NULL] };
}

export function outputsSchema(extension: FactsExtension): JsonObject {
  const outputs = outputsOf(extension);
  return objectSchema(
    outputs.map(({ name, type, isNullable }) => [name, isNullable ? nullable(type) : valueSchema(type)]),
  );
}
