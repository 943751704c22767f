// The values of one typed variable, as a short list of classes that no comparison can tell apart. An integer in [1..20]
// that is compared with 5 and with 17.5 has the classes 1, (1..5), 5, (5..17.5), (17.5..20) and 20.

import { Compiler, Frame } from "../../formula/compile.ts";
import { Decimal } from "../../formula/decimal.ts";
import type { InputType } from "../../formula/extension.ts";
import { type Cell, type Checked, type ComparisonOperator, operandsOfTest } from "../../formula/syntax.ts";
import { CalendarDate, DateTime, Duration } from "../../formula/time.ts";
import type { Scalar } from "../../formula/value.ts";
import { parseDecimal } from "../../json/decimal.ts";
import { type Budget, Unproven } from "../logic/budget.ts";
import { complement, has, positionsOf, type Runs, runsBetween, spansOf } from "../logic/runs.ts";
import { GRADE, type Grade } from "./samples.ts";
import { valueBetween } from "./steps.ts";

export type ScalarType = InputType | "duration";
export type Domain = Cell<Checked>;

export interface ScaleClass {
  /** A value of the class. */
  readonly sample: Scalar;
  readonly grade: Grade;
  /** Whether the class is just its sample. If not, it is all between `low` and `high`, or all that is not named. */
  readonly isSingle: boolean;
  readonly low?: Scalar | undefined;
  readonly high?: Scalar | undefined;
}

interface End {
  readonly value: Scalar;
  readonly isIncluded: boolean;
}

/** One value, or all between two ends. */
export interface Range {
  readonly only?: Scalar;
  readonly low?: End | undefined;
  readonly high?: End | undefined;
}

const CLASS_STEPS = 60;
const USUAL_DAY = CalendarDate.of(2026, 1, 15) as CalendarDate;
const USUAL_TIME = DateTime.at(USUAL_DAY.epochDay * 86_400 + 43_200) as DateTime;

export function isOrderedType(type: ScalarType): boolean {
  return type !== "text" && type !== "boolean" && type !== "duration";
}

/** Where a number, a date or a date-time lies on the number line. */
export function measureOf(value: Scalar): Decimal {
  if (value instanceof CalendarDate) return Decimal.integer(value.epochDay);
  if (!(value instanceof DateTime)) return value as Decimal;
  return Decimal.integer(value.epochSecond).plus(Decimal.parse(`0.${value.fraction}0`) as Decimal);
}

/** Undefined if the type has no value there. */
export function valueAt(type: ScalarType, measure: Decimal): Scalar | undefined {
  if (type === "decimal") return measure;
  const whole = measure.rounded(0, "floor");
  if (type === "date-time") return DateTime.at(whole.toInteger() as number, measure.minus(whole).toString().slice(2));
  if (!measure.isInteger()) return undefined;
  return type === "date" ? CalendarDate.fromEpochDay(measure.toInteger() as number) : measure;
}

export function constantsOf(domain: Domain): Scalar[] {
  const operands = domain.kind === "any" ? [] : domain.tests.flatMap(operandsOfTest);
  return operands.flatMap((operand) => (operand.kind === "literal" ? (operand.value ?? []) : []));
}

export function admitter(domains: readonly Domain[]): (value: Scalar) => boolean {
  const tests = domains.flatMap((domain) =>
    domain.kind === "any" ? [] : { passes: new Compiler("jpack").tests(domain.tests), negated: domain.negated },
  );
  return (value) => tests.every(({ passes, negated }) => passes(value, new Frame()) !== negated);
}

function gradeOf(value: Scalar): Grade {
  if (!(value instanceof Decimal)) return GRADE.plain;
  if (value.sign < 0) return GRADE.strained;
  return value.isInteger() ? GRADE.plain : GRADE.invented;
}

function sampleBetween(type: ScalarType, low: Decimal | undefined, high: Decimal | undefined): Scalar | undefined {
  if (!low && !high) return type === "date" ? USUAL_DAY : type === "date-time" ? USUAL_TIME : Decimal.ONE;
  // Below the lowest cut, zero is more believable than a negative number.
  const from =
    low ??
    (type === "decimal" && high && high.sign > 0 && high.compare(Decimal.ONE) < 0 ? Decimal.ONE.negated() : undefined);
  const text = valueBetween(from && parseDecimal(from.toString()), high && parseDecimal(high.toString()));
  const measure = Decimal.parse(text);
  if (!measure) throw new Unproven("a witness would need a number of too many digits");
  return valueAt(type, measure);
}

function orderedClasses(type: ScalarType, constants: readonly Scalar[]): ScaleClass[] {
  const byText = new Map(constants.map((value) => [String(value), { value, measure: measureOf(value) }]));
  const cuts = [...byText.values()].sort((a, b) => a.measure.compare(b.measure));
  const classes: ScaleClass[] = [];
  for (let index = 0; index <= cuts.length; index++) {
    const low = cuts[index - 1];
    const high = cuts[index];
    const sample = sampleBetween(type, low?.measure, high?.measure);
    if (sample) classes.push({ sample, grade: gradeOf(sample), isSingle: false, low: low?.value, high: high?.value });
    if (high && valueAt(type, high.measure))
      classes.push({ sample: high.value, grade: gradeOf(high.value), isSingle: true });
  }
  return classes;
}

function namedClasses(type: ScalarType, constants: readonly Scalar[]): ScaleClass[] {
  const named = new Map((type === "boolean" ? [false, true] : constants).map((value) => [String(value), value]));
  const classes = Array.from(named.values(), (sample): ScaleClass => ({ sample, grade: GRADE.plain, isSingle: true }));
  if (type === "boolean") return classes;
  const invent = (turn: number): Scalar =>
    type === "text" ? `other${turn === 1 ? "" : `-${turn}`}` : (Duration.parse(`P${turn}D`) as Duration);
  let turn = 1;
  while (named.has(String(invent(turn)))) turn++;
  return [...classes, { sample: invent(turn), grade: GRADE.invented, isSingle: false }];
}

export class Scale {
  readonly type: ScalarType;
  /** In ascending order, if the type has one. */
  readonly classes: readonly ScaleClass[];
  private readonly named = new Map<string, number>();
  private readonly measures: readonly Decimal[];

  /** It has only the values that all the `domains` admit. */
  constructor(type: ScalarType, constants: readonly Scalar[], domains: readonly Domain[], budget: Budget) {
    const tests = domains.flatMap((domain) => (domain.kind === "any" ? [] : domain.tests));
    if (!isOrderedType(type) && tests.some((test) => test.kind !== "compare" || !test.operator.match(/^!?=$/))) {
      throw new Unproven("a domain is a range of texts, which the analysis cannot order");
    }
    const cuts = [...domains.flatMap(constantsOf), ...constants];
    budget.spend(CLASS_STEPS * (1 + cuts.length));
    const admits = admitter(domains);
    const classes = isOrderedType(type) ? orderedClasses(type, cuts) : namedClasses(type, cuts);
    this.type = type;
    this.classes = classes.filter(({ sample }) => admits(sample));
    this.measures = isOrderedType(type) ? this.classes.map(({ sample }) => measureOf(sample)) : [];
    for (const [position, { sample, isSingle }] of this.classes.entries()) {
      if (isSingle) this.named.set(String(sample), position);
    }
  }

  /** The classes that stand so to one of the scale's own constants. A type without an order has only `=` and `!=`. */
  where(operator: ComparisonOperator, constant: Scalar): Runs {
    const { length } = this.classes;
    const named = this.named.get(String(constant));
    const from = named ?? (isOrderedType(this.type) ? this.firstFrom(measureOf(constant)) : 0);
    const to = named === undefined ? from : from + 1;
    switch (operator) {
      case "=":
        return runsBetween(from, to);
      case "!=":
        return complement(runsBetween(from, to), length);
      case "<":
        return runsBetween(0, from);
      case "<=":
        return runsBetween(0, to);
      case ">":
        return runsBetween(to, length);
      case ">=":
        return runsBetween(from, length);
    }
  }

  /** The values of some classes of a type without an order: those that are named, or all others. */
  namesOf(runs: Runs): { readonly isNegated: boolean; readonly named: Scalar[] } {
    const { classes } = this;
    const isNegated = classes.at(-1)?.isSingle === false && has(runs, classes.length - 1);
    const positions = positionsOf(isNegated ? complement(runs, classes.length) : runs);
    return { isNegated, named: positions.map((position) => (classes[position] as ScaleClass).sample) };
  }

  /** The values of some classes of an ordered type. An end that is the scale's own goes without saying. */
  rangesOf(runs: Runs): Range[] {
    const { classes } = this;
    const endOf = ({ isSingle, sample, ...ends }: ScaleClass, end: "low" | "high"): End => ({
      value: isSingle ? sample : (ends[end] as Scalar),
      isIncluded: isSingle,
    });
    return spansOf(runs).map(([from, to]) => {
      const first = classes[from] as ScaleClass;
      if (to === from + 1 && first.isSingle) return { only: first.sample };
      const low = from > 0 ? endOf(first, "low") : undefined;
      return { low, high: to < classes.length ? endOf(classes[to - 1] as ScaleClass, "high") : undefined };
    });
  }

  /** The value must lie in the domain. */
  positionOf(value: Scalar): number {
    const last = this.classes.length - 1;
    const named = this.named.get(String(value));
    if (named !== undefined || !isOrderedType(this.type)) return named ?? last;
    const measure = measureOf(value);
    const above = this.firstFrom(measure);
    const next = this.classes[above];
    const isInNext = next && !next.isSingle && (!next.low || measureOf(next.low).compare(measure) < 0);
    return isInNext ? above : Math.max(0, above - 1);
  }

  private firstFrom(measure: Decimal): number {
    let from = 0;
    let to = this.measures.length;
    while (from < to) {
      const middle = (from + to) >> 1;
      if ((this.measures[middle] as Decimal).compare(measure) < 0) from = middle + 1;
      else to = middle;
    }
    return from;
  }
}
