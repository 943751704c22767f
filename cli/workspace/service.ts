// A whole project, checked once and then held in memory to decide many cases: what `serve` and `openProject` stand on.

import { choiceHint } from "../core/diagnostic/nearest.ts";
import { EXIT, type Failure, ok, type Result, recode, refuse, refuseWith } from "../core/diagnostic/result.ts";
import { quote } from "../core/diagnostic/text.ts";
import { type TypeWarning, uncomparableFacts } from "../core/evaluate/comparable.ts";
import type { Decision } from "../core/evaluate/disposition.ts";
import { classify } from "../core/evaluate/errors.ts";
import { extensionFault } from "../core/evaluate/evaluator.ts";
import { type Explanation, explain } from "../core/evaluate/explain.ts";
import { validateGraph } from "../core/graph/check.ts";
import { explainNode } from "../core/graph/explain-node.ts";
import type { GraphInputs } from "../core/graph/inputs.ts";
import type { Plan } from "../core/graph/plan.ts";
import { deciderOf } from "../core/graph/run.ts";
import { caseFault, caseInputs } from "../core/graph/shared-inputs.ts";
import type { Json, JsonObject } from "../core/json/value.ts";
import type { Pack } from "../core/pack/pack.ts";
import { sitesOf } from "../core/pack/sites.ts";
import { digestOf } from "../host/digest.ts";
import {
  type DeciderOptions,
  type GraphDecider,
  openGraphDecider,
  openPackDecider,
  type PackDecider,
} from "./decide.ts";
import { handoffOf, type NodeHandoff } from "./decision-report.ts";
import { decisionIds, loadDeclaredGraph, loadNodePack } from "./load.ts";
import { compareWithLock, readLock } from "./lock.ts";
import type { GraphEntry, PackEntry, Project } from "./project.ts";
import type { Recorded } from "./recorder.ts";
import type { Workspace } from "./workspace.ts";

export interface DecisionRequest {
  /** A pack needs `facts`. A graph needs either these, for all of its nodes, or `inputs`. */
  readonly facts?: Json | undefined;
  readonly evidence?: Json | undefined;
  readonly inputs?: Json | undefined;
  readonly ref?: string | undefined;
  readonly rehearsal?: boolean | undefined;
  readonly explain?: boolean | undefined;
}

/** As the document declares itself, with the digest of its file. */
export interface Identity {
  readonly id: string;
  readonly version: string;
  readonly digest: string;
}

export interface ServedDecision extends Recorded {
  readonly decision: Decision;
  readonly warnings?: readonly (TypeWarning & { readonly node?: string })[] | undefined;
  /** Comes with the explanation. For a graph, those of the result node. */
  readonly values?: JsonObject | undefined;
  readonly explanation?: (Explanation & { readonly nodes?: readonly object[] }) | undefined;
  readonly rehearsal?: true | undefined;
  /** For a graph: every node that asks for one. */
  readonly handoffs?: readonly NodeHandoff[];
}

/** It is a promise only where a record must first reach the disk. */
export type Served = Result<ServedDecision> | Promise<Result<ServedDecision>>;

export interface Policy {
  readonly kind: "pack" | "graph";
  /** The id under which the project declares it. */
  readonly id: string;
  readonly description: string | undefined;
  readonly identity: Identity;
  /** The pack whose disposition is the answer. */
  readonly result: Pack;
  /** For a graph, with each node's pack. */
  readonly graph?: { readonly plan: Plan; readonly packs: ReadonlyMap<string, Pack> };
  decide(request: DecisionRequest): Served;
}

export interface Service {
  readonly project: Project;
  readonly packs: ReadonlyMap<string, Policy>;
  readonly graphs: ReadonlyMap<string, Policy>;
}

export type ServiceOptions = Omit<DeciderOptions, "rehearsal" | "cites">;

function badRequest(message: string, hint?: string): Failure {
  return refuse("REQUEST-SHAPE", EXIT.malformed, message, { hint });
}

/** To Core, facts that are a string have no members, and a fallback would decide. They are likelier to be JSON text. */
function textFault(facts: Json | undefined, pack: Pack): Failure | undefined {
  if (typeof facts !== "string" || sitesOf(pack).some(({ comparison }) => comparison.path === "")) return undefined;
  const hint = "give the facts themselves, and not their JSON text";
  const failure = refuse("EVALUATION-INPUT-JSON", EXIT.malformed, "the facts are a string", { hint });
  return classify(failure, "malformed-input", pack.specVersion);
}

function ifAny<T>(items: readonly T[]): readonly T[] | undefined {
  return items.length > 0 ? items : undefined;
}

/** Record first: a decision that cannot be recorded is not given. */
function recorded(decider: PackDecider | GraphDecider, records: readonly string[], decision: ServedDecision): Served {
  if (!decider.isRecorded) return ok(decision);
  return decider.storeShared(records).then((stored) => (stored.ok ? ok({ ...decision, ...stored.value }) : stored));
}

function decidePack(decider: PackDecider, request: DecisionRequest, supportedExtensions: readonly string[]): Served {
  const { facts, evidence, ref } = request;
  const { evaluator } = decider;
  if (request.inputs !== undefined) return badRequest("only a graph takes `inputs`", "give a pack `facts`");
  if (facts === undefined) return badRequest("there are no `facts`", "give {} if none is known");
  const fault = textFault(facts, evaluator.pack);
  if (fault) return fault;
  const rehearsal = decider.isRehearsal || undefined;
  if (decider.allowsFastPath && !request.explain) {
    const decision = evaluator.decide(facts, evidence, supportedExtensions);
    if (!decision.ok) return decision;
    return ok({ decision: decision.value, warnings: ifAny(uncomparableFacts(evaluator.pack, facts)), rehearsal });
  }
  const decided = decider.decide({ facts, evidence }, { ref });
  if (!decided.ok) return decided;
  const { observation, records } = decided.value;
  return recorded(decider, records, {
    decision: observation.decision,
    warnings: observation.hasFittingTypes ? undefined : ifAny(uncomparableFacts(evaluator.pack, facts)),
    values: request.explain ? observation.computation?.values() : undefined,
    explanation: request.explain ? explain(observation, undefined, facts) : undefined,
    rehearsal,
  });
}

function graphInputs({ plan, load }: GraphDecider, request: DecisionRequest): Result<GraphInputs> {
  const fault = caseFault(request);
  if (fault) return badRequest(`the request ${fault}`, "give `facts` for all nodes, or `inputs` by node");
  return caseInputs(plan, load, request);
}

function decideGraph(decider: GraphDecider, packs: ReadonlyMap<string, Pack>, request: DecisionRequest): Served {
  const inputs = graphInputs(decider, request);
  if (!inputs.ok) return inputs;
  for (const [node, pack] of packs) {
    const fault = textFault(inputs.value.nodes.get(node)?.facts, pack);
    if (fault) return fault;
  }
  const run = decider.decide(inputs.value, { ref: request.ref });
  if (!run.ok) return run;
  const { nodes, result, records } = run.value;
  const warnings = nodes.flatMap(({ node, observation, facts }) =>
    uncomparableFacts(observation.pack, facts).map((warning) => ({ node, ...warning })),
  );
  const explained = (request.explain ? nodes : []).map((each) => ({
    node: each.node,
    skippedBy: each.skippedBy?.node,
    disposition: each.observation.decision.disposition,
    values: each.observation.computation?.values(),
    explanation: explainNode(each),
  }));
  return recorded(decider, records, {
    decision: result.observation.decision,
    warnings: ifAny(warnings),
    values: request.explain ? result.observation.computation?.values() : undefined,
    explanation: request.explain ? { ...explainNode(deciderOf(result)), nodes: explained } : undefined,
    rehearsal: decider.isRehearsal || undefined,
    handoffs: nodes.flatMap(handoffOf),
  });
}

async function servePack(
  workspace: Workspace<"audit">,
  project: Project,
  entry: PackEntry,
  options: ServiceOptions,
): Promise<Result<Policy>> {
  const chosen = { project, entry, loaded: await loadNodePack(project, entry.id) };
  if (!chosen.loaded.ok) return recode(chosen.loaded, "INPUT-READ");
  const real = await openPackDecider(workspace, chosen, { ...options, rehearsal: false });
  if (!real.ok) return real;
  const rehearsed = await openPackDecider(workspace, chosen, { ...options, rehearsal: true });
  if (!rehearsed.ok) return rehearsed;
  const { loaded, evaluator } = real.value;
  const { supportedExtensions } = options;
  return (
    extensionFault(evaluator.pack, supportedExtensions) ??
    ok({
      kind: "pack",
      id: entry.id,
      description: entry.description,
      identity: { id: loaded.packId, version: loaded.packVersion, digest: digestOf(loaded.source.bytes) },
      result: evaluator.pack,
      decide: (request) => decidePack(request.rehearsal ? rehearsed.value : real.value, request, supportedExtensions),
    })
  );
}

async function serveGraph(
  workspace: Workspace<"audit">,
  { project, packs }: Omit<Service, "graphs">,
  entry: GraphEntry,
  options: ServiceOptions,
): Promise<Result<Policy>> {
  const read = loadDeclaredGraph(project, entry);
  if (!read.ok) return read;
  const graph = read.value;
  const chosen = { project, entry, graph, path: entry.path };
  const real = await openGraphDecider(workspace, chosen, { ...options, rehearsal: false });
  if (!real.ok) return real;
  const rehearsed = await openGraphDecider(workspace, chosen, { ...options, rehearsal: true });
  if (!rehearsed.ok) return rehearsed;
  const [problem] = validateGraph(graph, decisionIds(project), real.value.load);
  if (problem) return refuseWith(problem);
  // A plan names only declared packs, and all of those are served.
  const nodes = new Map(real.value.plan.steps.map(({ node, pack }) => [node, (packs.get(pack) as Policy).result]));
  return ok({
    kind: "graph",
    id: entry.id,
    description: entry.description,
    identity: { id: graph.id, version: graph.version, digest: digestOf(graph.source.bytes) },
    result: nodes.get(graph.result) as Pack,
    graph: { plan: real.value.plan, packs: nodes },
    decide: (request) => decideGraph(request.rehearsal ? rehearsed.value : real.value, nodes, request),
  });
}

/** What no single decider would notice: a file that was meant as a pack, or a locked one that is gone. */
function projectFault(project: Project): Failure | undefined {
  const stray = project.strayFiles.find(({ path }) => !path.startsWith("matrices/"));
  if (stray) return refuse("PROJECT-STRAY-FILE", EXIT.failed, stray.detail);
  if (project.packs.length === 0) return refuse("PROJECT-EMPTY", EXIT.failed, "the project has no packs");
  const lock = readLock(project);
  if (!lock.ok) return lock;
  const [drift] = lock.value ? compareWithLock(project, lock.value).findings : [];
  const hint = "review the change, then run `jpack packs lock`";
  return drift && refuse("LOCK-VERIFY", EXIT.failed, drift.detail, { hint });
}

/** Refuses the whole project if any part of it is invalid, or departs from its lock. */
export async function openService(workspace: Workspace<"audit">, options: ServiceOptions): Promise<Result<Service>> {
  const opened = workspace.project();
  if (!opened.ok) return opened;
  const project = opened.value;
  const fault = projectFault(project);
  if (fault) return fault;
  const packs = new Map<string, Policy>();
  for (const entry of project.packs) {
    const policy = await servePack(workspace, project, entry, options);
    if (!policy.ok) return policy;
    packs.set(entry.id, policy.value);
  }
  const graphs = new Map<string, Policy>();
  for (const entry of project.graphs) {
    const policy = await serveGraph(workspace, { project, packs }, entry, options);
    if (!policy.ok) return policy;
    graphs.set(entry.id, policy.value);
  }
  return ok({ project, packs, graphs });
}

export function findPolicy(service: Service, kind: Policy["kind"], id: string): Result<Policy> {
  const policies = kind === "pack" ? service.packs : service.graphs;
  const policy = policies.get(id);
  if (policy) return ok(policy);
  const code = kind === "pack" ? "PROJECT-UNKNOWN-PACK" : "PROJECT-UNKNOWN-GRAPH";
  const hint = choiceHint(id, policies.keys());
  return refuse(code, EXIT.unsupported, `the project has no ${kind} ${quote(id)}`, { hint });
}

/** A decision as `serve` sends it. */
export function answerMembers({ kind, identity }: Policy, served: ServedDecision): object {
  const { decision, warnings, values, explanation, rehearsal, handoffs, record, diagnostics } = served;
  const { canonical: _, ...answer } = decision;
  return {
    ...answer,
    warnings,
    values,
    explanation,
    rehearsal,
    [kind]: identity,
    handoffs,
    record,
    diagnostics,
  };
}
