import { didYouMean } from "../diagnostic/nearest.ts";
import { describeProblem } from "../diagnostic/result.ts";
import { quote } from "../diagnostic/text.ts";
import { uncomparableFacts } from "../evaluate/comparable.ts";
import { explain } from "../evaluate/explain.ts";
import { describeDisposition } from "../evaluate/words.ts";
import { isAncestor } from "../json/pointer.ts";
import { expectationsOf } from "./expectations.ts";
import { explainNode } from "./explain-node.ts";
import type { Edge, Graph } from "./graph.ts";
import { type Answer, type GraphRowResult, rowOutputsFault } from "./judge.ts";
import type { GraphRow } from "./rows.ts";
import type { NodeRun } from "./run.ts";

interface Suspect {
  readonly run: NodeRun;
  readonly detail: string;
  readonly expectedOutcome?: string | undefined;
}

function undeclared({ observation }: NodeRun, outcome: string | undefined): string {
  const declared = observation.pack.outcomes.map(({ id }) => id);
  if (outcome === undefined || declared.includes(outcome)) return "";
  const message = `the pack declares no outcome ${quote(outcome)}`;
  return `; ${describeProblem({ message, hint: didYouMean(outcome, declared) })}`;
}

function firstUnmet(graph: Graph, row: GraphRow, answer: Answer, nodes: readonly NodeRun[]): Suspect | undefined {
  for (const run of nodes) {
    for (const { disposition, faultOf } of expectationsOf(graph, row, run.node)) {
      const fault = faultOf(run.observation.decision);
      const expectedOutcome = disposition.outcomeId;
      if (fault !== undefined) return { run, detail: fault + undeclared(run, expectedOutcome), expectedOutcome };
    }
    const detail = answer.ok && run === answer.value.result ? rowOutputsFault(row, answer.value) : undefined;
    if (detail !== undefined) return { run, detail };
  }
  return undefined;
}

/**
 * The nodes before this one that could have misled it, as far as the row shows: those of which it expects nothing, and
 * those whose outputs were handed on, which it cannot state. Each may in turn have been misled.
 */
function unvouched(
  graph: Graph,
  { node, skippedBy }: NodeRun,
  silent: readonly NodeRun[],
  nodes: readonly NodeRun[],
): NodeRun[] {
  const doubted = new Set([node]);
  for (const run of nodes.toReversed()) {
    const isSilent = silent.includes(run);
    const hasOutcome = run.observation.decision.disposition.kind === "outcome";
    const misleads = ({ from, to, outputs }: Edge): boolean => {
      if (from !== run.node || !doubted.has(to)) return false;
      // A skipped node read nothing of its other feeders.
      if (to === node && skippedBy) return isSilent && run === skippedBy;
      return isSilent || (hasOutcome && outputs !== undefined);
    };
    if (graph.edges.some(misleads)) doubted.add(run.node);
  }
  return nodes.filter((run) => run.node !== node && doubted.has(run.node));
}

/** The nodes whose missing outcome kept this one from deciding. */
function starvedBy({ observation, factFeeds, evidenceFeeds, skippedBy }: NodeRun): string[] {
  if (skippedBy) return [skippedBy.node];
  const { facts = [], evidence = [] } = explain(observation).needs ?? {};
  const lacking = [...evidence, ...observation.unmetEvidence.map(({ requirement }) => requirement)];
  const feeds = [
    ...factFeeds.filter(
      ({ injected, pointer }) => !injected && facts.some((path) => path === pointer || isAncestor(pointer, path)),
    ),
    ...evidenceFeeds.filter(({ state, requirement }) => state !== "present" && lacking.includes(requirement)),
  ];
  return feeds.map(({ from }) => from);
}

/** A node that was meant to give an outcome is not to blame if a node of which the row says nothing starved it. */
function traceBack(suspect: Suspect, silent: readonly NodeRun[]): Suspect {
  const starving = starvedBy(suspect.run);
  const run = silent.find(({ node }) => starving.includes(node));
  if (run === undefined) return suspect;
  const { disposition, handoffTarget } = run.observation.decision;
  const detail = `${quote(suspect.run.node)} needs its outcome, but it was ${describeDisposition(disposition, handoffTarget)}`;
  return traceBack({ run, detail }, silent);
}

/** What a failing row's author needs: each node's decision, the first that went wrong if the row shows that, and why. */
export function diagnoseRow(graph: Graph, row: GraphRow, answer: Answer): Partial<GraphRowResult> {
  const nodes = (answer.ok ? answer.value.nodes : answer.nodes) ?? [];
  const decisions = nodes.map(({ node, observation: { decision } }) => ({
    node,
    disposition: decision.disposition,
    ...(decision.handoffTarget && { handoffTarget: decision.handoffTarget }),
  }));
  const decided = decisions.length > 0 && { decisions };
  const unmet = firstUnmet(graph, row, answer, nodes);
  if (unmet === undefined) {
    if (answer.ok || answer.node === undefined) return { ...decided };
    const pack = graph.nodes.get(answer.node)?.pack ?? "";
    return { firstWrongNode: { node: answer.node, pack, detail: "it refused to decide" }, ...decided };
  }
  const silent = nodes.filter(({ node }) => expectationsOf(graph, row, node).length === 0);
  // Whatever was expected of a skipped node, its disposition is that of the node which it waited for.
  const isTraceable = unmet.expectedOutcome !== undefined || unmet.run.skippedBy !== undefined;
  const { run, detail, expectedOutcome } = isTraceable ? traceBack(unmet, silent) : unmet;
  const warnings = uncomparableFacts(run.observation.pack, run.facts);
  const others = unvouched(graph, run, silent, nodes);
  return {
    ...(others.length === 0
      ? { firstWrongNode: { node: run.node, pack: run.pack, detail } }
      : { suspectNodes: [...others, run].map(({ node }) => node) }),
    ...decided,
    explanation: explainNode(run, expectedOutcome),
    ...(warnings.length > 0 && { warnings }),
  };
}
