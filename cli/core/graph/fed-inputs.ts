import type { Problem } from "../diagnostic/finding.ts";
import { didYouMean } from "../diagnostic/nearest.ts";
import { quote } from "../diagnostic/text.ts";
import type { FactsExtension } from "../formula/extension.ts";
import { tokensOf } from "../json/pointer.ts";
import type { Json } from "../json/value.ts";
import type { Pack } from "../pack/pack.ts";
import type { Graph, PackLoader } from "./graph.ts";

/** A problem that has yet to be placed in the file. */
export type Fault = Problem & { readonly code: string; readonly pointer: string };

function packOf({ nodes }: Graph, node: string, load: PackLoader, declared: ReadonlySet<string>): Pack | undefined {
  const id = nodes.get(node)?.pack;
  const loaded = id !== undefined && declared.has(id) ? load(id) : undefined;
  return loaded?.ok && loaded.value.evaluator.ok ? loaded.value.evaluator.value.pack : undefined;
}

function problemOf(
  extension: FactsExtension,
  to: string,
  fact: string,
  outcomes: Pack["outcomes"],
): Problem | undefined {
  const pointers = extension.inputs.flatMap(({ pointer }) => pointer ?? []);
  if (!pointers.includes(fact)) {
    const hint = didYouMean(fact, pointers) ?? "declare it in that pack, as `text`";
    return { message: `the pack of node ${quote(to)} has no input ${quote(fact)}`, hint };
  }
  const readInputs = extension.language.compile({ ...extension, formulas: [], outputs: [] }, []);
  for (const { id } of outcomes) {
    const facts = tokensOf(fact).reduceRight((value: Json, name) => ({ [name]: value }), id);
    const read = readInputs(facts, undefined);
    if (read.ok) continue;
    const message = `the edge can carry ${quote(id)}, but for node ${quote(to)} ${read.refusal.message}`;
    return { message, hint: "declare the input as `text`, with every outcome in its domain" };
  }
  return undefined;
}

/** A pack with declared inputs would ignore any other fact, and refuse an outcome that its input does not admit. */
export function fedInputFaults(graph: Graph, declared: ReadonlySet<string>, load: PackLoader): Fault[] {
  return graph.edges.flatMap(({ from, to, fact }, index) => {
    const extension = fact === undefined ? undefined : packOf(graph, to, load, declared)?.facts;
    if (fact === undefined || extension === undefined) return [];
    const problem = problemOf(extension, to, fact, packOf(graph, from, load, declared)?.outcomes ?? []);
    return problem ? [{ code: "EDGE-INPUT", pointer: `/edges/${index}/fact`, ...problem }] : [];
  });
}
