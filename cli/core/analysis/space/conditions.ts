import type { Json } from "../../json/value.ts";
import {
  type Comparison,
  type Condition,
  holdsIfEqual,
  isOrdered,
  type OrderedOperator,
  operandsOf,
  type Pack,
} from "../../pack/pack.ts";
import type { PreparedFacts } from "../formulas/prepared.ts";
import { ALWAYS, type Claim, NEVER, not } from "../logic/logic.ts";
import { runsOf } from "../logic/runs.ts";
import { allOf, anyOf, negated, type Truths } from "../logic/truths.ts";
import type { FactDimension, Space } from "./space.ts";

/** Where each operator splits the ranks, counted from its threshold's, and on which side it holds. */
const SPLITS: Readonly<Record<OrderedOperator, { readonly past: 0 | 1; readonly holdsAbove: boolean }>> = {
  "greater-than": { past: 1, holdsAbove: true },
  "greater-than-or-equal": { past: 0, holdsAbove: true },
  "less-than": { past: 0, holdsAbove: false },
  "less-than-or-equal": { past: 1, holdsAbove: false },
};

/** One pack's conditions (Core §7) as claims. Each must come from what the space was made of. */
export class Conditions {
  readonly prepared: PreparedFacts | undefined;
  private readonly space: Space;
  private readonly known = new Map<Condition, Truths>();
  private readonly sets = new Map<FactDimension, Map<readonly Json[], Claim>>();

  constructor(space: Space, pack: Pack, prepared = space.preparedFacts(pack)) {
    this.space = space;
    this.prepared = prepared;
  }

  of(condition: Condition): Truths {
    const truths = this.known.get(condition) ?? this.translate(condition);
    this.known.set(condition, truths);
    return truths;
  }

  protected translate(condition: Condition): Truths {
    const { logic } = this.space;
    switch (condition.op) {
      case "literal":
        return condition.value ? { isTrue: ALWAYS, isFalse: NEVER } : { isTrue: NEVER, isFalse: ALWAYS };
      case "all":
      case "any": {
        const parts = condition.conditions.map((part) => this.of(part));
        return condition.op === "all" ? allOf(logic, parts) : anyOf(logic, parts);
      }
      case "not":
        return negated(this.of(condition.condition));
      case "evidence-present":
        return this.space.evidenceTruths(condition.evidenceRequirement);
      case "fact":
        return this.prepared?.of(condition) ?? this.comparison(condition);
    }
  }

  private comparison(comparison: Comparison): Truths {
    const { logic, facts } = this.space;
    const dimension = facts.get(comparison.path);
    if (!dimension) throw new RangeError(`the space has no fact ${comparison.path}`);
    const { classes, choice } = dimension;
    if (isOrdered(comparison)) {
      const { operator, value } = comparison;
      const { past, holdsAbove } = SPLITS[operator];
      const split = classes.rankStarts[classes.rankOf(value) + past] as number;
      const end = classes.rankStarts.at(-1) as number;
      const above = { isTrue: logic.between(choice, split, end), isFalse: logic.between(choice, 1, split) };
      return holdsAbove ? above : negated(above);
    }
    const isTrue = this.isAmong(dimension, operandsOf(comparison));
    const equal = { isTrue, isFalse: logic.all([not(isTrue), not(this.space.is(dimension, 0))]) };
    return holdsIfEqual(comparison.operator) ? equal : negated(equal);
  }

  /** Every reference to a value set shares one array, and so one claim. */
  private isAmong(dimension: FactDimension, values: readonly Json[]): Claim {
    const claims = this.sets.get(dimension) ?? new Map<readonly Json[], Claim>();
    let claim = claims.get(values);
    if (claim === undefined) {
      const positions = new Set(values.map((value) => dimension.classes.positionOf(value)));
      claim = this.space.logic.among(dimension.choice, runsOf([...positions].sort((a, b) => a - b)));
    }
    this.sets.set(dimension, claims.set(values, claim));
    return claim;
  }
}
