import { expect, test } from "bun:test";
import fc from "fast-check";
import { checkGraph, validateGraph } from "./check.ts";
import { findCycle, runOrder } from "./order.ts";
import { planGraph } from "./plan.ts";
import { chain, codeOf, DECISION_IDS, graphOf, load } from "./testing/fixtures.ts";

const brief = (diagnostics) => diagnostics.map(({ code, instancePath }) => `${code.slice(10)} ${instancePath}`);
const feed = (fact, changes) => ({ from: "source", to: "end", fact, ...changes });

test("findings come in a fixed order", () => {
  const graph = graphOf({
    nodes: { source: { pack: "ecko" }, end: { pack: "echo" }, aside: { pack: "other" } },
    edges: [
      feed("/a", { from: "x", to: "y" }),
      feed("/a", { from: "end" }),
      feed("/a", { evidence: { id: "form" } }),
      feed("/a/b", { evidence: { id: "form" } }),
      feed("/ab"),
      feed("/d".repeat(65)),
      feed("/e".repeat(64)),
      feed("/a", { from: "end", to: "source" }),
    ],
    result: "ned",
  });
  const diagnostics = checkGraph(graph, DECISION_IDS);
  expect(brief(diagnostics)).toEqual([
    "NODE-PACK /nodes/aside",
    "NODE-PACK /nodes/source",
    "EDGE-ENDPOINT /edges/0/from",
    "EDGE-ENDPOINT /edges/0/to",
    "EDGE-SELF /edges/1",
    "EDGE-DUPLICATE-FACT /edges/2/fact",
    "EDGE-FACT-OVERLAP /edges/3/fact",
    "EDGE-DUPLICATE-EVIDENCE /edges/3/evidence/id",
    "FACT-POINTER-DEPTH /edges/5/fact",
    "RESULT-NODE /result",
    "CYCLE /edges",
  ]);
  expect(diagnostics[1].hint).toBe("did you mean `echo`?");
  expect(diagnostics.at(-1).message).toEndWith("`end` → `source` → `end`");
  expect(codeOf(planGraph(graph, DECISION_IDS))).toBe("GRAPH-INVALID 1");
});

test.each([
  ["signed", []],
  ["echo", ["EDGE-EVIDENCE-UNDECLARED /edges/0/evidence/id"]],
  ["lost", ["NODE-PACK-READ /nodes/end"]],
])("only validation reads the pack `%s` that is fed evidence", (pack, expected) => {
  const nodes = { ...chain.nodes, end: { pack } };
  const graph = graphOf({ nodes, edges: [feed(undefined, { evidence: { id: "form" } })] });
  expect(brief(validateGraph(graph, DECISION_IDS, load))).toEqual(expected);
  expect(checkGraph(graph, DECISION_IDS)).toEqual([]);
});

const permutations = (items) =>
  items.length === 0
    ? [[]]
    : items.flatMap((item) => permutations(items.filter((other) => other !== item)).map((rest) => [item, ...rest]));

test("the run order is the smallest that respects the edges, and a cycle is shown when there is none", () => {
  const ids = ["a", "b", "c", "d", "e"];
  const orders = permutations(ids);
  const pair = fc.shuffledSubarray(ids, { minLength: 2, maxLength: 2 });
  const property = fc.property(fc.array(pair, { maxLength: 7 }), (pairs) => {
    const nodes = Object.fromEntries(ids.toReversed().map((id) => [id, { pack: "echo" }]));
    const graph = graphOf({ nodes, edges: pairs.map(([from, to]) => ({ from, to, fact: "/a" })) });
    const smallest = orders.find((order) => pairs.every(([from, to]) => order.indexOf(from) < order.indexOf(to)));
    const cycle = findCycle(graph);
    expect(cycle === undefined).toBe(smallest !== undefined);
    if (smallest) return expect(runOrder(graph)).toEqual(smallest);
    expect(cycle.at(-1)).toBe(cycle[0]);
    for (const [index, to] of cycle.slice(1).entries()) expect(pairs).toContainEqual([cycle[index], to]);
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});
