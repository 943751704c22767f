import { expect, test } from "bun:test";
import fc from "fast-check";
import { ExactNumber } from "./exact-number.ts";
import { stringify, stringifyInPieces } from "./stringify.ts";

const long = (item, length) => Array.from({ length }, () => item);

test("the pieces of a value join to its whole text", () => {
  const item = fc.oneof(fc.jsonValue({ maxDepth: 2 }), fc.constant(new ExactNumber("1.10")));
  const agrees = fc.property(item, fc.constantFrom(0, 256, 257, 512, 600), fc.boolean(), (each, length, indent) => {
    const rows = long(each, length);
    const value = { none: undefined, packs: [{ rows, after: each }, undefined, [rows]], empty: {} };
    expect([...stringifyInPieces(value, { indent })].join("")).toBe(stringify(value, { indent }));
  });
  fc.assert(agrees, { seed: 1, numRuns: 40 });
});

test("no piece holds the whole of a long list", () => {
  const pieces = [...stringifyInPieces({ packs: [{ rows: long("row", 10_000) }] }, {})];
  expect(Math.max(...pieces.map(({ length }) => length))).toBeLessThan(2000);
});
