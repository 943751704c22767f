import { ok, type Result, refuseWith } from "../../core/diagnostic/result.ts";
import { extensionFault } from "../../core/evaluate/evaluator.ts";
import type { Observation } from "../../core/evaluate/observation.ts";
import { validateGraph } from "../../core/graph/check.ts";
import { type Edge, fedPointers } from "../../core/graph/graph.ts";
import { deciderOf } from "../../core/graph/run.ts";
import type { Locator } from "../../core/json/locate.ts";
import type { Source } from "../../core/json/source.ts";
import type { JsonObject } from "../../core/json/value.ts";
import type { Pack } from "../../core/pack/pack.ts";
import { rehearseGraph, rehearsePack } from "../../workspace/decide.ts";
import { decisionIds, loadDeclaredGraph, loadNodePack } from "../../workspace/load.ts";
import type { Declared, PinKind } from "../../workspace/lock.ts";
import { findGraph, findPack, type Project } from "../../workspace/project.ts";

export interface Evaluated {
  /** Absent where a single pack decides. */
  readonly node?: string;
  readonly observation: Observation;
}

export interface Run {
  readonly nodes: readonly Evaluated[];
  /** One of `nodes`. */
  readonly result: Evaluated;
}

/** A pack, with the edges that feed it if it is a graph's node. */
export interface Part {
  readonly id: string;
  readonly pack: Pack;
  readonly locate: Locator;
  readonly incoming: readonly Edge[];
}

/** A pack or a graph, read once. */
export interface Policy {
  readonly kind: PinKind;
  readonly id: string;
  readonly documents: readonly (Declared & { readonly source: Source })[];
  readonly parts: readonly Part[];
  readonly outcomes: readonly string[];
  run(facts: JsonObject): Result<Run>;
}

export async function packPolicy(project: Project, id: string): Promise<Result<Policy>> {
  const entry = findPack(project, id);
  if (!entry.ok) return entry;
  const loaded = await loadNodePack(project, id);
  const decider = loaded.ok ? rehearsePack(project, loaded.value) : loaded;
  if (!decider.ok) return decider;
  const { source, locate } = decider.value.loaded;
  const { pack } = decider.value.evaluator;
  return (
    extensionFault(pack, []) ??
    ok({
      kind: "pack",
      id,
      documents: [{ kind: "pack", id, path: entry.value.path, source }],
      parts: [{ id, pack, locate, incoming: [] }],
      outcomes: pack.outcomes.map((outcome) => outcome.id),
      run(facts) {
        const decided = decider.value.decide({ facts, evidence: undefined });
        return decided.ok ? ok({ nodes: [decided.value], result: decided.value }) : decided;
      },
    })
  );
}

/** Graphs that were written before calls had these facts may feed one of the same name, and the edge then wins. */
const YIELDING_FACTS = ["paths", "commands", "history", "now"];

function factsFor(incoming: readonly Edge[], facts: JsonObject): JsonObject {
  const fed = YIELDING_FACTS.filter((name) =>
    incoming
      .flatMap(fedPointers)
      .some((fact) => fact === `/${name}` || (name !== "history" && fact.startsWith(`/${name}/`))),
  );
  return fed.length === 0 ? facts : Object.fromEntries(Object.entries(facts).filter(([name]) => !fed.includes(name)));
}

export async function graphPolicy(project: Project, id: string): Promise<Result<Policy>> {
  const entry = findGraph(project, id);
  if (!entry.ok) return entry;
  const read = loadDeclaredGraph(project, entry.value);
  const decider = read.ok ? await rehearseGraph(project, read.value) : read;
  if (!decider.ok) return decider;
  const { plan, load, decide } = decider.value;
  const { graph, steps } = plan;
  const [problem] = validateGraph(graph, decisionIds(project), load);
  if (problem) return refuseWith(problem);
  const documents = [{ kind: "graph" as PinKind, id, path: entry.value.path, source: graph.source }];
  const parts: Part[] = [];
  let outcomes: readonly string[] = [];
  for (const { node, pack, incoming } of steps) {
    const policy = await packPolicy(project, pack);
    if (!policy.ok) return policy;
    documents.push(...policy.value.documents);
    parts.push(...policy.value.parts.map((part) => ({ ...part, incoming })));
    if (node === graph.result) outcomes = policy.value.outcomes;
  }
  function run(facts: JsonObject): Result<Run> {
    const ran = decide({
      nodes: new Map(steps.map(({ node, incoming }) => [node, { facts: factsFor(incoming, facts) }])),
    });
    if (!ran.ok) return ran;
    return ok({ nodes: ran.value.nodes.filter(({ skippedBy }) => !skippedBy), result: deciderOf(ran.value.result) });
  }
  return ok({ kind: "graph", id, documents, parts, outcomes, run });
}
