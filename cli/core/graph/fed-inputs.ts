import type { Problem } from "../diagnostic/finding.ts";
import { choiceHint, didYouMean } from "../diagnostic/nearest.ts";
import { listed, quote } from "../diagnostic/text.ts";
import type { FactsExtension, InputTree, InputType } from "../formula/extension.ts";
import type { Type } from "../formula/type.ts";
import { pointerTo, tokensOf } from "../json/pointer.ts";
import { showValue } from "../json/stringify.ts";
import type { Json } from "../json/value.ts";
import type { Pack } from "../pack/pack.ts";
import type { Edge, Graph, PackLoader } from "./graph.ts";

/** A problem that has yet to be placed in the file. */
export type Fault = Problem & { readonly code: string; readonly pointer: string };

function packOf({ nodes }: Graph, node: string, load: PackLoader, declared: ReadonlySet<string>): Pack | undefined {
  const id = nodes.get(node)?.pack;
  const loaded = id !== undefined && declared.has(id) ? load(id) : undefined;
  return loaded?.ok && loaded.value.evaluator.ok ? loaded.value.evaluator.value.pack : undefined;
}

/** Why the pack would refuse this value at this place in its facts. */
function whyRefused(extension: FactsExtension, tokens: readonly string[], value: Json): string | undefined {
  const readInputs = extension.language.compile({ ...extension, formulas: [], outputs: [] }, []);
  const facts = tokens.reduceRight((inner: Json, name) => ({ [name]: inner }), value);
  const read = readInputs(facts, undefined);
  return read.ok ? undefined : read.refusal.message;
}

function outcomeProblem(
  extension: FactsExtension,
  to: string,
  fact: string,
  from: Pack | undefined,
): Problem | undefined {
  const pointers = extension.inputs.flatMap(({ pointer }) => pointer ?? []);
  if (!pointers.includes(fact)) {
    const hint = didYouMean(fact, pointers) ?? "declare it in that pack, as `text`";
    return { message: `the pack of node ${quote(to)} has no input ${quote(fact)}`, hint };
  }
  for (const { id } of from?.outcomes ?? []) {
    const reason = whyRefused(extension, tokensOf(fact), id);
    if (reason === undefined) continue;
    const message = `the edge can carry ${quote(id)}, but for node ${quote(to)} ${reason}`;
    return { message, hint: "declare the input as `text`, with every outcome in its domain" };
  }
  return undefined;
}

/** The inputs that can take a value of each type. Numbers and dates travel as text. */
function admittingTypes(type: Type): readonly InputType[] {
  if (type.kind === "number") return type.isInteger ? ["integer", "decimal", "text"] : ["decimal", "text"];
  if (type.kind === "date" || type.kind === "date-time") return [type.kind, "text"];
  if (type.kind === "text" || type.kind === "duration") return ["text"];
  return type.kind === "boolean" ? ["boolean"] : [];
}

/** How the inputs that are declared at a place depart from the type of what an edge writes there. */
function typeProblem(declared: InputTree, type: Type, place: string, to: string): Problem | undefined {
  if (type.kind === "null" || type.kind === "any") return undefined;
  if (declared.kind === "list" && type.kind === "list") return typeProblem(declared.item, type.item, `${place}[]`, to);
  if (declared.kind === "record" && type.kind === "record") {
    for (const [name, inner] of declared.members) {
      const carried = type.members.get(name);
      const at = place + pointerTo([name]);
      if (carried === undefined) {
        const message = `node ${quote(to)} has the input ${quote(at)}, which the edge never brings and no caller may supply`;
        return { message, hint: choiceHint(name, type.members.keys()) };
      }
      const problem = typeProblem(inner, carried, at, to);
      if (problem) return problem;
    }
    return undefined;
  }
  const admitting = admittingTypes(type);
  if (declared.kind === "input" && admitting.includes(declared.input.type)) return undefined;
  const actual = declared.kind === "input" ? quote(declared.input.type) : `a ${declared.kind}`;
  const carried = admitting[0] === undefined ? `a ${type.kind}` : quote(admitting[0]);
  return {
    message: `the edge brings ${carried} to ${quote(place)}, which node ${quote(to)} declares as ${actual}`,
    hint:
      type.kind === "record"
        ? `declare its members: ${listed([...type.members.keys()].map(quote))}`
        : `declare ${carried} there`,
  };
}

/** The values that an output is written to have. What it computes is held to an input's domain when the graph runs. */
function constantsOf({ facts }: Pack, name: string): Json[] {
  const body = facts?.formulas.find((formula) => formula.name === name)?.body;
  if (body?.kind !== "table" || body.table.outputs.length !== 1 || body.table.hitPolicy.match(/collect|order/))
    return [];
  return [...new Set(body.table.rows.flatMap(({ values }) => values[0]?.constant ?? []))];
}

function outputsProblem(
  { from, to }: Edge,
  pointer: string,
  giver: Pack,
  taker: Pack | undefined,
): Problem | undefined {
  const outputs = giver.facts?.outputs ?? [];
  if (outputs.length === 0) {
    return { message: `the pack of node ${quote(from)} has no outputs`, hint: "to hand on its outcome, write `fact`" };
  }
  const extension = taker?.facts;
  if (extension === undefined) return undefined;
  const tokens = tokensOf(pointer);
  const declared = tokens.reduce(
    (tree: InputTree | undefined, name) => (tree?.kind === "record" ? tree.members.get(name) : undefined),
    extension.tree,
  );
  if (declared === undefined) {
    const hint = `declare those that it needs, such as ${quote([...tokens, outputs[0]?.name].join("."))}`;
    return { message: `the pack of node ${quote(to)} has no input inside ${quote(pointer)}`, hint };
  }
  const members = new Map(outputs.map(({ name, type }) => [name, type]));
  const mistyped = typeProblem(declared, { kind: "record", members }, pointer, to);
  if (mistyped) return mistyped;
  for (const { name } of outputs) {
    for (const value of constantsOf(giver, name)) {
      const reason = whyRefused(extension, [...tokens, name], value);
      if (reason === undefined) continue;
      const message = `the output ${quote(name)} can be ${showValue(value)}, but for node ${quote(to)} ${reason}`;
      return { message, hint: "widen the input's domain" };
    }
  }
  return undefined;
}

/** A pack with declared inputs would ignore any other fact, and refuse a value that its input does not admit. */
export function fedInputFaults(graph: Graph, declared: ReadonlySet<string>, load: PackLoader): Fault[] {
  return graph.edges.flatMap((edge, index) => {
    const { from, to, fact, outputs } = edge;
    if (fact === undefined && outputs === undefined) return [];
    const giver = packOf(graph, from, load, declared);
    const taker = packOf(graph, to, load, declared);
    const problems = {
      fact: fact !== undefined && taker?.facts && outcomeProblem(taker.facts, to, fact, giver),
      outputs: outputs !== undefined && giver && outputsProblem(edge, outputs, giver, taker),
    };
    return Object.entries(problems).flatMap(([part, problem]) =>
      problem ? { code: "EDGE-INPUT", pointer: `/edges/${index}/${part}`, ...problem } : [],
    );
  });
}
