import { arrayIndex, tokensOf } from "../json/pointer.ts";
import { isArray, isObject, type Json, typeOf } from "../json/value.ts";
import { isOrdered, operandsOf, type Pack } from "../pack/pack.ts";
import { comparisonsOf } from "../pack/sites.ts";
import { operandTypes } from "./comparable.ts";
import { intern, Operands, Slot } from "./slot.ts";
import { NOT_DECIMAL, Thresholds } from "./thresholds.ts";

export interface Branch {
  readonly name: string;
  readonly index: number;
  readonly branches: Branch[];
  readonly byName: Map<string, Branch>;
  slot: Slot | undefined;
}

/** No document nests deeper, so a longer pointer selects nothing. */
const DEEPEST = 256;

function newBranch(name: string): Branch {
  return { name: intern(name), index: arrayIndex(name), branches: [], byName: new Map(), slot: undefined };
}

/** What is left of `budget` once the slots under `branch` hold their parts of `value`. */
function walk({ slot, branches }: Branch, value: Json | undefined, budget: number): number {
  let left = slot === undefined ? budget : budget - slot.store(value);
  const object = isObject(value) ? value : undefined;
  for (let at = 0; at < branches.length && left >= 0; at++) {
    const branch = branches[at] as Branch;
    let part: Json | undefined;
    if (object === undefined) part = isArray(value) ? value[branch.index] : undefined;
    else if (Object.hasOwn(object, branch.name)) part = object[branch.name];
    left = branch.branches.length === 0 ? left - (branch.slot as Slot).store(part) : walk(branch, part, left);
  }
  return left;
}

/** The pointers that a pack reads, as a tree, so that one walk over the facts resolves them all. */
export class Slots {
  readonly root = newBranch("");
  readonly operands = new Operands();
  private readonly byPath = new Map<string, Slot>();

  constructor(pack: Pack) {
    const thresholds = new Map<Slot, string[]>();
    for (const comparison of comparisonsOf(pack)) {
      const slot = this.at(comparison.path);
      if (!isOrdered(comparison)) slot.expect(operandsOf(comparison), operandTypes(comparison));
      else if (!thresholds.get(slot)?.push(comparison.value)) thresholds.set(slot, [comparison.value]);
    }
    for (const [slot, texts] of thresholds) slot.thresholds = new Thresholds(texts);
  }

  haveFittingTypes(): boolean {
    for (const { value, hasOperands, operandTypes, thresholds, rank } of this.byPath.values()) {
      if (value === undefined) continue;
      if (thresholds !== undefined && rank.state === NOT_DECIMAL) return false;
      if (hasOperands && !(operandTypes.size === 1 && operandTypes.has(typeOf(value)))) return false;
    }
    return true;
  }

  at(path: string): Slot {
    const known = this.byPath.get(path);
    if (known) return known;
    const slot = new Slot(this.operands);
    this.byPath.set(path, slot);
    const names = tokensOf(path);
    if (names.length > DEEPEST) return slot;
    let branch = this.root;
    for (const name of names) {
      const next = branch.byName.get(name) ?? newBranch(name);
      if (!branch.byName.has(name)) branch.branches.push(next);
      branch.byName.set(name, next);
      branch = next;
    }
    branch.slot = slot;
    return slot;
  }

  /** Fills every slot, and says whether that fitted in `budget` units of work. */
  fill(facts: Json, budget: number): boolean {
    return walk(this.root, facts, budget) >= 0;
  }
}
