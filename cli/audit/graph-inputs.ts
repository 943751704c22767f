import type { Graph } from "../core/graph/graph.ts";
import type { GraphInputs, NodeInputs } from "../core/graph/inputs.ts";
import { tokensOf } from "../core/json/pointer.ts";
import { isObject, type Json, type JsonObject, member } from "../core/json/value.ts";
import type { EvaluationRecord, GraphRecord } from "./read-decisions.ts";

/** Objects that held nothing else go too, since the edge made them. */
function without(object: JsonObject, [name = "", ...rest]: readonly string[]): JsonObject {
  const inner = member(object, name);
  if (inner === undefined || (rest.length > 0 && !isObject(inner))) return object;
  const kept = rest.length > 0 && isObject(inner) ? without(inner, rest) : {};
  if (Object.keys(kept).length > 0) return { ...object, [name]: kept };
  return Object.fromEntries(Object.entries(object).filter(([other]) => other !== name));
}

function callerInputs({ graph, inputs }: EvaluationRecord, today: Graph): NodeInputs {
  // Another runtime does not record what was fed, so there today's edges stand in for the edges of the day.
  const edges = today.edges.filter(({ to }) => to === graph?.node);
  const pointers = graph?.fed?.facts ?? edges.flatMap(({ fact }) => fact ?? []);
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
