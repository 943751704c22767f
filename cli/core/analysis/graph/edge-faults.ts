import { nearest } from "../../diagnostic/nearest.ts";
import { abbreviate, quote } from "../../diagnostic/text.ts";
import { describePath } from "../../evaluate/words.ts";
import { type Checked, partsOf } from "../../formula/syntax.ts";
import type { Edge } from "../../graph/graph.ts";
import { groupBy } from "../../json/group-by.ts";
import { isAncestor, pointerTo, select } from "../../json/pointer.ts";
import { equalityKey, showValue } from "../../json/stringify.ts";
import type { Json } from "../../json/value.ts";
import { type Condition, isOrdered, operandsOf, type Pack } from "../../pack/pack.ts";
import { type Leaf, visitLeaves } from "../../pack/sites.ts";
import type { AnalysisFinding } from "../finding.ts";
import type { ExampleGoal } from "./examples.ts";
import { isAtOrAbove } from "./fed-inputs.ts";

/** An edge, with the outcomes that can come along it and the pack that they reach. */
export interface Join {
  readonly edge: Edge;
  readonly pointer: string;
  readonly outcomes: readonly string[];
  readonly outputNames: readonly string[];
  readonly pack: Pack;
}

export interface EdgeFault extends ExampleGoal {
  readonly finding: AnalysisFinding;
}

/** A comparison or evidence test, with the whole condition and the rule or exception that it stands in. */
interface Reader {
  readonly leaf: Leaf;
  readonly when: Condition;
  readonly clause: string | undefined;
}

function readersOf({ applicability, rules, exceptions }: Pack): Reader[] {
  const readers: Reader[] = [];
  const scope = applicability ? [{ id: undefined, when: applicability }] : [];
  for (const { id, when } of [...scope, ...rules, ...exceptions])
    visitLeaves(when, "", (leaf) => readers.push({ leaf, when, clause: id }));
  return readers;
}

/** An outcome is a string, so a pointer below the fed one reads nothing of it. */
function reads({ leaf }: Reader, fact: string): boolean {
  return leaf.op === "fact" && (leaf.path === fact || isAncestor(leaf.path, fact));
}

/** The inputs and the evidence that a pack's formulas and outputs use. */
function usesIn({ facts }: Pack): { readonly pointers: string[]; readonly evidence: string[] } {
  const pointers = facts?.outputs.map(({ name }) => pointerTo([name])) ?? [];
  const evidence: string[] = [];
  const visit = (node: Checked): void => {
    if (node.kind === "input") pointers.push(node.pointer);
    if (node.kind === "evidence") evidence.push(node.id);
    partsOf(node).forEach(visit);
  };
  for (const { body } of facts?.formulas ?? []) visit(body);
  return { pointers, evidence };
}

function* unread(
  { edge, pointer, outcomes, outputNames, pack }: Join,
  readers: readonly Reader[],
): Generator<EdgeFault> {
  const { to, fact, outputs, evidence } = edge;
  const uses = usesIn(pack);
  const paths = [...readers.flatMap(({ leaf }) => (leaf.op === "fact" ? leaf.path : [])), ...uses.pointers];
  const fault = (part: string, message: string, meant?: string): EdgeFault => ({
    finding: { kind: "unread-edge", severity: "warning", pointer: `${pointer}/${part}`, message },
    edge,
    outcomes,
    preferences: ({ model }) => [model.reachesRules],
    unsupplied: meant,
  });
  if (fact !== undefined && !paths.some((path) => isAtOrAbove(path, fact))) {
    const meant = nearest(fact, paths);
    const hint = meant === undefined ? "" : ` (did you mean ${quote(meant)}?)`;
    const message = `the edge feeds ${describePath(fact)}, which no condition of node ${quote(to)} reads${hint}`;
    yield fault("fact", message, meant);
  }
  const carried = outputs === undefined ? [] : outputNames.map((name) => outputs + pointerTo([name]));
  const isRead = (output: string): boolean =>
    paths.some((path) => isAtOrAbove(path, output) || isAncestor(output, path));
  if (outputs !== undefined && !carried.some(isRead)) {
    const message = `the edge feeds outputs to ${describePath(outputs)}, and node ${quote(to)} reads none of them`;
    yield fault("outputs", message);
  }
  const required = pack.evidenceRequirements.some(({ id, required }) => required && id === evidence?.id);
  const tested = readers.some(({ leaf }) => leaf.op !== "fact" && leaf.evidenceRequirement === evidence?.id);
  if (evidence && !required && !tested && !uses.evidence.includes(evidence.id)) {
    const message = `the edge feeds the evidence ${quote(evidence.id)}, which node ${quote(to)} neither requires nor tests`;
    yield fault("evidence", message);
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

function* impossible({ edge, pointer, outcomes }: Join, readers: readonly Reader[]): Generator<EdgeFault> {
  const { from, to, fact } = edge;
  if (fact === undefined || !readers.some((reader) => reads(reader, fact))) return;
  const uses = readers.flatMap((reader) => expectedAt(fact, reader.leaf).map((value) => ({ ...reader, value })));
  const expected = new Set(uses.map(({ value }) => value));
  const gives = outcomes.length > 0 ? `only ${abbreviate(outcomes.map(showValue).join(", "), 200)}` : "no outcome";
  const fault = (culprits: readonly Reader[], complaint: string): EdgeFault => {
    const rules = [...new Set(culprits.flatMap(({ clause }) => clause ?? []))];
    const message = `node ${quote(to)} ${complaint}, but node ${quote(from)} can produce ${gives}`;
    const place = { pointer: `${pointer}/fact`, ...(rules.length > 0 && { rules }) };
    return {
      finding: { kind: "impossible-value", severity: "warning", ...place, message },
      edge,
      // The outcome that nothing expects is the one that a misspelled value most likely stands for.
      outcomes: outcomes.toSorted((a, b) => Number(expected.has(a)) - Number(expected.has(b))),
      preferences: ({ conditions, model }) => [
        ...culprits.map(({ when }) => conditions.of(when).isTrue),
        model.reachesRules,
      ],
    };
  };
  const strays = uses.filter(({ value }) => typeof value !== "string" || !outcomes.includes(value));
  for (const group of groupBy(strays, ({ value }) => equalityKey(value)).values())
    yield fault(group, `compares ${describePath(fact)} with ${showValue(group[0]?.value ?? null)}`);
  for (const [path, group] of groupBy(readers, ({ leaf }) => (leaf.op === "fact" ? leaf.path : ""))) {
    if (isAncestor(fact, path)) yield fault(group, `reads ${describePath(path)}, inside what the edge feeds`);
  }
}

export function edgeFaults(join: Join): EdgeFault[] {
  const readers = readersOf(join.pack);
  return [...unread(join, readers), ...impossible(join, readers)];
}
