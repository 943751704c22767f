import { type TypeWarning, uncomparableFacts } from "../core/evaluate/comparable.ts";
import type { Disposition, Reason } from "../core/evaluate/disposition.ts";
import { type Explanation, explain } from "../core/evaluate/explain.ts";
import {
  type Contributor,
  contributorsOf,
  type Observation,
  type UnmetEvidence,
} from "../core/evaluate/observation.ts";
import { type TraceEntry, traceOf } from "../core/evaluate/trace.ts";
import { explainNode } from "../core/graph/explain-node.ts";
import type { EvidenceFeed, FactFeed } from "../core/graph/feed.ts";
import type { GraphRun, NodeRun } from "../core/graph/run.ts";
import type { Source } from "../core/json/source.ts";
import type { Json, JsonObject } from "../core/json/value.ts";
import type { Target } from "../core/pack/pack.ts";
import { evaluatorVersionFor } from "../core/pack/versions.ts";
import { sha256Hex } from "../host/digest.ts";
import type { ChosenGraph } from "./choose.ts";
import type { Decider, PackDecided, PackDecider } from "./decide.ts";
import { CLAIM, type FormatMembers, formatMembers } from "./members.ts";
import type { Recorded } from "./recorder.ts";
import type { ReviewMembers } from "./review.ts";

/** The members that report one decision, in a pack's payload or a graph's node. */
export interface DecisionMembers {
  readonly disposition: Disposition;
  readonly handoffTarget?: Target | undefined;
  readonly contributors?: readonly Contributor[] | undefined;
  readonly outputs?: JsonObject | undefined;
  readonly values?: JsonObject | undefined;
  readonly unmetEvidence?: readonly UnmetEvidence[] | undefined;
  readonly trace: readonly TraceEntry[];
  readonly explanation: Explanation;
  readonly warnings?: readonly TypeWarning[] | undefined;
}

export function decisionMembers(observation: Observation, facts: Json): DecisionMembers {
  const { pack, decision, unmetEvidence } = observation;
  const warnings = observation.hasFittingTypes ? [] : uncomparableFacts(pack, facts);
  return {
    disposition: decision.disposition,
    handoffTarget: decision.handoffTarget,
    outputs: decision.outputs,
    values: observation.computation?.values(),
    contributors: contributorsOf(observation),
    unmetEvidence: unmetEvidence.length > 0 ? unmetEvidence : undefined,
    trace: traceOf(observation),
    explanation: explain(observation, undefined, facts),
    warnings: warnings.length > 0 ? warnings : undefined,
  };
}

export interface EvaluationReport extends DecisionMembers, ReviewMembers, Recorded {
  readonly status: "evaluated";
  readonly experimental: true;
  readonly rehearsal?: true | undefined;
  readonly conformanceClaimReference: string;
  readonly specVersion: string;
  readonly evaluatorSpecVersion: string;
  readonly packId: string;
  readonly packVersion: string;
  readonly artifact: { readonly specVersion: string };
}

export function evaluationReport(decider: PackDecider, { observation, facts }: PackDecided): EvaluationReport {
  const { packId, packVersion, specVersion } = decider.loaded;
  return {
    status: "evaluated",
    experimental: true,
    rehearsal: decider.isRehearsal || undefined,
    ...decider.review,
    conformanceClaimReference: CLAIM,
    specVersion,
    evaluatorSpecVersion: specVersion,
    packId,
    packVersion,
    ...decisionMembers(observation, facts),
    artifact: { specVersion },
  };
}

export interface NodeReport extends DecisionMembers {
  readonly node: string;
  readonly pack: string;
  readonly packId: string;
  readonly packVersion: string;
  readonly specVersion: string;
  readonly packSha256: string;
  /** Present if the node was not evaluated: the node whose outcome it needed, and whose disposition it has. */
  readonly skippedBy?: string | undefined;
  readonly factFeeds: readonly FactFeed[];
  readonly evidenceFeeds: readonly EvidenceFeed[];
}

export interface NodeHandoff {
  readonly node: string;
  readonly triggeredBy: readonly Reason[];
  readonly target?: Target | undefined;
  /** In place of `target`, for a pack with routes. */
  readonly routes?: readonly Target[] | undefined;
}

export interface RunMembers extends FormatMembers {
  readonly conformanceClaimReference: string;
  readonly label: string;
  readonly evaluatorSpecVersion: string;
  readonly graphPath: string;
  readonly graphId: string;
  readonly graphVersion: string;
  readonly graphSha256: string;
  readonly configSha256?: string | undefined;
  readonly resultNode: string;
  readonly disposition: Disposition;
  readonly handoffTarget?: Target | undefined;
  readonly outputs?: JsonObject | undefined;
  readonly handoffs: readonly NodeHandoff[];
  readonly nodes: readonly NodeReport[];
  readonly artifact: { readonly specVersion: string };
}

export interface GraphEvaluationReport extends RunMembers, ReviewMembers, Recorded {
  readonly status: "evaluated";
  readonly experimental: true;
  readonly rehearsal?: true | undefined;
}

const digests = new WeakMap<Source, string>();

/** Every item of a batch reports the same files. */
function sha256Of(source: Source): string {
  const digest = digests.get(source) ?? sha256Hex(source.bytes);
  digests.set(source, digest);
  return digest;
}

function nodeReport(run: NodeRun): NodeReport {
  const { node, pack, loaded, factFeeds, evidenceFeeds } = run;
  const { packId, packVersion, specVersion } = loaded;
  return {
    ...{
      node,
      pack,
      packId,
      packVersion,
      specVersion,
      packSha256: sha256Of(loaded.source),
      skippedBy: run.skippedBy?.node,
      factFeeds,
      evidenceFeeds,
    },
    ...decisionMembers(run.observation, run.facts),
    explanation: explainNode(run),
  };
}

/** A skipped node has the disposition of the node that it waited for, which has made the request already. */
export function handoffOf({ node, skippedBy, observation: { decision } }: NodeRun): NodeHandoff[] {
  const { state, triggeredBy = [], routes } = decision.disposition.handoff;
  return state === "requested" && !skippedBy ? [{ node, triggeredBy, target: decision.handoffTarget, routes }] : [];
}

function runMembers({ project, graph, path }: ChosenGraph, { nodes, result }: GraphRun): RunMembers {
  const { disposition, handoffTarget, outputs } = result.observation.decision;
  return {
    conformanceClaimReference: CLAIM,
    label:
      "Each node is a Core evaluation. How they are joined is a convention of the runtime, outside the specification.",
    ...formatMembers(project),
    evaluatorSpecVersion: evaluatorVersionFor(nodes.map(({ loaded }) => loaded.specVersion)),
    graphPath: path,
    graphId: graph.id,
    graphVersion: graph.version,
    graphSha256: sha256Of(graph.source),
    configSha256: project.config && sha256Of(project.config),
    resultNode: result.node,
    disposition,
    handoffTarget,
    outputs,
    handoffs: nodes.flatMap(handoffOf),
    nodes: nodes.map(nodeReport),
    artifact: { specVersion: result.loaded.specVersion },
  };
}

export function graphEvaluationReport(chosen: ChosenGraph, decider: Decider, run: GraphRun): GraphEvaluationReport {
  const rehearsal = decider.isRehearsal || undefined;
  return { status: "evaluated", experimental: true, rehearsal, ...decider.review, ...runMembers(chosen, run) };
}
