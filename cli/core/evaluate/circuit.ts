import type { Json } from "../json/value.ts";
import type { Condition } from "../pack/pack.ts";
import type { Leaf } from "../pack/sites.ts";
import type { Test } from "./leaves.ts";
import { NOT_DECIMAL } from "./thresholds.ts";
import { NEGATION, type Truth } from "./truth.ts";
import type { Variable } from "./variable.ts";

/** What a circuit had settled on for one decision. It outlives later ones. */
export interface Snapshot {
  readonly bits: readonly number[];
  /** For each variable: its state, and the fact that it was set from. */
  readonly states: readonly number[];
  readonly facts: readonly (Json | undefined)[];
}

/** A compiled condition. */
export interface Check {
  readonly condition: Condition;
  readonly truth: (snapshot: Snapshot) => Truth;
  readonly parts: readonly Check[];
  /** For a comparison or an evidence test: its variable's position in a snapshot. */
  readonly wireIndex: number | undefined;
}

/** What one state of a variable sets in `bits`. Most packs have only the first two words, which are kept apart. */
interface Effect {
  readonly falses: number;
  readonly unknowns: number;
  /** Pairs of a later position and the bits to set there. */
  readonly others: Int32Array | undefined;
}

interface Wire {
  readonly variable: Variable;
  readonly slot: Test["slot"];
  readonly wireIndex: number;
  readonly inputs: { readonly gate: number; readonly negated: boolean; readonly truthIn: Test["truthIn"] }[];
  /**
   * Ordered comparisons, in place of `inputs`, as threes: the gate, the first state above the threshold, and 1 if the
   * input is false from there on or 0 if below. A large table has thousands of states, and each reads them all.
   */
  readonly orderings: number[];
  /** The positions in `bits` of the words that say which of its gates are false. */
  readonly words: Set<number>;
  /** For each state met so far. */
  readonly effects: (Effect | undefined)[];
}

/** Bounds the memory of remembered effects. Past it, they are worked out each time. */
const MOST_REMEMBERED = 2 ** 20;

/** Each gate has two neighbouring words in `bits`: whether some input is false, and whether some input is unknown. */
function position(gate: number, truth: "false" | "unknown"): number {
  return (gate >> 5) * 2 + (truth === "false" ? 0 : 1);
}

function truthOfGate(bits: ArrayLike<number>, gate: number): Truth {
  const at = (gate >> 5) * 2;
  // §7.1: false outranks unknown.
  if ((bits[at] as number) & (1 << gate)) return "false";
  return (bits[at + 1] as number) & (1 << gate) ? "unknown" : "true";
}

/**
 * All of a pack's conditions as three-valued "and" gates (Core §7.1; `any` is `not all not`). One variable's state
 * settles its part in every gate at once, by setting bits. Gate i is the i-th of the conditions given.
 */
export class Circuit {
  readonly checks: readonly Check[];
  /** Conditions, at every depth. */
  size = 0;
  private gates: number;
  private remembered = 0;
  private readonly bits: Int32Array;
  /** Where an effect is gathered, laid out like `bits`. `effectOf` leaves it all zero. */
  private readonly gathered: Int32Array;
  private readonly wires: readonly Wire[];
  private readonly byVariable = new Map<Variable, Wire>();
  /** A gate that is an input of another. Inner ones come first. */
  private readonly links: { readonly from: number; readonly gate: number; readonly negated: boolean }[] = [];
  private readonly constant: Variable = { state: 0 };
  private readonly compileLeaf: (leaf: Leaf) => Test;

  constructor(conditions: readonly Condition[], compileLeaf: (leaf: Leaf) => Test) {
    this.compileLeaf = compileLeaf;
    this.gates = conditions.length;
    this.checks = conditions.map((condition, gate) => this.connect(condition, gate, false, true));
    this.wires = [...this.byVariable.values()];
    this.bits = new Int32Array(position(this.gates, "unknown") + 1);
    this.gathered = new Int32Array(this.bits.length);
  }

  /** Works out every gate from the variables' present states. */
  settle(): void {
    const { bits, wires, links } = this;
    let falses = 0;
    let unknowns = 0;
    for (let at = 2; at < bits.length; at++) bits[at] = 0;
    for (let index = 0; index < wires.length; index++) {
      const wire = wires[index] as Wire;
      const effect = wire.effects[wire.variable.state + 1] ?? this.effectOf(wire);
      falses |= effect.falses;
      unknowns |= effect.unknowns;
      const { others } = effect;
      if (others === undefined) continue;
      for (let at = 0; at < others.length; at += 2) (bits[others[at] as number] as number) |= others[at + 1] as number;
    }
    bits[0] = falses;
    bits[1] = unknowns;
    for (let index = 0; index < links.length; index++) {
      const { from, gate, negated } = links[index] as (typeof links)[number];
      // Nothing outranks false, and most rows of a table are false on some other column.
      if ((bits[position(gate, "false")] as number) & (1 << gate)) continue;
      const truth = this.truth(from);
      if (truth === "unknown") (bits[position(gate, truth)] as number) |= 1 << gate;
      else if ((truth === "true") === negated) (bits[position(gate, "false")] as number) |= 1 << gate;
    }
  }

  truth(gate: number): Truth {
    return truthOfGate(this.bits, gate);
  }

  snapshot(): Snapshot {
    const bits: number[] = [];
    for (let at = 0; at < this.bits.length; at++) bits.push(this.bits[at] as number);
    const states = this.wires.map(({ variable }) => variable.state);
    return { bits, states, facts: this.wires.map(({ slot }) => slot?.value) };
  }

  /** The first gate from `from` on that is not false. It may lie past the last gate. */
  nextNotFalse(from: number): number {
    for (let gate = from; gate < this.gates; gate = (gate | 31) + 1) {
      const open = ~(this.bits[(gate >> 5) * 2] as number) >>> gate;
      if (open !== 0) return gate + 31 - Math.clz32(open & -open);
    }
    return this.gates;
  }

  private gather({ variable: { state }, inputs, orderings }: Wire): void {
    const { gathered } = this;
    for (const { gate, negated, truthIn } of inputs) {
      const truth = truthIn(state);
      if (truth === (negated ? "false" : "true")) continue;
      (gathered[position(gate, truth === "unknown" ? truth : "false")] as number) |= 1 << gate;
    }
    for (let at = 0; at < orderings.length; at += 3) {
      const gate = orderings[at] as number;
      const isAbove = Number(state >= (orderings[at + 1] as number));
      if (state === NOT_DECIMAL) (gathered[position(gate, "unknown")] as number) |= 1 << gate;
      else (gathered[position(gate, "false")] as number) |= Number(isAbove === orderings[at + 2]) << gate;
    }
  }

  private effectOf(wire: Wire): Effect {
    const { variable, words, effects } = wire;
    const { gathered } = this;
    this.gather(wire);
    const falses = gathered[0] as number;
    const unknowns = gathered[1] as number;
    const later: number[] = [];
    for (const word of words) {
      for (let at = word; at < word + 2; at++) {
        if (word > 0 && gathered[at] !== 0) later.push(at, gathered[at] as number);
        gathered[at] = 0;
      }
    }
    const effect = { falses, unknowns, others: later.length > 0 ? new Int32Array(later) : undefined };
    // States start at -1.
    const growth = 2 + later.length + Math.max(0, variable.state + 2 - effects.length);
    if (this.remembered + growth > MOST_REMEMBERED) return effect;
    this.remembered += growth;
    while (effects.length <= variable.state) effects.push(undefined);
    effects[variable.state + 1] = effect;
    return effect;
  }

  /** Makes `condition` an input of `gate`. `alone` says that the gate has no other. */
  private connect(condition: Condition, gate: number, negated: boolean, alone: boolean): Check {
    this.size++;
    switch (condition.op) {
      case "not": {
        const inner = this.connect(condition.condition, gate, !negated, alone);
        return {
          condition,
          truth: (snapshot) => NEGATION[inner.truth(snapshot)],
          parts: [inner],
          wireIndex: undefined,
        };
      }
      case "all":
      case "any": {
        const inverted = condition.op === "any";
        const own = alone && negated === inverted ? gate : this.gates++;
        const parts = condition.conditions.map((part) => this.connect(part, own, inverted, false));
        if (own !== gate) this.links.push({ from: own, gate, negated: negated !== inverted });
        const truth = ({ bits }: Snapshot): Truth =>
          inverted ? NEGATION[truthOfGate(bits, own)] : truthOfGate(bits, own);
        return { condition, truth, parts, wireIndex: undefined };
      }
      case "literal":
      case "fact":
      case "evidence-present": {
        const { variable, truthIn, slot, split }: Test =
          condition.op === "literal"
            ? { variable: this.constant, truthIn: () => (condition.value ? "true" : "false") }
            : this.compileLeaf(condition);
        const wire: Wire = this.byVariable.get(variable) ?? {
          variable,
          slot,
          wireIndex: this.byVariable.size,
          inputs: [],
          orderings: [],
          words: new Set(),
          effects: [],
        };
        if (split) wire.orderings.push(gate, split.firstAbove, Number(split.holdsAbove === negated));
        else wire.inputs.push({ gate, negated, truthIn });
        wire.words.add(position(gate, "false"));
        this.byVariable.set(variable, wire);
        return {
          condition,
          truth: ({ states }) => truthIn(states[wire.wireIndex] as number),
          parts: [],
          wireIndex: wire.wireIndex,
        };
      }
    }
  }
}
