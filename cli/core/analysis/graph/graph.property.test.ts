import { expect, test } from "bun:test";
import { unwrap } from "../../diagnostic/testing/unwrap.ts";
import { decisionKey } from "../../evaluate/disposition.ts";
import { equalityKey } from "../../json/stringify.ts";
import { analyzePack } from "../analyze.ts";
import { endingKey } from "../replay.ts";
import { seeds } from "../testing/dice.ts";
import { analyzeWholeGraph } from "./analyze-graph.ts";
import { compareGraphs } from "./compare-graphs.ts";
import { outOfReach } from "./reach.ts";
import { decisionsOf, graphMaker, runOn, runShared, tableGraphMaker } from "./testing/graphs.ts";

const REASONS = Object.entries({ gap: "no-match", conflict: "conflict" });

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

function checkAnalysis({ graph, inputs }, mayBeInexact) {
  const analysis = analyzeWholeGraph(graph);
  if (!mayBeInexact) expect(analysis.reason).toBeUndefined();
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
    // A table's findings are about its rows and about complete inputs, which a disposition does not show.
    for (const [kind, reason] of graph.packs.get(node).tables?.decision ? [] : REASONS) {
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
    const isComplete = ({ facts }) => facts.n !== undefined && (node === "a" || (facts.said && facts.up?.amount));
    const meetsGap = (run) => isComplete(run) && run.observation.decision.disposition.reasons.includes("no-match");
    if (graph.packs.get(node).tables?.decision && evaluated.some(meetsGap)) expect(found("gap")).not.toEqual([]);
    const alone = analyzePack(graph.packs.get(node)).findings;
    for (const { witness } of outOfReach(node, alone, [{ graph, analysis }])) {
      const given = evaluated.map(({ facts, evidence = {} }) => equalityKey([facts, evidence]));
      if (!witness.assumes) expect(given).not.toContain(equalityKey([witness.facts, witness.evidence]));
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

function checkComparison({ graph: old, edited, inputs }, mayBeInexact) {
  const next = edited();
  const comparison = compareGraphs(old, next);
  if (!mayBeInexact) expect(comparison.reason).toBeUndefined();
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
  (seed) => checkAnalysis(graphMaker(seed)),
  SLOW,
);

test.each(seeds(30))(
  "the comparison of graphs is exact, and agrees with brute force (seed %d)",
  (seed) => checkComparison(graphMaker(seed)),
  SLOW,
);

test.each(seeds(12))(
  "through arithmetic, nothing that can happen is left out (seed %d)",
  (seed) => {
    checkAnalysis(graphMaker(seed, { withArithmetic: true }), true);
    checkComparison(graphMaker(seed, { withArithmetic: true }), true);
  },
  SLOW,
);

test.each(seeds(20))(
  "so do the analysis and the comparison of chained tables (seed %d)",
  (seed) => {
    checkAnalysis(tableGraphMaker(seed));
    checkComparison(tableGraphMaker(seed));
  },
  SLOW,
);
