import { describe, expect, test } from "bun:test";
import fc from "fast-check";
import { arbitraryEvidence, arbitraryFacts, arbitraryPack } from "./testing/arbitrary.ts";
import { model } from "./testing/model.ts";
import {
  always,
  evaluatorOf,
  exception,
  fact,
  not,
  outcome,
  packWith,
  requirement,
  rule,
  unresolved,
} from "./testing/packs.ts";

const decide = (members, facts = {}, evidence = undefined) => evaluatorOf(packWith(members)).decide(facts, evidence);
const disposition = (...args) => decide(...args).value.disposition;

test.each([1, 2, 3])(
  "the evaluator agrees with the model (seed %d)",
  (seed) => {
    const reached = new Set();
    const cases = fc.array(fc.tuple(arbitraryFacts, arbitraryEvidence), { minLength: 12, maxLength: 12 });
    const agrees = fc.property(arbitraryPack, cases, (pack, inputs) => {
      const evaluator = evaluatorOf(pack);
      for (const [facts, evidence] of inputs) {
        const expected = model(pack, facts, evidence);
        expect(evaluator.decide(facts, evidence).value.canonical).toBe(JSON.stringify(expected));
        expect(evaluator.observe(facts, evidence).value.decision.canonical).toBe(JSON.stringify(expected));
        for (const name of [expected.kind, ...expected.reasons]) reached.add(name);
      }
    });
    fc.assert(agrees, { seed, numRuns: 250 });
    expect(reached.size).toBe(8);
  },
  30_000,
);

// The circuit keeps 32 conditions to a word, and the first word apart from the others.
test.each([20, 32, 64, 100])(
  "it still agrees with the model after %d rules that never hold",
  (count) => {
    const idle = Array.from({ length: count }, (_, index) => rule(`idle-${index}`, not(always), "no"));
    const cases = fc.array(fc.tuple(arbitraryFacts, arbitraryEvidence), { minLength: 12, maxLength: 12 });
    const agrees = fc.property(arbitraryPack, cases, (short, inputs) => {
      const pack = { ...short, rules: [...idle, ...short.rules] };
      const evaluator = evaluatorOf(pack);
      for (const [facts, evidence] of inputs) {
        expect(evaluator.decide(facts, evidence).value.canonical).toBe(JSON.stringify(model(pack, facts, evidence)));
      }
    });
    fc.assert(agrees, { seed: count, numRuns: 50 });
  },
  30_000,
);

describe("conditions", () => {
  const truthOf = (when, facts) => {
    const { outcomeId } = disposition({ rules: [rule("r", when, "yes", "escalate")], fallbackOutcome: "no" }, facts);
    return outcomeId === undefined ? "unknown" : outcomeId === "yes";
  };

  test.each([
    ["not-equals", "1.0", "1.00", true],
    ["not-equals", 1, "1", true],
    ["not-equals", null, null, false],
    ["not-equals", undefined, 1, "unknown"],
    ["greater-than", "500.00", "500", false],
    ["greater-than", "500.0000000000000000001", "500", true],
    ["greater-than", 501, "500", "unknown"],
    ["less-than-or-equal", "-0", "0", true],
    ["less-than-or-equal", "9007199254740993", "9007199254740992", false],
    ["less-than", "-2", "-1.5", true],
    ["less-than", "05", "6", "unknown"],
  ])("%s of %p and %p is %p", (operator, value, operand, expected) => {
    expect(truthOf(fact("/a", operator, operand), value === undefined ? {} : { a: value })).toBe(expected);
  });

  test("not of unknown is unknown", () => {
    expect(truthOf(not(fact("/a", "equals", 1)), {})).toBe("unknown");
  });

  test("a decimal of a million digits compares exactly", () => {
    const long = `1.${"0".repeat(1_000_000)}`;
    expect(truthOf(fact("/a", "greater-than", "1"), { a: `${long}1` })).toBe(true);
    expect(truthOf(fact("/a", "greater-than", "1"), { a: long })).toBe(false);
  });

  test("two value sets stay apart", () => {
    const valueSets = [
      { id: "odd", entries: [{ value: 1 }] },
      { id: "even", entries: [{ value: 2 }] },
    ];
    const within = (valueSet) => ({ op: "fact", path: "/n", operator: "in", valueSet });
    const members = { valueSets, rules: [rule("odd", within("odd"), "yes"), rule("even", within("even"), "no")] };
    expect([1, 2, 3].map((n) => disposition(members, { n }))).toEqual([
      outcome("yes"),
      outcome("no"),
      unresolved("no-match"),
    ]);
  });
});

describe("exceptions", () => {
  test("a suppressed rule gives nothing, in that decision alone", () => {
    const evaluator = evaluatorOf(
      packWith({
        exceptions: [exception("waive", fact("/waived", "equals", true), "suppress-rule", { targetRule: "always" })],
        fallbackOutcome: "no",
      }),
    );
    expect([true, false].map((waived) => evaluator.decide({ waived }).value.disposition.outcomeId)).toEqual([
      "no",
      "yes",
    ]);
  });

  test("forced outcomes that clash are a conflict", () => {
    const forcing = (...outcomes) => ({
      exceptions: outcomes.map((id, at) => exception(`e${at}`, always, "force-outcome", { outcome: id })),
    });
    expect(disposition(forcing("no", "no"))).toEqual(outcome("no"));
    expect(disposition(forcing("no", "maybe"))).toEqual(unresolved("conflict"));
  });
});

describe("routes", () => {
  const desk = { kind: "queue", name: "Desk" };

  test("repeated routes are all kept, up to the extended profile's sixteen", () => {
    const escalation = { triggers: ["no-match"], routes: Array(16).fill({ target: desk }) };
    const { value } = decide({ profile: "extended", escalation, rules: [rule("never", not(always), "yes")] });
    expect(value.disposition.handoff).toEqual({
      routes: Array(16).fill(desk),
      state: "requested",
      triggeredBy: ["no-match"],
    });
    expect(value.handoffTarget).toBeUndefined();
  });

  test("a direct request whose routes are all filtered out ends in no handoff", () => {
    const escalation = { triggers: ["unknown"], routes: [{ target: desk, triggers: ["unknown"] }] };
    expect(disposition({ escalation, exceptions: [exception("ask", always, "escalate")] })).toEqual({
      ...unresolved("exception-escalation"),
      handoff: { routes: [], state: "none" },
    });
  });
});

describe("errors", () => {
  const needing = { metadata: { requiredExtensions: ["com.example.x"] }, extensions: { "com.example.x": 1 } };

  test("bad evidence outranks an unsupported extension, which outranks applicability", () => {
    const members = { ...needing, applicability: not(always), evidenceRequirements: [requirement("receipt")] };
    const misspelled = decide(members, {}, { reciept: "present" }).refusal;
    expect([misspelled.evaluationError.class, misspelled.hint]).toEqual(["malformed-input", "did you mean `receipt`?"]);
    expect(decide(members).refusal.evaluationError.class).toBe("unsupported-required-extension");
    expect(evaluatorOf(packWith(members)).decide({}, undefined, ["com.example.x"]).value.disposition.kind).toBe(
      "not-applicable",
    );
  });

  test("comparing huge values whole exhausts the work limit", () => {
    const paths = ["", "/a", "/a/a", "/a/a/a"];
    const rules = paths.map((path, index) => rule(`r${index}`, fact(path, "equals", []), "yes"));
    const { refusal } = decide({ rules }, { a: { a: { a: Array(7).fill("x".repeat(1_000_000)) } } });
    expect(refusal.code).toBe("JPS-RESOURCE-EVALUATION-WORK-LIMIT");
    expect(refusal.evaluationError).toEqual({
      class: "resource-exhaustion",
      phase: "evaluation",
      evaluatorSpecVersion: "0.6.0",
    });
  });
});
