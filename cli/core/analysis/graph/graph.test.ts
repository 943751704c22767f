import { expect, test } from "bun:test";
import { fact, factsPack, packWith, rule } from "../../evaluate/testing/packs.ts";
import { casesIn } from "../compare/cases.ts";
import { Budget } from "../logic/budget.ts";
import { analyzeWholeGraph } from "./analyze-graph.ts";
import { compareGraphCases } from "./cases.ts";
import { compareGraphs } from "./compare-graphs.ts";
import { graphOf, runOn } from "./testing/graphs.ts";

const OUTPUTS = [{ from: "a", to: "b", outputs: "/up" }];
const giver = (inputs, out) => factsPack({ inputs, formulas: { out }, outputs: ["out"] });
const yesIf = (when) => ({ rules: [rule("r", when, "yes")], fallbackOutcome: "no" });
const outcomesOf = ({ dispositions }) => dispositions.flatMap(({ disposition }) => disposition.outcomeId ?? []);
const movesOf = ({ transitions }) => transitions.map(({ from, to }) => `${from.outcomeId} ${to.outcomeId}`);
const queue = (name) => ({ triggers: ["unknown"], target: { kind: "queue", name } });
const wary = (path, members) =>
  packWith({ rules: [rule("r", fact(path, "equals", true), "yes", "escalate")], fallbackOutcome: "no", ...members });

test("a comparison that runs out of budget is not equivalent, and runs the cases", () => {
  const b = packWith(yesIf(fact("/up/out", "greater-than", "5")));
  const [old, next] = ["n", "0"].map((out) =>
    graphOf({ packs: { a: giver({ n: "integer" }, out), b }, edges: OUTPUTS }),
  );
  const cases = [{ nodes: new Map([["a", { facts: { n: 9 } }]]) }];
  const comparison = compareGraphs(old, next, { budget: new Budget(100), cases });
  expect(comparison).toMatchObject({ equivalent: false, exact: false, reason: expect.stringContaining("budget") });
  expect(movesOf(comparison)).toContain("yes no");
});

test("wherever an analysis runs out of budget, it says so", () => {
  const graph = graphOf({
    packs: { a: giver({ n: "integer" }, "n"), b: packWith(yesIf(fact("/up/out", "greater-than", "5"))) },
    edges: OUTPUTS,
  });
  const whole = new Budget();
  expect(analyzeWholeGraph(graph, { budget: whole }).exact).toBe(true);
  for (let tenth = 0; tenth < 10; tenth++) {
    const budget = new Budget(Math.floor((whole.spent * tenth) / 10));
    expect(analyzeWholeGraph(graph, { budget })).toMatchObject({
      exact: false,
      reason: expect.stringContaining("budget"),
    });
  }
});

test.each([
  ["text", '"x"', "x"],
  ["date", 'date("2026-01-02")', "2026-01-02"],
  ["boolean", "true", true],
])("an output of type %s is followed into a pack without declared inputs", (type, constant, written) => {
  const b = packWith(yesIf(fact("/up/out", "equals", written)));
  const [old, next] = ["v", constant].map((out) =>
    graphOf({ packs: { a: giver({ v: type }, out), b }, edges: OUTPUTS }),
  );
  expect([outcomesOf(analyzeWholeGraph(old)), outcomesOf(analyzeWholeGraph(next))]).toEqual([["yes", "no"], ["yes"]]);
  const comparison = compareGraphs(old, next);
  expect([comparison.exact, movesOf(comparison)]).toEqual([true, ["no yes"]]);
});

test("a list is followed item by item", () => {
  const inputs = { "up.out[]": "text" };
  const b = factsPack({ inputs, formulas: { has: 'list contains(up.out, "x")' } }, yesIf(fact("/has", "equals", true)));
  const [old, next] = [1, 2].map((limit) =>
    graphOf({ packs: { a: giver({ n: "integer" }, `if n > ${limit} then ["x", "y"] else ["y"]`), b }, edges: OUTPUTS }),
  );
  const comparison = compareGraphs(old, next);
  expect(comparison).toMatchObject({ exact: true, transitions: [{ inputs: { a: { facts: { n: "2" } } } }] });
});

test("a computed value that changes its type on the way is not exact", () => {
  const b = factsPack({ inputs: { "up.out": "text" } }, yesIf(fact("/up/out", "equals", "7")));
  const [old, next] = ["n", "if n > 9 then 7 else n"].map((out) =>
    graphOf({ packs: { a: giver({ n: "integer" }, out), b }, edges: OUTPUTS }),
  );
  expect(analyzeWholeGraph(old)).toMatchObject({ exact: false, reason: expect.stringContaining("another type") });
  expect(compareGraphs(old, next)).toMatchObject({ exact: false, equivalent: false });
});

test("the handoff of a node beside the result is part of the answer", () => {
  const b = packWith();
  const [old, next] = ["Desk", "Board"].map((name) =>
    graphOf({ packs: { a: wary("/x", { escalation: queue(name) }), b }, edges: [] }),
  );
  expect(compareGraphs(old, next)).toMatchObject({
    exact: true,
    equivalent: false,
    transitions: [{ handoffs: ["a"], to: { outcomeId: "yes" } }],
  });
});

test("a change that a later node hides is proven harmless", () => {
  const b = packWith({ rules: [rule("r", fact("/said", "in", ["yes", "no"]), "yes")] });
  const [old, next] = ["1", "2"].map((limit) =>
    graphOf({
      packs: { a: packWith(yesIf(fact("/n", "less-than", limit))), b },
      edges: [{ from: "a", to: "b", fact: "/said" }],
    }),
  );
  expect(compareGraphs(old, next)).toEqual({ equivalent: true, exact: true, transitions: [] });
});

test("when a node is added, each version has inputs that it takes", () => {
  const b = packWith(yesIf(fact("/said", "equals", "yes")));
  const old = graphOf({ packs: { b }, edges: [] });
  const next = graphOf({ packs: { a: wary("/x"), b }, edges: [{ from: "a", to: "b", fact: "/said" }] });
  const { transitions, refusals } = compareGraphs(old, next);
  const outcome = (graph, inputs) => runOn(graph, inputs).value.result.observation.decision.disposition.outcomeId;
  expect(transitions.map(({ inputs, oldInputs }) => [outcome(old, oldInputs), outcome(next, inputs)])).toEqual([
    ["no", "yes"],
  ]);
  expect(refusals).toHaveLength(2);
});

test("cases are counted apart where only the place of a handoff tells two transitions apart", () => {
  const edges = [{ from: "a", to: "b", fact: "/said", needsOutcome: true }];
  const old = graphOf({ packs: { a: packWith(), b: packWith() }, edges });
  const next = graphOf({
    packs: { a: wary("/x", { escalation: queue("Desk") }), b: wary("/y", { escalation: queue("Board") }) },
    edges,
  });
  const { transitions } = compareGraphs(old, next);
  const given = { ok: true, value: { nodes: new Map() } };
  const ids = casesIn(transitions, compareGraphCases(old, next, [{ id: "blank", old: given, new: given }]).differences);
  expect(transitions.filter((_, index) => ids[index].length > 0).map(({ toTarget }) => toTarget.name)).toEqual([
    "Desk",
  ]);
});
