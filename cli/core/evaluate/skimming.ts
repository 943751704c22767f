import { type Meanings, Plan } from "../json/skim-plan.ts";
import { valueIn } from "../json/skim-scalar.ts";
import { typeOf } from "../json/value.ts";
import type { Decision } from "./disposition.ts";
import type { Evaluator, EvaluatorParts } from "./evaluator.ts";
import type { EvidenceState } from "./evidence.ts";
import type { Slot } from "./slot.ts";
import type { Branch } from "./slots.ts";
import { NOT_DECIMAL } from "./thresholds.ts";

interface Tap {
  readonly plan: Plan;
  readonly slot: Slot;
  /** For the value: the state of `slot.literal`, and whether some operand has its type. */
  readonly literals: Meanings<{ readonly state: number; readonly typed: boolean }> | undefined;
}

const QUOTE = 0x22;

function tapsUnder({ slot, branches }: Branch, plan: Plan): Tap[] {
  const inner = branches.flatMap((branch) => tapsUnder(branch, plan.part(branch.name)));
  if (slot === undefined) return inner;
  if (!slot.hasOperands) return [{ plan, slot, literals: undefined }, ...inner];
  const literals = plan.interpret((value) => {
    slot.store(value);
    return { state: slot.literal.state, typed: slot.operandTypes.has(typeOf(value)) };
  });
  return [{ plan, slot, literals }, ...inner];
}

/**
 * Decides from facts and evidence that a skimmer has located, and that are never built as values. The skimmed record
 * must be no longer than `LONGEST_SKIMMED`, and the pack must require no extension.
 */
export class SkimmingEvaluator {
  /** The plans to put in the record's own. */
  readonly facts = new Plan();
  readonly evidence = new Plan();
  /** The thresholds that the last facts lay exactly on, as a key. Empty if none. */
  thresholdsMet = "";
  /** Whether one of the last facts had a type that can never match. */
  mistyped = false;
  private readonly parts: EvaluatorParts;
  private readonly taps: readonly Tap[];
  private readonly evidenceStates: Meanings<readonly number[] | undefined>;

  constructor(parts: EvaluatorParts) {
    this.parts = parts;
    this.taps = tapsUnder(parts.slots.root, this.facts);
    this.evidenceStates = this.evidence.interpret((value) =>
      parts.evidence.fill(value) ? parts.evidence.all.map(({ state }) => state) : undefined,
    );
  }

  /**
   * For the record that starts at `from`: a plan last met before that is missing from it, so `from` must only grow
   * between calls to `forget`. Undefined if the facts are missing or the evidence is malformed.
   */
  decide(bytes: Uint8Array, from: number): Decision | undefined {
    if (this.facts.start < from || !this.setEvidence(from)) return undefined;
    this.thresholdsMet = "";
    this.mistyped = false;
    for (let index = 0; index < this.taps.length; index++) {
      const { plan, slot, literals } = this.taps[index] as Tap;
      if (plan.start < from) {
        slot.clear();
        continue;
      }
      const literal = literals?.last;
      if (literal !== undefined) slot.literal.state = literal.state;
      if (slot.thresholds !== undefined) this.setRank(bytes, plan, slot);
      if (slot.rank.state === NOT_DECIMAL) this.mistyped ||= literal?.typed !== true;
      else if (slot.rank.state & 1) this.thresholdsMet += `${index}:${slot.rank.state} `;
    }
    return this.parts.resolver.resolve().value;
  }

  forget(): void {
    this.facts.start = -1;
    this.evidence.start = -1;
    for (let index = 0; index < this.taps.length; index++) (this.taps[index] as Tap).plan.start = -1;
  }

  private setRank(bytes: Uint8Array, { start, end }: Plan, slot: Slot): void {
    const rank = bytes[start] === QUOTE ? slot.thresholds?.shortRank(bytes, start + 1, end - 1) : NOT_DECIMAL;
    // A string that does not look like a decimal may yet be one, written with escapes.
    if (rank === undefined || (rank === NOT_DECIMAL && bytes[start] === QUOTE))
      slot.store(valueIn(bytes.subarray(start, end)));
    else slot.rank.state = rank;
  }

  private setEvidence(from: number): boolean {
    const { evidence } = this.parts;
    if (this.evidence.start < from) return evidence.fill(undefined);
    const states = this.evidenceStates.last;
    if (states === undefined) return false;
    for (let index = 0; index < states.length; index++)
      (evidence.all[index] as EvidenceState).state = states[index] as number;
    return true;
  }
}

export function skimmingEvaluator({ pack, parts }: Evaluator): SkimmingEvaluator | undefined {
  return parts && pack.requiredExtensions.length === 0 ? new SkimmingEvaluator(parts) : undefined;
}
