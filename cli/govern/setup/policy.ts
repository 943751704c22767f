import { EXIT, ok, type Result } from "../../core/diagnostic/result.ts";
import { extensionFault } from "../../core/evaluate/evaluator.ts";
import type { Observation } from "../../core/evaluate/observation.ts";
import { validateGraph } from "../../core/graph/check.ts";
import type { Edge, PackLoader } from "../../core/graph/graph.ts";
import { runGraph } from "../../core/graph/run.ts";
import type { Source } from "../../core/json/source.ts";
import type { JsonObject } from "../../core/json/value.ts";
import type { Pack } from "../../core/pack/pack.ts";
import { decisionIds, planDeclaredGraph } from "../../operations/graphs/files.ts";
import { admitFor } from "../../operations/records/comparable.ts";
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
  readonly source: Source;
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

export function packPolicy(project: Project, load: PackLoader, id: string): Result<Policy> {
  const entry = findPack(project, id);
  if (!entry.ok) return entry;
  const loaded = load(id);
  if (!loaded.ok) return loaded;
  const { evaluator, source } = loaded.value;
  if (!evaluator.ok) return evaluator;
  const { pack } = evaluator.value;
  const admit = admitFor(project);
  return (
    extensionFault(pack, []) ??
    ok({
      kind: "pack",
      id,
      documents: [{ kind: "pack", id, path: entry.value.path, source }],
      parts: [{ id, pack, source, incoming: [] }],
      outcomes: pack.outcomes.map((outcome) => outcome.id),
      run(facts) {
        const observed = admit(pack, facts) ?? evaluator.value.observe(facts);
        if (!observed.ok) return observed;
        const result = { observation: observed.value };
        return ok({ nodes: [result], result });
      },
    })
  );
}

export function graphPolicy(project: Project, load: PackLoader, id: string): Result<Policy> {
  const entry = findGraph(project, id);
  if (!entry.ok) return entry;
  const plan = planDeclaredGraph(project, entry.value);
  if (!plan.ok) return plan;
  const { graph, steps } = plan.value;
  const [problem] = validateGraph(graph, decisionIds(project), load);
  if (problem) return { ok: false, refusal: { ...problem, exit: EXIT.failed } };
  const documents = [{ kind: "graph" as PinKind, id, path: entry.value.path, source: graph.source }];
  const parts: Part[] = [];
  let outcomes: readonly string[] = [];
  for (const { node, pack, incoming } of steps) {
    const policy = packPolicy(project, load, pack);
    if (!policy.ok) return policy;
    documents.push(...policy.value.documents);
    parts.push(...policy.value.parts.map((part) => ({ ...part, incoming })));
    if (node === graph.result) outcomes = policy.value.outcomes;
  }
  const options = { load, admit: admitFor(project) };
  const run = (facts: JsonObject): Result<Run> =>
    runGraph(plan.value, { nodes: new Map(steps.map(({ node }) => [node, { facts }])) }, options);
  return ok({ kind: "graph", id, documents, parts, outcomes, run });
}
