import { expect, test } from "bun:test";
import { unwrap } from "../diagnostic/testing/unwrap.ts";
import { outcome } from "../evaluate/testing/packs.ts";
import { readRows } from "./rows.ts";
import { testRows } from "./test-rows.ts";
import { chain, file, load, planOf, said, signedBy, unknown } from "./testing/fixtures.ts";

function run(rows, changes, options) {
  const cases = rows.map((row, n) => ({
    id: `r${n}`,
    inputs: said("yes"),
    expectedDisposition: outcome("yes"),
    ...row,
  }));
  const steps = testRows(planOf(changes), unwrap(readRows(file("rows.json", { graphMatrixVersion: "2", cases }))), {
    load,
    ...options,
  });
  for (;;) {
    const step = steps.next();
    if (step.done) return step.value;
  }
}

const judge = (row, changes, options) => run([row], changes, options).rows[0];
const desk = { kind: "queue", name: "Desk" };
const error = { expectedDisposition: undefined, expectedErrorClass: "malformed-input" };
const badEvidence = { source: { evidence: { x: "present" } } };

test("a passing row lists its node comparisons, with traces on request", () => {
  const row = { expectedNodes: { source: outcome("yes"), end: outcome("yes") } };
  expect(judge(row)).toMatchObject({ status: "passed", nodes: [{ node: "end" }, { node: "source" }] });
  expect(judge(row).nodes[0].trace).toBeUndefined();
  expect(judge(row, {}, { includeTraces: true }).nodes[0].trace[0]).toMatchObject({
    id: "said-yes",
    condition: "true",
  });
});

test("the first wrong node is the first in run order, though comparison stops at the result", () => {
  const result = judge({ inputs: said("no"), expectedNodes: { source: outcome("yes") } });
  expect(result.nodes).toBeUndefined();
  expect(result.firstWrongNode).toEqual({ node: "source", pack: "echo", detail: "expected yes, got no" });
  expect(result.explanation.whyNot[0].message).toBe("rule `said-yes` does not hold");
  expect(result.location).toMatchObject({ file: "rows.json", line: 5 });
});

test("without `expectedNodes`, every decision is shown and no node is blamed", () => {
  const { firstWrongNode, suspectNodes, decisions } = judge({ inputs: said("no") });
  expect([firstWrongNode, suspectNodes]).toEqual([undefined, ["source", "end"]]);
  expect(decisions.map(({ node, disposition }) => `${node} ${disposition.outcomeId}`)).toEqual(["source no", "end no"]);
});

test("a node that starved the result is blamed, unless the row expected that of it", () => {
  const starved = judge({ inputs: said(true) });
  expect([starved.firstWrongNode.node, starved.warnings[0].path]).toEqual(["source", "/in/answer"]);
  expect(judge({ inputs: {} }, signedBy("absent")).firstWrongNode.node).toBe("source");
  expect(judge({ inputs: {}, expectedNodes: { source: unknown } }).firstWrongNode.node).toBe("end");
});

test("a misspelt outcome or node is corrected", () => {
  expect(
    judge({ expectedDisposition: outcome("yse"), expectedNodes: { source: outcome("yes") } }).firstWrongNode.detail,
  ).toContain("did you mean `yes`?");
  const result = judge(
    { expectedNodes: { sorce: outcome("yes"), source: outcome("yes") } },
    {},
    { includeTraces: true },
  );
  expect(result.nodes).toEqual([{ node: "sorce", status: "mismatch", expected: "", actual: "" }]);
  expect(result.detail).toContain("did you mean `source`?");
});

test("an expectation that differs only in having routes is told so", () => {
  const routed = { ...unknown, handoff: { ...unknown.handoff, routes: [desk] } };
  expect(judge({ inputs: {}, expectedDisposition: routed }).detail).toEndWith('so remove "routes"');
});

test("errors match by class and phase, and one without a class never matches", () => {
  expect(judge({ ...error, inputs: badEvidence }).status).toBe("passed");
  expect(judge({ ...error, inputs: badEvidence, expectedErrorPhase: "evaluation" }).status).toBe("mismatch");
  expect(judge({ ...error, inputs: { other: {} } }).status).toBe("mismatch");
  expect(judge(error)).toMatchObject({ status: "mismatch", actual: "" });
  expect(judge({ inputs: badEvidence, expectedHandoffTarget: null })).toMatchObject({
    actualErrorClass: "malformed-input",
    actualHandoffTarget: "unavailable",
    firstWrongNode: { node: "source" },
  });
});

test("an illegal expectation is a mismatch with nothing compared", () => {
  expect(judge({ expectedDisposition: { kind: "outcome" } })).toMatchObject({
    status: "mismatch",
    expected: "",
    actual: "",
  });
});

test("handoff targets are compared for the result and for nodes", () => {
  const row = { inputs: {}, expectedDisposition: unknown, expectedNodes: { source: unknown } };
  expect(judge({ ...row, expectedHandoffTarget: desk, expectedNodeHandoffTargets: { source: desk } }).status).toBe(
    "passed",
  );
  expect(judge({ ...row, expectedHandoffTarget: null }).status).toBe("mismatch");
  expect(judge({ ...row, expectedNodeHandoffTargets: { source: null } }).nodes).toMatchObject([
    { status: "mismatch", expectedHandoffTarget: "null", actualHandoffTarget: JSON.stringify(desk) },
  ]);
});

test("coverage reads expectations, of rows that fail or are not run too", () => {
  const rows = [{}, { expectedDisposition: outcome("no"), expectedNodes: { source: unknown } }];
  const { coverage, summary } = run(rows, {}, { select: (id) => id === "r0" });
  expect(summary).toEqual({ total: 1, passed: 1, mismatched: 0 });
  expect(coverage.filter(({ status }) => status === "covered").map(({ probe }) => probe)).toEqual([
    "node:source:unknown",
    "node:end:outcome:yes",
    "node:end:outcome:no",
    "edge:0:unresolved",
  ]);
});

test("probes leave out what an edge rules out, and packs that are not accepted", () => {
  const probes = (changes) => run([{}], changes).coverage.map(({ probe }) => probe);
  expect(probes(signedBy("absent"))).toContain("node:end:missing-required-evidence");
  expect(probes(signedBy("unknown"))).not.toContain("node:end:missing-required-evidence");
  const left = probes({ nodes: { ...chain.nodes, source: { pack: "broken" } } });
  expect(new Set(left.map((probe) => probe.slice(0, 8)))).toEqual(new Set(["node:end"]));
});
