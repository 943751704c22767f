import { expect, test } from "bun:test";
import { loadPack } from "../evaluate/admit.ts";
import { evaluatorOf, fact, factsPack, rule } from "../evaluate/testing/packs.ts";
import { sourceFromText } from "../json/source.ts";
import { validatePack } from "../pack/validate.ts";
import { parseCell } from "./cell.ts";
import { Vocabulary } from "./scanner.ts";
import { faultsOf, INPUTS } from "./testing/compute.ts";
import { DATE, NUMBER, TEXT } from "./type.ts";

function expectFault(document: object, at: string, words: string) {
  expect(faultsOf(document)).toMatchObject([{ at, text: expect.stringContaining(words) }]);
}

test.each([
  ['"é\\n" + ordr.total', "ordr", "did you mean `order`"],
  ["order.totl", "totl", "did you mean `total`"],
  ["n == 1", "=", "a single `=`"],
  ["b && b", "&", "write `and`"],
  ["n // 12", "//", "floor(a / b)"],
  ["min(n, 1,500)", ",", "without separators"],
  ["n in (> 1,500)", ",", "without separators"],
  ["n in [1...9]", "...", "write two"],
  ["b and not b", "not", "not(…)"],
  ["n not in ns", "not", "not(x in …)"],
  ["n is null", "is", "x = null"],
  ["1 < n < 3", "<", "join them"],
  ["n + t", "n + t", "a number and text"],
  ['d > "2026-01-01"', 'd > \\"2026-01-01\\"', "date("],
  ["d > 2026-01-01", "2026-01-01", 'date("2026-01-01")'],
  ['date("2026-02-30")', '\\"2026-02-30\\"', "there is no date"],
  ["d - d", "d - d", "days(from, to)"],
  ["if n then 1 else 2", "n", "needs a Boolean"],
  ["if b then 1", "1", "needs an `else`"],
  ['if b then 1 else "x"', '\\"x\\"', "one type"],
  ["today()", "today", "no clock"],
  ["string lenght(t)", "string lenght", "`string length`"],
  ["sum(people)", "people", "a list of numbers"],
  ["people[age]", "age", "a filter needs"],
  ["ns[0]", "0", "count from 1"],
  ["it + 1", "it", "depends on itself"],
  ["evidence:receipt", "evidence:receipt", "no evidence requirement"],
  [`${"(".repeat(100_000)}1`, "(", "nested more than"],
])("a wrong formula is shown at its place (%#)", (formula, at, words) => {
  expectFault(factsPack({ inputs: INPUTS, formulas: { it: formula, user: "it" } }), at, words);
});

test.each([
  [{ a: "number" }, "number", "`decimal`"],
  [{ a: "integer 1-5" }, "1-5", "[1..5]"],
  [{ a: "decimal < 1,000" }, "1,000", "write 1000"],
  [{ a: "integer [5..1]" }, "[5..1]", "empty"],
  [{ a: 'integer "x"' }, '\\"x\\"', "cannot be compared"],
  [{ "a..b": "text" }, '"a..b"', "dotted path"],
  [{ a: "text", "a.b": "text" }, '"a.b"', "cannot both be"],
])("a wrong input is shown at its place (%#)", (inputs, at, words) => {
  expectFault(factsPack({ inputs }), at, words);
});

test.each([
  [fact("/n", "equals", 4), "4", 'write "4"'],
  [fact("/n", "in", ["1", "4.0"]), '"4.0"', 'write "4"'],
  [fact("/b", "equals", "true"), '"true"', "unquoted"],
  [fact("/t", "not-equals", null), "null", "x = null"],
  [fact("/d", "less-than", "5"), '"less-than"', "only numbers"],
  [fact("/at", "equals", "2026-01-01T01:00:00+01:00"), '"2026-01-01T01:00:00+01:00"', "2026-01-01T00:00:00Z"],
  [fact("/order/totl", "equals", "1"), '"/order/totl"', "did you mean `total`"],
])("a rule must be able to match what it reads (%#)", (when, at, words) => {
  expectFault(factsPack({ inputs: INPUTS }, { rules: [rule("r", when, "yes")] }), at, words);
});

test("the extension is required, whole and free of clashes", () => {
  expectFault({ ...factsPack({}), metadata: undefined }, '"jpack.facts"', "must be required");
  expectFault(factsPack({ version: "2" }), '"2"', 'version "1"');
  expectFault(factsPack({ output: [] }), '"output"', "`outputs`");
  expectFault(factsPack({ inputs: { a: "text" }, formulas: { a: "1" } }), '"a"', "already");
  expectFault(factsPack({ formulas: { total: "1" }, outputs: ["totl"] }), '"totl"', "`total`");
  expectFault(factsPack({ formulas: { a: "b", b: "a" } }), "a", "`a` → `b` → `a`");
});

test("without the language no caller can claim to support the extension", () => {
  const source = sourceFromText("test.pack.json", JSON.stringify(factsPack({})));
  const { status, pack } = validatePack(source, { supportedExtensions: ["jpack.facts"] }).value;
  expect([status, pack, loadPack(source).evaluator.ok]).toEqual(["unsupported", undefined, false]);
});

test("formulas may stand in any order, however long their chain", () => {
  const chain = Array.from({ length: 3000 }, (_, index) => [`f${index}`, `f${index + 1} + 1`]);
  const formulas = { ...Object.fromEntries(chain), f3000: "0" };
  expect(evaluatorOf(factsPack({ formulas, outputs: ["f0"] })).decide({}).value.outputs).toEqual({ f0: "3000" });
  expect(faultsOf(factsPack({ formulas: { ...formulas, f3000: "f0" } }))).toHaveLength(1);
});

test("the longest known name is the one that is read", () => {
  const formulas = { a: "1", b: "2", "a-b": "10", "a b/c?": "100", it: "a-b + (a - b) + a\n b/c? + `a-b`" };
  expect(evaluatorOf(factsPack({ formulas, outputs: ["it"] })).decide({}).value.outputs).toEqual({ it: "119" });
});

test("a member that hides a formula in a filter makes no cycle", () => {
  const pack = factsPack({ inputs: INPUTS, formulas: { age: "count(people[age > 1])" }, outputs: ["age"] });
  expect(evaluatorOf(pack).decide({ people: [{ age: 2 }] }).value.outputs).toEqual({ age: "1" });
});

test("in our own formats a cell reads words and dates as its author meant them", () => {
  const read = (text: string, type, listed?: string[]) => {
    const cell = parseCell(text, new Vocabulary(), "jpack", { type, listed, isName: (word) => word === "eu" });
    return cell.hint ?? cell.tests.map(({ value }) => value.name?.toUpperCase() ?? String(value.value));
  };
  expect(read("not(gift-card, New York, eu)", TEXT)).toEqual(["gift-card", "New York", "EU"]);
  expect(read("eu", TEXT, ["eu"])).toContain('write "eu"');
  expect(read(">= 2026-01-01", DATE)).toEqual(["2026-01-01"]);
  expect(read("007", NUMBER)).toContain("write 7");
  expect(read("1, 200", NUMBER)).toEqual(["1", "200"]);
});
