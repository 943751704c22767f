import { describe, expect, test } from "bun:test";
import fc from "fast-check";
import { comparePacks } from "../../analysis/compare/compare.ts";
import { unwrap } from "../../diagnostic/testing/unwrap.ts";
import { decision, decisionTable, faultsOf, literal, load, model, run } from "../testing/pages.ts";

const open = (...elements) => load(model(...elements), "m.dmn");
const packOf = (loaded) => unwrap(loaded.validation).pack;
const inputsOf = (loaded) => loaded.document.extensions["jpack.facts"].inputs;
const knowledge = (name, parameters, logic) =>
  `<businessKnowledgeModel name="${name}"><encapsulatedLogic>${parameters.map((each) => `<formalParameter name="${each}"/>`).join("")}${logic}</encapsulatedLogic></businessKnowledgeModel>`;

const MEAL = decision(
  "Meal",
  decisionTable(
    "UNIQUE",
    ["season:string", "guests:integer"],
    ["course", "price"],
    [
      ['"Winter"', "<= 8", '"Roast Beef"', "12"],
      ['not("Winter")', "-", '"5 salads"', "guests * 2"],
    ],
  ),
);

test("a final table's first output gives the outcomes, and all of them are outputs", () => {
  const loaded = open(MEAL);
  expect(inputsOf(loaded)).toEqual({ season: "text", guests: "integer" });
  expect(run(loaded, { season: "Winter", guests: 2 })).toMatchObject({
    result: "roast-beef",
    outputs: { price: "12" },
    values: { Meal: { course: "Roast Beef", price: "12" } },
  });
  expect(
    [{ guests: 2 }, { season: "Winter" }, { season: "Winter", guests: 9 }].map((facts) => run(loaded, facts).result),
  ).toEqual(["value-5-salads", "unknown", "no-match"]);
});

test.each(["Meal.course", "meal.course", "course"])("a required decision's result can be written %s", (name) => {
  const drinks = decisionTable(
    "COLLECT",
    [name],
    ["drink"],
    [
      ['"Roast Beef"', '"wine"'],
      ["-", '"water"'],
    ],
  );
  expect(run(open(decision("Drinks", drinks, "Meal"), MEAL), { season: "Winter", guests: 2 })).toMatchObject({
    result: "computed",
    outputs: { Drinks: ["wine", "water"] },
  });
});

test("a decision that is not required is not in scope, so its name is a variable", () => {
  expect(run(open(decision("score", literal("score + 1"))), { score: 1 }).outputs).toEqual({ "score decision": "2" });
});

test("types come from the model, and else from use, without integers or domains", () => {
  const types = `<itemDefinition name="tLine" isCollection="true"><itemComponent name="unit price"><typeRef>feel:number</typeRef><allowedValues><text>&gt; 0</text></allowedValues></itemComponent></itemDefinition>
    <inputData name="Order Lines"><variable typeRef="tns:tLine"/></inputData>`;
  const text =
    'if a.b != null and a.kind = "x" and due < today() and ok then sum(Order Lines.unit price) * rate else sum(parts)';
  expect(inputsOf(open(types, decision("D", literal(text))))).toEqual({
    "a.b": "text",
    "a.kind": "text",
    due: "date",
    today: "date",
    ok: "boolean",
    "Order Lines[].unit price": "decimal > 0",
    rate: "decimal",
    "parts[]": "decimal",
  });
});

test("values that differ only by signs or are in another script have ids that no row's place changes", () => {
  const grades = ["A+", "A", "A-", "a", "承認", "拒否"];
  const idsOf = (order) => {
    const rows = order.map((grade) => [`${grades.indexOf(grade)}`, `"${grade}"`]);
    const loaded = open(decision("D", decisionTable("UNIQUE", ["n"], ["v"], rows)));
    return grades.map((_, n) => run(loaded, { n }).result);
  };
  expect(idsOf(grades).slice(0, 4)).toEqual(["a-plus", "a", "a-minus", "a-2"]);
  expect(idsOf(grades.toReversed())).toEqual(idsOf(grades));
  expect(new Set(idsOf(grades)).size).toBe(6);
});

test("a column left as `string` above numbers takes numbers", () => {
  const loaded = open(
    decision(
      "D",
      decisionTable(
        "FIRST",
        ["age:string"],
        ["v"],
        [
          ["< 18", "false"],
          ["-", "true"],
        ],
      ),
    ),
  );
  expect([17, 18].map((age) => run(loaded, { age }).result)).toEqual(["false", "true"]);
});

test("a priority may come from the allowed values of the decision's type", () => {
  const type =
    '<itemDefinition name="t"><typeRef>string</typeRef><allowedValues><text>"b", "a"</text></allowedValues></itemDefinition>';
  const logic = decisionTable(
    "PRIORITY",
    ["n"],
    ["v"],
    [
      ["-", '"a"'],
      ["> 1", '"b"'],
    ],
  );
  const loaded = open(type, decision("D", `<variable typeRef="t"/>${logic}`));
  expect([1, 2].map((n) => run(loaded, { n }).result)).toEqual(["a", "b"]);
});

test("the sum of nothing is null", () => {
  expect(run(open(decision("D", literal("sum(parts)"))), { parts: [] })).toMatchObject({ outputs: { D: null } });
});

test("knowledge models are inlined: a formula, a table, and by an invocation", () => {
  const invocation = `<invocation>${literal("less")}<binding><parameter name="b"/>${literal("1")}</binding><binding><parameter name="a"/>${literal("b")}</binding></invocation>`;
  const loaded = open(
    knowledge("less", ["a", "b"], literal("a - b")),
    knowledge(
      "Size Of",
      ["n"],
      decisionTable(
        "FIRST",
        ["n"],
        ["size"],
        [
          ["> 5", '"big"'],
          ["-", '"small"'],
        ],
      ),
    ),
    decision("D", literal("[Size Of(2 * less(b, a - 1)), Size Of(a)]")),
    decision("E", invocation),
  );
  expect(run(loaded, { a: 2, b: 4 }).outputs).toEqual({ D: ["big", "small"], E: "3" });
});

describe("what jpack cannot read is refused by name, and is a free input for analysis", () => {
  const tableWith = (header, cell, value) =>
    decision(
      "D",
      decisionTable(
        "FIRST",
        [header],
        ["v"],
        [
          [cell, value],
          ["-", '"b"'],
        ],
      ),
    );
  test.each([
    [[tableWith('matches(x, "a+"):boolean', "true", '"a"')], "5:", "the function `matches` is not supported"],
    [[tableWith("x:string", 'matches(?, "a+")', '"a"')], "7:", "row 1 of `D`, column `x`: the function `matches`"],
    [[tableWith("x:string", '"a"', "string(x)")], "7:", "row 1 of `D`, column `v`: the function `string`"],
    [[tableWith("x:string", 'contains(cellInput, "a")', '"a"')], "7:", "`cellInput` is not supported"],
    [[decision("D", "<context/>")], "4:", "a boxed `context` is not supported"],
    [
      [decision("D", literal("a / b").replace(">", ' expressionLanguage="groovy">'))],
      "4:",
      "`groovy` is not supported",
    ],
    [[knowledge("f", ["n"], literal("f(n)")), decision("D", literal("f(1)"))], "5:", "recursion is not supported"],
    [
      [knowledge("f", ["n"], literal("for x in [1] return x + n")), decision("D", literal("f(x)"))],
      "5:",
      "cannot be inlined",
    ],
    [[decision("D", literal("if a.b = 1 then a else null"))], "4:", "`a` is used whole"],
    [[decision("D", literal("count(lines[price > 5]) + price"))], "4:", "could be a member of the list's items"],
    [[decision("D", `<variable typeRef="number"/>${literal("[1]")}`)], "3:", "its declared type `number`"],
    [['<import name="lib"/>', decision("D", literal("lib.limit = null"))], "3:", "importing another model"],
    [[decision("D", literal("days(a, b)"))], "4:", "the function `days` is not supported"],
  ])("%#", (elements, line, wanted) => {
    const loaded = open(...elements);
    const [fault, ...others] = faultsOf(model(...elements), "m.dmn");
    expect(fault).toStartWith(line);
    expect([fault, others]).toEqual([expect.stringContaining(wanted), []]);
    expect(unwrap(loaded.validation).status).toBe("unsupported");
    expect(loaded.evaluator.refusal.message).toContain(wanted);
    expect(packOf(loaded).tables.unread).toHaveLength(1);
  });
});

describe("a value that could break its declaration is refused", () => {
  const item = (name, typeRef, allowed) =>
    `<itemDefinition name="${name}"><typeRef>${typeRef}</typeRef><allowedValues><text>${allowed}</text></allowedValues></itemDefinition>`;
  const input = (name, typeRef) => `<inputData name="${name}"><variable typeRef="${typeRef}"/></inputData>`;
  const typed = (logic, typeRef) => logic.replace(">", ` typeRef="${typeRef}">`);
  const takes = (typeRef, body) => knowledge("f", [`n" typeRef="${typeRef}`], body);
  const TYPES = [
    item("tGrade", "string", '"a", "b"'),
    item("tScore", "number", "[0..100]"),
    item("tDie", "number", "[1..6]"),
    input("grade", "tGrade"),
    input("word", "string"),
    input("score", "tScore"),
    input("die", "tDie"),
  ];
  const gives = (typeRef, text) => decision("D", `<variable typeRef="${typeRef}"/>${literal(text)}`);
  const calls = (text) => decision("D", literal(text));
  const listing = (cell) =>
    decision("D", decisionTable("FIRST", ["die"], [{ name: "v", values: '"a", "b"' }], [["-", cell]]));
  const testing = (header) =>
    decisionTable("FIRST", [header], ["v"], [["1", "1"]]).replace(
      "</input>",
      "<inputValues><text>[1..6]</text></inputValues></input>",
    );

  test.each([
    [
      [takes("number", literal("n")), calls("f(word)")],
      "the argument `n` of `f`: converting text to its declared type `number`",
    ],
    [[takes("number", literal("1")), calls("f(word)")], "the argument `n` of `f`"],
    [
      [takes("tDie", literal("n")), calls("for x in [1, 7] return f(x)")],
      "`7` is not among its allowed values, `[1..6]`",
    ],
    [[takes("tDie", literal("n")), calls("f(score)")], "holding `score` to its allowed values"],
    [[takes("number", typed(literal("n > 1"), "number")), calls("f(die)")], "the result of `f`: converting a Boolean"],
    [
      [takes("number", typed(decisionTable("FIRST", ["n"], ["v"], [["-", '"c"']]), "tGrade")), calls("f(1)")],
      "the result of `f`",
    ],
    [[gives("tGrade", 'if die > 1 then "a" else "c"')], '`"c"` is not among its allowed values'],
    [[gives("tScore", "score + 1")], "holding a computed value to its allowed values"],
    [[gives("dayTimeDuration", "1")], "its declared type `dayTimeDuration`"],
    [[listing('"c"')], "row 1 of `D`, column `v`"],
    [[listing("word")], "holding `word`"],
    [[decision("D", testing("score"))], "the header `score` of `D`"],
  ])("%#", (elements, wanted) => {
    expect(faultsOf(model(...TYPES, ...elements), "m.dmn")).toEqual([expect.stringContaining(wanted)]);
    expect(open(...TYPES, ...elements).evaluator.ok).toBe(false);
  });

  test("an edit that leaves the allowed values is still compared exactly", () => {
    const [old, next] = ['"a"', '"c"'].map((cell) => packOf(open(...TYPES, listing(cell))));
    expect(comparePacks(old, next)).toMatchObject({ exact: true, transitions: [{ to: { outcomeId: "c" } }] });
  });

  test.each([
    [[takes("tScore", typed(literal("n"), "tScore")), calls("f(f(die))")], "3"],
    [[takes("tGrade", literal("1")), calls("f(grade)")], "1"],
    [
      [takes("tDie", literal("n * 2")), calls("for x in [1, die] return f(x)")],
      ["2", "6"],
    ],
    [[gives("tGrade", "if die > 3 then null else {g: grade}.g")], "a"],
    [[listing("grade")], "a"],
  ])("but not one that cannot (%#)", (elements, wanted) => {
    expect(run(open(...TYPES, ...elements), { grade: "a", die: 3 }).outputs).toEqual({ D: wanted });
  });
});

describe("where FEEL is narrower than our formulas", () => {
  const opened = (text) => open(decision("D", literal(text)));
  test.each([
    'date and time("2026-01-01T00:00:00+19:00")',
    'duration("P1Y2D")',
    'duration("P1W")',
    'duration("P1Y") = duration("P365D")',
    'list contains([duration("P1Y")], duration("P365D"))',
  ])("%s is refused", (text) => {
    expect(unwrap(opened(text).validation).status).toBe("unsupported");
  });

  test.each(['date and time("2026-01-01T00:00:00" + "-14:01")', "round half up(1.5, 6176)", "decimal(1.5, -6112)"])(
    "%s is unknown",
    (text) => expect(run(opened(text), {}).result).toBe("unknown"),
  );

  test("every result has at most 34 digits", () => {
    expect(run(opened("[1 / 3 + 100 - 100, sum(1 / 3, 100, -100)]"), {}).outputs.D).toEqual(
      Array(2).fill(`0.${"3".repeat(31)}`),
    );
  });
});

describe("XML", () => {
  const GOOD = model(decision("D", literal('"a & b"')));
  test("prefixes, comments, references and CDATA are read", () => {
    const text = GOOD.replace(/<(\/?)(?!\?)/g, "<$1dmn:").replace('b"', '<!-- <dmn:text> -->&#x1F600;<![CDATA[<"]]>');
    expect(run(load(text, "m.dmn"), {}).values).toEqual({ D: "a & 😀<" });
  });

  test.each([
    [
      GOOD.replace("<definitions", '<!DOCTYPE d [<!ENTITY e SYSTEM "file:///secret">]>\n<definitions'),
      "2:1 the file has a DOCTYPE",
    ],
    [GOOD.replace("&amp;", "&e;"), "`&e;` is not one of XML's own entities"],
    [GOOD.replace("</decision>", ""), "not well-formed XML"],
    ["<definitions><process/></definitions>", "this is not a DMN model"],
    [model(MEAL.replace(/<inputEntry>.*?<\/inputEntry>/, "")), "row 1 of `Meal` has 1 input entry"],
    [model(MEAL.replace("UNIQUE", "LAST")), "`LAST` is not a hit policy"],
  ])("is refused when it is not a model (%#)", (text, wanted) => {
    expect(faultsOf(text, "m.dmn")).toEqual([expect.stringContaining(wanted)]);
  });
});

test("a damaged model is a pack or a located fault, and never a crash", () => {
  const text = model(
    MEAL,
    knowledge("f", ["n"], literal("n + 1")),
    decision("D", literal("f(Meal.price) + x[1].y"), "Meal"),
  );
  const inside = [...text.matchAll(/(?<=<text>|name="|Ref=")/g)].map(({ index }) => index);
  const pieces = fc.constantFrom(
    "<",
    "&",
    '"',
    "`",
    "(",
    "[",
    ".",
    " ",
    "null",
    "__proto__",
    "?",
    ",",
    "Meal",
    "f(",
    "",
  );
  const edits = fc.array(fc.tuple(fc.oneof(fc.nat(text.length), fc.constantFrom(...inside)), fc.nat(3), pieces), {
    minLength: 1,
    maxLength: 2,
  });
  const property = fc.property(edits, (all) => {
    const loaded = load(
      all.reduce((xml, [at, cut, piece]) => xml.slice(0, at) + piece + xml.slice(at + cut), text),
      "m.dmn",
    );
    if (loaded.evaluator.ok) expect(loaded.evaluator.value.observe({}).ok).toBe(true);
    else expect(loaded.evaluator.refusal.location.line).toBeGreaterThan(0);
  });
  fc.assert(property, { seed: 13, numRuns: 600 });
});
