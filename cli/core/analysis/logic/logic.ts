import { type Budget, Unproven } from "./budget.ts";
import { type Runs, spansOf } from "./runs.ts";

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

/** A position for every choice. */
export type Point = (choice: Choice) => number;

/** Lists are joined in groups of this many, so that two lists that differ in one place share most of their nodes. */
const FAN_IN = 8;
/** Priced for the memory that it holds. */
const NODE_STEPS = 100;
/** Claims are walked by recursion, so their depth must stay well within the stack. */
const DEEPEST = 1500;

/** An and-inverter graph over choices. Equal conjunctions are one node, so what two packs share is stated once. */
export class Logic {
  readonly nodes: (readonly Claim[] | Choice)[] = [[]];
  readonly budget: Budget;
  private readonly depths: number[] = [0];
  private readonly conjunctions = new Map<string | number, Claim>();

  constructor(budget: Budget) {
    this.budget = budget;
  }

  choice(size: number): Choice {
    this.budget.spend(size * NODE_STEPS);
    const choice = { first: this.nodes.length, size };
    for (let step = 1; step < size; step++) this.add(choice, 0);
    return choice;
  }

  /** A claim that others can be built from before it is known what it says. `define` must follow, before any question. */
  placeholder(): Claim {
    this.budget.spend(NODE_STEPS);
    return this.add([], 0);
  }

  define(placeholder: Claim, meaning: Claim): void {
    this.nodes[placeholder >> 1] = [meaning];
  }

  /** The position is `from` or more, and less than `to`. */
  between({ first, size }: Choice, from: number, to: number): Claim {
    if (from >= to || from >= size || to <= 0) return NEVER;
    const isPastStart = from <= 0 ? ALWAYS : 2 * (first + from - 1);
    return this.both(isPastStart, to >= size ? ALWAYS : not(2 * (first + to - 1)));
  }

  among(choice: Choice, runs: Runs): Claim {
    return this.any(spansOf(runs).map(([from, to]) => this.between(choice, from, to)));
  }

  inside(box: ReadonlyMap<Choice, Runs>): Claim {
    return this.all(Array.from(box, ([choice, runs]) => this.among(choice, runs)));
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
    return not(this.both(not(this.both(a, not(b))), not(this.both(not(a), b))));
  }

  /** For each claim, whether any before it holds. They are joined by groups, so that a long list stays shallow. */
  anyBefore(claims: readonly Claim[]): Claim[] {
    const groups: (readonly Claim[])[] = [];
    for (let at = 0; at < claims.length; at += FAN_IN) groups.push(claims.slice(at, at + FAN_IN));
    const starts = groups.length > 1 ? this.anyBefore(groups.map((group) => this.any(group))) : [NEVER];
    return groups.flatMap((group, index) =>
      group.map((_, at) => this.any([starts[index] as Claim, ...group.slice(0, at)])),
    );
  }

  atLeastTwo(claims: readonly Claim[]): Claim {
    return this.any(this.anyBefore(claims).map((earlier, index) => this.both(earlier, claims[index] as Claim)));
  }

  /** Says which claims hold at one point, and looks at no node twice. */
  truthsAt(point: Point): (claim: Claim) => boolean {
    const known = new Map<number, boolean>();
    const holds = (claim: Claim): boolean => {
      const number = claim >> 1;
      let truth = known.get(number);
      if (truth === undefined) {
        this.budget.spend(2);
        const node = this.nodes[number] ?? [];
        truth = "size" in node ? point(node) > number - node.first : node.every(holds);
        known.set(number, truth);
      }
      return truth === (claim % 2 === 0);
    };
    return holds;
  }

  /** The choices that the claims depend on. */
  choicesIn(claims: readonly Claim[]): Set<Choice> {
    const choices = new Set<Choice>();
    const numbers = new Set(claims.map((claim) => claim >> 1));
    for (const number of numbers) {
      const node = this.nodes[number] ?? [];
      if ("size" in node) choices.add(node);
      else for (const input of node) numbers.add(input >> 1);
    }
    this.budget.spend(2 * numbers.size);
    return choices;
  }

  private conjunction(claims: readonly Claim[]): Claim {
    if (claims.length <= 2) return this.both(claims[0] ?? ALWAYS, claims[1] ?? ALWAYS);
    this.budget.spend(10 + 2 * claims.length);
    const inputs: Claim[] = [];
    for (const claim of claims) {
      if (claim === NEVER || inputs.includes(not(claim))) return NEVER;
      if (claim !== ALWAYS && !inputs.includes(claim)) inputs.push(claim);
    }
    if (inputs.length <= 2) return this.conjunction(inputs);
    return this.shared(inputs.sort((a, b) => a - b).join(), inputs);
  }

  private both(a: Claim, b: Claim): Claim {
    this.budget.spend(4);
    if (a === NEVER || b === NEVER || a === not(b)) return NEVER;
    if (a === ALWAYS || a === b) return b;
    if (b === ALWAYS) return a;
    const low = Math.min(a, b);
    const high = Math.max(a, b);
    // Every pair has a number of its own, which is a quicker key than text.
    return this.shared((high * (high - 1)) / 2 + low, [low, high]);
  }

  private shared(key: string | number, inputs: readonly Claim[]): Claim {
    const known = this.conjunctions.get(key);
    if (known !== undefined) return known;
    this.budget.spend(NODE_STEPS);
    let depth = 0;
    for (const input of inputs) depth = Math.max(depth, (this.depths[input >> 1] as number) + 1);
    if (depth > DEEPEST) throw new Unproven("the formulas build on each other too deeply");
    const made = this.add(inputs, depth);
    this.conjunctions.set(key, made);
    return made;
  }

  private add(node: readonly Claim[] | Choice, depth: number): Claim {
    this.depths.push(depth);
    return 2 * (this.nodes.push(node) - 1);
  }
}
