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
