import { expect, test } from "bun:test";
import { chain, graphOf, signedBy } from "../graph/testing/fixtures.ts";
import { graphEdits } from "./graph-edits.ts";

const told = (old, next) => graphEdits(graphOf(old), graphOf(next)).map(({ message }) => message);

test("steps and what they hand on are told in words", () => {
  const extra = { from: "more", to: "end", evidence: { id: "form" } };
  const next = {
    nodes: { ...chain.nodes, more: { pack: "signed" } },
    edges: [extra, { ...chain.edges[0], fact: "/x" }],
  };
  expect(told({}, next)).toEqual([
    "the step `more`, with the pack `signed`, was added",
    "`more` now gives `end` the evidence `form`",
    "the fact that is fed from `source` to `end` went from `/in/answer` to `/x`",
  ]);
  expect(told({}, { edges: [], result: "source" })).toEqual([
    "`source` no longer gives `end` its outcome as `/in/answer`",
    "the step that gives the result went from `end` to `source`",
  ]);
  expect(told(signedBy("unknown"), signedBy("absent"))).toEqual([
    "the evidence's state without an outcome from `source` to `end` went from `unknown` to `absent`",
  ]);
});

test("an edge that only waits for an outcome is told as that", () => {
  const waiting = { edges: [{ from: "source", to: "end", needsOutcome: true }] };
  expect(told({ edges: [] }, waiting)).toEqual(["`end` now runs only if `source` gives an outcome"]);
  expect(told(waiting, { edges: [] })).toEqual(["`end` no longer needs an outcome of `source`"]);
  expect(told({ edges: [{ ...chain.edges[0], needsOutcome: true }] }, { edges: [] })).toEqual([
    "`source` no longer gives `end` its outcome as `/in/answer`, and `end` no longer needs an outcome of `source`",
  ]);
});

test("a renamed step is one edit", () => {
  const nodes = { source: chain.nodes.source, last: chain.nodes.end };
  expect(told({}, { nodes, edges: [{ ...chain.edges[0], to: "last" }], result: "last" })).toEqual([
    "the step `end` was renamed `last`",
  ]);
});
