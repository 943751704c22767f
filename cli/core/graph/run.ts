import { CAUSE, causeOf } from "../diagnostic/finding.ts";
import { EXIT, type Failure, ok, type Result, refuse, type Success } from "../diagnostic/result.ts";
import { describeSize, quote } from "../diagnostic/text.ts";
import type { LoadedPack } from "../evaluate/admit.ts";
import { classify } from "../evaluate/errors.ts";
import { evidenceFault } from "../evaluate/evidence.ts";
import type { Observation } from "../evaluate/observation.ts";
import { type CaseRules, observeCase } from "../evaluate/observe-case.ts";
import { DOCUMENT_BYTES } from "../json/limits.ts";
import { type Locator, locator } from "../json/locate.ts";
import { byteLength } from "../json/source.ts";
import { stringify } from "../json/stringify.ts";
import type { Json } from "../json/value.ts";
import type { Pack } from "../pack/pack.ts";
import { type Assembled, assemble, factConflict } from "./feed.ts";
import { fedPointers, type Graph, type PackLoader } from "./graph.ts";
import type { GraphInputs } from "./inputs.ts";
import type { Plan, PlanStep } from "./plan.ts";
import { caseInputs, type GraphCase } from "./shared-inputs.ts";

export interface NodeRun extends Assembled {
  readonly node: string;
  /** The decision id. */
  readonly pack: string;
  readonly loaded: LoadedPack;
  /** For a skipped node it has no steps, and the decision is that of the node which it waited for. */
  readonly observation: Observation;
  /** Present if the node was not evaluated: the node whose outcome it needed. */
  readonly skippedBy?: NodeRun | undefined;
}

/** The node that made the decision which this one has: itself, unless it was skipped. */
export function deciderOf(run: NodeRun): NodeRun {
  return run.skippedBy ? deciderOf(run.skippedBy) : run;
}

export interface GraphRun {
  /** Every node, in run order. */
  readonly nodes: readonly NodeRun[];
  readonly result: NodeRun;
}

/** An error at one node refuses the whole run. */
export interface GraphFailure extends Failure {
  readonly node?: string;
  /** The nodes that had decided by then. */
  readonly nodes?: readonly NodeRun[];
}

export interface RunOptions extends CaseRules {
  /** Called for each node in its turn. */
  readonly load: PackLoader;
  /** For a caller whose rules differ from pack to pack. */
  readonly rulesFor?: (pack: Pack) => CaseRules;
}

function sizeFault(pack: Pack, document: Json | undefined, role: string): Failure | undefined {
  const text = stringify(document ?? null);
  if (text.length * 3 <= DOCUMENT_BYTES || byteLength(text) <= DOCUMENT_BYTES) return undefined;
  const message = `its ${role} document is larger than ${describeSize(DOCUMENT_BYTES)}`;
  return classify(refuse("RESOURCE-INPUT-BYTE-LIMIT", EXIT.io, message), "malformed-input", pack.specVersion);
}

/** Evidence was written either on an edge or in the inputs. */
function evidenceLocator(graph: Graph, node: string, { locate }: GraphInputs): Locator {
  return (pointer, part) => {
    const edge = graph.edges.findIndex(({ to, evidence }) => to === node && evidence && pointer === `/${evidence.id}`);
    if (edge < 0 && locate) return locate(`/${node}/evidence${pointer}`, part);
    return locator(graph.source)(edge < 0 ? `/nodes/${node}` : `/edges/${edge}/evidence/id`);
  };
}

/** The first in run order, so that the order in which edges are written changes no answer. */
function blockerOf({ incoming }: PlanStep, earlier: readonly NodeRun[]): NodeRun | undefined {
  return earlier.find(
    ({ node, observation }) =>
      observation.decision.disposition.kind !== "outcome" &&
      incoming.some(({ from, needsOutcome }) => needsOutcome && from === node),
  );
}

function runNode(
  graph: Graph,
  step: PlanStep,
  inputs: GraphInputs,
  earlier: readonly NodeRun[],
  options: RunOptions,
): Result<NodeRun> {
  const loaded = options.load(step.pack);
  if (!loaded.ok) return loaded;
  const assembled = assemble(step, inputs, (from) => earlier.find(({ node }) => node === from)?.observation.decision);
  if (!assembled.ok) return assembled;
  const { evaluator } = loaded.value;
  if (!evaluator.ok) return evaluator;
  const { pack } = evaluator.value;
  const { facts, evidence } = assembled.value;
  const skippedBy = blockerOf(step, earlier);
  const observed: Result<Observation> =
    sizeFault(pack, facts, "facts") ??
    sizeFault(pack, evidence, "evidence") ??
    (evidence && evidenceFault(pack, evidence, evidenceLocator(graph, step.node, inputs))) ??
    (skippedBy
      ? ok({ pack, decision: skippedBy.observation.decision, steps: [], unmetEvidence: [], hasFittingTypes: true })
      : observeCase(evaluator.value, { facts, evidence }, options.rulesFor?.(pack) ?? options));
  if (!observed.ok) {
    const { factPointer } = observed.refusal;
    const location = factPointer !== undefined && inputs.locate?.(`/${step.node}/facts${factPointer}`);
    return location ? { ok: false, refusal: { ...observed.refusal, location } } : observed;
  }
  return ok({
    ...assembled.value,
    node: step.node,
    pack: step.pack,
    loaded: loaded.value,
    observation: observed.value,
    skippedBy,
  });
}

/** Runs every node, whether or not the result depends on it: any of them may ask for a handoff. */
export function runGraph(
  { graph, steps }: Plan,
  inputs: GraphInputs,
  options: RunOptions,
): Success<GraphRun> | GraphFailure {
  for (const edge of graph.edges) {
    for (const pointer of fedPointers(edge)) {
      const conflict = factConflict(edge, pointer, inputs);
      if (conflict) return { ...conflict, node: edge.to };
    }
  }
  const nodes: NodeRun[] = [];
  for (const step of steps) {
    const run = runNode(graph, step, inputs, nodes, options);
    if (!run.ok) {
      const message = `node ${quote(step.node)}: ${run.refusal.message}`;
      const refusal = { ...run.refusal, message, [CAUSE]: causeOf(run.refusal) };
      return { ok: false, refusal, node: step.node, nodes };
    }
    nodes.push(run.value);
  }
  return ok({ nodes, result: nodes.find(({ node }) => node === graph.result) as NodeRun });
}

export function runCase(
  plan: Plan,
  given: GraphCase,
  options: RunOptions,
  locate?: Locator,
): Success<GraphRun> | GraphFailure {
  const inputs = caseInputs(plan, options.load, given, locate);
  return inputs.ok ? runGraph(plan, inputs.value, options) : inputs;
}
