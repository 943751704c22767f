import { ExactNumber } from "../json/exact-number.ts";
import { equalityKey } from "../json/stringify.ts";
import type { Json, JsonType } from "../json/value.ts";
import { NOT_DECIMAL, type Thresholds } from "./thresholds.ts";
import type { Variable } from "./variable.ts";

/** States of `Slot.literal`. Each distinct operand has one of its own, from `FIRST_OPERAND` on. */
export const MISSING = 0;
const UNMATCHED = 1;
const FIRST_OPERAND = 2;
/** Up to this many, comparing in turn beats a lookup. */
const FEW = 8;

type Scalar = null | boolean | number | string;

/** A scalar that `===` compares rightly, or undefined for an array, an object or a number that no double equals. */
function scalarOf(value: Json): Scalar | undefined {
  if (typeof value !== "object" || value === null) return value;
  return value instanceof ExactNumber ? value.plain : undefined;
}

/** The engine's own copy of a string, which it compares and looks up by address. */
export function intern(text: string): string {
  return Object.keys({ [text]: true })[0] ?? text;
}

/** Numbers the distinct operands of one pack. */
export class Operands {
  readonly scalars = new Map<Scalar, number>();
  readonly composites = new Map<string, number>();

  stateOf(operand: Json): number {
    const next = FIRST_OPERAND + this.scalars.size + this.composites.size;
    const scalar = scalarOf(operand);
    const [states, key]: [Map<Scalar, number>, Scalar] =
      scalar === undefined ? [this.composites, equalityKey(operand)] : [this.scalars, scalar];
    if (!states.has(key)) states.set(key, next);
    return states.get(key) ?? next;
  }
}

/** What the facts hold at one pointer, reduced to what the pack can tell of it. */
export class Slot {
  value: Json | undefined = undefined;
  /** Which operand the value equals. */
  readonly literal: Variable = { state: MISSING };
  /** Where the value lies among the thresholds. */
  readonly rank: Variable = { state: NOT_DECIMAL };
  thresholds: Thresholds | undefined = undefined;
  hasOperands = false;
  readonly operandTypes = new Set<JsonType>();
  private readonly operands: Operands;
  /** The string operands, while there are few. Undefined once there are more. */
  private texts: string[] | undefined = [];
  private readonly textStates: number[] = [];
  private trueState: number = UNMATCHED;
  private falseState: number = UNMATCHED;

  constructor(operands: Operands) {
    this.operands = operands;
  }

  /** Declares values that the fact is compared with for equality. */
  expect(values: readonly Json[], types: readonly JsonType[]): void {
    for (const type of types) this.operandTypes.add(type);
    this.hasOperands = true;
    if (values.length > FEW) this.texts = undefined;
    for (const value of values.length > FEW ? [true, false] : values) {
      if (value === true) this.trueState = this.operands.stateOf(value);
      else if (value === false) this.falseState = this.operands.stateOf(value);
      else if (typeof value !== "string" || !this.texts || this.texts.includes(value)) continue;
      else if (this.texts.push(intern(value)) > FEW) this.texts = undefined;
      else this.textStates.push(this.operands.stateOf(value));
    }
  }

  /** Sets both variables for a missing fact. */
  clear(): void {
    this.literal.state = MISSING;
    this.rank.state = NOT_DECIMAL;
  }

  /** Sets both variables, and gives the units of work that it took. */
  store(value: Json | undefined): number {
    this.value = value;
    if (typeof value === "string") {
      if (this.hasOperands) this.literal.state = this.matchText(value);
      if (this.thresholds === undefined) return 0;
      this.rank.state = this.thresholds.rank(value);
      return value.length;
    }
    this.rank.state = NOT_DECIMAL;
    if (typeof value !== "boolean") return this.storeOther(value);
    this.literal.state = value ? this.trueState : this.falseState;
    return 0;
  }

  private matchText(text: string): number {
    const { texts } = this;
    if (texts === undefined) return this.operands.scalars.get(text) ?? UNMATCHED;
    for (let index = 0; index < texts.length; index++)
      if (texts[index] === text) return this.textStates[index] as number;
    return UNMATCHED;
  }

  private storeOther(value: Json | undefined): number {
    const { scalars, composites } = this.operands;
    const scalar = value === undefined ? undefined : scalarOf(value);
    if (value === undefined) this.literal.state = MISSING;
    else if (scalar !== undefined) this.literal.state = scalars.get(scalar) ?? UNMATCHED;
    else if (!this.hasOperands || composites.size === 0) this.literal.state = UNMATCHED;
    else {
      const key = equalityKey(value);
      this.literal.state = composites.get(key) ?? UNMATCHED;
      return key.length;
    }
    return 0;
  }
}
