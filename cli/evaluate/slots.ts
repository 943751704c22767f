import { ExactNumber } from "../json/exact-number.ts";
import { arrayIndex, tokensOf } from "../json/pointer.ts";
import { equalityKey } from "../json/stringify.ts";
import { isArray, isObject, type Json } from "../json/value.ts";
import { isOrdered, type Pack } from "../pack/pack.ts";
import { sitesOf } from "../pack/sites.ts";
import { NOT_DECIMAL, Thresholds } from "./thresholds.ts";

/** What the facts hold at one pointer. It is filled once per decision, and every comparison reads it. */
export interface Slot {
  value: Json | undefined;
  /** Stands for the value under `===`: see `Slots.tokenOf`. */
  token: unknown;
  rank: number;
  thresholds: Thresholds | undefined;
  hasCompositeOperand: boolean;
}

interface Branch {
  readonly name: string;
  readonly index: number;
  readonly branches: Branch[];
  readonly byName: Map<string, Branch>;
  slot: Slot | undefined;
}

const UNMATCHED = Symbol("equal to no operand");
/** No document nests deeper, so a longer pointer selects nothing. */
const DEEPEST = 256;

function newBranch(name: string): Branch {
  return { name, index: arrayIndex(name), branches: [], byName: new Map(), slot: undefined };
}

/** The pointers that a pack reads, as a tree, so that one walk over the facts resolves them all. */
export class Slots {
  private readonly root = newBranch("");
  private readonly byPath = new Map<string, Slot>();
  private readonly operands = new Map<string, Json>();
  private budget = 0;

  constructor(pack: Pack) {
    const thresholds = new Map<Slot, string[]>();
    for (const { comparison } of sitesOf(pack)) {
      if (!isOrdered(comparison)) continue;
      const slot = this.at(comparison.path);
      const texts = thresholds.get(slot) ?? [];
      texts.push(comparison.value);
      thresholds.set(slot, texts);
    }
    for (const [slot, texts] of thresholds) slot.thresholds = new Thresholds(texts);
  }

  at(path: string): Slot {
    const known = this.byPath.get(path);
    if (known) return known;
    const slot: Slot = {
      value: undefined,
      token: undefined,
      rank: NOT_DECIMAL,
      thresholds: undefined,
      hasCompositeOperand: false,
    };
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

  /** A scalar is its own token. Equal arrays, objects and long numbers share the first such operand as theirs. */
  tokenOf(operand: Json): unknown {
    if (typeof operand !== "object" || operand === null) return operand;
    if (operand instanceof ExactNumber && operand.plain !== undefined) return operand.plain;
    const key = equalityKey(operand);
    if (!this.operands.has(key)) this.operands.set(key, operand);
    return this.operands.get(key);
  }

  /** Fills every slot, and says whether that fitted in `budget` units of work. */
  fill(facts: Json, budget: number): boolean {
    this.budget = budget;
    this.walk(this.root, facts);
    return this.budget >= 0;
  }

  private walk({ slot, branches }: Branch, value: Json | undefined): void {
    if (slot !== undefined) this.store(slot, value);
    if (branches.length === 0) return;
    if (isObject(value)) {
      for (const branch of branches)
        this.walk(branch, Object.hasOwn(value, branch.name) ? value[branch.name] : undefined);
    } else for (const branch of branches) this.walk(branch, isArray(value) ? value[branch.index] : undefined);
  }

  private store(slot: Slot, value: Json | undefined): void {
    slot.value = value;
    slot.token = typeof value === "object" && value !== null ? this.match(slot, value) : value;
    if (slot.thresholds === undefined) return;
    if (typeof value !== "string") slot.rank = NOT_DECIMAL;
    else {
      this.budget -= value.length;
      slot.rank = slot.thresholds.rank(value);
    }
  }

  private match(slot: Slot, value: Json): unknown {
    if (value instanceof ExactNumber && value.plain !== undefined) return value.plain;
    if (!slot.hasCompositeOperand || this.budget < 0) return UNMATCHED;
    const key = equalityKey(value);
    this.budget -= key.length;
    return this.operands.get(key) ?? UNMATCHED;
  }
}
