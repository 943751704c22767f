import { choiceHint, didYouMean } from "../diagnostic/nearest.ts";
import { type CodeAfter, EXIT, type Failure, ok, type Result, recode, refuse } from "../diagnostic/result.ts";
import { quote } from "../diagnostic/text.ts";
import { MIB } from "../json/limits.ts";
import { type Locator, locator } from "../json/locate.ts";
import { sortedEntries } from "../json/order.ts";
import { pointerTo } from "../json/pointer.ts";
import { isLimit, readSavedJson } from "../json/read.ts";
import type { Source } from "../json/source.ts";
import { describeType, isObject, type Json, type JsonObject, typeOf } from "../json/value.ts";
import type { Graph } from "./graph.ts";

export const INPUTS_BYTES = 16 * MIB;

export interface NodeInputs {
  /** `{}` if left out. */
  readonly facts?: Json | undefined;
  readonly evidence?: JsonObject | undefined;
}

/** What the caller knows, by node. A node may be left out. */
export interface GraphInputs {
  readonly nodes: ReadonlyMap<string, NodeInputs>;
  /** Finds `/<node>/facts/…` in the file that these came from, if there is one. */
  readonly locate?: Locator | undefined;
}

function notAnObject(subject: string, value: Json): string {
  return `${subject} must be an object, not ${describeType(typeOf(value))}`;
}

export function inputsFrom(graph: Graph, document: Json, locate?: Locator): Result<GraphInputs> {
  const fault = (
    code: CodeAfter<"GRAPH-INPUTS">,
    message: string,
    hint: string,
    tokens: string[],
    part?: "name",
  ): Failure =>
    refuse(`GRAPH-INPUTS-${code}`, EXIT.malformed, message, { hint, location: locate?.(pointerTo(tokens), part) });
  const layout = 'write {"<node>": {"facts": {…}, "evidence": {…}}}';
  if (!isObject(document)) return fault("SHAPE", notAnObject("the inputs", document), layout, []);
  const nodes = new Map<string, NodeInputs>();
  for (const [node, entry] of sortedEntries(Object.entries(document))) {
    if (!graph.nodes.has(node)) {
      const hint = node === "facts" || node === "evidence" ? layout : choiceHint(node, graph.nodes.keys());
      return fault("NODE", `the graph has no node ${quote(node)}`, hint, [node], "name");
    }
    if (!isObject(entry)) return fault("SHAPE", notAnObject(`the inputs of ${quote(node)}`, entry), layout, [node]);
    for (const [name, value] of sortedEntries(Object.entries(entry))) {
      if (name === "evidence" && !isObject(value)) {
        const message = notAnObject(`the evidence of ${quote(node)}`, value);
        return fault("EVIDENCE", message, 'write {"<requirement>": "present"}', [node, name]);
      }
      if (name === "facts" || name === "evidence") continue;
      const hint = didYouMean(name, ["facts", "evidence"]) ?? "a node takes `facts` and `evidence`";
      return fault(
        "MEMBER",
        `unknown member ${quote(name)} in the inputs of ${quote(node)}`,
        hint,
        [node, name],
        "name",
      );
    }
    nodes.set(node, entry);
  }
  return ok({ nodes, locate });
}

export function readInputs(graph: Graph, source: Source): Result<GraphInputs> {
  const parsed = readSavedJson(source);
  if (parsed.ok) return inputsFrom(graph, parsed.value, locator(source));
  return isLimit(parsed) ? parsed : recode(parsed, "GRAPH-INPUTS-JSON");
}
