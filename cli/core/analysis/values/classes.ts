import { NOT_DECIMAL, Thresholds } from "../../evaluate/thresholds.ts";
import { compareDecimals, formatDecimal, parseDecimal } from "../../json/decimal.ts";
import { groupBy } from "../../json/group-by.ts";
import { equalityKey } from "../../json/stringify.ts";
import type { Json } from "../../json/value.ts";
import { type Comparison, isOrdered, operandsOf } from "../../pack/pack.ts";
import type { Budget } from "../logic/budget.ts";
import { decimalSample, GRADE, otherSample, type Sample } from "./samples.ts";
import { valueBetween } from "./steps.ts";

/** Values that no comparison can tell apart. `rank` is as in `Thresholds`. */
export interface ValueClass extends Sample {
  readonly kind: "missing" | "decimal" | "operand" | "other";
  readonly rank: number;
  /** The members of a class of operands. */
  readonly operands: readonly Json[];
}

const OPERAND_STEPS = 40;

/** Groups the operands that stand in the very same comparisons. With `apart`, each is a group of its own. */
function groupOperands(comparisons: readonly Comparison[], apart: boolean, budget: Budget): Map<string, Json>[] {
  const entries = new Map<string, { readonly value: Json; uses: string }>();
  const lists = new Set(comparisons.filter((comparison) => !isOrdered(comparison)).map(operandsOf));
  for (const [index, list] of [...lists].entries()) {
    for (const value of list) {
      const key = equalityKey(value);
      budget.spend(OPERAND_STEPS + key.length);
      const entry = entries.get(key) ?? { value, uses: "" };
      entry.uses += `${index},`;
      entries.set(key, entry);
    }
  }
  const groups = groupBy(entries, ([key, { uses }]) => (apart ? key : uses));
  return Array.from(groups.values(), (group) => new Map(group.map(([key, { value }]) => [key, value])));
}

/** A set that two packs define differently is left out: its name would not say which is meant. */
function namedSets(comparisons: readonly Comparison[]): Map<string, readonly Json[]> {
  const definitions = new Map<string, Set<readonly Json[]>>();
  for (const comparison of comparisons) {
    if (comparison.operator !== "in" || !comparison.valueSet) continue;
    const { valueSet, value } = comparison;
    definitions.set(valueSet, (definitions.get(valueSet) ?? new Set<readonly Json[]>()).add(value));
  }
  const sets = new Map<string, readonly Json[]>();
  for (const [id, [members = [], ...others]] of definitions) {
    if (others.every((other) => equalityKey(other) === equalityKey(members))) sets.set(id, members);
  }
  return sets;
}

/**
 * Every value that one pointer can hold, as a short list of classes: missing; the decimals in ascending order, so that
 * an ordered comparison holds on one run of them; the other operands; anything else.
 */
export class ValueClasses {
  readonly list: ValueClass[] = [
    { kind: "missing", rank: NOT_DECIMAL, operands: [], value: undefined, grade: GRADE.missing },
  ];
  /** Ascending, each as first spelled. */
  readonly thresholds: readonly string[];
  /** The position of the first class of each rank, then of the first class after the decimals. */
  readonly rankStarts: number[] = [];
  /** The positions of the classes of operands. */
  readonly operandPositions: number[] = [];
  /** The members of each value set that the pointer is compared with, by its id. */
  readonly sets: ReadonlyMap<string, readonly Json[]>;
  private readonly ranks: Thresholds | undefined;
  private readonly positions = new Map<string, number>();

  /** `isParent` says that a pointer below this one is compared too, so that operands differ by what they hold there. */
  constructor(comparisons: readonly Comparison[], isParent: boolean, budget: Budget) {
    this.sets = namedSets(comparisons);
    const spellings = new Map<string, string>();
    for (const { value } of comparisons.filter(isOrdered).reverse()) {
      budget.spend(OPERAND_STEPS + value.length);
      spellings.set(formatDecimal(parseDecimal(value)), value);
    }
    this.thresholds = [...spellings.values()].sort((a, b) => compareDecimals(parseDecimal(a), parseDecimal(b)));
    this.ranks = spellings.size > 0 ? new Thresholds(this.thresholds) : undefined;

    const groups = groupOperands(comparisons, isParent, budget);
    const operands = new Map(groups.flatMap((group) => [...group]));
    const split = groups.flatMap((group) => [...groupBy(group, ([, value]) => this.rankOf(value))]);
    const byRank = groupBy(split, ([rank]) => rank);
    const addOperands = (rank: number): void => {
      for (const [, members] of byRank.get(rank) ?? []) {
        for (const [key] of members) this.positions.set(key, this.list.length);
        this.operandPositions.push(this.list.length);
        const values = members.map(([, value]) => value);
        const grade = values[0] === null ? GRADE.strained : GRADE.plain;
        this.list.push({ kind: "operand", rank, operands: values, value: values[0], grade });
      }
    };
    for (let rank = 0; this.ranks && rank <= 2 * this.thresholds.length; rank++) {
      this.rankStarts.push(this.list.length);
      this.list.push({ kind: "decimal", rank, operands: [], ...decimalSample(this.textAt(rank, operands), operands) });
      addOperands(rank);
    }
    this.rankStarts.push(this.list.length);
    addOperands(NOT_DECIMAL);
    const other = otherSample(operands, this.ranks !== undefined);
    this.list.push({
      kind: "other",
      rank: NOT_DECIMAL,
      operands: [],
      ...other,
      ...(isParent && { grade: GRADE.plain }),
    });
  }

  rankOf(value: Json): number {
    return this.ranks && typeof value === "string" ? this.ranks.rank(value) : NOT_DECIMAL;
  }

  positionOf(value: Json | undefined): number {
    if (value === undefined) return 0;
    return this.positions.get(equalityKey(value)) ?? this.rankStarts[this.rankOf(value)] ?? this.list.length - 1;
  }

  /** Next to a threshold, where a test does most good, and if it can be, a whole number that is no operand. */
  private textAt(rank: number, operands: ReadonlyMap<string, Json>): string {
    const below = this.thresholds[(rank >> 1) - 1];
    const above = this.thresholds[rank >> 1];
    if (rank % 2 === 1 && above !== undefined) return above;
    const [low, high] = [below, above].map((text) => (text === undefined ? undefined : parseDecimal(text)));
    const nearest = valueBetween(low, high);
    let text = nearest;
    while (operands.has(equalityKey(text))) {
      text = low ? valueBetween(parseDecimal(text), high) : valueBetween(undefined, parseDecimal(text));
      if (/[-.]/.test(text)) return nearest;
    }
    return text;
  }
}
