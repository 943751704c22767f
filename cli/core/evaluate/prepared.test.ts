import { expect, test } from "bun:test";
import { ExactNumber } from "../json/exact-number.ts";
import { explain } from "./explain.ts";
import { lineSkimmer } from "./skim-line.ts";
import { evaluatorOf, fact, factsPack, outcome, packWith, rule } from "./testing/packs.ts";

const rules = [
  rule("rich", fact("/assets", "greater-than", "3000"), "no", "escalate"),
  rule("old", fact("/elderly", "equals", true), "yes", "escalate"),
];
const evaluator = evaluatorOf(
  factsPack(
    {
      inputs: { filed: "date", assets: "decimal >= 0", rent: "decimal", "members[].born": "date" },
      formulas: {
        share: "rent / count(members)",
        elderly: "some m in members satisfies years(m.born, filed) >= 60",
        note: "null",
      },
      outputs: ["share", "note"],
    },
    { rules, escalation: { triggers: ["unknown"], target: { kind: "queue", name: "Desk" } } },
  ),
);
const facts = { filed: "2026-03-01", assets: 10.5, rent: "900.00", members: [{ born: "1950-01-01" }, {}] };

test("an outcome comes with its outputs, which no later decision changes", () => {
  const first = evaluator.decide(facts).value;
  const second = evaluator.decide({ ...facts, rent: 1 }).value;
  expect(first).toMatchObject({ disposition: outcome("yes"), outputs: { share: "450", note: null } });
  expect(second.outputs).toEqual({ share: "0.5", note: null });
});

test("an unknown output leaves no outcome, is handed off, and says what it needs", () => {
  const seen = evaluator.observe({ ...facts, rent: null }).value;
  expect(seen.decision).toMatchObject({ disposition: { reasons: ["unknown"] }, handoffTarget: { name: "Desk" } });
  expect(seen.decision.outputs).toBeUndefined();
  expect(explain(seen).needs).toEqual({ facts: ["/rent"], evidence: [] });
  expect(explain(seen).causes.at(-1).message).toContain("`share` is unknown: /rent is missing");
});

test("an output that is only an absent input is no answer either", () => {
  const passing = evaluatorOf(factsPack({ inputs: { a: "decimal" }, formulas: { pay: "a" }, outputs: ["pay"] }));
  expect(passing.decide({}).value.disposition.reasons).toEqual(["unknown"]);
});

test("null is missing, a member never stands in for a formula, and needs names inputs", () => {
  const seen = evaluator.observe({
    ...facts,
    assets: null,
    elderly: true,
    members: [{ born: "2000-01-01" }, {}],
  }).value;
  expect(seen.computation.values()).toEqual({ share: "450", elderly: null, note: null });
  expect(explain(seen).needs.facts).toEqual(["/assets", "/members/1/born"]);
  expect(explain(seen).formulas).toMatchObject([
    { name: "elderly", inputs: [{ path: "/members" }, { path: "/filed" }] },
  ]);
});

test.each([
  [{ assets: -1 }, "`/assets` must be a number (>= 0), not -1"],
  [{ assets: "1e3" }, '`/assets` must be a number (>= 0), not "1e3"'],
  [{ members: [{}, { born: "2026-02-30" }] }, "`/members/1/born` must be a date"],
  [{ members: {} }, "`/members` must be a list, not an object"],
  [[], "the facts must be an object, not a list"],
])("a wrong input gets no decision (%#)", (given, message) => {
  expect(evaluator.decide(given).refusal).toMatchObject({
    code: "JPS-FACTS-INPUT",
    message: expect.stringContaining(message),
    evaluationError: { class: "malformed-input" },
  });
});

test("prepared facts hold exact numbers and known formulas, and nothing else", () => {
  const given = { assets: new ExactNumber("9007199254740993.10e1"), rent: -0, members: [{ born: null }], other: 1 };
  const prepared = evaluator.observe(given).value.computation.prepared();
  expect(prepared).toEqual({ assets: "90071992547409931", rent: "0", members: [{}], share: "0" });
});

test("a rule that reads a null item is unknown to Core too", () => {
  const members = { rules: [rule("r", fact("/tags/0", "not-equals", "x"), "yes", "escalate")] };
  const seen = evaluatorOf(factsPack({ inputs: { "tags[]": "text" } }, members)).observe({ tags: [null, "x"] }).value;
  expect(seen.decision.disposition.reasons).toEqual(["unknown"]);
  expect(evaluatorOf(packWith(members)).decide(seen.computation.prepared()).value).toEqual(seen.decision);
});

test("nothing can set such a pack's variables from raw facts", () => {
  expect([evaluator.parts, lineSkimmer(evaluator)]).toEqual([undefined, undefined]);
});
