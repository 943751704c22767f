import type { Claim, Logic } from "./logic.ts";

/** Where a condition is true, and where it is false. Everywhere else it is unknown. */
export interface Truths {
  readonly isTrue: Claim;
  readonly isFalse: Claim;
}

export function negated({ isTrue, isFalse }: Truths): Truths {
  return { isTrue: isFalse, isFalse: isTrue };
}

export function allOf(logic: Logic, parts: readonly Truths[]): Truths {
  return {
    isTrue: logic.all(parts.map(({ isTrue }) => isTrue)),
    isFalse: logic.any(parts.map(({ isFalse }) => isFalse)),
  };
}

export function anyOf(logic: Logic, parts: readonly Truths[]): Truths {
  return negated(allOf(logic, parts.map(negated)));
}
