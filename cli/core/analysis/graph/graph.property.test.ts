import { expect, test } from "bun:test";
import { unwrap } from "../../diagnostic/testing/unwrap.ts";
import { decisionKey } from "../../evaluate/disposition.ts";
import { endingKey } from "../replay.ts";
import { seeds } from "../testing/dice.ts";
import { analyzeWholeGraph } from "./analyze-graph.ts";
import { compareGraphs } from "./compare-graphs.ts";
import { decisionsOf, graphMaker, runOn, runShared } from "./testing/graphs.ts";

const sortedSet = (items) => [...new Set(items)].sort();
const resultOf = (run) => run.result.observation.decision;
const keyOf = (disposition, target) => JSON.stringify([disposition, target]);
const endOf = (run) => keyOf(resultOf(run).disposition, resultOf(run).handoffTarget);

/** All that a caller must act on. */
function answerOf(run) {
  const handoffs = run.nodes
    .filter((each) => each !== run.result && !each.skippedBy)
    .filter(({ observation }) => observation.decision.disposition.handoff.state === "requested")
    .map(({ node, observation: { decision } }) => [node, decision.disposition.handoff, decision.handoffTarget]);
  return decisionKey(resultOf(run)) + JSON.stringify(handoffs);
}

function replayed(graph, { inputs, shared }) {
  const run = runOn(graph, inputs);
  if (shared) expect(decisionsOf(runShared(graph, shared))).toEqual(decisionsOf(run));
  return unwrap(run);
}

function checkAnalysis(seed, options) {
  const { graph, inputs } = graphMaker(seed, options);
  const analysis = analyzeWholeGraph(graph);
  if (!options) expect(analysis.reason).toBeUndefined();
  const all = inputs.map((each) => runOn(graph, each));
  const runs = all.flatMap((run) => (run.ok ? run.value : []));

  const listed = sortedSet(analysis.dispositions.map((each) => keyOf(each.disposition, each.handoffTarget)));
  expect(listed).toEqual(analysis.exact ? sortedSet(runs.map(endOf)) : expect.arrayContaining(runs.map(endOf)));
  for (const result of analysis.dispositions.filter(({ assumes }) => !assumes)) {
    expect(endOf(replayed(graph, result))).toBe(keyOf(result.disposition, result.handoffTarget));
  }

  for (const { node } of graph.plan.steps) {
    const evaluated = runs.flatMap(({ nodes }) => nodes.filter((each) => each.node === node && !each.skippedBy));
    const dispositions = evaluated.map(({ observation }) => observation.decision.disposition);
    const found = (kind) => analysis.findings.filter((finding) => finding.node === node && finding.kind === kind);
    const agrees = (isFound, occurs) => expect(analysis.exact ? isFound === occurs : isFound || !occurs).toBe(true);
    for (const [kind, reason] of [
      ["gap", "no-match"],
      ["conflict", "conflict"],
    ]) {
      agrees(
        found(kind).length > 0,
        dispositions.some(({ reasons }) => reasons.includes(reason)),
      );
      for (const finding of found(kind).filter(({ witness }) => !witness.assumes)) {
        const run = replayed(graph, finding).nodes.find((each) => each.node === node);
        expect(run.observation.decision.disposition.reasons).toContain(reason);
        expect(run.facts).toEqual(finding.witness.facts);
      }
    }
    for (const [index, id] of ["yes", "no", "maybe"].entries()) {
      const isReachable = !found("unreachable-outcome").some(({ pointer }) => pointer === `/outcomes/${index}`);
      agrees(
        isReachable,
        dispositions.some(({ outcomeId }) => outcomeId === id),
      );
    }
    agrees(
      found("refused-value").length > 0,
      all.some((run) => !run.ok && run.node === node),
    );
  }
}

function checkComparison(seed, options) {
  const { graph: old, edited, inputs } = graphMaker(seed, options);
  const next = edited();
  const comparison = compareGraphs(old, next);
  if (!options) expect(comparison.reason).toBeUndefined();
  const pairs = inputs.map((each) => [runOn(old, each), runOn(next, each)]);
  const moved = pairs.filter(([a, b]) => a.ok && b.ok && answerOf(a.value) !== answerOf(b.value));
  const isRefusedByOne = pairs.some(([a, b]) => a.ok !== b.ok);
  const expected = sortedSet(moved.map(([a, b]) => endOf(a.value) + endOf(b.value)));
  const keyOfMove = ({ from, fromTarget, to, toTarget }) => keyOf(from, fromTarget) + keyOf(to, toTarget);
  const listed = comparison.transitions.map(keyOfMove).sort();

  expect(listed).toEqual(comparison.exact ? expected : expect.arrayContaining(expected));
  if (isRefusedByOne) expect(comparison.refusals).toBeDefined();
  expect(comparison.equivalent).toBe(comparison.exact && moved.length === 0 && !isRefusedByOne);
  for (const transition of comparison.transitions.filter(({ assumes }) => !assumes)) {
    const [before, after] = [old, next].map((graph) => replayed(graph, transition));
    expect(endOf(before) + endOf(after)).toBe(keyOfMove(transition));
    expect(answerOf(before)).not.toBe(answerOf(after));
    if (endingKey(resultOf(before)) === endingKey(resultOf(after)))
      expect(transition.toOutputs).toEqual(resultOf(after).outputs);
  }
}

const SLOW = 60_000;

test.each(seeds(30))(
  "the analysis of a graph is exact, and agrees with brute force (seed %d)",
  (seed) => checkAnalysis(seed),
  SLOW,
);

test.each(seeds(30))(
  "the comparison of graphs is exact, and agrees with brute force (seed %d)",
  (seed) => checkComparison(seed),
  SLOW,
);

test.each(seeds(12))(
  "through arithmetic, nothing that can happen is left out (seed %d)",
  (seed) => {
    checkAnalysis(seed, { withArithmetic: true });
    checkComparison(seed, { withArithmetic: true });
  },
  SLOW,
);
