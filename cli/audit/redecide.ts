import { type Failure, ok, type Result } from "../core/diagnostic/result.ts";
import { listed, quote } from "../core/diagnostic/text.ts";
import type { LoadedPack } from "../core/evaluate/admit.ts";
import { canonicalText, type Disposition } from "../core/evaluate/disposition.ts";
import type { Observation } from "../core/evaluate/observation.ts";
import type { Graph, PackLoader } from "../core/graph/graph.ts";
import type { Plan } from "../core/graph/plan.ts";
import { type GraphRun, type NodeRun, runGraph } from "../core/graph/run.ts";
import type { Source } from "../core/json/source.ts";
import type { Json } from "../core/json/value.ts";
import type { Pack } from "../core/pack/pack.ts";
import { digestOf } from "../host/digest.ts";
import { recordedInputs } from "./graph-inputs.ts";
import type { EvaluationRecord, GraphRecord } from "./read-decisions.ts";

/** The project as it is now. Each map's key is the id under which the project declares the document. */
export interface Today {
  readonly packs: ReadonlyMap<string, LoadedPack>;
  readonly graphs: ReadonlyMap<string, { readonly graph: Graph; readonly plan: Result<Plan> }>;
  readonly load: PackLoader;
  readonly supportedExtensions?: readonly string[] | undefined;
  readonly admit?: ((pack: Pack, facts: Json) => Failure | undefined) | undefined;
}

/** `old` is absent for a node that the graph has gained, and `now` for one that it has lost. */
export interface Departure {
  readonly node?: string | undefined;
  readonly old: Disposition | undefined;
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
  const disposition = now?.value.decision.disposition;
  if (old && disposition) return canonicalText(old) !== canonicalText(disposition);
  // A node that was gained or lost matters by itself only through its handoff.
  return (old ?? disposition)?.handoff.state === "requested";
}

function observe({ evaluator }: LoadedPack, { inputs }: EvaluationRecord, today: Today): Result<Observation> {
  if (!evaluator.ok) return evaluator;
  const evidence = inputs.evidenceSupplied ? inputs.evidence : undefined;
  return (
    today.admit?.(evaluator.value.pack, inputs.facts) ??
    evaluator.value.observe(inputs.facts, evidence, today.supportedExtensions)
  );
}

export function redecidePack(record: EvaluationRecord, today: Today): Redecided {
  const namesakes: Candidate[] = [];
  for (const [key, { packId, packVersion: version, source }] of today.packs) {
    if (packId === record.pack.id) namesakes.push({ key, version, source });
  }
  const id = choose("pack", record.pack, namesakes);
  if (typeof id !== "string") return id;
  const overall = { old: record.disposition, now: observe(today.packs.get(id) as LoadedPack, record, today) };
  return departs(overall) ? { status: "different", id, overall } : { status: "same" };
}

function nodeDepartures(record: GraphRecord, { nodes }: GraphRun): Departure[] {
  const before = new Map(record.nodes.map(({ graph, disposition }) => [graph?.node, disposition]));
  const after = nodes.map((run) => ({ node: run.node, old: before.get(run.node), now: ok(run.observation), run }));
  const lost = [...before].filter(([name]) => !after.some(({ node }) => node === name));
  return [...after, ...lost.map(([node, old]) => ({ node, old, now: undefined }))];
}

export function redecideGraph(record: GraphRecord, today: Today): Redecided {
  const namesakes: Candidate[] = [];
  for (const [key, { graph }] of today.graphs) if (graph.id === record.graph.id) namesakes.push({ key, ...graph });
  const id = choose("graph", record.graph, namesakes);
  if (typeof id !== "string") return id;
  const declared = today.graphs.get(id);
  if (!declared || !record.nodes.some(({ graph }) => graph?.node === record.graph.resultNode)) {
    return { status: "unsure", detail: "the records of the graph's nodes are missing" };
  }
  const { graph, plan } = declared;
  const run = plan.ok ? runGraph(plan.value, recordedInputs(record, graph), today) : plan;
  if (!run.ok) return { status: "different", id, overall: { old: record.disposition, now: run } };
  const overall = { old: record.disposition, now: ok(run.value.result.observation), run: run.value.result };
  const firstNode = nodeDepartures(record, run.value).find(departs);
  if (firstNode) return { status: "different", id, overall, firstNode };
  return departs(overall) ? { status: "different", id, overall } : { status: "same" };
}
