import { choiceHint } from "../diagnostic/nearest.ts";
import { EXIT, ok, type Result, refuse } from "../diagnostic/result.ts";
import { quote } from "../diagnostic/text.ts";
import type { Locator } from "../json/locate.ts";
import { pointerTo } from "../json/pointer.ts";
import { isObject, type Json } from "../json/value.ts";
import type { PackLoader } from "./graph.ts";
import { type GraphInputs, inputsFrom, type NodeInputs } from "./inputs.ts";
import type { Plan } from "./plan.ts";

/** One case of a graph: `inputs` by node, or `facts` and `evidence` that all nodes share. */
export interface GraphCase {
  readonly inputs?: Json | undefined;
  readonly facts?: Json | undefined;
  readonly evidence?: Json | undefined;
}

/** To follow the name of the case. */
export function caseFault({ inputs, facts, evidence }: GraphCase): string | undefined {
  if (inputs === undefined) return facts === undefined ? "needs `facts` or `inputs`" : undefined;
  const other = facts !== undefined ? "facts" : evidence !== undefined ? "evidence" : undefined;
  return other && `cannot have both \`inputs\` and \`${other}\``;
}

/**
 * Gives every node the same facts, and each the evidence that its pack declares. `locate` finds `/facts/…` and
 * `/evidence/…`.
 */
export function sharedInputs(
  { steps }: Plan,
  load: PackLoader,
  facts: Json,
  evidence?: Json,
  locate?: Locator,
): Result<GraphInputs> {
  if (evidence !== undefined && !isObject(evidence)) {
    const advice = { hint: 'write {"<requirement>": "present"}', location: locate?.("/evidence") };
    return refuse("GRAPH-INPUTS-EVIDENCE", EXIT.malformed, "the evidence must be an object", advice);
  }
  const takers = steps.map(({ node, pack, incoming }) => {
    const loaded = load(pack);
    const evaluator = loaded.ok ? loaded.value.evaluator : loaded;
    const declared = evaluator.ok ? evaluator.value.pack.evidenceRequirements.map(({ id }) => id) : [];
    const unfed = declared.filter((id) => !incoming.some((edge) => edge.evidence?.id === id));
    return { node, declared, unfed, isLoaded: evaluator.ok };
  });
  const given = Object.entries(evidence ?? {});
  const declared = new Set(takers.flatMap((taker) => taker.declared));
  const stray = given.find(([id]) => !declared.has(id))?.[0];
  // A pack that did not load may have declared it, and the run refuses that pack in its turn.
  if (stray !== undefined && takers.every(({ isLoaded }) => isLoaded)) {
    const message = `no pack of the graph has the evidence requirement ${quote(stray)}`;
    const advice = { hint: choiceHint(stray, declared), location: locate?.(pointerTo(["evidence", stray]), "name") };
    return refuse("GRAPH-INPUTS-EVIDENCE", EXIT.malformed, message, advice);
  }
  // Evidence that only edges may supply still goes to its node, so that the run refuses it.
  const callers = new Set(takers.flatMap(({ unfed }) => unfed));
  const nodes = new Map<string, NodeInputs>();
  for (const { node, declared: own, unfed } of takers) {
    const taken = given.filter(([id]) => (callers.has(id) ? unfed : own).includes(id));
    nodes.set(node, { facts, evidence: evidence && Object.fromEntries(taken) });
  }
  return ok({ nodes, locate: locate && ((pointer, part) => locate(pointer.replace(/^\/[^/]*/, ""), part)) });
}

/** `locate` finds `/inputs/…`, `/facts/…` and `/evidence/…`. */
export function caseInputs(plan: Plan, load: PackLoader, given: GraphCase, locate?: Locator): Result<GraphInputs> {
  const { inputs, facts = {}, evidence } = given;
  if (inputs === undefined) return sharedInputs(plan, load, facts, evidence, locate);
  return inputsFrom(plan.graph, inputs, locate && ((pointer, part) => locate(`/inputs${pointer}`, part)));
}
