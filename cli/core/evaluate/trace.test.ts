import { expect, test } from "bun:test";
import { uncomparableFacts } from "./comparable.ts";
import { explain } from "./explain.ts";
import { all, always, any, evaluatorOf, exception, fact, not, packWith, requirement, rule } from "./testing/packs.ts";
import { traceOf } from "./trace.ts";

const observe = (members, facts, evidence) => evaluatorOf(packWith(members)).observe(facts, evidence).value;

test("an unknown entry lists only the leaves that left it unknown", () => {
  const settled = any(fact("/gone", "equals", 1), always);
  const when = all(
    settled,
    fact("/amount", "greater-than", "5"),
    fact("/tier", "equals", "a"),
    fact("/tier", "equals", "b"),
  );
  expect(traceOf(observe({ rules: [rule("r", when, "yes")] }, { amount: 7 }))[0].unknownCauses).toEqual([
    { path: "/amount", cause: "not-comparable", factType: "number" },
    { path: "/tier", cause: "absent" },
  ]);
});

test("type mismatches stop where a left-to-right reading does", () => {
  const when = all(fact("/a", "in", [true, 1]), fact("/b", "equals", 1));
  expect(traceOf(observe({ rules: [rule("r", when, "yes")] }, { a: "true", b: "1" }))).toEqual([
    {
      stage: "rule",
      id: "r",
      condition: "false",
      typeMismatches: [{ path: "/a", operator: "in", factType: "string", operandTypes: ["boolean", "number"] }],
    },
  ]);
});

test("under a forced outcome every rule is skipped, even a suppressed one", () => {
  const exceptions = [
    exception("waive", always, "suppress-rule", { targetRule: "always" }),
    exception("force", always, "force-outcome", { outcome: "no" }),
  ];
  expect(traceOf(observe({ exceptions }, {})).slice(1)).toEqual([
    { stage: "exception", id: "force", condition: "true", effect: "force-outcome", outcome: "no" },
    { stage: "rule", id: "always", condition: "not-evaluated", skipped: true },
  ]);
});

test("an unknown decision says what to fetch", () => {
  const members = {
    evidenceRequirements: [requirement("receipt")],
    exceptions: [exception("fraud", fact("/flagged", "equals", true), "escalate", { onUnknown: "escalate" })],
  };
  const observation = observe(members, {});
  expect(observation.unmetEvidence).toEqual([{ requirement: "receipt", state: "unknown" }]);
  expect(explain(observation).needs).toEqual({ facts: ["/flagged"], evidence: ["receipt"] });
});

test("an explanation gives the deciding comparisons, and why the expected outcome was not given", () => {
  const small = all(fact("/tier", "equals", "gold"), fact("/amount", "less-than", "500"));
  const members = {
    rules: [rule("small", small, "yes"), rule("large", fact("/amount", "greater-than-or-equal", "500"), "no")],
  };
  const { causes, whyNot } = explain(observe(members, { tier: "gold", amount: "600" }), "yes");
  expect(causes).toEqual([
    {
      pointer: "/rules/1",
      message: "rule `large` holds and gives `no`",
      comparisons: [{ condition: "/amount >= 500", result: "true", found: '"600"' }],
    },
  ]);
  expect(whyNot[0].comparisons).toEqual([{ condition: "/amount < 500", result: "false", found: '"600"' }]);
});

test("a comparison under `not` is shown with it", () => {
  const when = not(any(fact("/a", "equals", 1), not(fact("/b", "equals", 2))));
  expect(explain(observe({ rules: [rule("r", when, "yes")] }, { a: 0, b: 2 })).causes[0].comparisons).toEqual([
    { condition: "not (/a is 1)", result: "true", found: "0" },
    { condition: "/b is 2", result: "true", found: "2" },
  ]);
});

test("an exception is not blamed for an outcome whose rules were never reached", () => {
  const members = {
    evidenceRequirements: [requirement("receipt")],
    exceptions: [exception("vip", fact("/vip", "equals", true), "force-outcome", { outcome: "yes" })],
  };
  expect(explain(observe(members, { vip: false }), "yes").whyNot).toBeUndefined();
});

test.each([
  [{ order: { amont: "1" } }, "missing (the facts have /order/amont)"],
  [{ Order: { amount: "1" } }, "missing (the facts have /Order)"],
  [{ "order.amount": "1" }, 'missing ("order.amount" is one member; nest its parts)'],
  [{ order: null }, "missing (/order is null)"],
  [[{}], "missing (the facts document is an array)"],
  [{ order: { amounts: 1 } }, "missing"],
])("a fact missing from %j is %s", (facts, found) => {
  const when = all(fact("/order/amount", "less-than", "5"), fact("/order/amounts", "equals", 1));
  const observation = observe({ rules: [rule("r", when, "yes", "escalate")] }, facts);
  expect(explain(observation, undefined, facts).causes[0].comparisons[0].found).toBe(found);
});

test("a fact that can never match draws a warning with its right spelling", () => {
  const when = all(
    fact("/ok", "equals", true),
    fact("/amount", "less-than", "50"),
    any(fact("/n", "equals", null), fact("/n", "equals", 1)),
  );
  const { pack } = evaluatorOf(packWith({ rules: [rule("r", when, "yes")] }));
  const facts = { ok: "true", amount: 42.5, n: 1 };
  expect(uncomparableFacts(pack, facts).map(({ hint }) => hint)).toEqual([
    'write true, not "true"',
    'write "42.5", not 42.5',
  ]);
  expect(uncomparableFacts(pack, { amount: "1,200" })[0].hint).toBe(
    'write digits alone, such as "1200.50", not "1,200"',
  );
  expect(uncomparableFacts(pack, facts, "some").map(({ path }) => path)).toEqual(["/ok", "/amount", "/n"]);
});
