import { expect, test } from "bun:test";
import { unwrap } from "../diagnostic/testing/unwrap.ts";
import { stringify } from "../json/stringify.ts";
import { inputsFrom, readInputs } from "./inputs.ts";
import { runGraph } from "./run.ts";
import { chain, codeOf, file, load, planOf, said, signedBy } from "./testing/fixtures.ts";

function run(inputs, changes, options) {
  const plan = planOf(changes);
  const read = readInputs(plan.graph, file("inputs.json", inputs));
  return read.ok ? runGraph(plan, read.value, { load, ...options }) : read;
}

test("an outcome becomes a fact and evidence downstream", () => {
  const { nodes, result } = unwrap(run(said("no"), signedBy("absent")));
  expect(nodes.map(({ node }) => node)).toEqual(["source", "end"]);
  expect(nodes[0].evidence).toBeUndefined();
  expect(result).toMatchObject({
    facts: { in: { answer: "no" } },
    evidence: { form: "present" },
    factFeeds: [{ from: "source", pointer: "/in/answer", injected: true, value: "no" }],
    observation: { decision: { disposition: { outcomeId: "no" } } },
  });
});

test.each([
  ["unknown", "unknown"],
  ["absent", "missing-required-evidence"],
])("without an outcome no fact is written, and the evidence is %s", (state, reason) => {
  const { result } = unwrap(run({}, signedBy(state)));
  expect([result.facts, result.evidence]).toEqual([{}, { form: state }]);
  expect(result.factFeeds).toEqual([{ from: "source", pointer: "/in/answer", injected: false }]);
  expect(result.observation.decision.disposition.reasons).toEqual([reason]);
});

test.each([
  ["", "GRAPH-INPUTS-JSON 3"],
  ["[".repeat(200), "RESOURCE-DEPTH-LIMIT 4"],
  [[1], "GRAPH-INPUTS-SHAPE 3"],
  [{ end: null }, "GRAPH-INPUTS-SHAPE 3"],
  [{ source: 1, constructor: {} }, "GRAPH-INPUTS-NODE 3"],
  [{ end: { Facts: {}, evidence: 1 } }, "GRAPH-INPUTS-MEMBER 3"],
  [{ end: { other: {}, evidence: null } }, "GRAPH-INPUTS-EVIDENCE 3"],
  [{ end: { facts: null } }, "GRAPH-FACT-CONFLICT 3"],
  [{ end: { facts: { in: [] } } }, "GRAPH-FACT-CONFLICT 3"],
  [{ end: { facts: { in: { answer: null } } } }, "GRAPH-FACT-CONFLICT 3"],
  [{ end: { facts: { in: { other: 1 } } }, source: { facts: null } }, "ok"],
  [{ end: { evidence: { form: "present" } } }, "GRAPH-EVIDENCE-CONFLICT 3"],
  [{ end: { evidence: { form: "present" } }, source: { evidence: { x: 1 } } }, "EVALUATION-EVIDENCE-KEY 3"],
  [{ source: { facts: Array(11).fill("x".repeat(1_000_000)) } }, "RESOURCE-INPUT-BYTE-LIMIT 4"],
])("inputs %#", (inputs, expected) => {
  expect(codeOf(run(inputs, signedBy("unknown")))).toBe(expected);
});

test("an error at a node that the result does not need refuses the run", () => {
  const failure = run(said("yes"), { nodes: { ...chain.nodes, zed: { pack: "broken" } } });
  expect(failure).toMatchObject({ node: "zed", refusal: { evaluationError: { class: "pack-not-conformant" } } });
  expect(failure.refusal.message).toStartWith("node `zed`: ");
});

test("bad evidence is placed where it was written", () => {
  expect(run({ source: { evidence: { x: "present" } } }).refusal.location).toMatchObject({
    file: "inputs.json",
    line: 4,
  });
  expect(run({}, { edges: signedBy("absent").edges }).refusal.location).toMatchObject({ file: "graph.json", line: 19 });
});

test("the project's rule on facts comes after Core's errors", () => {
  const rules = { requireComparableFacts: true };
  const facts = { in: { answer: 7 } };
  expect(codeOf(run({ source: { facts } }, {}, rules))).toBe("FACTS-COMPARABLE-REQUIRED 1");
  expect(run({ source: { facts, evidence: { stray: "present" } } }, {}, rules).refusal.evaluationError.class).toBe(
    "malformed-input",
  );
});

test("numbers stay as written, and `__proto__` is an ordinary name", () => {
  const inputs =
    '{"source": {"facts": {"in": {"answer": "yes"}}}, "end": {"facts": {"n": 1.10, "__proto__": {"m": 1e400}}}}';
  const { result } = unwrap(run(inputs, { edges: [{ from: "source", to: "end", fact: "/__proto__/a~1b" }] }));
  expect(stringify(result.facts)).toBe('{"n":1.10,"__proto__":{"m":1e400,"a/b":"yes"}}');
});

test("the caller's facts are never changed", () => {
  const plan = planOf();
  const inputs = { ...said("yes"), end: { facts: { in: {} } } };
  unwrap(runGraph(plan, unwrap(inputsFrom(plan.graph, inputs)), { load }));
  expect(inputs.end).toEqual({ facts: { in: {} } });
});
