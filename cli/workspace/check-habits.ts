// Things that are valid, and are seldom what their author meant.
import { abbreviate, listed, quote } from "../core/diagnostic/text.ts";
import type { LoadedPack } from "../core/evaluate/admit.ts";
import { pointerTo, tokensOf } from "../core/json/pointer.ts";
import { equalityKey, showValue } from "../core/json/stringify.ts";
import type { Json } from "../core/json/value.ts";
import { FACTS_EXTENSION, type Pack } from "../core/pack/pack.ts";
import { sitesOf } from "../core/pack/sites.ts";
import { textSetsOf } from "../core/pack/text-sets.ts";
import { alwaysTrueCells } from "../core/source/always-true.ts";
import type { CheckFinding } from "./finding.ts";

/** `*`, `**`, `[*]` and `items[*]`, as other path languages write every item. */
const WILDCARD = /^\*+$|\[\*\]$/;

export function wildcardFindings({ evaluator, locate }: LoadedPack): CheckFinding[] {
  const found = new Map<string, CheckFinding>();
  for (const { pointer, comparison } of evaluator.ok ? sitesOf(evaluator.value.pack) : []) {
    const { path } = comparison;
    const segment = path.includes("*") ? tokensOf(path).find((token) => WILDCARD.test(token)) : undefined;
    if (segment === undefined || found.has(path)) continue;
    found.set(path, {
      kind: "wildcard-path",
      severity: "warning",
      message: `${quote(segment)} in ${quote(path)} is no wildcard: it reads only a member of that very name`,
      hint: "to test the items of a list, write a formula with `some` or `every`",
      location: locate(`${pointer}/path`),
    });
  }
  return [...found.values()];
}

export function alwaysTrueFindings({ evaluator, locate }: LoadedPack): CheckFinding[] {
  return (evaluator.ok ? alwaysTrueCells(evaluator.value.pack) : []).map(({ pointer, message, hint }) => {
    return { kind: "always-true", severity: "warning", message, hint, location: locate(pointer) };
  });
}

interface ValueSet {
  readonly owner: string;
  readonly members: ReadonlyMap<string, Json>;
}

function onlyIn(set: ValueSet, other: ValueSet): string[] {
  const values = [...set.members].filter(([key]) => !other.members.has(key)).map(([, value]) => showValue(value));
  return values.length > 0 ? [`only ${quote(set.owner)} has ${abbreviate(values.join(", "), 200)}`] : [];
}

function setsOf(pack: Pack): { id: string; values: readonly Json[]; pointer: string }[] {
  return [
    ...pack.valueSets.map(({ id, values }, index) => ({ id, values, pointer: `/valueSets/${index}/id` })),
    ...Array.from(textSetsOf(pack), ([id, values]) => ({
      id,
      values,
      pointer: pointerTo(["extensions", FACTS_EXTENSION, "formulas", id]),
    })),
  ];
}

/** Given a project's packs in turn, it finds each value set that differs from the first of its id. */
export function valueSetChecker(): (owner: string, loaded: LoadedPack) => CheckFinding[] {
  const firsts = new Map<string, ValueSet>();
  return (owner, { evaluator, locate }) =>
    (evaluator.ok ? setsOf(evaluator.value.pack) : []).flatMap(({ id, values, pointer }): CheckFinding[] => {
      const set = { owner, members: new Map(values.map((value) => [equalityKey(value), value])) };
      const first = firsts.get(id) ?? set;
      firsts.set(id, first);
      const differences = [...onlyIn(set, first), ...onlyIn(first, set)];
      if (differences.length === 0) return [];
      const message = `the set ${quote(id)} is not the same in two packs: ${listed(differences)}`;
      const hint = "if both mean the same thing, give them the same members; if not, rename one";
      const location = locate(pointer);
      return [{ kind: "differing-set", severity: "warning", message, hint, location }];
    });
}
