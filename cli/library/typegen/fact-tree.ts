import { JSON_LIMITS } from "../../core/json/limits.ts";
import { arrayIndex, isAncestor, tokensOf } from "../../core/json/pointer.ts";
import { type FactType, type FactUse, factUses } from "../../core/pack/fact-uses.ts";
import type { Pack } from "../../core/pack/pack.ts";

/** What a pack expects at one place in its facts. */
export interface FactTree {
  /** Present if the pack compares the value itself. */
  use: FactUse | undefined;
  readonly members: Map<string, FactTree>;
}

/** Up to this many positions of an array are typed one by one. */
const MOST_POSITIONS = 32;
const MOST_EXAMPLES = 50;

export function factTreeOf(pack: Pack, fed: readonly string[] = []): FactTree {
  const root: FactTree = { use: undefined, members: new Map() };
  for (const use of factUses(pack)) {
    if (fed.some((pointer) => pointer === use.path || isAncestor(pointer, use.path))) continue;
    const names = tokensOf(use.path);
    // No facts document nests deep enough to hold it.
    if (names.length > JSON_LIMITS.depth) continue;
    let tree = root;
    for (const name of names) {
      const inner = tree.members.get(name) ?? { use: undefined, members: new Map() };
      tree.members.set(name, inner);
      tree = inner;
    }
    tree.use = use;
  }
  return root;
}

/** Whether the pointers through it would select from an array as well as from an object. */
export function mayBeArray({ members }: FactTree): boolean {
  return members.size > 0 && [...members.keys()].every((name) => arrayIndex(name) >= 0);
}

/** For a tree that may be an array: each position up to the last one read, unless they are too many. */
export function positionsOf({ members }: FactTree): string[] | undefined {
  const length = [...members.keys()].reduce((most, name) => Math.max(most, arrayIndex(name) + 1), 0);
  return length <= MOST_POSITIONS ? Array.from({ length }, (_, index) => String(index)) : undefined;
}

/** The types that it is compared with, less those that its members describe better or that a wider one includes. */
export function ownTypes(tree: FactTree): FactType[] {
  const types = tree.use?.types ?? [];
  if (types.length === 0 && tree.members.size === 0) return ["object"];
  return types.filter((type) => {
    if (type === "decimal-string") return !types.includes("string");
    return type === "object" ? tree.members.size === 0 : type !== "array" || !mayBeArray(tree);
  });
}

/** The strings that it is compared with. Any other string is a fact too, which equals none of them. */
export function examplesOf({ use }: FactTree): string[] {
  return (use?.values ?? []).filter((value) => typeof value === "string").slice(0, MOST_EXAMPLES);
}
