import { expect, test } from "bun:test";
import { argumentsFault } from "./schema.ts";

const faultOf = (a, given, rest = {}) =>
  argumentsFault({ inputSchema: { type: "object", properties: { a }, ...rest } }, { a: given })?.refusal.message;

test.each([
  [{ pattern: "^\\d{3}\\-\\d\\_\\@$" }, "123-4_@", "123-4"],
  [{ pattern: "^[\\w-.]+$" }, "a-b.c", "a/b"],
  [{ pattern: "^[a\\-c\\]]\\\\d\\.\\p{L}$" }, "-\\d.é", "b\\d.é"],
  [{ patternProperties: { "^\\_": { type: "number" } } }, { _n: 1 }, { _n: "1" }],
  [{ minimum: 0, exclusiveMinimum: true }, 0.5, 0],
  [{ type: "string", format: "url" }, "http://localhost:3000", 1],
  [{ type: "object", example: { id: "x" }, "x-sample": { id: "x" } }, {}, 1],
  [{ properties: { default: { type: "number" } } }, { default: 1 }, { default: "1" }],
  [{ const: { default: 1 } }, { default: 1 }, {}],
])("the schema %j, as servers write it, admits %j and not %j", (schema, good, bad) => {
  for (const rest of [{}, { $schema: "http://json-schema.org/draft-04/schema#" }]) {
    expect(faultOf(schema, good, rest)).toBeUndefined();
    expect(faultOf(schema, bad, rest)).toContain("do not fit");
  }
});

test("what the validator would skip, or take minutes over, is refused", () => {
  const many = Array.from({ length: 5001 }, (_, index) => index);
  expect(faultOf({ $dynamicRef: "#n" }, 1)).toContain("`$dynamicRef` is not supported");
  expect(faultOf({ uniqueItems: true }, many)).toContain("the limit is 5000 items");
  expect(faultOf({ type: "array" }, many)).toBeUndefined();
});

test("a nested name that differs from another only in case is refused, unless the schema declares it", () => {
  const $defs = { line: { properties: { kind: {}, id: {}, ID: {} } } };
  const lines = { anyOf: [{ items: { $ref: "#/$defs/line" } }] };
  expect(faultOf(lines, [{ Kind: 1 }], { $defs })).toBe("`/a/0/Kind` differs from `kind` only in case");
  expect(faultOf(lines, [{ kind: 1, "\u212aind": 2 }], { $defs })).toContain("only in case");
  expect(faultOf({}, { amount: 1, AMOUNT: 9 })).toBe("`/a/AMOUNT` differs from `amount` only in case");
  expect(faultOf(lines, [{ id: 1, ID: 2, other: { Kind: null } }], { $defs })).toBeUndefined();
});
