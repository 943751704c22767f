import { tokensOf } from "../json/pointer.ts";
import { type Json, member } from "../json/value.ts";
import { Decimal } from "./decimal.ts";
import { DIVIDES_BY_ZERO, inDialect, joined, OUT_OF_RANGE, type Signature, signatureFor } from "./functions.ts";
import { Budget, ITEM_COST } from "./limits.ts";
import type { Dialect } from "./parser.ts";
import type { ArithmeticOperator, Checked, ComparisonOperator, Test } from "./syntax.ts";
import { compileTable } from "./table-run.ts";
import { type Duration, dateOf, type Moment } from "./time.ts";
import { itemOf, type Type } from "./type.ts";
import {
  areEqual,
  compareScalars,
  costOf,
  costOfCopy,
  costOfDigits,
  gather,
  isList,
  isMember,
  type Known,
  RecordValue,
  type Scalar,
  Unknown,
  type Value,
} from "./value.ts";

/** All that changes during one decision. */
export class Frame extends Budget {
  inputs: Value = Unknown.NULL;
  readonly evidence: Json | undefined;
  /** In the order of the extension's `formulas`. */
  readonly formulas: Value[] = [];
  /** The outermost is first. */
  readonly variables: Value[] = [];

  constructor(evidence?: Json, work?: number) {
    super(work);
    this.evidence = evidence;
  }

  /** For telling a decision that has been made, which must not fail for want of work. */
  unlimited(): Frame {
    const copy = new Frame(this.evidence, Number.POSITIVE_INFINITY);
    copy.inputs = this.inputs;
    for (const value of this.formulas) copy.formulas.push(value);
    return copy;
  }
}

export type Evaluate = (frame: Frame) => Value;
export type EvaluateTest = (subject: Value, frame: Frame) => boolean | Unknown;

type Node<Kind extends Checked["kind"]> = Checked & { readonly kind: Kind };
type Select = (value: Value, budget: Budget) => Value;

const NO_POWER = Unknown.because("an exponent is not a whole number");
const NO_SUCH_DATE = Unknown.because("a date would have part of a day, or lie outside the years 0000 to 9999");
/** Division is done in `bigint`, which takes about as long as this many other operations. */
const DIVISION_COST = 50;
const DATE_COST = 10;

const HOLDS: Readonly<Record<ComparisonOperator, (order: number) => boolean>> = {
  "=": (order) => order === 0,
  "!=": (order) => order !== 0,
  "<": (order) => order < 0,
  "<=": (order) => order <= 0,
  ">": (order) => order > 0,
  ">=": (order) => order >= 0,
};

function calculate(operator: ArithmeticOperator, a: Decimal, b: Decimal, budget: Budget): Value {
  budget.spend(costOfDigits(a) + costOfDigits(b));
  switch (operator) {
    case "+":
      return a.plus(b);
    case "-":
      return a.minus(b);
    case "*":
      return a.times(b);
    case "/":
      budget.spend(DIVISION_COST);
      return a.dividedBy(b) ?? DIVIDES_BY_ZERO;
    case "**": {
      const power = a.power(b.abs());
      if (power === undefined) return NO_POWER;
      budget.spend(DIVISION_COST + costOf(power));
      return b.sign < 0 ? (Decimal.ONE.dividedBy(power) ?? DIVIDES_BY_ZERO) : power;
    }
  }
}

function compare(operator: ComparisonOperator, a: Value, b: Value, budget: Budget): boolean | Unknown {
  if (a instanceof Unknown) return a.with(b);
  if (b instanceof Unknown) return b.with();
  if (operator === "=" || operator === "!=") {
    const equal = areEqual(a, b, budget);
    return operator === "=" || equal instanceof Unknown ? equal : !equal;
  }
  budget.spend(costOf(a as Scalar) + costOf(b as Scalar) - 2);
  return HOLDS[operator](compareScalars(a as Scalar, b as Scalar));
}

/** Short arrays are made for every call, and one that is made whole costs a fraction of one that grows. */
function evaluateAll(parts: readonly Evaluate[], frame: Frame): Value[] {
  if (parts.length === 1) return [(parts[0] as Evaluate)(frame)];
  if (parts.length === 2) return [(parts[0] as Evaluate)(frame), (parts[1] as Evaluate)(frame)];
  return parts.map((part) => part(frame));
}

function isMissing(value: Value): boolean | Unknown {
  return value instanceof Unknown ? value.isMissing || value : false;
}

/** Records of one origin share their names, so the last position is nearly always right again. */
function memberSelector(name: string): (record: Value) => Value {
  let names: readonly string[] | undefined;
  let position = -1;
  return (record) => {
    if (!(record instanceof RecordValue)) return (record as Unknown).member(name);
    if (record.names !== names) {
      names = record.names;
      position = names.indexOf(name);
    }
    return record.values[position] as Value;
  };
}

/**
 * Turns checked formulas into closures. A closure trusts the types that the checker found, and only has to look
 * out for `Unknown`. Work is charged where it can repeat: a loop pays for its body's nodes at each item.
 */
export class Compiler {
  readonly dialect: Dialect;
  /** Nodes compiled so far. What it grows by is the cost of what was compiled. */
  nodes = 0;
  private readonly positions: ReadonlyMap<string, number>;
  /** How many variables enclose the node in hand. */
  private depth = 0;

  /** `positions` says where `Frame.formulas` holds each formula. */
  constructor(dialect: Dialect, positions: ReadonlyMap<string, number> = new Map()) {
    this.dialect = dialect;
    this.positions = positions;
  }

  expression(node: Checked): Evaluate {
    this.nodes++;
    switch (node.kind) {
      case "literal": {
        const value = node.value ?? Unknown.NULL;
        return () => value;
      }
      case "evidence":
        return this.evidence(node.id);
      case "input":
        return this.input(node.pointer);
      case "formula": {
        const position = this.positions.get(node.name) as number;
        return (frame) => frame.formulas[position] as Value;
      }
      case "variable": {
        const position = this.depth - 1 - node.outward;
        return (frame) => frame.variables[position] as Value;
      }
      case "list":
        return this.values(node.items);
      case "record": {
        const names = node.members.map(({ name }) => name);
        const values = this.within(() => this.values(node.members.map(({ value }) => value)));
        return (frame) => new RecordValue(names, values(frame));
      }
      case "path": {
        const of = this.expression(node.of);
        const select = this.selector(node.of.type, node.name).select;
        return (frame) => select(of(frame), frame);
      }
      case "negate":
        return this.unary(node.operand, (value) => (value as Decimal).negated());
      case "not":
        return this.unary(node.operand, (value) => !value);
      case "missing": {
        const operand = this.expression(node.operand);
        return (frame) => isMissing(operand(frame));
      }
      case "arithmetic":
        return this.arithmetic(node);
      case "compare": {
        const { operator } = node;
        const left = this.expression(node.left);
        const right = this.expression(node.right);
        return (frame) => compare(operator, left(frame), right(frame), frame);
      }
      case "and":
      case "or":
        return this.junction(node);
      case "in": {
        const operand = this.expression(node.operand);
        const passes = this.tests(node.tests);
        return (frame) => passes(operand(frame), frame);
      }
      case "if":
        return this.conditional(node);
      case "some":
      case "every":
        return this.quantifier(node);
      case "for":
        return this.mapping(node);
      case "filter":
        return this.filter(node);
      case "index":
        return this.index(node);
      case "call":
        return this.call(node);
      case "table":
        return compileTable(node.table, this);
    }
  }

  /** Whether a value passes any of the tests. For a missing value, only a `null` test has an answer. */
  tests(tests: readonly Test<Checked>[]): EvaluateTest {
    const texts = tests.flatMap((test) => {
      const isPlain = test.kind === "compare" && test.operator === "=" && test.value.kind === "literal";
      return isPlain && typeof test.value.value === "string" ? [test.value.value] : [];
    });
    if (texts.length === tests.length) {
      const listed = new Set(texts);
      return (subject) => (subject instanceof Unknown ? subject.with() : listed.has(subject as string));
    }
    const alternatives = tests.map((test) => this.test(test));
    if (alternatives.length === 1) return alternatives[0] as EvaluateTest;
    return (subject, frame) => {
      let unknown: Unknown | undefined;
      for (const alternative of alternatives) {
        const result = alternative(subject, frame);
        if (result === true) return true;
        unknown = gather(unknown, result);
      }
      return unknown ?? false;
    };
  }

  private test(test: Test<Checked>): EvaluateTest {
    this.nodes++;
    switch (test.kind) {
      case "null":
        return isMissing;
      case "compare": {
        const { operator } = test;
        const value = this.expression(test.value);
        return (subject, frame) => compare(operator, subject, value(frame), frame);
      }
      case "range": {
        const low = this.expression(test.low);
        const high = this.expression(test.high);
        return (subject, frame) => {
          const above = compare(test.includesLow ? ">=" : ">", subject, low(frame), frame);
          const below = compare(test.includesHigh ? "<=" : "<", subject, high(frame), frame);
          return gather(gather(undefined, above), below) ?? (above && below);
        };
      }
      case "member": {
        const list = this.expression(test.list);
        return (subject, frame) => {
          const items = list(frame);
          return gather(gather(undefined, subject), items) ?? isMember(subject as Known, items as Value[], frame);
        };
      }
      case "condition": {
        const position = this.depth;
        const condition = this.within(() => this.expression(test.condition));
        return (subject, frame) => {
          frame.variables[position] = subject;
          const result = condition(frame);
          return result instanceof Unknown ? result.with() : result === true;
        };
      }
    }
  }

  /** The checker counts a record and an index as a variable too, though nothing can read it. */
  private within<T>(compile: () => T): T {
    this.depth++;
    const compiled = compile();
    this.depth--;
    return compiled;
  }

  /** What is evaluated for each item of a list, where its variable is kept, and what one turn costs. */
  private loopBody(node: Checked): { body: Evaluate; position: number; cost: number } {
    const before = this.nodes;
    const body = this.within(() => this.expression(node));
    return { body, position: this.depth, cost: this.nodes - before };
  }

  private input(pointer: string): Evaluate {
    const selectors = tokensOf(pointer).map(memberSelector);
    return ({ inputs }) => {
      let value = inputs;
      for (let index = 0; index < selectors.length; index++)
        value = (selectors[index] as (record: Value) => Value)(value);
      return value;
    };
  }

  private evidence(id: string): Evaluate {
    const unknown = Unknown.lacking(id);
    return ({ evidence }) => {
      const state = member(evidence, id);
      return state === "present" || (state === "absent" ? false : unknown);
    };
  }

  private values(nodes: readonly Checked[]): (frame: Frame) => Value[] {
    // Made once, so that a loop does not pay for a list of constants at each item.
    const constants = nodes.flatMap((node) => (node.kind === "literal" ? [node.value ?? Unknown.NULL] : []));
    if (constants.length === nodes.length) return () => constants;
    const parts = nodes.map((node) => this.expression(node));
    return (frame) => {
      frame.spend((parts.length + 1) * ITEM_COST);
      return evaluateAll(parts, frame);
    };
  }

  private unary(node: Checked, apply: (value: Known) => Value): Evaluate {
    const operand = this.expression(node);
    return (frame) => {
      const value = operand(frame);
      return value instanceof Unknown ? value.with() : apply(value);
    };
  }

  private binary(a: Checked, b: Checked, apply: (a: never, b: never, budget: Budget) => Value): Evaluate {
    const left = this.expression(a);
    const right = this.expression(b);
    return (frame) => {
      const first = left(frame);
      const second = right(frame);
      if (first instanceof Unknown) return first.with(second);
      return second instanceof Unknown ? second.with() : apply(first as never, second as never, frame);
    };
  }

  /** How to take a member of a value of this type, and whether that gives a list. */
  private selector(type: Type, name: string): { select: Select; givesList: boolean } {
    if (type.kind === "record") {
      return { select: memberSelector(name), givesList: type.members.get(name)?.kind === "list" };
    }
    if (type.kind !== "list") {
      const part = name as "year" | "month" | "day";
      const select: Select = (value) =>
        value instanceof Unknown ? value.with() : Decimal.integer(dateOf(value as Moment)[part]);
      return { select, givesList: false };
    }
    const inner = this.selector(itemOf(type), name);
    const flattens = inner.givesList && this.dialect === "jpack";
    const select: Select = (list, budget) => {
      if (!isList(list)) return (list as Unknown).with();
      budget.spend(list.length * ITEM_COST);
      const members = new Array<Value>(list.length);
      for (let index = 0; index < list.length; index++) members[index] = inner.select(list[index] as Value, budget);
      return flattens ? joined(members, budget) : members;
    };
    return { select, givesList: true };
  }

  private arithmetic({ operator, left, right, type }: Node<"arithmetic">): Evaluate {
    if (type.kind === "number") {
      const first = this.expression(left);
      const second = this.expression(right);
      const exact: Evaluate = (frame) => {
        const a = first(frame);
        const b = second(frame);
        if (a instanceof Decimal && b instanceof Decimal) return calculate(operator, a, b, frame);
        return gather(gather(undefined, a), b) as Unknown;
      };
      if (this.dialect === "jpack") return exact;
      return (frame) => {
        const result = exact(frame);
        return result instanceof Decimal ? inDialect(result, "dmn") : result;
      };
    }
    if (type.kind === "text") {
      return this.binary(left, right, (a: string, b: string, budget) => {
        budget.spend(ITEM_COST + costOfCopy(a) + costOfCopy(b));
        return a + b;
      });
    }
    const [moment, duration] = left.type.kind === "duration" ? [right, left] : [left, right];
    return this.binary(moment, duration, (from: Moment, by: Duration, budget) => {
      budget.spend(DATE_COST);
      return from.plus(operator === "-" ? by.negated() : by) ?? NO_SUCH_DATE;
    });
  }

  private junction(node: Node<"and" | "or">): Evaluate {
    const parts = node.parts.map((part) => this.expression(part));
    const deciding = node.kind === "or";
    return (frame) => {
      let unknown: Unknown | undefined;
      for (let index = 0; index < parts.length; index++) {
        const value = (parts[index] as Evaluate)(frame);
        if (value === deciding) return deciding;
        unknown = gather(unknown, value);
      }
      return unknown ?? !deciding;
    };
  }

  private conditional(node: Node<"if">): Evaluate {
    const test = this.expression(node.test);
    const whenTrue = this.expression(node.whenTrue);
    const whenFalse = this.expression(node.whenFalse);
    return (frame) => {
      const holds = test(frame);
      if (holds instanceof Unknown) return holds.with();
      return holds ? whenTrue(frame) : whenFalse(frame);
    };
  }

  private quantifier(node: Node<"some" | "every" | "for">): Evaluate {
    const list = this.expression(node.list);
    const { body, position, cost } = this.loopBody(node.body);
    const deciding = node.kind === "some";
    return (frame) => {
      const items = list(frame);
      if (!isList(items)) return (items as Unknown).with();
      let unknown: Unknown | undefined;
      for (const item of items) {
        frame.spend(cost);
        frame.variables[position] = item;
        const value = body(frame);
        if (value === deciding) return deciding;
        unknown = gather(unknown, value);
      }
      return unknown ?? !deciding;
    };
  }

  private mapping(node: Node<"some" | "every" | "for">): Evaluate {
    const list = this.expression(node.list);
    const { body, position, cost } = this.loopBody(node.body);
    return (frame) => {
      const items = list(frame);
      if (!isList(items)) return (items as Unknown).with();
      frame.spend(items.length * (cost + ITEM_COST));
      const results: Value[] = [];
      for (const item of items) {
        frame.variables[position] = item;
        results.push(body(frame));
      }
      return node.flattens ? joined(results, frame) : results;
    };
  }

  private filter(node: Node<"filter">): Evaluate {
    const list = this.expression(node.list);
    const { body, position, cost } = this.loopBody(node.test);
    return (frame) => {
      const items = list(frame);
      if (!isList(items)) return (items as Unknown).with();
      frame.spend(items.length * cost);
      const kept: Value[] = [];
      let unknown: Unknown | undefined;
      for (const item of items) {
        frame.variables[position] = item;
        const holds = body(frame);
        if (holds === true) kept.push(item);
        else unknown = gather(unknown, holds);
      }
      frame.spend(kept.length * ITEM_COST);
      return unknown ?? kept;
    };
  }

  private index(node: Node<"index">): Evaluate {
    const list = this.expression(node.list);
    const position = this.within(() => this.expression(node.position));
    return (frame) => {
      const items = list(frame);
      const wanted = position(frame);
      const unknown = gather(gather(undefined, items), wanted);
      if (unknown) return unknown;
      frame.spend(costOf(wanted as Decimal));
      const at = (wanted as Decimal).toInteger() ?? 0;
      return (at === 0 ? undefined : (items as Value[]).at(at > 0 ? at - 1 : at)) ?? OUT_OF_RANGE;
    };
  }

  private call(node: Node<"call">): Evaluate {
    const { apply } = signatureFor(node.name, node.operands.length) as Signature;
    const operands = node.operands.map((operand) => this.expression(operand));
    const { dialect } = this;
    return (frame) => {
      const values = evaluateAll(operands, frame);
      let unknown: Unknown | undefined;
      for (let index = 0; index < values.length; index++) {
        const value = values[index] as Value;
        if (value instanceof Unknown) unknown = gather(unknown, value);
        else frame.spend(costOf(value));
      }
      return unknown ?? apply(values as never, frame, dialect);
    };
  }
}
