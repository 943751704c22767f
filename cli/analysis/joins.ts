import { didYouMean } from "../diagnostic/nearest.ts";
import { abbreviate, quote } from "../diagnostic/text.ts";
import { describePath } from "../evaluate/words.ts";
import type { Edge, Graph } from "../graph/graph.ts";
import { isAncestor, select } from "../json/pointer.ts";
import { equalityKey, showValue } from "../json/stringify.ts";
import type { Json } from "../json/value.ts";
import { isOrdered, operandsOf, type Pack } from "../pack/pack.ts";
import { type Leaf, visitLeaves } from "../pack/sites.ts";
import type { PackAnalysis } from "./analyze.ts";
import type { Finding } from "./finding.ts";
import { groupBy } from "./group-by.ts";
import type { Exactness } from "./logic/budget.ts";

export interface GraphAnalysis extends Exactness {
  readonly findings: readonly Finding[];
}

export interface AnalysedPack {
  readonly pack: Pack;
  readonly analysis: PackAnalysis;
}

/** A comparison or evidence test, and the rule or exception that it stands in. */
interface Reader {
  readonly leaf: Leaf;
  readonly clause: string | undefined;
}

function readersOf({ applicability, rules, exceptions }: Pack): Reader[] {
  const readers: Reader[] = [];
  if (applicability) visitLeaves(applicability, "", (leaf) => readers.push({ leaf, clause: undefined }));
  for (const { id, when } of [...rules, ...exceptions])
    visitLeaves(when, "", (leaf) => readers.push({ leaf, clause: id }));
  return readers;
}

function* unread(
  { to, fact, evidence }: Edge,
  pointer: string,
  pack: Pack,
  readers: readonly Reader[],
): Generator<Finding> {
  const finding = (part: string, message: string): Finding => ({
    kind: "unread-edge",
    severity: "warning",
    pointer: `${pointer}/${part}`,
    message,
  });
  const paths = readers.flatMap(({ leaf }) => (leaf.op === "fact" ? leaf.path : []));
  // An outcome is a string, so a pointer below the fed one reads nothing of it.
  if (fact !== undefined && !paths.some((path) => path === fact || isAncestor(path, fact))) {
    const hint = didYouMean(fact, paths)?.replace(/.+/, " ($&)") ?? "";
    yield finding("fact", `the edge feeds ${describePath(fact)}, which no condition of node ${quote(to)} reads${hint}`);
  }
  const required = pack.evidenceRequirements.some(({ id, required }) => required && id === evidence?.id);
  const tested = readers.some(({ leaf }) => leaf.op !== "fact" && leaf.evidenceRequirement === evidence?.id);
  if (evidence && !required && !tested) {
    const message = `the edge feeds the evidence ${quote(evidence.id)}, which node ${quote(to)} neither requires nor tests`;
    yield finding("evidence", message);
  }
}

/** What a comparison expects to find at the fed pointer. */
function expectedAt(fact: string, leaf: Leaf): readonly Json[] {
  if (leaf.op !== "fact") return [];
  if (leaf.path === fact) return operandsOf(leaf);
  if (!isAncestor(leaf.path, fact) || isOrdered(leaf)) return [];
  return operandsOf(leaf)
    .map((operand) => select(operand, fact.slice(leaf.path.length)))
    .filter((value) => value !== undefined);
}

function* impossible(
  edge: Edge,
  pointer: string,
  upstream: AnalysedPack,
  readers: readonly Reader[],
): Generator<Finding> {
  const { from, to, fact } = edge;
  if (fact === undefined) return;
  const { exact, dispositions } = upstream.analysis;
  const declared = upstream.pack.outcomes.map(({ id }) => id);
  const possible = exact ? dispositions.flatMap(({ disposition }) => disposition.outcomeId ?? []) : declared;
  const strays = readers
    .flatMap(({ leaf, clause }) => expectedAt(fact, leaf).map((value) => ({ value, clause })))
    .filter(({ value }) => typeof value !== "string" || !possible.includes(value));
  for (const uses of groupBy(strays, ({ value }) => equalityKey(value)).values()) {
    const value = uses[0]?.value ?? null;
    const rules = [...new Set(uses.flatMap(({ clause }) => clause ?? []))];
    const gives = possible.length > 0 ? `only ${abbreviate(possible.map(showValue).join(", "), 200)}` : "no outcome";
    yield {
      kind: "impossible-value",
      severity: "warning",
      pointer: `${pointer}/fact`,
      ...(rules.length > 0 && { rules }),
      message: `node ${quote(to)} compares ${describePath(fact)} with ${showValue(value)}, but node ${quote(from)} can produce ${gives}`,
    };
  }
}

/** Checks each edge against the packs at its ends. `packs` is by node, and has every node. */
export function analyzeGraph(graph: Graph, packs: ReadonlyMap<string, AnalysedPack>): GraphAnalysis {
  const findings: Finding[] = [];
  let reason: string | undefined;
  for (const [index, edge] of graph.edges.entries()) {
    const [upstream, downstream] = [packs.get(edge.from), packs.get(edge.to)];
    if (!upstream || !downstream) throw new RangeError(`edge ${index} joins a node that has no pack`);
    const [pointer, readers] = [`/edges/${index}`, readersOf(downstream.pack)];
    for (const finding of unread(edge, pointer, downstream.pack, readers)) findings.push(finding);
    for (const finding of impossible(edge, pointer, upstream, readers)) findings.push(finding);
    if (edge.fact !== undefined && !upstream.analysis.exact) {
      reason ??= `the analysis of node ${quote(edge.from)} is not exact: ${upstream.analysis.reason}`;
    }
  }
  return { exact: reason === undefined, ...(reason !== undefined && { reason }), findings };
}
