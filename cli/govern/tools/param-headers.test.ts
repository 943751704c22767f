import { expect, test } from "bun:test";
import { exact } from "../testing/project.ts";
import { headerFault, headerMatches } from "./param-headers.ts";

test.each([
  ["42.0", "42", true],
  ["42", "42.0", true],
  ["0x2a", "42", false],
  ["9007199254740992", "9007199254740993", false],
  ["42.0", '"42"', false],
  ["true", "true", true],
  ["null", "null", false],
  ["=?base64?w6k=?=", '"é"', true],
  ["=?base64?w6k!?=", '"é"', false],
  ["é", '"é"', false],
])("the header %s for the argument %s: %p", (sent, value, matches) => {
  expect(headerMatches(sent, exact(value))).toBe(matches);
});

const mirrored = (name, type = "string") => ({ type, "x-mcp-header": name });

test.each([
  [{ a: mirrored("A"), b: { properties: { c: mirrored("C", "integer") } } }, undefined],
  [{ "x-mcp-header": { type: "string", default: mirrored("") } }, undefined],
  [{ a: mirrored("") }, "not a header's name"],
  [{ a: mirrored("A B") }, "not a header's name"],
  [{ a: mirrored("A", "number") }, "not on a string"],
  [{ a: mirrored("A"), b: mirrored("a") }, "used twice"],
  [{ a: { items: mirrored("A") } }, "alone leads to"],
  [{ a: { anyOf: [{ properties: { b: mirrored("A") } }] } }, "alone leads to"],
])("the properties %j have the fault %p", (properties, fault) => {
  expect(headerFault({ properties })).toEqual(fault && expect.stringContaining(fault));
});
