import type { LoadedPack } from "../core/evaluate/admit.ts";
import type { Decision } from "../core/evaluate/disposition.ts";
import { contributorsOf, type Observation } from "../core/evaluate/observation.ts";
import { distinct, doubtfulEntries } from "../core/evaluate/trace.ts";
import { FORMAT_VERSION, type Graph } from "../core/graph/graph.ts";
import type { GraphRun, NodeRun } from "../core/graph/run.ts";
import { asUtf8, displayText, type Source } from "../core/json/source.ts";
import { minify, stringify, stringifyOwn } from "../core/json/stringify.ts";
import type { Json } from "../core/json/value.ts";
import type { Citation } from "../core/matrix/citations.ts";
import { evaluatorVersionFor } from "../core/pack/versions.ts";
import { digestOf } from "../host/digest.ts";
import type { Binding } from "./binding.ts";
import { timestamp } from "./stamp.ts";

/** What the records of one call share. */
export interface RunHeader {
  readonly run: string;
  readonly surface: string;
  readonly tool: { readonly name: string; readonly version: string; readonly digest?: string | undefined };
  /** The caller's name for the case. */
  readonly ref?: string | undefined;
  readonly reviewed?: boolean | undefined;
  readonly reviewedSet?: object | undefined;
  readonly cites?: readonly Citation[] | undefined;
  readonly binding?: Binding | undefined;
}

/** An admitted document: the caller's own bytes where there are any, which keep every spelling. */
export type Input = { readonly source: Source } | { readonly value: Json };

export interface PackDecision {
  readonly loaded: LoadedPack;
  readonly facts: Input;
  readonly evidence?: Input | undefined;
  readonly observation: Observation;
}

function inputText(input: Input | undefined, sortKeys: boolean): string {
  if (input === undefined) return "null";
  return "source" in input ? minify(displayText(asUtf8(input.source).bytes)) : stringify(input.value, { sortKeys });
}

function distinctIfAny<T>(items: T[]): readonly T[] | undefined {
  return items.length === 0 ? undefined : distinct(items);
}

function opening({ run, surface, tool, ref }: RunHeader, kind: string, specVersions: readonly string[]): object {
  const evaluatorSpecVersion = evaluatorVersionFor(specVersions);
  return { run, at: timestamp(), kind, surface, tool, evaluatorSpecVersion, ref: ref?.toWellFormed() };
}

function closing(header: RunHeader, specVersion: string, { disposition, outputs }: Decision): object {
  const { reviewed, reviewedSet, cites, binding } = header;
  return {
    artifact: { specVersion },
    reviewed,
    reviewedSet,
    cites: cites?.length ? cites : undefined,
    binding,
    disposition,
    outputs,
  };
}

function evaluationRecord(header: RunHeader, decision: PackDecision, graph?: object, kind = "evaluation"): string {
  const { loaded, facts, evidence, observation } = decision;
  const { packId: id, packVersion: version, specVersion, source } = loaded;
  const pack = { id, version, specVersion, digest: digestOf(source.bytes) };
  const doubtful = doubtfulEntries(observation);
  const before = stringifyOwn({ ...opening(header, kind, [specVersion]), pack, graph });
  const [factsText, evidenceText] = [facts, evidence].map((input) => inputText(input, graph !== undefined));
  const inputs = `{"facts":${factsText},"evidence":${evidenceText},"evidenceSupplied":${evidence !== undefined}}`;
  const after = stringify({
    ...closing(header, specVersion, observation.decision),
    contributors: contributorsOf(observation),
    unknownCauses: distinctIfAny(doubtful.flatMap(({ unknownCauses = [] }) => unknownCauses)),
    typeMismatches: distinctIfAny(doubtful.flatMap(({ typeMismatches = [] }) => typeMismatches)),
  });
  return `${before.slice(0, -1)},"inputs":${inputs},${after.slice(1)}`;
}

export function packRecord(header: RunHeader, decision: PackDecision): string {
  return evaluationRecord(header, decision);
}

/** Sets what the edges brought apart from what the caller gave, so that a replay is exact after the edges change. */
function fedTo({ factFeeds, evidenceFeeds }: NodeRun): object {
  return {
    facts: factFeeds.filter(({ injected }) => injected).map(({ pointer }) => pointer),
    evidence: evidenceFeeds.map(({ requirement }) => requirement),
  };
}

/** One record for each node in run order, then the composite. */
export function graphRecords(header: RunHeader, graph: Graph, { nodes, result }: GraphRun): string[] {
  const { id, version, source } = graph;
  const identity = { id, version, formatVersion: FORMAT_VERSION, digest: digestOf(source.bytes) };
  const records = nodes.map((run) => {
    const decision = { ...run, facts: { value: run.facts }, evidence: run.evidence && { value: run.evidence } };
    const place = { ...identity, node: run.node, fed: fedTo(run), skippedBy: run.skippedBy?.node };
    // A skipped node's inputs are kept for a replay, under a kind that no reader takes for a decision of its pack.
    return evaluationRecord(header, decision, place, run.skippedBy ? "skipped-node" : "evaluation");
  });
  const specVersions = nodes.map(({ loaded }) => loaded.specVersion);
  const composite = stringify({
    ...opening(header, "graph-composite", specVersions),
    graph: { ...identity, resultNode: result.node },
    ...closing(header, result.loaded.specVersion, result.observation.decision),
  });
  return [...records, composite];
}
