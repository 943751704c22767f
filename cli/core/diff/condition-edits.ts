import { describeCondition } from "../evaluate/words.ts";
import { equalityKey } from "../json/stringify.ts";
import type { Json } from "../json/value.ts";
import { type Comparison, type Condition, isOrdered } from "../pack/pack.ts";
import { visitLeaves } from "../pack/sites.ts";
import { describeRewording, type Edit, movedAmong, named, pairUp, valueWords } from "./edit.ts";

/** A condition as it is written, so one that names a value set has no `value`. */
export interface Placed {
  readonly condition: Condition;
  readonly pointer: string;
}

/** What the condition belongs to, in words, and how many thresholds it has in all. */
interface Owner {
  readonly name: string;
  readonly thresholds: number;
}

function asJson(condition: Condition): Json {
  return condition as unknown as Json;
}

export function conditionWords(condition: Condition): string {
  return named(describeCondition(condition));
}

function subjectsOf({ condition }: Placed): string {
  const subjects = new Set<string>();
  visitLeaves(condition, "", (leaf) => subjects.add(leaf.op === "fact" ? leaf.path : leaf.evidenceRequirement));
  return JSON.stringify([...subjects]);
}

const LIKENESSES: readonly ((part: Placed) => string | undefined)[] = [
  ({ condition }) => equalityKey(asJson(condition)),
  ({ condition }) => (condition.op === "fact" ? `${condition.operator} ${condition.path}` : undefined),
  subjectsOf,
  ({ condition: { op } }) => (op === "all" || op === "any" || op === "not" ? op : undefined),
];

function partsOf(placed: Placed, op: "all" | "any"): Placed[] {
  const { condition, pointer } = placed;
  if (condition.op !== op) return [placed];
  return condition.conditions.map((part, index) => ({ condition: part, pointer: `${pointer}/conditions/${index}` }));
}

function groupEdits(old: Placed, next: Placed, op: "all" | "any", owner: Owner): Edit[] {
  const [before, after] = [partsOf(old, op), partsOf(next, op)];
  const noun = op === "all" ? "condition" : "alternative";
  const pairings = pairUp(before, after, LIKENESSES);
  const edits = pairings.flatMap((pairing): Edit[] => {
    const [was, is] = [before[pairing.old ?? -1], after[pairing.next ?? -1]];
    if (was && is) return editsBetween(was, is, owner);
    const { condition, pointer } = (is ?? was) as Placed;
    const message = `the ${noun} ${conditionWords(condition)} was ${is ? "added to" : "removed from"} ${owner.name}`;
    return [{ pointer, [is ? "new" : "old"]: asJson(condition), message }];
  });
  if (edits.length > 0) return edits;
  const how = movedAmong(pairings).size > 0 ? "put in another order" : "grouped in another way";
  return [{ ...sidesOf(old, next), message: `the ${noun}s of ${owner.name} were ${how}` }];
}

function sidesOf(old: Placed, next: Placed): Omit<Edit, "message"> {
  return { pointer: next.pointer, old: asJson(old.condition), new: asJson(next.condition) };
}

/** The values that joined or left a list. `at` gives the pointer of one of them. */
export function membershipEdits(
  list: string,
  old: readonly Json[],
  next: readonly Json[],
  at: (side: "old" | "new", index: number) => string,
): Edit[] {
  const [before, after] = [new Set(old.map(equalityKey)), new Set(next.map(equalityKey))];
  const changes = (side: "old" | "new", values: readonly Json[], others: Set<string>, verb: string): Edit[] =>
    values.flatMap((value, index) =>
      others.has(equalityKey(value))
        ? []
        : { pointer: at(side, index), [side]: value, message: `${valueWords(value)} ${verb} ${list}` },
    );
  return [...changes("old", old, after, "left"), ...changes("new", next, before, "joined")];
}

function operandEdits(was: Comparison, is: Comparison, pointers: Record<"old" | "new", string>, owner: Owner): Edit[] {
  if (was.path !== is.path || was.operator !== is.operator) return [];
  const sides = { pointer: `${pointers.new}/value`, old: was.value, new: is.value };
  if (isOrdered(was) && isOrdered(is)) {
    const limit = owner.thresholds > 1 ? `the limit on ${named(is.path)}` : "the limit";
    return [{ ...sides, message: describeRewording(`${limit} in ${owner.name}`, was.value, is.value) }];
  }
  if (was.operator !== "in" || is.operator !== "in") {
    const subject = `the value that ${owner.name} compares ${named(is.path)} with`;
    return [{ ...sides, message: `${subject} went from ${valueWords(was.value)} to ${valueWords(is.value)}` }];
  }
  if (was.valueSet !== undefined || is.valueSet !== undefined) return [];
  const list = `the list for ${named(is.path)} in ${owner.name}`;
  const edits = membershipEdits(list, was.value, is.value, (side, index) => `${pointers[side]}/value/${index}`);
  return edits.length > 0 ? edits : [{ ...sides, message: `${list} has the same values, written in another way` }];
}

function editsBetween(old: Placed, next: Placed, owner: Owner): Edit[] {
  const [was, is] = [old.condition, next.condition];
  if (equalityKey(asJson(was)) === equalityKey(asJson(is))) return [];
  if (was.op === "not" && is.op === "not") {
    const inner = ({ pointer }: Placed, condition: Condition): Placed => ({
      condition,
      pointer: `${pointer}/condition`,
    });
    // Under a negation, "added" and "joined" would suggest the opposite of their effect unless it is named.
    const negated = { ...owner, name: `the negated part of ${owner.name}` };
    return editsBetween(inner(old, was.condition), inner(next, is.condition), negated);
  }
  const groups = new Set([was.op, is.op].filter((op) => op === "all" || op === "any"));
  const [group] = groups;
  if (group && groups.size === 1 && was.op !== "not" && is.op !== "not") return groupEdits(old, next, group, owner);
  const pointers = { old: old.pointer, new: next.pointer };
  const edits = was.op === "fact" && is.op === "fact" ? operandEdits(was, is, pointers, owner) : [];
  if (edits.length > 0) return edits;
  const message = describeRewording(`the condition of ${owner.name}`, describeCondition(was), describeCondition(is));
  const isLeaf = was.op === "fact" && is.op === "fact";
  return [
    {
      ...sidesOf(old, next),
      message: isLeaf ? `in ${owner.name}, ${conditionWords(was)} became ${conditionWords(is)}` : message,
    },
  ];
}

/** `name` is that of the rule, or whatever else has the condition, in words. */
export function conditionEdits(name: string, old: Placed, next: Placed): Edit[] {
  let thresholds = 0;
  visitLeaves(next.condition, "", (leaf) => {
    if (leaf.op === "fact" && isOrdered(leaf)) thresholds++;
  });
  return editsBetween(old, next, { name, thresholds });
}
