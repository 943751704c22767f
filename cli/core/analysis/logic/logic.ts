import type { Budget } from "./budget.ts";

/** A statement about an input: twice the number of a node, plus one if it is negated. */
export type Claim = number;

export const ALWAYS: Claim = 0;
export const NEVER: Claim = 1;

export function not(claim: Claim): Claim {
  return claim ^ 1;
}

/** A choice of one among `size` positions. Node `first + i` says that the position is above i. */
export interface Choice {
  readonly first: number;
  readonly size: number;
}

/** Lists are joined in groups of this many, so that two lists that differ in one place share most of their conjunctions. */
const FAN_IN = 8;
/** Priced for the memory that it holds. */
const NODE_STEPS = 100;

/** An and-inverter graph over choices. Equal conjunctions are one node, so what two packs have in common is stated once. */
export class Logic {
  readonly nodes: (readonly Claim[] | Choice)[] = [[]];
  private readonly conjunctions = new Map<string, Claim>();
  private readonly budget: Budget;

  constructor(budget: Budget) {
    this.budget = budget;
  }

  choice(size: number): Choice {
    this.budget.spend(size * NODE_STEPS);
    const choice = { first: this.nodes.length, size };
    for (let step = 1; step < size; step++) this.nodes.push(choice);
    return choice;
  }

  /** The position is `from` or more, and less than `to`. */
  between({ first, size }: Choice, from: number, to: number): Claim {
    const atLeast = (position: number): Claim =>
      position <= 0 ? ALWAYS : position >= size ? NEVER : 2 * (first + position - 1);
    return from >= to ? NEVER : this.all([atLeast(from), not(atLeast(to))]);
  }

  /** `positions` must ascend. */
  among(choice: Choice, positions: readonly number[]): Claim {
    const runs: Claim[] = [];
    let from: number | undefined;
    for (const [index, position] of positions.entries()) {
      from ??= position;
      if (positions[index + 1] === position + 1) continue;
      runs.push(this.between(choice, from, position + 1));
      from = undefined;
    }
    return this.any(runs);
  }

  all(claims: readonly Claim[]): Claim {
    if (claims.length <= FAN_IN) return this.conjunction(claims);
    const groups: Claim[] = [];
    for (let at = 0; at < claims.length; at += FAN_IN) groups.push(this.conjunction(claims.slice(at, at + FAN_IN)));
    return this.all(groups);
  }

  any(claims: readonly Claim[]): Claim {
    return not(this.all(claims.map(not)));
  }

  differ(a: Claim, b: Claim): Claim {
    return this.any([this.all([a, not(b)]), this.all([not(a), b])]);
  }

  atLeastTwo(claims: readonly Claim[]): Claim {
    let one = NEVER;
    const seconds = claims.map((claim) => {
      const second = this.all([one, claim]);
      one = this.any([one, claim]);
      return second;
    });
    return this.any(seconds);
  }

  private conjunction(claims: readonly Claim[]): Claim {
    this.budget.spend(10 + 2 * claims.length);
    const inputs: Claim[] = [];
    for (const claim of claims) {
      if (claim === NEVER || inputs.includes(not(claim))) return NEVER;
      if (claim !== ALWAYS && !inputs.includes(claim)) inputs.push(claim);
    }
    if (inputs.length < 2) return inputs[0] ?? ALWAYS;
    const key = inputs.sort((a, b) => a - b).join();
    const known = this.conjunctions.get(key);
    if (known !== undefined) return known;
    this.budget.spend(NODE_STEPS);
    const made = 2 * (this.nodes.push(inputs) - 1);
    this.conjunctions.set(key, made);
    return made;
  }
}
