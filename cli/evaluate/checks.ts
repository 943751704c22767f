import type { Json } from "../json/value.ts";
import { type Comparison, type Condition, isOrdered, type OrderedComparison } from "../pack/pack.ts";
import type { EvidenceStates } from "./evidence.ts";
import type { Slot, Slots } from "./slots.ts";
import { NOT_DECIMAL } from "./thresholds.ts";
import { NEGATION, type Truth } from "./truth.ts";

/** A compiled condition. `run` reads the slots and evidence states as they were last filled. */
export interface Check {
  readonly condition: Condition;
  readonly run: () => Truth;
  readonly parts: readonly Check[];
}

function combine(decisive: Truth, parts: readonly Check[]): () => Truth {
  const runs = parts.map((part) => part.run);
  const otherwise = NEGATION[decisive];
  return () => {
    let verdict = otherwise;
    for (const run of runs) {
      const truth = run();
      // §7.1, §7.2: the decisive value outranks unknown, so only it may stop early.
      if (truth === decisive) return truth;
      if (truth === "unknown") verdict = truth;
    }
    return verdict;
  };
}

function ordering(slot: Slot, { operator, value }: OrderedComparison): () => Truth {
  const threshold = slot.thresholds?.rank(value) ?? NOT_DECIMAL;
  const firstAbove = operator === "greater-than" || operator === "less-than-or-equal" ? threshold + 1 : threshold;
  const above: Truth = operator.startsWith("greater") ? "true" : "false";
  const below = NEGATION[above];
  return () => (slot.rank === NOT_DECIMAL ? "unknown" : slot.rank >= firstAbove ? above : below);
}

export class CheckCompiler {
  /** Conditions compiled so far. */
  size = 0;
  private readonly slots: Slots;
  private readonly evidence: EvidenceStates;
  private readonly sets = new Map<readonly Json[], { tokens: Set<unknown>; composite: boolean }>();

  constructor(slots: Slots, evidence: EvidenceStates) {
    this.slots = slots;
    this.evidence = evidence;
  }

  compile(condition: Condition): Check {
    this.size++;
    switch (condition.op) {
      case "literal":
        return { condition, run: () => (condition.value ? "true" : "false"), parts: [] };
      case "all":
      case "any": {
        const parts = condition.conditions.map((part) => this.compile(part));
        return { condition, run: combine(condition.op === "all" ? "false" : "true", parts), parts };
      }
      case "not": {
        const inner = this.compile(condition.condition);
        return { condition, run: () => NEGATION[inner.run()], parts: [inner] };
      }
      case "evidence-present": {
        const state = this.evidence.stateOf(condition.evidenceRequirement);
        return { condition, run: () => state.truth, parts: [] };
      }
      case "fact":
        return { condition, run: this.comparison(condition), parts: [] };
    }
  }

  private comparison(comparison: Comparison): () => Truth {
    const slot = this.slots.at(comparison.path);
    if (isOrdered(comparison)) return ordering(slot, comparison);
    if (comparison.operator === "in") {
      const { tokens, composite } = this.setOf(comparison.value);
      slot.hasCompositeOperand ||= composite;
      return () => (slot.token === undefined ? "unknown" : tokens.has(slot.token) ? "true" : "false");
    }
    const token = this.slots.tokenOf(comparison.value);
    slot.hasCompositeOperand ||= isComposite(token);
    const same: Truth = comparison.operator === "equals" ? "true" : "false";
    const different = NEGATION[same];
    return () => (slot.token === token ? same : slot.token === undefined ? "unknown" : different);
  }

  /** Every reference to a value set shares one array, and so one compiled set. */
  private setOf(values: readonly Json[]): { tokens: Set<unknown>; composite: boolean } {
    const known = this.sets.get(values);
    if (known) return known;
    const tokens = values.map((value) => this.slots.tokenOf(value));
    const set = { tokens: new Set(tokens), composite: tokens.some(isComposite) };
    this.sets.set(values, set);
    return set;
  }
}

function isComposite(token: unknown): boolean {
  return typeof token === "object" && token !== null;
}
