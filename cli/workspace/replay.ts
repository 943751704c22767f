import { CappedList } from "../audit/capped-list.ts";
import {
  decisionsOf,
  type EvaluationRecord,
  type GraphRecord,
  isSameAnswer,
  type NodeRecord,
  type RecordedAnswer,
} from "../audit/read-decisions.ts";
import { type Extent, readTrail } from "../audit/trail-file.ts";
import { badArguments, describeProblem, EXIT, ok, type Result } from "../core/diagnostic/result.ts";
import { listed, quote } from "../core/diagnostic/text.ts";
import type { LoadedPack } from "../core/evaluate/admit.ts";
import { type Explanation, explain } from "../core/evaluate/explain.ts";
import type { Observation } from "../core/evaluate/observation.ts";
import { describeDisposition } from "../core/evaluate/words.ts";
import { explainNode } from "../core/graph/explain-node.ts";
import { fedPointers, type Graph } from "../core/graph/graph.ts";
import type { GraphInputs, NodeInputs } from "../core/graph/inputs.ts";
import type { GraphRun, NodeRun } from "../core/graph/run.ts";
import { tokensOf } from "../core/json/pointer.ts";
import type { Source } from "../core/json/source.ts";
import { equalityKey, showValue } from "../core/json/stringify.ts";
import { isObject, type Json, type JsonObject, member } from "../core/json/value.ts";
import type { Target } from "../core/pack/pack.ts";
import { digestOf } from "../host/digest.ts";
import { type GraphDecider, type PackDecider, rehearseGraph, rehearsePack } from "./decide.ts";
import { loadDeclaredGraph, loadDeclaredPack } from "./load.ts";
import type { Project } from "./project.ts";
import { type TrailsChoice, trailChoices, withChosenTrail } from "./trail.ts";
import { type Answer, answer, type Workspace } from "./workspace.ts";

/** Objects that held nothing else go too, since the edge made them. */
function without(object: JsonObject, [name = "", ...rest]: readonly string[]): JsonObject {
  const inner = member(object, name);
  if (inner === undefined || (rest.length > 0 && !isObject(inner))) return object;
  const kept = rest.length > 0 && isObject(inner) ? without(inner, rest) : {};
  if (Object.keys(kept).length > 0) return { ...object, [name]: kept };
  return Object.fromEntries(Object.entries(object).filter(([other]) => other !== name));
}

function callerInputs({ graph, inputs }: NodeRecord, today: Graph): NodeInputs {
  // Another runtime does not record what was fed, so there today's edges stand in for the edges of the day.
  const edges = today.edges.filter(({ to }) => to === graph?.node);
  const pointers = graph?.fed?.facts ?? edges.flatMap(fedPointers);
  const requirements = graph?.fed?.evidence ?? edges.flatMap(({ evidence }) => evidence?.id ?? []);
  const remove = (facts: Json, pointer: string): Json => (isObject(facts) ? without(facts, tokensOf(pointer)) : facts);
  return {
    facts: pointers.reduce(remove, inputs.facts),
    evidence: inputs.evidence ? requirements.reduce((rest, id) => without(rest, [id]), inputs.evidence) : undefined,
  };
}

/** What the caller gave a recorded run: each node's inputs, less what its edges brought. */
export function recordedInputs({ nodes }: GraphRecord, today: Graph): GraphInputs {
  return { nodes: new Map(nodes.map((record) => [record.graph?.node ?? "", callerInputs(record, today)])) };
}

/** The project as it is now. Each map's key is the id under which the project declares the document. */
export interface Today {
  readonly packs: ReadonlyMap<string, { readonly loaded: LoadedPack; readonly decider: Result<PackDecider> }>;
  readonly graphs: ReadonlyMap<string, { readonly graph: Graph; readonly decider: Result<GraphDecider> }>;
}

/** `old` is absent for a node that the graph has gained, and `now` for one that it has lost. */
export interface Departure {
  readonly node?: string | undefined;
  readonly old: RecordedAnswer | undefined;
  readonly now: Result<Observation> | undefined;
  /** Today's run of the node, for a departure in a graph. */
  readonly run?: NodeRun;
}

/** `foreign`: by a pack or graph that the project does not declare. `unsure`: it cannot be told what would happen. */
export type Redecided =
  | { readonly status: "foreign" | "unsure"; readonly detail: string }
  | { readonly status: "same" }
  | { readonly status: "different"; readonly id: string; readonly overall: Departure; readonly firstNode?: Departure };

interface Candidate {
  readonly key: string;
  readonly version: string;
  readonly source: Source;
}

/** A record names its document by the document's own id. Of several with that id: the same bytes, else the same version. */
function choose(kind: string, recorded: EvaluationRecord["pack"], namesakes: readonly Candidate[]): string | Redecided {
  const exact = namesakes.find(({ source }) => digestOf(source.bytes) === recorded.digest);
  const likely = namesakes.length > 1 ? namesakes.filter(({ version }) => version === recorded.version) : namesakes;
  const chosen = exact ?? (likely.length === 1 ? likely[0] : undefined);
  if (chosen) return chosen.key;
  const name = quote(recorded.id);
  if (namesakes.length === 0) return { status: "foreign", detail: `the project has no ${kind} with the id ${name}` };
  return { status: "unsure", detail: `${listed(namesakes.map(({ key }) => quote(key)))} all have the id ${name}` };
}

export function departs({ old, now }: Departure): boolean {
  if (now && !now.ok) return true;
  const decision = now?.value.decision;
  if (old && decision) return !isSameAnswer(old, decision);
  // A node that was gained or lost matters by itself only through its handoff.
  return (old ?? decision)?.disposition.handoff.state === "requested";
}

function observe(decider: Result<PackDecider>, { inputs }: EvaluationRecord): Result<Observation> {
  const evidence = inputs.evidenceSupplied ? inputs.evidence : undefined;
  const decided = decider.ok ? decider.value.decide({ facts: inputs.facts, evidence }) : decider;
  return decided.ok ? ok(decided.value.observation) : decided;
}

function redecidePack(record: EvaluationRecord, today: Today): Redecided {
  const namesakes: Candidate[] = [];
  for (const [key, { loaded }] of today.packs) {
    const { packId, packVersion: version, source } = loaded;
    if (packId === record.pack.id) namesakes.push({ key, version, source });
  }
  const id = choose("pack", record.pack, namesakes);
  if (typeof id !== "string") return id;
  const overall = {
    old: record,
    now: observe(today.packs.get(id)?.decider as Result<PackDecider>, record),
  };
  return departs(overall) ? { status: "different", id, overall } : { status: "same" };
}

function nodeDepartures(record: GraphRecord, { nodes }: GraphRun): Departure[] {
  const before = new Map(record.nodes.map((node) => [node.graph?.node, node]));
  // A skipped node that was gained or lost has no handoff of its own.
  const after = nodes
    .filter(({ node, skippedBy }) => !skippedBy || before.has(node))
    .map((run) => ({ node: run.node, old: before.get(run.node), now: ok(run.observation), run }));
  const lost = [...before].filter(
    ([name, { kind }]) => kind === "evaluation" && !after.some(({ node }) => node === name),
  );
  return [...after, ...lost.map(([node, old]) => ({ node, old, now: undefined }))];
}

function redecideGraph(record: GraphRecord, today: Today): Redecided {
  const namesakes: Candidate[] = [];
  for (const [key, { graph }] of today.graphs) if (graph.id === record.graph.id) namesakes.push({ key, ...graph });
  const id = choose("graph", record.graph, namesakes);
  if (typeof id !== "string") return id;
  const declared = today.graphs.get(id);
  if (!declared || !record.nodes.some(({ graph }) => graph?.node === record.graph.resultNode)) {
    return { status: "unsure", detail: "the records of the graph's nodes are missing" };
  }
  const { graph, decider } = declared;
  const run = decider.ok ? decider.value.decide(recordedInputs(record, graph)) : decider;
  if (!run.ok) return { status: "different", id, overall: { old: record, now: run } };
  const overall = { old: record, now: ok(run.value.result.observation), run: run.value.result };
  const firstNode = nodeDepartures(record, run.value).find(departs);
  if (firstNode) return { status: "different", id, overall, firstNode };
  return departs(overall) ? { status: "different", id, overall } : { status: "same" };
}

export type Side =
  | (RecordedAnswer & { readonly handoffTarget?: Target | undefined })
  | { readonly evaluationError: { class?: string; phase?: string; code: string }; readonly detail: string };

export interface Difference {
  /** Present if several trails were replayed. */
  readonly trailPath?: string | undefined;
  readonly line: number;
  readonly run: string;
  readonly at: string;
  readonly kind: "pack" | "graph";
  /** The id under which the project declares it. */
  readonly id: string;
  readonly old: Side | undefined;
  readonly new: Side | undefined;
  /** In a graph, the first node that now decides differently. The explanation is then that node's. */
  readonly firstNode?: { readonly node?: string | undefined; readonly old?: Side; readonly new?: Side };
  readonly explanation?: Explanation;
}

/** How many decisions went from one answer to another, in words. */
export interface Change {
  readonly kind: "pack" | "graph";
  readonly id: string;
  readonly detail: string;
  count: number;
}

export interface Replay {
  readonly status: "passed" | "mismatch" | "incomplete" | "skipped";
  readonly summary: {
    readonly total: number;
    readonly same: number;
    readonly different: number;
    readonly skipped: number;
  };
  readonly changes: readonly Change[];
  readonly differences: readonly Difference[];
  readonly skipped: readonly (Pick<Difference, "trailPath" | "line"> & { readonly detail: string })[];
}

type Different = Extract<Redecided, { status: "different" }>;

function sides({ old, now }: Departure): { old: Side | undefined; new: Side | undefined } {
  const before = old && { disposition: old.disposition, outputs: old.outputs };
  if (now === undefined) return { old: before, new: undefined };
  if (now.ok) {
    const { disposition, handoffTarget, outputs } = now.value.decision;
    return { old: before, new: { disposition, handoffTarget, outputs } };
  }
  const { code, evaluationError: error } = now.refusal;
  const evaluationError = { ...(error && { class: error.class, phase: error.phase }), code };
  return { old: before, new: { evaluationError, detail: describeProblem(now.refusal) } };
}

export function describeSide(side: Side | undefined): string {
  if (side === undefined) return "not in the graph";
  return "disposition" in side ? describeDisposition(side.disposition, side.handoffTarget) : "refused";
}

/** Each output that differs under the same outcome, as `name: old → new`. */
export function outputChanges(old: Side | undefined, now: Side | undefined): string[] {
  if (!old || !now || !("disposition" in old) || !("disposition" in now)) return [];
  if (old.disposition.outcomeId !== now.disposition.outcomeId) return [];
  return Object.keys({ ...old.outputs, ...now.outputs }).flatMap((name) => {
    const before = member(old.outputs, name);
    const after = member(now.outputs, name);
    if (before !== undefined && after !== undefined && equalityKey(before) === equalityKey(after)) return [];
    const shown = [before, after].map((value) => (value === undefined ? "none" : showValue(value)));
    return `${name}: ${shown.join(" → ")}`;
  });
}

function differenceOf(record: EvaluationRecord | GraphRecord, { id, overall, firstNode }: Different): Difference {
  const { old, now, run } = firstNode ?? overall;
  const outcomeId = old?.disposition.outcomeId;
  const facts = record.kind === "evaluation" ? record.inputs.facts : undefined;
  return {
    line: record.line,
    run: record.run,
    at: record.at,
    kind: record.kind === "evaluation" ? "pack" : "graph",
    id,
    ...sides(overall),
    ...(firstNode && { firstNode: { node: firstNode.node, ...sides(firstNode) } }),
    ...(now?.ok && { explanation: run ? explainNode(run, outcomeId) : explain(now.value, outcomeId, facts) }),
  };
}

function countChange(changes: Map<string, Change>, kind: Change["kind"], { id, overall }: Different): void {
  const { old, new: now } = sides(overall);
  let detail = `${describeSide(old)} → ${describeSide(now)}`;
  if (!departs(overall)) detail = `still ${describeSide(now)}, but a node differs`;
  else if (outputChanges(old, now).length > 0) detail = `still ${describeSide(now)}, but with other outputs`;
  const key = `${kind} ${id} ${detail}`;
  const change = changes.get(key) ?? { kind, id, detail, count: 0 };
  change.count++;
  changes.set(key, change);
}

/** Decides recorded inputs again, trail after trail. All are counted, and the first `limit` differences listed. */
class Replayer {
  private readonly today: Today;
  private readonly limit: number;
  private readonly differences: Difference[] = [];
  private readonly changes = new Map<string, Change>();
  private readonly skipped = new CappedList<Replay["skipped"][number]>();
  private readonly counts = { same: 0, different: 0, foreign: 0, unsure: 0 };

  constructor(today: Today, limit: number) {
    this.today = today;
    this.limit = limit;
  }

  replay(extent: Extent, since: number, trailPath: string | undefined): void {
    const { today, counts, skipped, differences } = this;
    for (const record of decisionsOf(extent, since)) {
      if (record.kind === "unreadable") {
        counts.unsure++;
        skipped.add({ trailPath, line: record.line, detail: record.detail });
        continue;
      }
      const result = record.kind === "evaluation" ? redecidePack(record, today) : redecideGraph(record, today);
      counts[result.status]++;
      if ("detail" in result) skipped.add({ trailPath, line: record.line, detail: result.detail });
      if (result.status !== "different") continue;
      countChange(this.changes, record.kind === "evaluation" ? "pack" : "graph", result);
      if (differences.length < this.limit) differences.push({ trailPath, ...differenceOf(record, result) });
    }
  }

  finish(): Replay {
    const { changes, differences, skipped } = this;
    const { same, different, unsure } = this.counts;
    return {
      status: different > 0 ? "mismatch" : unsure > 0 ? "incomplete" : same > 0 ? "passed" : "skipped",
      summary: { total: same + different + skipped.total, same, different, skipped: skipped.total },
      changes: [...changes.values()].sort((a, b) => b.count - a.count),
      differences,
      skipped: skipped.kept,
    };
  }
}

export const MOST_DIFFERENCES = 100;

/** A document whose id cannot be read stops the replay: its decisions would pass for another project's. */
async function todayOf(project: Project, supportedExtensions: readonly string[]): Promise<Result<Today>> {
  const packs = new Map<string, { loaded: LoadedPack; decider: Result<PackDecider> }>();
  for (const entry of project.packs) {
    const loaded = await loadDeclaredPack(project, entry);
    if (!loaded.ok) return loaded;
    if (loaded.value.packId === "" && !loaded.value.evaluator.ok) return loaded.value.evaluator;
    packs.set(entry.id, { loaded: loaded.value, decider: rehearsePack(project, loaded.value, supportedExtensions) });
  }
  const graphs = new Map<string, { graph: Graph; decider: Result<GraphDecider> }>();
  for (const entry of project.graphs) {
    const graph = loadDeclaredGraph(project, entry);
    if (!graph.ok) return graph;
    graphs.set(entry.id, {
      graph: graph.value,
      decider: await rehearseGraph(project, graph.value, supportedExtensions),
    });
  }
  return ok({ packs, graphs });
}

export interface ReplayChosenTrailOptions extends TrailsChoice {
  readonly since: number | undefined;
  readonly limit: number | undefined;
  readonly supportedExtensions: readonly string[];
}

export async function replayChosenTrail(
  { since = 0, limit = MOST_DIFFERENCES, supportedExtensions, ...choice }: ReplayChosenTrailOptions,
  workspace: Workspace,
): Promise<Result<Answer<Replay>>> {
  const project = workspace.project();
  const today = project.ok ? await todayOf(project.value, supportedExtensions) : project;
  if (!today.ok) return today;
  const choices = trailChoices(workspace, choice);
  const isSeveral = choices.length > 1;
  if (isSeveral && since > 0) return badArguments("--since counts the lines of one trail, and several were named");
  const replayer = new Replayer(today.value, limit);
  const names: string[] = [];
  for (const one of choices) {
    const replayed = withChosenTrail(workspace, one, (file) => {
      names.push(file.name);
      return readTrail(file, (snapshot) => replayer.replay(snapshot, since, isSeveral ? file.name : undefined));
    });
    if (!replayed.ok) return replayed;
  }
  const { status, ...members } = replayer.finish();
  const report = {
    status,
    rehearsal: true,
    trailPath: names[0],
    trailPaths: isSeveral ? names : undefined,
    ...members,
  };
  return answer(report, status === "passed" ? EXIT.ok : EXIT.failed);
}
