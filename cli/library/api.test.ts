import { describe, expect, test } from "bun:test";
import { fact, outcome, packWith, requirement, rule } from "../core/evaluate/testing/packs.ts";
import { ExactNumber } from "../core/json/exact-number.ts";
import * as library from "../index.ts";
import { asking, packOf, said } from "./testing/load.ts";

const { analyze, loadGraph, loadPack, parseFacts, runMatrix } = library;
const json = (value) => JSON.stringify(value, null, 2);
const large = asking("/amount", "greater-than", "10");
const extended = { metadata: { requiredExtensions: ["com.example.x"] }, extensions: { "com.example.x": {} } };

test("the exports are the promised ones", () => {
  expect(Object.keys(library).sort()).toEqual(["analyze", "loadGraph", "loadPack", "parseFacts", "runMatrix"]);
});

test("an invalid pack is refused with each fault and its place", () => {
  const { refusal } = loadPack(json(packWith({ fallbackOutcome: "yess" })), { name: "a.json" });
  expect(Object.keys(refusal)).toEqual(["code", "message", "hint", "location", "errorClass", "diagnostics"]);
  expect(refusal.errorClass).toBe("pack-not-conformant");
  expect(refusal.diagnostics[0].location).toEqual({ file: "a.json", line: 36, column: 22 });
});

test("a wrong argument is a refusal", () => {
  const text = json(packWith());
  const calls = [
    loadPack(packWith()),
    loadPack(text, { name: 1 }),
    loadPack(text, { supportedExtensions: "x" }),
    parseFacts(null),
    runMatrix(loadPack(text), "{}"),
    runMatrix(large, { cases: [] }),
    loadGraph(undefined, {}),
    analyze(undefined),
  ];
  expect(calls.map(({ refusal }) => refusal.code)).toEqual(calls.map(() => "JPS-INVOCATION-ARGUMENTS"));
  expect(loadPack(" ".repeat(11 * 2 ** 20)).refusal.code).toBe("JPS-RESOURCE-INPUT-BYTE-LIMIT");
});

test("facts text is read strictly", () => {
  const refusal = { code: "JPS-CARRIER-DUPLICATE-MEMBER", errorClass: "malformed-input", location: { column: 10 } };
  expect(parseFacts('{"a": 1, "a": 2}')).toMatchObject({ refusal });
});

test("evidence that the pack does not declare is refused", () => {
  const pack = packOf({ evidenceRequirements: [requirement("receipt")] });
  expect(pack.decide({}, { reciept: "present" }).refusal.hint).toContain("receipt");
  expect(pack.decide({}, { receipt: true }).refusal.code).toBe("JPS-EVALUATION-EVIDENCE-VALUE");
  expect(said(pack.decide({}, { receipt: "present" }))).toBe("yes");
});

test("a required extension must be supported", () => {
  expect(packOf(extended).decide({}).refusal.errorClass).toBe("unsupported-required-extension");
  expect(said(packOf(extended, { supportedExtensions: ["com.example.x"] }).decide({}))).toBe("yes");
});

test("a matrix's failing row has its place and its causes", () => {
  const cases = ["11", "9"].map((amount) => ({ id: amount, facts: { amount }, expectedDisposition: outcome("yes") }));
  const { summary, rows, coverage } = runMatrix(large, json({ cases }), { name: "m.json" }).value;
  expect(summary).toEqual({ total: 2, passed: 1, mismatched: 1 });
  expect(rows[0]).toEqual({ id: "11", status: "passed" });
  expect(rows[1]).toMatchObject({ status: "mismatch", location: { file: "m.json", line: 18 } });
  expect(rows[1].explanation.causes[0].message).toContain("no rule holds");
  expect(coverage.find(({ probe }) => probe === "outcome:no").status).toBe("missing");
});

test("a spreadsheet is known by its name, and its notes are kept", () => {
  const { summary, notes } = runMatrix(large, "amount;colour;expect\n11;red;yes\n", { name: "m.csv" }).value;
  expect(summary.passed).toBe(1);
  expect(notes.join()).toContain("colour");
});

test("a witness keeps its numbers exact", () => {
  const pack = asking("/n", "equals", new ExactNumber("9007199254740993"));
  const { exact, dispositions, findings } = analyze(pack).value;
  expect([exact, dispositions.length]).toEqual([true, 2]);
  for (const { disposition, witness } of dispositions)
    expect(said(pack.decide(parseFacts(witness.factsJson).value, witness.evidence))).toBe(disposition.outcomeId);
  expect(findings).toContainEqual(expect.objectContaining({ kind: "unreachable-outcome", pointer: "/outcomes/2" }));
});

describe("graphs", () => {
  const graphWith = (edge) =>
    json({
      formatVersion: "1",
      id: "chain",
      version: "1.0.0",
      nodes: { first: { pack: "large" }, last: { pack: "echo" } },
      edges: [{ from: "first", to: "last", ...edge }],
      result: "last",
    });
  const text = graphWith({ fact: "/before" });
  const echo = packOf({ rules: [rule("echo", fact("/before", "equals", "yes"), "maybe")] });
  const graph = loadGraph(text, { large, echo }).value;

  test("outcomes flow along edges, from objects or parsed text", () => {
    for (const facts of [{ amount: "11" }, parseFacts('{"amount": "11"}').value]) {
      const run = graph.run({ first: { facts, evidence: undefined } });
      expect(said(run)).toBe("maybe");
      expect(run.value.nodes.map(({ node }) => node)).toEqual(["first", "last"]);
    }
  });

  test("what is wrong with the graph is refused when it is loaded", () => {
    expect(said(loadGraph(text, { large }))).toContain("no pack `echo`");
    expect(said(loadGraph(text, { large, echo: {} }))).toBe("`echo` is not a loaded pack");
    expect(said(loadGraph(text, new Map()))).toContain("plain object");
    expect(said(loadGraph(graphWith({ evidence: { id: "x" } }), { large, echo }))).toContain("requirement `x`");
  });

  test("bad inputs are refused", () => {
    expect(said(graph.run({ first: { facts: { amount: 11n } } }))).toBe(
      "`/first/facts/amount` in the inputs is a bigint",
    );
    expect(graph.run({ first: { facts: "{}" } }).refusal).toMatchObject({ errorClass: "malformed-input" });
    expect(graph.run({ frist: {} }).refusal.hint).toContain("first");
    expect(graph.run({ last: { facts: { before: "yes" } } }).refusal.code).toBe("JPS-GRAPH-FACT-CONFLICT");
    expect(graph.run().ok).toBe(false);
  });

  test("one pack's supported extension does not cover another's", () => {
    const allowed = packOf(extended, { supportedExtensions: ["com.example.x"] });
    expect(said(loadGraph(text, { large: allowed, echo: allowed }).value.run({}))).toBe("yes");
    const { refusal } = loadGraph(text, { large: allowed, echo: packOf(extended) }).value.run({});
    expect(refusal.errorClass).toBe("unsupported-required-extension");
  });
});
