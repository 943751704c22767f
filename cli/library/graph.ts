import { badArguments, EXIT, ok, type Result, refuse } from "../core/diagnostic/result.ts";
import { quote } from "../core/diagnostic/text.ts";
import { validateGraph } from "../core/graph/check.ts";
import { explainNode } from "../core/graph/explain-node.ts";
import { GRAPH_BYTES, type PackLoader } from "../core/graph/graph.ts";
import { type GraphInputs, inputsFrom } from "../core/graph/inputs.ts";
import { type Plan, planGraph } from "../core/graph/plan.ts";
import { readGraph } from "../core/graph/read-graph.ts";
import { type RunOptions, runGraph } from "../core/graph/run.ts";
import { sharedInputs } from "../core/graph/shared-inputs.ts";
import type * as api from "./api.ts";
import { sourceOf } from "./arguments.ts";
import { isPlainObject } from "./foreign.ts";
import { admit, behind, type Opened } from "./pack.ts";
import { explained, published } from "./publish.ts";
import { malformed, refuseText, snapshot } from "./snapshot.ts";

function packsById(packs: unknown): Result<ReadonlyMap<string, Opened>> {
  if (!isPlainObject(packs)) return badArguments("the packs must be a plain object", 'write {"<id>": pack}');
  const byId = new Map<string, Opened>();
  for (const [id, pack] of Object.entries(packs)) {
    const opened = behind(pack as object, quote(id));
    if (!opened.ok) return opened;
    byId.set(id, opened.value);
  }
  return ok(byId);
}

function optionsFor(byId: ReadonlyMap<string, Opened>): RunOptions {
  const supported = new Map([...byId.values()].map((opened) => [opened.evaluator.pack, opened.supported]));
  // A plan names only packs that were given.
  const load: PackLoader = (id) => ok((byId.get(id) as Opened).loaded);
  // Each pack is held to the extensions that it was loaded with.
  return { load, rulesFor: (pack) => ({ supportedExtensions: supported.get(pack) }) };
}

function byNode(plan: Plan, given: unknown): Result<GraphInputs> {
  if (given === undefined) return malformed("MISSING", "no inputs were given", "pass {} if nothing is known");
  const document = snapshot("inputs", given);
  return document.ok ? inputsFrom(plan.graph, document.value ?? null) : document;
}

function shared(plan: Plan, load: PackLoader, facts: unknown, evidence: unknown): Result<GraphInputs> {
  const inputs = admit("whole", facts, evidence);
  return inputs.ok ? sharedInputs(plan, load, inputs.value.facts, inputs.value.evidence) : inputs;
}

function run(plan: Plan, inputs: Result<GraphInputs>, options: RunOptions): Result<api.GraphRun> {
  if (!inputs.ok) return inputs;
  for (const [node, { facts }] of inputs.value.nodes) {
    if (typeof facts === "string") return refuseText(`the facts of ${quote(node)}`);
  }
  const ran = runGraph(plan, inputs.value, options);
  if (!ran.ok) return ran;
  const nodes = ran.value.nodes.map((each) => ({
    node: each.node,
    ...(each.skippedBy && { skippedBy: each.skippedBy.node }),
    ...explained(each.observation, each.facts, explainNode(each)),
  }));
  return ok({ ...(ran.value.result.observation.decision as api.Decision), nodes });
}

export function openGraph(text: unknown, packs: unknown, textOptions?: api.TextOptions): Result<api.Graph> {
  const source = sourceOf("graph", text, textOptions, GRAPH_BYTES);
  const graph = source.ok ? readGraph(source.value) : source;
  if (!graph.ok) return graph;
  const byId = packsById(packs);
  if (!byId.ok) return byId;
  const plan = planGraph(graph.value, byId.value.keys());
  if (!plan.ok) return plan;
  const options = optionsFor(byId.value);
  const causes = validateGraph(graph.value, byId.value.keys(), options.load);
  if (causes[0]) {
    const { message, hint, location } = causes[0];
    return refuse("GRAPH-INVALID", EXIT.failed, `the graph is invalid: ${message}`, { hint, location, causes });
  }
  const { id, version } = graph.value;
  return ok(
    Object.freeze({
      id,
      version,
      decide: (facts: unknown, evidence?: unknown) =>
        published(run(plan.value, shared(plan.value, options.load, facts, evidence), options)),
      run: (inputs: unknown) => published(run(plan.value, byNode(plan.value, inputs), options)),
    }),
  );
}
