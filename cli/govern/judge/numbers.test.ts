import { expect, test } from "bun:test";
import { exact } from "../testing/project.ts";
import { decimalOf, mirrorOf } from "./numbers.ts";
import { argumentsFault } from "./schema.ts";

test.each([
  ["500", "500"],
  ["-0.0", "0"],
  ["12.50", "12.5"],
  ["1e21", `1${"0".repeat(21)}`],
  ["-1.5E-7", "-0.00000015"],
  ["0.25", "0.25"],
  ["9007199254740993", "9007199254740993"],
  ["1e99", `1${"0".repeat(99)}`],
  ["1e100", undefined],
  ["1e-100", undefined],
  ["1e99999999999999999999", undefined],
])("%s is the decimal %s", (token, decimal) => {
  expect(decimalOf(exact(token))).toBe(decimal);
});

test("the mirror holds numbers only, each at its own pointer", () => {
  const given = exact('{"a":1,"text":"2","deep":{"list":["x",3.0,{"b":4}],"none":[true]},"__proto__":5}');
  expect(JSON.stringify(mirrorOf(given))).toBe('{"a":"1","deep":{"list":[null,"3",{"b":"4"}]},"__proto__":"5"}');
});

test.each([
  [{ type: "integer" }, "9007199254740993", true],
  [{ type: "integer", minimum: 1 }, "2.0", true],
  [{ type: "integer" }, "1.00000000000000000001", false],
  [{ type: "integer" }, "9007199254740993.5", false],
  [{ maximum: 100 }, "100.00000000000000000001", false],
  [{ maximum: 100 }, "99.99999999999999999999", true],
  [{ minimum: -100 }, "-100.00000000000000000001", false],
  [{ maximum: 9007199254740992 }, "9007199254740993", false],
  [{ enum: [9007199254740992] }, "9007199254740993", false],
  [{ type: "number" }, '"5"', false],
  [{}, "[1e100]", false],
  [{ type: "object", required: ["constructor"] }, "{}", false],
])("under %j, is %s valid? %p", (schema, text, valid) => {
  const definition = { inputSchema: { type: "object", properties: { n: schema } } };
  expect(argumentsFault(definition, exact(`{"n":${text}}`)) === undefined).toBe(valid);
});

test.each(["extra", "constructor", "__proto__"])("the undeclared argument %s is refused by an open schema", (name) => {
  const fault = argumentsFault({ inputSchema: { type: "object", properties: {} } }, exact(`{"${name}":1}`));
  expect(fault.refusal.message).toBe(`the tool has no argument \`${name}\``);
});

test("a remote $ref is not fetched, and nothing is valid under it", async () => {
  const asked = [];
  using server = Bun.serve({ hostname: "127.0.0.1", port: 0, fetch: ({ url }) => Response.json(asked.push(url) > 0) });
  const definition = { inputSchema: { type: "object", properties: { n: { $ref: `${server.url}schema` } } } };
  expect(argumentsFault(definition, { n: 1 }).refusal.message).toContain("cannot be applied");
  await fetch(server.url);
  expect(asked).toEqual([server.url.href]);
});

test("an argument may be declared through composition", () => {
  const $defs = { base: { properties: { a: { type: "string" } }, required: ["a"] } };
  const definition = { inputSchema: { $defs, allOf: [{ $ref: "#/$defs/base" }, { properties: { b: {} } }] } };
  expect(argumentsFault(definition, { a: "x", b: 1 })).toBeUndefined();
  expect(argumentsFault(definition, { a: "x", c: 1 }).refusal.message).toContain("no argument `c`");
});
