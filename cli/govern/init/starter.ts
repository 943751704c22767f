import { select } from "../../core/json/pointer.ts";
import { isArray, isObject, type Json, member, textMember } from "../../core/json/value.ts";

export const STARTER_TABLE = `# Agent

May this tool call run?

Rows are tried from the top, and the first that fits decides. Only the outcome \`run\` lets a call through. A call that
would run once it is approved waits for a person, which is how every tool starts.

To let a tool run at once, add a row at the top with its name in quotes, \`-\` for \`approved\`, and the outcome \`run\`.
To forbid one, give that row the outcome \`refuse\`. The agent is told the words under \`Why\`.

## Inputs

| Input    | Type    |
|----------|---------|
| tool     | text    |
| approved | boolean |

## Decision (first)

| Rule     | tool | approved | -> outcome | Why                              |
|----------|------|----------|------------|----------------------------------|
| approved | -    | true     | run        | A person has approved this call. |
| ask      | -    | -        | ask        | This tool needs a person.        |
`;

const DEEPEST = 8;
const MOST_ITEMS = 8;
const TEXT_BY_FORMAT: ReadonlyMap<string, string> = new Map([
  ["uri", "https://example.com/"],
  ["url", "https://example.com/"],
  ["email", "someone@example.com"],
  ["date", "2026-01-01"],
  ["date-time", "2026-01-01T00:00:00Z"],
]);

function firstOf(value: Json | undefined): Json | undefined {
  return isArray(value) ? value[0] : value;
}

/** A small value that probably fits the schema. Whoever uses it must check that it does. */
export function exampleFor(root: Json, schema: Json | undefined = root, depth = 0): Json {
  if (!isObject(schema) || depth > DEEPEST) return "example";
  const inner = (part: Json | undefined): Json => exampleFor(root, part ?? null, depth + 1);
  const given = schema.const ?? firstOf(schema.enum);
  if (given !== undefined) return given;
  const reference = textMember(schema, "$ref");
  if (reference.startsWith("#/")) return inner(select(root, reference.slice(1)));
  const alternative = firstOf(schema.anyOf ?? schema.oneOf ?? schema.allOf);
  if (schema.type === undefined && alternative !== undefined) return inner(alternative);
  switch (firstOf(schema.type)) {
    case "object": {
      const names = isArray(schema.required) ? schema.required.map(String) : [];
      return Object.fromEntries(names.map((name) => [name, inner(member(schema.properties, name))]));
    }
    case "array": {
      const length = typeof schema.minItems === "number" ? Math.min(schema.minItems, MOST_ITEMS) : 0;
      return Array.from({ length }, () => inner(schema.items));
    }
    case "number":
    case "integer":
      return schema.minimum ?? 1;
    case "boolean":
      return false;
    default:
      return TEXT_BY_FORMAT.get(textMember(schema, "format")) ?? "example";
  }
}
