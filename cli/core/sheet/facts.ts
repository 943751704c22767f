// The facts that a sheet can give a pack, and how each one's cells are read. A pack that declares its inputs says so
// itself. For any other, it follows from what the rules compare a fact with.
import type { FactsExtension, Input, InputTree } from "../formula/extension.ts";
import { type Checked, operandsOfTest, partsOf } from "../formula/syntax.ts";
import { isAncestor, pointerTo, tokensOf } from "../json/pointer.ts";
import { type FactUse, factUses } from "../pack/fact-uses.ts";
import type { Pack } from "../pack/pack.ts";
import { type CellReader, type ColumnContext, cellReader, declaredReader } from "./cells.ts";

/** A pack whose inputs a sheet gives. In a graph, edges feed it some of them, and those take no column. */
export interface Subject extends Pack {
  readonly fed?: { readonly facts: readonly string[]; readonly evidence: readonly string[] };
}

/** Members' names from the top of the facts, with `null` for "each item of the list". */
export type Steps = readonly (string | null)[];

export interface Fact {
  /** Members' names, and the positions of items from 0. */
  readonly path: readonly (string | number)[];
  readonly isNumeric: boolean;
  /** Given if it takes any text: the values that the pack compares it with. */
  readonly literals?: readonly unknown[] | undefined;
  readerFor(context: ColumnContext): CellReader;
}

export interface PackFacts {
  /** What lies outside any list, and the outermost lists. */
  readonly pointers: readonly string[];
  /** What lies inside a declared list. */
  readonly inLists: readonly Steps[];
  readonly evidence: readonly string[];
  /** The pointer names an item by its position. */
  at(pointer: string): Fact | undefined;
}

function comparedFact(use: FactUse): Fact {
  const { types, values } = use;
  return {
    path: tokensOf(use.path),
    isNumeric: types.includes("decimal-string") || types.includes("number"),
    literals: types.every((type) => type === "string" || type === "null") ? values : undefined,
    readerFor: (context) => cellReader(use, context),
  };
}

function textsIn(nodes: readonly Checked[]): string[] {
  return nodes.flatMap((node) => {
    if (node.kind === "list") return textsIn(node.items);
    return node.kind === "literal" && typeof node.value === "string" ? node.value : [];
  });
}

/** The texts that a pack compares things with: an input by its pointer, and a member of an item by its name alone. */
function comparedTexts(pack: Pack, extension: FactsExtension): Map<string, string[]> {
  const found = new Map<string, string[]>();
  const add = (key: string | undefined, values: readonly unknown[]): void => {
    if (key === undefined) return;
    const texts = found.get(key) ?? [];
    for (const value of values) if (typeof value === "string") texts.push(value);
    found.set(key, texts);
  };
  /** `loops` has the key of each enclosing loop's list, the innermost first. */
  const visit = (node: Checked, loops: readonly (string | undefined)[]): void => {
    const keyOf = (part: Checked): string | undefined => {
      if (part.kind === "variable") return loops[part.outward];
      return part.kind === "input" ? part.pointer : part.kind === "path" ? part.name : undefined;
    };
    const parts = partsOf(node);
    const isEquality = node.kind === "compare" && (node.operator === "=" || node.operator === "!=");
    if (isEquality || node.kind === "in" || (node.kind === "call" && node.name === "list contains")) {
      for (const part of parts) add(keyOf(part), textsIn(parts));
    }
    const list = "list" in node && node.kind !== "index" ? node.list : undefined;
    for (const part of parts) visit(part, list && part !== list ? [keyOf(list), ...loops] : loops);
  };
  for (const { body } of extension.formulas) visit(body, []);
  for (const { path, values } of factUses(pack)) add(path, values);
  for (const table of [pack.tables?.decision ?? [], pack.tables?.formulas ?? []].flat()) {
    for (const [index, { fact }] of table.columns.entries()) {
      add(
        fact,
        table.rows.flatMap(({ tests }) => tests[index]?.plain?.values ?? []),
      );
    }
  }
  return found;
}

function literalsOf({ steps, domain }: Input, compared: ReadonlyMap<string, string[]>): string[] {
  const names = steps.filter((step) => step !== null);
  const listed = domain.kind === "tests" ? textsIn(domain.tests.flatMap(operandsOfTest)) : [];
  const byName = steps.includes(null) ? compared.get(names.at(-1) ?? "") : undefined;
  return [...new Set([...listed, ...(compared.get(pointerTo(names)) ?? []), ...(byName ?? [])])];
}

/** Every input and every list. A record takes no cell, since its members do. */
function stepsIn(tree: InputTree, steps: Steps = []): Steps[] {
  if (tree.kind === "input") return [steps];
  if (tree.kind === "list") return [steps, ...stepsIn(tree.item, [...steps, null])];
  return [...tree.members].flatMap(([name, member]) => stepsIn(member, [...steps, name]));
}

function declaredFacts(pack: Pack, extension: FactsExtension): Omit<PackFacts, "evidence"> {
  const all = stepsIn(extension.tree);
  const compared = comparedTexts(pack, extension);
  return {
    pointers: all.filter((steps) => !steps.includes(null)).map((steps) => pointerTo(steps as string[])),
    inLists: all.filter((steps) => steps.includes(null)),
    at(pointer) {
      const path: (string | number)[] = [];
      let tree: InputTree | undefined = extension.tree;
      for (const token of tokensOf(pointer)) {
        if (tree === undefined || tree.kind === "input") return undefined;
        const isItem = tree.kind === "list";
        if (isItem && !/^[0-9]+$/.test(token)) return undefined;
        path.push(isItem ? Number(token) : token);
        tree = tree.kind === "list" ? tree.item : tree.members.get(token);
      }
      if (tree === undefined || tree.kind === "record") return undefined;
      const type = tree.kind === "list" ? "list" : tree.input.type;
      const literals = tree.kind === "input" && type === "text" ? literalsOf(tree.input, compared) : undefined;
      const isNumeric = type === "integer" || type === "decimal";
      return { path, isNumeric, literals, readerFor: (context) => declaredReader(type, literals ?? [], context) };
    },
  };
}

function undeclaredFacts(pack: Pack): Omit<PackFacts, "evidence"> {
  const facts = new Map(factUses(pack).map((use) => [use.path, comparedFact(use)]));
  return { pointers: [...facts.keys()], inLists: [], at: (pointer) => facts.get(pointer) };
}

/** The places that edges fill, and what the pack reads inside them. */
export function fedFactsOf(subject: Subject): readonly string[] {
  if (!subject.fed) return [];
  const given = factsOf(subject).pointers;
  const read = factsOf({ ...subject, fed: { facts: [], evidence: [] } }).pointers;
  return [...subject.fed.facts, ...read.filter((pointer) => !given.includes(pointer))];
}

export function factsOf(subject: Subject): PackFacts {
  const { pointers, inLists, at } = subject.facts ? declaredFacts(subject, subject.facts) : undeclaredFacts(subject);
  const { facts: fedFacts = [], evidence: fedEvidence = [] } = subject.fed ?? {};
  const isFed = (pointer: string): boolean => fedFacts.some((fed) => fed === pointer || isAncestor(fed, pointer));
  return {
    pointers: pointers.filter((pointer) => !isFed(pointer)),
    inLists: inLists.filter((steps) => !isFed(pointerTo(steps.map((step) => step ?? 0)))),
    evidence: subject.evidenceRequirements.map(({ id }) => id).filter((id) => !fedEvidence.includes(id)),
    at: (pointer) => (isFed(pointer) ? undefined : at(pointer)),
  };
}
