import { expect, test } from "bun:test";
import { all, exception, fact, rule } from "../evaluate/testing/packs.ts";
import { analyzePack } from "./analyze.ts";
import { comparePacks } from "./compare/compare.ts";
import { isExactFor } from "./finding.ts";
import { coverageShortfalls } from "./gates.ts";
import { Budget } from "./logic/budget.ts";
import { unreachableProbes } from "./probes.ts";
import { is, packWith, pigeonholes } from "./testing/packs.ts";
import { asJson, grownTable } from "./testing/tables.ts";

const findingsOf = (kind, members) => analyzePack(packWith(members)).findings.filter((each) => each.kind === kind);
const over = (value) => fact("/amount", "greater-than", value);
const under = (value) => fact("/amount", "less-than", value);

test("a conflict comes with its region and a believable witness", () => {
  const rules = [
    rule("large", over("500"), "no"),
    rule("gold", is("/tier", "gold"), "yes"),
    rule("vip", is("/vip", true), "yes"),
  ];
  expect(findingsOf("conflict", { rules })[0]).toMatchObject({
    rules: ["large", "gold"],
    when: '/amount > 500 and /tier is "gold"',
    witness: { facts: { amount: "501", tier: "gold", vip: false }, evidence: {} },
  });
});

test("rules that overlap only under a forced outcome do not conflict", () => {
  const rules = [rule("large", over("500"), "no"), rule("small", under("600"), "yes")];
  const exceptions = [exception("between", all(over("400"), under("700")), "force-outcome", { outcome: "no" })];
  expect(findingsOf("conflict", { rules, exceptions })).toEqual([]);
});

test("a conflict's region says what can decide first, and only that", () => {
  const rules = [rule("large", over("500"), "no"), rule("small", under("600"), "yes")];
  const whenWith = (members) => findingsOf("conflict", { rules, ...members })[0].when;
  const region = "/amount > 500 and /amount < 600";
  expect(whenWith({ exceptions: [exception("huge", over("900"), "escalate")] })).toBe(region);
  expect(whenWith({ exceptions: [exception("big", over("550"), "suppress-rule", { targetRule: "small" })] })).toBe(
    `${region}, unless an exception acts first`,
  );
  const evidenceRequirements = [{ id: "form", description: "A form.", required: true }];
  expect(whenWith({ applicability: is("/open", true), evidenceRequirements })).toBe(
    `${region}, unless applicability is not met or required evidence is lacking`,
  );
});

test("mixed types have a witness, unless one list holds them all", () => {
  const rules = [rule("large", over("500"), "no", "escalate"), rule("free", is("/amount", 0), "yes")];
  const [mixed] = findingsOf("mixed-types", { rules: rules.toReversed() });
  expect(mixed.witness.facts).toEqual({ amount: 0 });
  expect(mixed.message).toEndWith(
    "a number, which /rules/1/when does not expect, and ends in unresolved (unknown), with no handoff",
  );
  const [listed] = findingsOf("mixed-types", { rules: [rule("a", fact("/amount", "in", [0, "0"]), "yes")] });
  expect(listed).not.toHaveProperty("witness");
});

test("a gap says whether it needs a missing or odd value", () => {
  const [hole] = findingsOf("gap", { rules: [rule("a", over("5"), "no", "escalate"), rule("b", under("5"), "yes")] });
  expect(hole).toMatchObject({ severity: "warning", when: "/amount = 5", witness: { facts: { amount: "5" } } });
  const [odd] = findingsOf("gap", { rules: [rule("a", over("5"), "no"), rule("b", under("6"), "no")] });
  expect(odd).toMatchObject({ severity: "note", when: "/amount is missing or not a decimal string" });
  expect(odd.message).toContain("missing or odd");
});

test("another spelling of a threshold is found where `equals` misses it", () => {
  const rules = [
    rule("a", over("5"), "no", "escalate"),
    rule("b", under("5"), "yes"),
    rule("c", is("/amount", "5"), "yes"),
  ];
  expect(findingsOf("gap", { rules })[0].witness.facts).toEqual({ amount: "5.0" });
});

test("a witness steps past the whole numbers that are operands", () => {
  const rules = [
    rule("a", under("5"), "no", "escalate"),
    rule("b", fact("/amount", "in", ["5", "5.0", "6", "7"]), "yes"),
  ];
  expect(findingsOf("gap", { rules })[0].witness.facts).toEqual({ amount: "8" });
});

test("a dead rule says what keeps it from acting", () => {
  const rules = [rule("never", all(over("5"), under("5")), "no"), rule("waived", over("9"), "yes")];
  const exceptions = [exception("waiver", over("8"), "suppress-rule", { targetRule: "waived" })];
  expect(findingsOf("dead-rule", { rules, exceptions }).map(({ message }) => message)).toEqual([
    "the rule `never` is true for no input at all",
    "the rule `waived` is suppressed wherever it is true",
  ]);
});

test.each([
  ["/items/0/price", { items: [{ price: 1 }] }],
  ["/items/4000000000", { items: { 4000000000: 1 } }],
  ["/__proto__/a~1b", JSON.parse('{"__proto__": {"a/b": 1}}')],
  ["", 1],
])("a witness places a value at %j", (path, facts) => {
  const { exact, dispositions } = analyzePack(packWith({ rules: [rule("a", is(path, 1), "yes")] }));
  expect([exact, JSON.stringify(dispositions[0].witness.facts)]).toEqual([true, JSON.stringify(facts)]);
});

test("the facts document itself is never missing", () => {
  const { dispositions } = analyzePack(packWith({ rules: [rule("a", is("", null), "yes", "escalate")] }));
  expect(dispositions.map(({ disposition }) => disposition.reasons)).toEqual([[], ["no-match"]]);
});

test("a pointer deeper than any document is not reasoned about", () => {
  const analysis = analyzePack(packWith({ rules: [rule("a", is("/a".repeat(200), 1), "yes")] }));
  expect(analysis).toMatchObject({ exact: false, reason: expect.stringContaining("deeper"), findings: [] });
});

test.each([
  ["nested", is("/a".repeat(100), JSON.parse("[".repeat(60) + "]".repeat(60)))],
  ["longer", fact("/a", "greater-than", "9".repeat(2 ** 20))],
])("no disposition rests on a witness that could not be read (%s)", (cause, when) => {
  const analysis = analyzePack(packWith({ rules: [rule("a", when, "yes")] }));
  expect(analysis).toMatchObject({ exact: false, reason: expect.stringContaining(cause), dispositions: [] });
});

test("a hard pack is proven within its budget, and beyond it nothing is claimed", () => {
  const packOf = (when) => packWith({ rules: [rule("crowded", when, "yes")], fallbackOutcome: "no" });
  expect(analyzePack(packOf(pigeonholes(5))).findings.map(({ kind }) => kind)).toContain("dead-rule");

  const [hard, never] = [pigeonholes(12), { op: "literal", value: false }].map(packOf);
  const stopped = { exact: false, reason: "the work budget of 2,000,000 steps ran out" };
  expect(analyzePack(hard, { budget: new Budget(2e6) })).toMatchObject({ ...stopped, findings: [] });
  expect(comparePacks(hard, never, { budget: new Budget(2e6) })).toMatchObject({ ...stopped, equivalent: false });
  expect(unreachableProbes(hard, new Set(["outcome:yes"]), new Budget(2e6))).toEqual({
    ...stopped,
    unreachable: new Set(),
  });
});

test("an unsettled probe counts as missing, so stopping early can only fail a gate", () => {
  const coverage = [
    { probe: "outcome:no", status: "covered" },
    { probe: "boundary:/amount:5", status: "missing" },
  ];
  const missed = (wanted) => coverageShortfalls(wanted, { exact: false, reason: "it stopped", coverage });
  expect(missed({ minCoverage: 50 })).toEqual([]);
  expect(missed({ minCoverage: 51, requireBoundaries: true })).toMatchObject([
    { requirement: "min-coverage", detail: expect.stringContaining("it stopped") },
    { requirement: "require-boundaries", detail: expect.stringContaining("it stopped") },
  ]);
});

test("a budget that runs out on advice leaves the other kinds exact", () => {
  const pack = packWith(asJson(grownTable(200, 5, 0)));
  const whole = new Budget();
  analyzePack(pack, { budget: whole });
  const analysis = analyzePack(pack, { budget: new Budget(whole.spent - 100) });
  expect(analysis).toMatchObject({ exact: false, inexactKinds: ["redundant-rule"] });
  expect(isExactFor(["conflict", "gap", "dead-rule"], analysis)).toBe(true);
  expect(isExactFor(["conflict", "redundant-rule"], analysis)).toBe(false);
});

test("each gap of a table is a finding of its own", () => {
  const rules = [
    rule("young", under("18"), "no", "escalate"),
    rule("member", all(fact("/amount", "greater-than-or-equal", "21"), is("/member", true)), "yes", "escalate"),
  ];
  expect(findingsOf("gap", { rules }).map(({ when }) => when)).toEqual([
    "/amount >= 18 and /amount < 21",
    "/amount >= 21 and /member is not true",
  ]);
});
