import { expect, test } from "bun:test";
import { compute, MISSING, UNKNOWN } from "./testing/compute.ts";

const people = [{ age: 70, pay: [{ amount: 1.1 }, { amount: "2.20" }] }, { age: 8, pay: [] }, { pay: [{ amount: 4 }] }];

const CASES = [
  ["0.1 + 0.2 = 0.3", true],
  ["9007199254740991 + 2", "9007199254740993"],
  ["1 / 3", "0.3333333333333333333333333333333333"],
  ["2 / 3 * 3", "2.0000000000000000000000000000000001"],
  ["1.10 * 10", "11"],
  ["-0.0", "0"],
  ["2 ** -2", "0.25"],
  ["-2 ** 2", "4"],
  ["2 ** 3 ** 2", "64"],
  ["2 ** (4 / 2)", "4"],
  ["2 ** 0.5", UNKNOWN],
  ["0 ** -1", UNKNOWN],
  ["(-1) ** 1e30", "1"],
  ["decimal(1000 * (0.05 / 12) / (1 - (1 + 0.05 / 12) ** -360), 2)", "5.37"],
  ["1 / 0", UNKNOWN],
  ["max([100,200]) // the larger one", "200"],
  ["10 + null", UNKNOWN],
  ['"a" + "\\u00e9"', "aé"],
  ["[floor(-1.5), ceiling(-1.5), abs(-2), modulo(-7, 3), modulo(7.5, -2)]", ["-2", "-1", "2", "2", "-0.5"]],
  ["[decimal(2.5, 0), decimal(3.5, 0), round half up(2.5, 0), round half up(-2.5, 0)]", ["2", "4", "3", "-3"]],
  ["[decimal(1250, -2), floor(1.29, 1)]", ["1200", "1.2"]],
  ["n", MISSING],
  ["n = null", true],
  ["n != null", true, { n: 0 }],
  ["n + 1 = null", UNKNOWN],
  ["n = m", UNKNOWN],
  ["order = null", false, { order: {} }],
  ["order.total = null", true],
  ["order.return", true, { order: { return: true } }],
  ["Monthly  Income * 12", "24", { "Monthly Income": 2 }],
  ["b or true", true],
  ["b and false", false],
  ["b or false", UNKNOWN],
  ["not(b)", UNKNOWN],
  ["if b then 1 else 1", UNKNOWN],
  ["if n > 1 then null else if n > 0 then 2 else 3", "2", { n: 1 }],
  ["if true then n else 1", MISSING],
  ['t in ["a", "b"] or true', true],
  ["n in (<= 1, 5, [7..8))", false, { n: 8 }],
  ["n in ]1..2]", true, { n: 2 }],
  ["n in (1, m)", true, { n: 1 }],
  ["n in ns", UNKNOWN, { ns: [] }],
  ["n in (null, 1)", true],
  ["n between 1 and 2 and true", true, { n: 2 }],
  ["sum(people.pay.amount)", "7.3", { people }],
  ["sum(for p in people return sum(p.pay.amount))", "7.3", { people }],
  ["for p in people, q in p.pay return q.amount", ["1.1", "2.2", "4"], { people }],
  ["count(people.pay)", UNKNOWN, { people: [{}] }],
  ["count(people.age)", "3", { people }],
  ["max(people.age)", UNKNOWN, { people }],
  ["some p in people satisfies p.age > 60", true, { people }],
  ["every p in people satisfies p.age > 60", false, { people }],
  ["every p in people satisfies p.age > 6", UNKNOWN, { people }],
  ["every p in people satisfies false", true, { people: [] }],
  ["count(people[age > 60])", UNKNOWN, { people }],
  ["count(people[age != null and item.age > 60])", "1", { people }],
  ["people[-2].age", "8", { people }],
  ["people[3].age", MISSING, { people }],
  ["people[4].age", UNKNOWN, { people }],
  ["for x in [1, 2] return [10, 20][x] + {a: x}.a", ["11", "22"]],
  ["[sum([]), max(0, -1), min([3, 2]), mean(1, 2)]", ["0", "0", "2", "1.5"]],
  ["mean([])", UNKNOWN],
  ["flatten([[1, 2], [[3]], 4])", ["1", "2", "3", "4"]],
  ["distinct values([1, 1.0, 2])", ["1", "2"]],
  ["list contains([1, n], 2)", UNKNOWN],
  ["[1, 2] = [1.0, 2]", true],
  ['string length("é😀")', "2"],
  ['[substring("foobar", 3, 2), substring("foobar", -2), upper case("a")]', ["ob", "ar", "A"]],
  ['split("a.b", ".")', ["a", "b"]],
  ['starts with("ab", "a") and ends with("ab", "b") and not(contains("ab", "c"))', true],
  ['[glob("a", "**/a/**"), glob("x/.env", "*/*"), glob("x/y/z", "x/*"), glob("ab", "a?")]', [true, true, false, true]],
  ['host("https://good.example@EVIL.example:8/")', "evil.example"],
  ['host("example.com/x")', UNKNOWN],
  ['years(d, date("2026-02-28"))', "17", { d: "2008-02-29" }],
  ['years(d, date("2026-03-01"))', "18", { d: "2008-02-29" }],
  ['[months(date("2026-03-15"), d), days(date("2026-03-15"), d)]', ["-1", "-58"], { d: "2026-01-16" }],
  ['d + duration("P1M")', "2026-02-28", { d: "2026-01-31" }],
  ['d - duration("P30D")', "2024-02-29", { d: "2024-03-30" }],
  ["at", "2026-01-01T04:30:00.5Z", { at: "2025-12-31T23:30:00.50-05:00" }],
  ['[at.year, days(date("2025-12-30"), at)]', ["2025", "1"], { at: "2025-12-31T23:30:00-05:00" }],
  ['minutes(date and time("2026-01-01T04:00:01Z"), at)', "29", { at: "2025-12-31T23:30:00-05:00" }],
  ['at = date and time("2026-01-01T04:30:00Z")', true, { at: "2025-12-31T23:30:00-05:00" }],
];

test("formulas have their values", () => {
  const results = CASES.map(([formula, , facts]) => [formula, compute(formula, facts)]);
  expect(results).toEqual(CASES.map(([formula, value]) => [formula, value]));
});

test("under DMN an empty sum is null, and a path keeps its lists", () => {
  expect(compute("sum([])", {}, { dialect: "dmn" })).toBe(MISSING);
  expect(compute("count(people.pay)", { people: people.slice(0, 1) }, { dialect: "dmn" })).toBe("1");
});

test("a long list is real use, and a loop over it inside another is not", () => {
  const ns = Array.from({ length: 20_000 }, (_, index) => index);
  expect(compute("sum(for x in ns[item >= 0] return x / 4)", { ns })).toBe("49997500");
  expect(compute("count(distinct values(ns))", { ns })).toBe("20000");
  expect(compute("[count(ns[item * 2.0 in ns]), count(ns[item / 3 in ns])]", { ns })).toEqual(["10000", "6667"]);
  expect(compute("1 in ns", { ns: [...ns, null] })).toBe(UNKNOWN);
  expect(compute("for x in ns, y in ns return x", { ns })).toBe("JPS-RESOURCE-EVALUATION-WORK-LIMIT");
  expect(compute("for x in ns return ns", { ns })).toBe("JPS-RESOURCE-EVALUATION-WORK-LIMIT");
});

test("a long list of findings can be held to many patterns, hosts and filters", () => {
  const found = Array.from({ length: 20_000 }, (_, index) => ({
    path: `packages/service-${index % 50}/src/components/widgets/file-${index}.ts`,
    url: `https://security.example.com/advisories/${index}`,
  }));
  const inputs = { "found[].path": "text", "found[].url": "text" };
  const times = (length, text) => `[${Array(length).fill(text).join(", ")}]`;
  const patterns = times(40, '"**/*.pem"');
  const formulas = [
    `count(found[some pattern in ${patterns} satisfies glob(path, pattern)])`,
    `count(${times(12, 'count(found[host(url) = "other.example"])')})`,
    `count(${times(12, 'count(found[contains(lower case(path), "secret")])')})`,
  ];
  expect(formulas.map((formula) => compute(formula, { found }, { inputs }))).toEqual(["0", "12", "12"]);
}, 60_000);

test("the names in a list of records count as work, since each item is written out with them", () => {
  const formula = `for x in ns return {"${"n".repeat(100_000)}": true}`;
  expect(compute(formula, { ns: Array(20_000).fill(0) })).toBe("JPS-RESOURCE-EVALUATION-WORK-LIMIT");
});

test("a long name in a URL counts as the work that it is", () => {
  const t = `https://${Array.from({ length: 9000 }, (_, index) => (index % 900 ? String.fromCodePoint(0x4e00 + index) : "a.")).join("")}`;
  expect(compute("for x in ns return host(t) = t", { t, ns: Array(100).fill(0) })).toBe(
    "JPS-RESOURCE-EVALUATION-WORK-LIMIT",
  );
}, 60_000);

test("huge numbers are refused", () => {
  for (const formula of ["9 ** 999999999", "0.1 ** 1e400", "(7 ** 40000) ** 40000", "ceiling(1, -1000000)"]) {
    expect(compute(formula)).toBe("JPS-RESOURCE-FACTS-DIGIT-LIMIT");
  }
  expect(compute("n", { n: `1${"0".repeat(2000)}` })).toBe("JPS-RESOURCE-FACTS-DIGIT-LIMIT");
});
