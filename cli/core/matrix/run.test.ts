import { describe, expect, test } from "bun:test";
import { describeProblem, ok } from "../diagnostic/result.ts";
import { evaluatorOf, fact, outcome, packWith, requirement, rule, unresolved } from "../evaluate/testing/packs.ts";
import { sourceFromText } from "../json/source.ts";
import { decodeExpectation } from "./expectation.ts";
import { readMatrix } from "./read-matrix.ts";
import { runMatrices } from "./run.ts";

const desk = { kind: "queue", name: "Desk" };
const evaluator = evaluatorOf(
  packWith({
    evidenceRequirements: [requirement("receipt")],
    rules: [
      rule("small", fact("/amount", "less-than", "500"), "yes"),
      rule("large", fact("/amount", "greater-than-or-equal", "500.0"), "no"),
    ],
    escalation: { triggers: ["no-match"], target: desk },
  }),
);
const handedOff = { ...unresolved("no-match"), handoff: { state: "requested", triggeredBy: ["no-match"] } };
const row = (id, amount, rest) => ({ id, facts: { amount }, evidenceAvailability: { receipt: "present" }, ...rest });
const read = (document) => readMatrix(sourceFromText("m.json", JSON.stringify(document, null, 1)));
const run = (...cases) => runMatrices(ok(evaluator), [read({ matrixVersion: "3", cases }).value]).value;

describe("reading", () => {
  const good = row("a", "1", { expectedDisposition: outcome("yes") });
  test.each([
    [{ cases: [] }, "at least one row"],
    [{ cases: [good, good] }, "`a` is already used on line 4"],
    [{ cases: [{ ...good, expectedDispositon: 1 }] }, "did you mean `expectedDisposition`?"],
    [{ cases: [{ ...good, facts: undefined }] }, "`facts` is missing"],
    [{ cases: [{ ...good, expectedErrorClass: "malformed-input" }] }, "exactly one of"],
    [{ cases: [{ ...good, expectedHandoffTarget: null }] }, 'needs "matrixVersion": "2"'],
    [{ matrixVersion: "2", cases: [{ ...good, cites: [] }] }, 'needs "matrixVersion": "3"'],
    [{ matrixVersion: "4", cases: [good] }, 'not "4"'],
    [{ matrixVersion: "4", suites: [] }, 'not "4"'],
    [[good], 'put the rows in {"cases"'],
  ])("refuses %j", (document, words) => {
    expect(describeProblem(read(document).refusal)).toMatch(/^m\.json:\d+:\d+: /);
    expect(describeProblem(read(document).refusal)).toContain(words);
  });
});

describe("expectations", () => {
  test("sets are sorted and de-duplicated", () => {
    expect(decodeExpectation(unresolved("unknown", "conflict", "unknown")).value).toEqual(
      unresolved("conflict", "unknown"),
    );
  });

  test.each([
    null,
    { ...outcome("yes"), reasons: undefined },
    { ...outcome("yes"), handoff: { state: "none", triggeredBy: [] } },
    { ...unresolved("unknown"), outcomeId: "" },
    { ...unresolved("unknown"), kind: "not-applicable" },
    { ...unresolved("unknown"), handoff: { state: "requested", triggeredBy: ["conflict"] } },
    unresolved("exception-escalation"),
  ])("%j is not legal, and nothing is evaluated", (expectedDisposition) => {
    expect(run(row("a", "1", { expectedDisposition })).rows[0]).toMatchObject({
      status: "mismatch",
      expected: "",
      actual: "",
    });
  });

  test("a missing member comes with the text to add", () => {
    expect(decodeExpectation({ kind: "outcome", outcomeId: "yes", reasons: [] }).refusal.hint).toContain(
      '"handoff": {"state": "none"}',
    );
  });

  test("with routes, a direct request may end in no handoff", () => {
    expect(
      decodeExpectation({ ...unresolved("exception-escalation"), handoff: { state: "none", routes: [] } }).ok,
    ).toBe(true);
  });
});

describe("judging", () => {
  test("a failing row has its place, plain words and the deciding rule", () => {
    const [failed] = run(row("a", "600", { expectedDisposition: outcome("yse") })).rows;
    expect(failed.detail).toBe("expected yse, got no; the pack declares no outcome `yse` (did you mean `yes`?)");
    expect([failed.location.line, failed.explanation.causes[0].pointer]).toEqual([5, "/rules/1"]);
  });

  test("an error passes only for its class and phase", () => {
    const refused = (id, rest) =>
      row(id, "1", { evidenceAvailability: null, expectedErrorClass: "malformed-input", ...rest });
    const { rows } = run(
      refused("a"),
      refused("b", { expectedErrorPhase: "evaluation" }),
      refused("c", { evidenceAvailability: {} }),
    );
    expect(rows.map(({ status }) => status)).toEqual(["passed", "mismatch", "mismatch"]);
  });

  test("an asserted target must be the reported one", () => {
    const asserting = (id, expectedHandoffTarget) =>
      row(id, "none", { expectedDisposition: handedOff, expectedHandoffTarget });
    const { rows } = run(asserting("a", desk), asserting("b", null));
    expect(rows.map(({ status, expectedHandoffTarget }) => [status, expectedHandoffTarget])).toEqual([
      ["passed", '{"kind":"queue","name":"Desk"}'],
      ["mismatch", "null"],
    ]);
  });
});

test("coverage reads expectations, and a boundary needs a row that reaches its stage", () => {
  const covered = (...cases) =>
    run(...cases).coverage.flatMap(({ probe, status }) => (status === "covered" ? probe : []));
  expect(covered(row("a", "500.00", { expectedDisposition: unresolved("missing-required-evidence") }))).toEqual([
    "missing-required-evidence",
  ]);
  expect(covered(row("a", "500.00", { expectedDisposition: outcome("yes") }))).toEqual([
    "outcome:yes",
    "boundary:/amount:500",
  ]);
});

test("the history profile counts each side of a threshold by origin", () => {
  const past = (amount, outcomeId) => row(amount, amount, { origin: "2025", expectedDisposition: outcome(outcomeId) });
  const { profile } = run(
    past("100", "yes"),
    past("450", "no"),
    past("499", "yes"),
    past("900", "no"),
    past("501", "no"),
  );
  expect(profile.agreement).toEqual([{ origin: "2025", rows: 5, passed: 4, mismatched: 1 }]);
  expect(profile.thresholds[0].origins[0]).toEqual({
    origin: "2025",
    below: { rows: 3, disagreeing: 1, nearest: "499", nearestDisagreeing: "450" },
    at: { rows: 0, disagreeing: 0 },
    above: { rows: 2, disagreeing: 0, nearest: "501" },
  });
});
