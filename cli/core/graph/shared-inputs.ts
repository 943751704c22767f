import { choiceHint } from "../diagnostic/nearest.ts";
import { EXIT, ok, type Result, refuse } from "../diagnostic/result.ts";
import { quote } from "../diagnostic/text.ts";
import { isObject, type Json } from "../json/value.ts";
import type { PackLoader } from "./graph.ts";
import type { GraphInputs, NodeInputs } from "./inputs.ts";
import type { Plan } from "./plan.ts";

/** Gives every node the same facts, and each the evidence that its pack declares. */
export function sharedInputs({ steps }: Plan, load: PackLoader, facts: Json, evidence?: Json): Result<GraphInputs> {
  if (evidence !== undefined && !isObject(evidence)) {
    const hint = 'write {"<requirement>": "present"}';
    return refuse("GRAPH-INPUTS-EVIDENCE", EXIT.malformed, "the evidence must be an object", { hint });
  }
  const given = Object.entries(evidence ?? {});
  const declared = new Set<string>();
  const nodes = new Map<string, NodeInputs>();
  for (const { node, pack } of steps) {
    const loaded = load(pack);
    const evaluator = loaded.ok ? loaded.value.evaluator : loaded;
    if (!evaluator.ok) return evaluator;
    const ids = evaluator.value.pack.evidenceRequirements.map(({ id }) => id);
    for (const id of ids) declared.add(id);
    nodes.set(node, { facts, evidence: evidence && Object.fromEntries(given.filter(([id]) => ids.includes(id))) });
  }
  const stray = given.find(([id]) => !declared.has(id))?.[0];
  if (stray === undefined) return ok({ nodes });
  const message = `no pack of the graph has the evidence requirement ${quote(stray)}`;
  return refuse("GRAPH-INPUTS-EVIDENCE", EXIT.malformed, message, { hint: choiceHint(stray, declared) });
}
