import { expect, test } from "bun:test";
import { readGraph } from "./read-graph.ts";
import { chain, codeOf, file, graphOf, signedBy } from "./testing/fixtures.ts";

const nodes = (size) => Object.fromEntries(Array.from({ length: size }, (_, n) => [`n${n}`, { pack: "echo" }]));
const edge = (changes) => ({ edges: [{ from: "source", to: "end", ...changes }] });

test.each([
  ["no version", { formatVersion: undefined }, "GRAPH-VERSION 1"],
  ["a numeric version", { formatVersion: 1 }, "GRAPH-VERSION 1"],
  ["a later version, whatever its members", { formatVersion: "2", loops: [] }, "GRAPH-VERSION 2"],
  ["an unknown member", { title: "x" }, "GRAPH-SCHEMA 1"],
  ["no nodes", { nodes: {} }, "GRAPH-SCHEMA 1"],
  ["64 nodes", { nodes: nodes(64) }, "ok"],
  ["65 nodes", { nodes: nodes(65) }, "GRAPH-SCHEMA 1"],
  ["no list of edges", { edges: undefined }, "GRAPH-SCHEMA 1"],
  ["256 edges", { edges: Array(256).fill(chain.edges[0]) }, "ok"],
  ["257 edges", { edges: Array(257).fill(chain.edges[0]) }, "GRAPH-SCHEMA 1"],
  ["an edge that carries nothing", edge({}), "GRAPH-SCHEMA 1"],
  ["the root pointer", edge({ fact: "" }), "GRAPH-SCHEMA 1"],
  ["a dotted path", edge({ fact: "in.answer" }), "GRAPH-SCHEMA 1"],
  ["a pointer of 1024 characters", edge({ fact: `/${"😀".repeat(1023)}` }), "ok"],
  ["a longer pointer", edge({ fact: `/${"a".repeat(1024)}` }), "GRAPH-SCHEMA 1"],
  ["evidence that is present without an outcome", signedBy("present"), "GRAPH-SCHEMA 1"],
])("a graph with %s", (_, changes, expected) => {
  expect(codeOf(readGraph(file("g.json", { ...chain, ...changes })))).toBe(expected);
});

test.each([
  ["", "GRAPH-JSON 3"],
  ['{"id":"a","id":"a"}', "GRAPH-JSON 3"],
  ["[".repeat(200), "GRAPH-JSON 3"],
  ["[]", "GRAPH-SCHEMA 1"],
  [`\ufeff${JSON.stringify(chain)}`, "ok"],
])("text %#", (text, expected) => {
  expect(codeOf(readGraph(file("g.json", text)))).toBe(expected);
});

test("`onUnresolved` defaults to unknown, and `constructor` is an ordinary node", () => {
  expect(graphOf(signedBy(undefined)).edges[0].evidence).toEqual({ id: "form", onUnresolved: "unknown" });
  expect([...graphOf({ nodes: { constructor: { pack: "echo" } } }).nodes.keys()]).toEqual(["constructor"]);
});

test("a misspelt member is placed and corrected", () => {
  const { refusal } = readGraph(file("g.json", { ...chain, ...edge({ facts: "/a" }) }));
  expect(refusal).toMatchObject({ hint: "did you mean `fact`?", location: { file: "g.json", line: 17 } });
});
