import { describe, expect, test } from "bun:test";
import fc from "fast-check";
import { parseExactly } from "./exact-parser.ts";
import { Fault } from "./fault.ts";
import { JSON_LIMITS, MIB } from "./limits.ts";
import { locator } from "./locate.ts";
import { parseQuickly, readJson, readSavedJson } from "./read.ts";
import { sourceFromText } from "./source.ts";
import { equalityKey, minify, stringify } from "./stringify.ts";
import { damagedJsonText, jsonText } from "./testing/arbitrary.ts";

const read = (text, limits) => readJson(sourceFromText("a.json", text), limits);
const RUNS = Number(process.env.JPACK_FUZZ_RUNS ?? 3000);

test.each([1, 2])(
  "the fast path never disagrees with the exact parser (seed %d)",
  (seed) => {
    let taken = 0;
    const limits = fc.constantFrom(
      JSON_LIMITS,
      { depth: 2, nodes: 5, tokenBytes: 16 },
      { depth: 1, nodes: 4, tokenBytes: 16, rows: 2 },
    );
    const agrees = fc.property(fc.oneof(jsonText, damagedJsonText), limits, (text, limit) => {
      const quick = parseQuickly(Buffer.from(text), text, limit);
      if (quick === undefined) return;
      taken++;
      const exact = parseExactly(text, limit);
      expect(exact).not.toBeInstanceOf(Fault);
      expect(stringify(quick)).toBe(stringify(exact));
    });
    fc.assert(agrees, { seed, numRuns: RUNS });
    expect(taken).toBeGreaterThan(RUNS / 10);
  },
  600_000,
);

test("the exact parser accepts nothing that JSON.parse refuses, and reads the same values", () => {
  const agrees = fc.property(fc.oneof(jsonText, damagedJsonText), (text) => {
    const exact = parseExactly(text, JSON_LIMITS);
    if (!(exact instanceof Fault)) expect(JSON.parse(stringify(exact))).toEqual(JSON.parse(text));
    else if (exact.kind === "syntax" && !exact.message.includes("surrogate")) expect(() => JSON.parse(text)).toThrow();
  });
  fc.assert(agrees, { seed: 3, numRuns: RUNS });
}, 600_000);

describe("numbers", () => {
  test("keep their spelling", () => {
    const text = '{"a":[1.10,-0,1e2,9007199254740993,0.0000001,1E400,0.5,12]}';
    expect(stringify(read(text).value)).toBe(text);
  });

  test.each([
    ["1", "10e-1", true],
    ["0", "-0.0e999999999999999999999", true],
    ["9007199254740993", "9007199254740992", false],
    ["1e1000000000000000000", "10e999999999999999999", true],
    ["0.1e-999999999999999999", "1e-1000000000000000000", true],
    ["0.01e1000000000000000000", "1e999999999999999998", true],
    ["1e1000000000000000000", "1e1000000000000000001", false],
  ])("%s and %s are equal: %p", (a, b, same) => {
    expect(equalityKey(read(a).value) === equalityKey(read(b).value)).toBe(same);
  });
});

describe("faults", () => {
  test.each([
    ['{\n  "a": [1,\n  ]\n}', "3:3", "remove the comma after the last item"],
    ['{"a": 1,\r\n "\\u0061": 2}', "2:2", "keep one of them"],
    ['{"é😀": True}', "1:8", "write true, false or null in lower case"],
    ['["\\ud800"]', "1:2", "write the whole character"],
    ["\ufeff{}", "1:1", "save it as UTF-8 without a byte-order mark"],
  ])("%p is placed at %s", (text, place, hint) => {
    const { location, ...refusal } = read(text).refusal;
    expect([`${location.line}:${location.column}`, refusal.hint]).toEqual([place, hint]);
  });

  test.each([
    ["DEPTH", 128, (size) => "[".repeat(size) + "]".repeat(size)],
    ["NODE", 250_000, (size) => `[${Array(size - 1).fill(0)}]`],
    ["STRING", MIB, (size) => `"${"é".repeat(MIB / 2)}${"a".repeat(size - MIB)}"`],
    ["NUMBER", MIB, (size) => "1".repeat(size)],
  ])("the %s limit allows its own value and no more", (name, limit, make) => {
    expect(read(make(limit)).ok).toBe(true);
    expect(read(make(limit + 1)).refusal.code).toBe(`JPS-RESOURCE-${name}-LIMIT`);
  });

  test.each([
    ['{"a":1.}', "/a"],
    ['{"a":[1 2]}', "/a/1"],
    ['{"a":[1}', "/a"],
    ['{"a":1} x', ""],
  ])("%p is blamed on %p", (text, pointer) => {
    expect(read(text).pointer).toBe(pointer);
  });

  test("in a file of rows, values are counted for each row", () => {
    const limits = { ...JSON_LIMITS, nodes: 4, rows: 3 };
    const rows = (count, row) => read(`{"cases":[${Array(count).fill(row)}]}`, limits);
    expect([rows(3, "[1,2,3]").ok, rows(4, "[1]").kind, rows(1, "[1,2,3,4]").kind]).toEqual([true, "rows", "nodes"]);
  });
});

test("a saved file may have a byte-order mark, in UTF-8 or UTF-16", () => {
  const little = Buffer.from('\ufeff{"a":"é"}', "utf16le");
  for (const bytes of [Buffer.from('\ufeff{"a":"é"}'), little, Buffer.from(little).swap16()]) {
    expect(readSavedJson({ name: "a.json", bytes }).value).toEqual({ a: "é" });
  }
});

test("a pointer is placed at its value, its name, or its nearest ancestor", () => {
  const locate = locator(sourceFromText("a.json", '{\n  "a/b": [1, {"c": "]"}, true]\n}'));
  const places = [locate("/a~1b/2"), locate("/a~1b/1/c", "name"), locate("/a~1b/1/missing")];
  expect(places.map(({ line, column, excerpt }) => [line, column, excerpt.length])).toEqual([
    [2, 26, 4],
    [2, 15, 3],
    [2, 14, 1],
  ]);
});

test("minifying keeps order, escapes and spellings", () => {
  expect(minify('{ "2": "a \\" \\u0062",\n "1": 1.50 }')).toBe('{"2":"a \\" \\u0062","1":1.50}');
});
