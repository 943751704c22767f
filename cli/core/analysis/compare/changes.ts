// What changed in the inputs and formulas of a pack, as far as that bears on what a comparison can prove.

import { quote } from "../../diagnostic/text.ts";
import type { FactsExtension, Input } from "../../formula/extension.ts";
import { usesOf } from "../../formula/program.ts";
import type { Checked } from "../../formula/syntax.ts";
import type { Table, Unread } from "../../formula/table.ts";
import { spellScalar } from "../../formula/table-words.ts";
import type { Pack } from "../../pack/pack.ts";
import { tablesOf } from "../findings/tables.ts";
import type { Formulas } from "../formulas/encode.ts";
import { spelt } from "../formulas/syntax.ts";
import { attempt, Budget } from "../logic/budget.ts";
import type { Space } from "../space/space.ts";
import { admitter, constantsOf, Scale } from "../values/scale.ts";

export interface InputChange {
  readonly name: string;
  /** The calls that only one of the packs refuses. */
  readonly refusals: readonly string[];
}

/** What stands for a part of a DMN model that cannot be read is no input of a caller's. */
function declaredIn({ facts, tables }: Pack): Map<string, Input> {
  const standIns = new Set(tables?.unread.map(({ input }) => input));
  const inputs = facts?.inputs.filter(({ name, steps }) => !standIns.has(name) && !standIns.has(steps[0] ?? "")) ?? [];
  return new Map(inputs.map((input) => [JSON.stringify(input.steps), input]));
}

function refusalsFor(old: Input | undefined, next: Input | undefined): string[] {
  const { name, declaration } = (next ?? old) as Input;
  if (!old || !next)
    return [`only the ${next ? "new" : "old"} pack refuses ${quote(name)} unless it is ${quote(declaration)}`];
  if (old.declaration === next.declaration) return [];
  const retyped = `${quote(name)} was ${quote(old.declaration)} and is now ${quote(declaration)}, so the packs refuse different values`;
  if (old.type !== next.type) return [retyped];
  const tried = attempt(() => new Scale(next.type, [old.domain, next.domain].flatMap(constantsOf), [], new Budget()));
  if (!tried.exact) return [retyped];
  const refusedBy = (side: string, own: Input, other: Input): string[] => {
    const [takes, otherTakes] = [admitter([own.domain]), admitter([other.domain])];
    const example = tried.value.classes.find(({ sample }) => otherTakes(sample) && !takes(sample));
    return example
      ? [`only the ${side} pack refuses some values of ${quote(name)}, such as ${spellScalar(example.sample)}`]
      : [];
  };
  const hasTextRange =
    next.type === "text" && /[<>]|\.\./.test(`${old.declaration}${declaration}`.replace(/"(?:[^"\\]|\\.)*"/g, ""));
  return hasTextRange ? [retyped] : [...refusedBy("new", next, old), ...refusedBy("old", old, next)];
}

/** The inputs for which the two packs do not take the very same values. */
export function inputChanges(old: Pack, next: Pack): InputChange[] {
  const before = declaredIn(old);
  const after = declaredIn(next);
  return [...new Set([...after.keys(), ...before.keys()])].flatMap((key) => {
    const refusals = refusalsFor(before.get(key), after.get(key));
    return refusals.length > 0 ? { name: ((after.get(key) ?? before.get(key)) as Input).name, refusals } : [];
  });
}

function restsOnFreeValues(space: Space, formulas: Formulas, node: Checked): boolean {
  const { cases } = formulas.value(node);
  const isFree = cases.some(({ term }) => (term.kind === "variable" ? term.variable.isFree : term.kind === "opaque"));
  return isFree || [...space.logic.choicesIn(cases.map(({ when }) => when))].some((choice) => space.isFree(choice));
}

function calculationsIn({ columns, rows }: Table): Checked[] {
  const nodes = [...columns, ...rows.flatMap(({ values }) => values)].map(({ expression }) => expression);
  return [...new Set(nodes)].filter(({ kind }) => !["literal", "input", "formula", "path"].includes(kind));
}

/** By name, what each formula or table calculates that the analysis cannot follow. */
function unfollowed(space: Space, pack: Pack): Map<string, Checked[]> {
  const formulas = space.preparedFacts(pack)?.formulas;
  if (!formulas) return new Map();
  const freeIn = (nodes: readonly Checked[]): Checked[] =>
    nodes.filter((node) => restsOnFreeValues(space, formulas, node));
  const written = writtenFormulas(formulas.extension).map(({ name, body }) => [name, freeIn([body])] as const);
  return new Map([...written, ...tablesOf(pack).map((table) => [table.name, freeIn(calculationsIn(table))] as const)]);
}

function writtenFormulas({ formulas }: FactsExtension): FactsExtension["formulas"] {
  return formulas.filter(({ isCondition, body }) => !isCondition && body.kind !== "table");
}

function textOf(nodes: readonly Checked[] = []): string {
  return [...new Set(nodes.map((node) => spelt(node)))].sort().join("\n");
}

/** The edited formulas, such as a cap or a rate, that these calculations take an operand from. */
function editedOperands(calculations: readonly Checked[], old: Pack, next: Pack): string[] {
  const bodiesIn = ({ facts }: Pack) => new Map(facts?.formulas.map(({ name, body }) => [name, body]));
  const before = bodiesIn(old);
  const after = bodiesIn(next);
  const used = new Set(calculations.flatMap((node) => [...usesOf(node).formulas]));
  // A set's iteration reaches what is added on the way.
  for (const name of used) for (const inner of usesOf(after.get(name) as Checked).formulas) used.add(inner);
  return [...used].filter((name) => {
    const former = before.get(name);
    const body = after.get(name) as Checked;
    return former && body.kind !== "table" && body.type.kind !== "boolean" && spelt(former) !== spelt(body);
  });
}

/** The formulas and tables in which a calculation changed that the analysis cannot follow, or what one reads. */
export function unfollowedChanges(space: Space, old: Pack, next: Pack): string[] {
  const before = unfollowed(space, old);
  const after = unfollowed(space, next);
  const valueIn = (pack: Pack, name: string) => space.preparedFacts(pack)?.formulas.values.get(name);
  const isSameValue = (name: string): boolean =>
    valueIn(old, name) !== undefined && valueIn(old, name) === valueIn(next, name);
  const names = [...new Set([...after.keys(), ...before.keys()])];
  const edited = names.filter((name) => textOf(before.get(name)) !== textOf(after.get(name)));
  const operands = editedOperands([...after.values()].flat(), old, next);
  return [...new Set([...edited, ...operands])].filter((name) => !isSameValue(name));
}

/**
 * Why the parts of a DMN model that cannot be read may hide a change. Each is compared as a free input named by its
 * text, which is right only while that text stays the same and reads nothing that changed.
 */
export function hiddenChange(space: Space, old: Pack, next: Pack, hasMoves: boolean): string | undefined {
  const before = old.tables?.unread ?? [];
  const after = next.tables?.unread ?? [];
  const standIns = (unread: readonly Unread[]): Set<string | undefined> => new Set(unread.map(({ input }) => input));
  const [former, present] = [standIns(before), standIns(after)];
  const [oldValues, newValues] = [old, next].map((pack) => space.preparedFacts(pack)?.formulas.values);
  const changed = next.facts?.names.filter((name) => oldValues?.get(name) !== newValues?.get(name)) ?? [];
  const isFinal = (name: string): boolean =>
    name === next.tables?.decision?.name || next.facts?.outputs.some((output) => output.name === name) === true;
  const isInBoth = (input: string | undefined): boolean =>
    input !== undefined && former.has(input) && present.has(input);
  const mayHide = ({ input, mayBreakDeclaration }: Unread): boolean =>
    !hasMoves || !(mayBreakDeclaration || isInBoth(input)) || !changed.every(isFinal);
  return [...after, ...before].find(mayHide)?.message;
}
