import * as v from "valibot";
import { EXIT, ok, type Result, recode, refuse } from "../diagnostic/result.ts";
import { locator } from "../json/locate.ts";
import { readSavedJson } from "../json/read.ts";
import { closed, Id, keyed, Pointer, readShape, Semver, Text } from "../json/shape.ts";
import type { Source } from "../json/source.ts";
import { showValue } from "../json/stringify.ts";
import { isObject, type JsonObject, member } from "../json/value.ts";
import { FORMAT_VERSION, type Graph, MOST_NODES } from "./graph.ts";

const MOST_EDGES = 256;
const POINTER_CHARACTERS = 1024;

const FactPointer = v.pipe(
  Pointer,
  v.nonEmpty("must name a member, such as /vendor/status"),
  v.check((pointer) => [...pointer].length <= POINTER_CHARACTERS, `must be at most ${POINTER_CHARACTERS} characters`),
  v.metadata({ maxLength: POINTER_CHARACTERS }),
);

const EdgeShape = v.pipe(
  closed({
    from: Id,
    to: Id,
    fact: v.optional(FactPointer),
    outputs: v.optional(FactPointer),
    needsOutcome: v.optional(v.boolean()),
    evidence: v.optional(closed({ id: Id, onUnresolved: v.optional(v.picklist(["unknown", "absent"]), "unknown") })),
    description: v.optional(Text),
  }),
  v.check(
    ({ fact, outputs, evidence, needsOutcome }) => Boolean(fact ?? outputs ?? evidence ?? needsOutcome),
    'needs `fact`, `outputs`, `evidence` or "needsOutcome": true',
  ),
  v.metadata({ anyOf: ["fact", "outputs", "evidence", "needsOutcome"].map((name) => ({ required: [name] })) }),
);

export const GraphShape = closed({
  formatVersion: v.literal(FORMAT_VERSION),
  id: Id,
  version: Semver,
  description: v.optional(Text),
  nodes: v.pipe(
    keyed(Id, closed({ pack: Id, description: v.optional(Text) })),
    v.check(({ size }) => size >= 1 && size <= MOST_NODES, `must hold 1 to ${MOST_NODES} nodes`),
    v.metadata({ minProperties: 1, maxProperties: MOST_NODES }),
  ),
  edges: v.pipe(v.array(EdgeShape), v.maxLength(MOST_EDGES, `must hold at most ${MOST_EDGES} edges`)),
  result: Id,
});

function versionFault(document: JsonObject, source: Source): Result<never> | undefined {
  const version = member(document, "formatVersion");
  if (version === FORMAT_VERSION) return undefined;
  const advice = { hint: `write "formatVersion": "${FORMAT_VERSION}"`, location: locator(source)("/formatVersion") };
  if (version === undefined) return refuse("GRAPH-VERSION", EXIT.failed, "the graph has no `formatVersion`", advice);
  return typeof version === "string"
    ? refuse("GRAPH-VERSION", EXIT.unsupported, `graph format ${showValue(version)} is not supported`, advice)
    : refuse("GRAPH-VERSION", EXIT.failed, `\`formatVersion\` must be a string, not ${showValue(version)}`, advice);
}

export function readGraph(source: Source): Result<Graph> {
  const parsed = readSavedJson(source);
  if (!parsed.ok) return recode(parsed, "GRAPH-JSON", EXIT.malformed);
  const fault = isObject(parsed.value) ? versionFault(parsed.value, source) : undefined;
  const graph = fault ?? readShape(GraphShape, parsed.value, { source, code: "GRAPH-SCHEMA", exit: EXIT.failed });
  return graph.ok ? ok({ ...graph.value, source }) : graph;
}
