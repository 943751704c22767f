import { describe, expect, test } from "bun:test";
import { runInNewContext } from "node:vm";
import fc from "fast-check";
import { arbitraryEvidence, arbitraryFacts, arbitraryPack } from "../core/evaluate/testing/arbitrary.ts";
import { model } from "../core/evaluate/testing/model.ts";
import { all, fact, requirement, rule } from "../core/evaluate/testing/packs.ts";
import { ExactNumber } from "../core/json/exact-number.ts";
import { stringify } from "../core/json/stringify.ts";
import { parseFacts } from "../index.ts";
import { asking, packOf, said } from "./testing/load.ts";

const differs = asking("/a/b", "not-equals", "x");

/** `decide` and `explain` read values by different routes, so each case asks both. */
function answer(pack, ...inputs) {
  const [decided, explained] = [pack.decide(...inputs), pack.explain(...inputs)];
  expect(said(explained)).toBe(said(decided));
  if (!decided.ok) expect(decided.refusal.errorClass).toBe("malformed-input");
  return said(decided);
}

test("objects and parsed text are both decided as the model decides them", () => {
  const cases = fc.array(fc.tuple(arbitraryFacts, arbitraryEvidence), { minLength: 8, maxLength: 8 });
  const agrees = fc.property(arbitraryPack, cases, (document, inputs) => {
    const pack = packOf(document);
    for (const [facts, evidence] of inputs) {
      const text = stringify(facts);
      if (typeof facts === "string") continue;
      const exact = pack.decide(parseFacts(text).value, evidence);
      expect(exact.value.canonical).toBe(JSON.stringify(model(document, facts, evidence)));
      const plain = JSON.parse(JSON.stringify(JSON.parse(text)));
      const expected = JSON.stringify(model(document, plain, evidence));
      expect(pack.decide(plain, evidence).value.canonical).toBe(expected);
      expect(pack.explain(plain, evidence).value.canonical).toBe(expected);
    }
  });
  fc.assert(agrees, { seed: 1, numRuns: 200 });
}, 30_000);

describe("numbers", () => {
  test.each([
    ["0.10", 0.1, "yes"],
    ["0", -0, "yes"],
    ["1000000000000000000000", 1e21, "yes"],
    ["0.3", 0.1 + 0.2, "no"],
    ["9007199254740993", 2 ** 53, "no"],
  ])("whether %s equals the number %p: %s", (token, value, expected) => {
    expect(answer(asking("/n", "equals", new ExactNumber(token)), { n: value })).toBe(expected);
  });

  test("text keeps a big number exact", () => {
    const pack = asking("/n", "equals", new ExactNumber("9007199254740993"));
    expect(answer(pack, parseFacts('{"n": 9007199254740993}').value)).toBe("yes");
    expect(answer(pack, parseFacts('{"n": 9007199254740992}').value)).toBe("no");
  });

  test("parsed facts may be spread, but the result around them is not facts", () => {
    const parsed = parseFacts('{"n": 1.10}');
    expect(answer(asking("/n", "equals", 1.1), { ...parsed.value, more: 1 })).toBe("yes");
    for (const result of [parsed, parseFacts("{")])
      expect(answer(differs, result)).toBe("the facts value is the result of `parseFacts`");
  });

  test("a number meets no threshold, and is warned of", () => {
    const pack = asking("/n", "greater-than", "10");
    expect([answer(pack, { n: "11" }), answer(pack, { n: 11 })]).toEqual(["yes", "no"]);
    expect(pack.explain({ n: 11 }).value.warnings).toMatchObject([{ path: "/n", hint: 'write "11", not 11' }]);
  });
});

class Order {
  b = "y";
}

describe.each([
  [Number.NaN, "is NaN"],
  [Number.NEGATIVE_INFINITY, "is -Infinity"],
  [5n, "is a bigint"],
  [Symbol("s"), "is a symbol"],
  [() => "x", "is a function"],
  [new Date(0), "is an instance of `Date`"],
  [new Map([["b", "y"]]), "is an instance of `Map`"],
  [Promise.resolve({}), "is an instance of `Promise`"],
  [Object("x"), "is an instance of `String`"],
  [new Order(), "is an instance of `Order`"],
  [Object.create({ b: "y" }), "is not plain"],
])("foreign value %#", (value, flaw) => {
  test(`${flaw}, wherever the pack reads`, () => {
    expect(answer(differs, value)).toBe(`the facts value ${flaw}`);
    expect(answer(differs, { a: value })).toBe(`\`/a\` in the facts ${flaw}`);
    expect(answer(differs, { a: { b: value } })).toBe(`\`/a/b\` in the facts ${flaw}`);
    expect(answer(differs, { a: { b: [{ c: value }] } })).toBe(`\`/a/b/0/c\` in the facts ${flaw}`);
    expect(answer(differs, { a: { b: "y" } }, value)).toBe(`the evidence value ${flaw}`);
  });

  test("is harmless elsewhere", () => {
    expect(answer(differs, { z: value, a: { z: value, b: "y" } })).toBe("yes");
  });
});

test("undefined is missing, and null is not", () => {
  expect([undefined, null].map((b) => answer(differs, { a: { b } }))).toEqual(["no", "yes"]);
  expect(answer(asking("/a", "equals", {}), { a: { b: undefined } })).toBe("yes");
  expect(answer(asking("/a", "equals", [null]), { a: [undefined] })).toContain("`/a/0` in the facts is undefined");
  const needy = packOf({ evidenceRequirements: [requirement("id")] });
  expect(needy.decide({}, { id: undefined }).value.disposition.reasons).toEqual(["unknown"]);
});

test("no facts, and JSON text in their place, are refused", () => {
  expect(answer(differs, undefined)).toBe("no facts were given");
  expect(differs.decide('{"a": {"b": "y"}}').refusal.hint).toContain("parseFacts");
  expect(answer(asking("", "equals", "x"), "x")).toBe("yes");
});

test("plain objects may have no prototype, come from another realm, or stand behind a proxy", () => {
  const bare = Object.assign(Object.create(null), { b: "y" });
  for (const a of [bare, runInNewContext("({ b: 'y' })"), new Proxy({ b: "y" }, {})])
    expect(answer(differs, { a })).toBe("yes");
});

test("nothing inherited is a fact", () => {
  for (const path of ["/constructor", "/__proto__", "/a/length", "/a/-1"])
    expect(answer(asking(path, "not-equals", "x"), { a: Object.assign([], { "-1": "y" }) })).toBe("no");
  expect(answer(asking("/__proto__", "equals", "x"), JSON.parse('{"__proto__": "x"}'))).toBe("yes");
  Object.prototype.b = "y";
  try {
    expect(answer(differs, { a: {} })).toBe("no");
  } finally {
    delete Object.prototype.b;
  }
});

test("a name that Object.prototype gains unseen, after many decisions, is still missing", () => {
  const pack = asking("/b", "not-equals", "x");
  for (let count = 0; count < 50_000; count++) pack.decide({});
  Object.defineProperty(Object.prototype, "b", { value: "y", configurable: true });
  try {
    expect([answer(pack, {}), answer(pack, { b: "z" })]).toEqual(["no", "yes"]);
  } finally {
    delete Object.prototype.b;
  }
});

test("each of many names is read as itself", () => {
  const names = Array.from({ length: 50 }, (_, index) => `name${index}`);
  const pack = packOf({ rules: [rule("all", all(...names.map((name) => fact(`/${name}`, "equals", name))), "yes")] });
  expect(answer(pack, Object.fromEntries(names.map((name) => [name, name])))).toBe("yes");
});

test("cycles, depth and size end in a refusal", () => {
  const pack = asking("/a", "equals", [[]]);
  const loop = [];
  loop.push(loop);
  const nested = (depth, width) => (depth === 0 ? [] : new Array(width).fill(nested(depth - 1, width)));
  expect(answer(pack, { a: loop })).toBe("`/a/0` in the facts contains itself");
  expect(answer(pack, { a: [[]], loop })).toBe("yes");
  expect(answer(pack, { a: nested(200, 1) })).toContain("nested more than 128 deep");
  expect(answer(pack, { a: nested(60, 2) })).toContain("250,000 values");
  expect(answer(pack, { a: new Array(5000).fill("x".repeat(2 ** 20)) })).toContain("16 MiB");
});

describe("getters", () => {
  const withGetter = (get, rest = {}) => Object.defineProperty(rest, "b", { get, enumerable: true });
  const fail = () => {
    throw new Error("offline");
  };

  test("one gives its value, and one that throws is a refusal only if it is read", () => {
    expect(answer(differs, { a: withGetter(() => "y") })).toBe("yes");
    expect(answer(differs, { a: withGetter(fail) })).toBe("`/a/b` in the facts threw when it was read: Error: offline");
    expect(answer(differs, withGetter(fail, { a: { b: "y" } }))).toBe("yes");
  });

  test("one that uses the same pack spoils neither decision", () => {
    const pack = packOf({
      rules: [rule("both", all(fact("/a", "equals", "x"), fact("/b", "equals", "x")), "yes")],
      fallbackOutcome: "no",
    });
    const inner = () => (answer(pack, { a: "other", b: "x" }) === "no" ? "x" : "wrong");
    expect(answer(pack, withGetter(inner, { a: "x" }))).toBe("yes");
  });
});

test("a caller cannot change a later answer", () => {
  for (const facts of [{ a: { b: "y" } }, { a: { b: {} } }]) {
    const first = differs.decide(facts);
    expect(() => Object.assign(first.value.disposition, { outcomeId: "no" })).toThrow();
    first.value = undefined;
    expect(answer(differs, facts)).toBe("yes");
  }
});
