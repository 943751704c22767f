import { Decimal } from "../../formula/decimal.ts";
import type { Checked, ComparisonOperator, Span, Test } from "../../formula/syntax.ts";
import { spellScalar } from "../../formula/table-words.ts";
import { CalendarDate, DateTime, Duration } from "../../formula/time.ts";
import type { Scalar } from "../../formula/value.ts";
import { FINEST_PLACES } from "./edits.ts";

/** One change to a formula, to a part of one, or to a cell's tests. It keeps every type as it is. */
export interface FormulaEdit<T> {
  readonly kind:
    | "bound-moved"
    | "constant-changed"
    | "operator-reversed"
    | "operator-changed"
    | "condition-dropped"
    | "in-item-dropped";
  /** The part that changes, in the text. */
  readonly span: Span;
  /** What it becomes, unless it is dropped. */
  readonly becomes?: string;
  readonly result: T;
}

/** The strict or non-strict partner, and the complement. */
const REVERSALS: Readonly<Record<ComparisonOperator, readonly ComparisonOperator[]>> = {
  "=": ["!="],
  "!=": ["="],
  "<": ["<=", ">="],
  "<=": ["<", ">"],
  ">": [">=", "<="],
  ">=": [">", "<"],
};
/** None of these turns a whole number into a fraction. */
const OTHER_ARITHMETIC = { "+": "-", "-": "+", "*": "+", "/": "*", "**": "*" } as const;
const OTHER_FUNCTIONS = new Map([
  ["min", "max"],
  ["max", "min"],
  ["floor", "ceiling"],
  ["ceiling", "floor"],
]);
const DAY = 86_400;

function neighboursOf(value: Scalar | null): (Scalar | undefined)[] {
  if (typeof value === "boolean") return [!value];
  return [-1, 1].map((step) => {
    if (value instanceof Decimal) {
      const places = Math.min(FINEST_PLACES, value.toString().split(".")[1]?.length ?? 0);
      return value.plus(Decimal.scaled(BigInt(step), places));
    }
    if (value instanceof CalendarDate) return CalendarDate.fromEpochDay(value.epochDay + step);
    if (value instanceof DateTime) return DateTime.at(value.epochSecond + step, value.fraction, value.offset);
    if (!(value instanceof Duration)) return undefined;
    if (value.seconds === 0) return Duration.parse(`P${value.months + step}M`);
    return value.months === 0 && value.seconds % DAY === 0
      ? Duration.parse(`P${value.seconds / DAY + step}D`)
      : undefined;
  });
}

function* wrapped<Part, Whole>(
  edits: Iterable<FormulaEdit<Part>>,
  wrap: (part: Part) => Whole,
): Generator<FormulaEdit<Whole>> {
  for (const edit of edits) yield { ...edit, result: wrap(edit.result) };
}

function* literalEdits(node: Checked, kind: "bound-moved" | "constant-changed"): Generator<FormulaEdit<Checked>> {
  if (node.kind !== "literal") return;
  for (const value of neighboursOf(node.value)) {
    if (value !== undefined) yield { kind, span: node, becomes: spellScalar(value), result: { ...node, value } };
  }
}

/** In a cell only a literal is varied, since the rules made from a table know any other operand by its text. */
function boundEdits(node: Checked, isInCell: boolean): Iterable<FormulaEdit<Checked>> {
  return isInCell || node.kind === "literal" ? literalEdits(node, "bound-moved") : formulaEdits(node);
}

function* testEdits(test: Test<Checked>, isInCell: boolean): Generator<FormulaEdit<Test<Checked>>> {
  if (test.kind === "compare") {
    yield* wrapped(boundEdits(test.value, isInCell), (value) => ({ ...test, value }));
    // A listed value is varied by leaving it out.
    for (const operator of test.operator === "=" ? [] : REVERSALS[test.operator]) {
      yield { kind: "operator-reversed", span: test, becomes: operator, result: { ...test, operator } };
    }
  } else if (test.kind === "range") {
    yield* wrapped(boundEdits(test.low, isInCell), (low) => ({ ...test, low }));
    yield* wrapped(boundEdits(test.high, isInCell), (high) => ({ ...test, high }));
    const flip = (span: Span, wasIncluded: boolean) => ({
      kind: "operator-reversed" as const,
      span,
      becomes: wasIncluded ? "excluded" : "included",
    });
    yield { ...flip(test.low, test.includesLow), result: { ...test, includesLow: !test.includesLow } };
    yield { ...flip(test.high, test.includesHigh), result: { ...test, includesHigh: !test.includesHigh } };
  }
}

export function* testsEdits(
  tests: readonly Test<Checked>[],
  isInCell: boolean,
): Generator<FormulaEdit<readonly Test<Checked>[]>> {
  for (const [index, test] of tests.entries()) {
    if (tests.length > 1 && test.kind !== "null")
      yield { kind: "in-item-dropped", span: test, result: tests.toSpliced(index, 1) };
    yield* wrapped(testEdits(test, isInCell), (edited) => tests.with(index, edited));
  }
}

function* listEdits(
  nodes: readonly Checked[],
  dropped?: FormulaEdit<never>["kind"],
): Generator<FormulaEdit<readonly Checked[]>> {
  for (const [index, node] of nodes.entries()) {
    if (dropped && nodes.length > 1) yield { kind: dropped, span: node, result: nodes.toSpliced(index, 1) };
    yield* wrapped(formulaEdits(node), (edited) => nodes.with(index, edited));
  }
}

function ownEdits(node: Checked): Iterable<FormulaEdit<Checked>> {
  const changed = (becomes: string, result: Checked): FormulaEdit<Checked>[] => [
    { kind: "operator-changed", span: node, becomes, result },
  ];
  if (node.kind === "compare") {
    return REVERSALS[node.operator].map((operator) => ({
      kind: "operator-reversed",
      span: node,
      becomes: operator,
      result: { ...node, operator },
    }));
  }
  if (node.kind === "arithmetic" && node.type.kind === "number") {
    return changed(OTHER_ARITHMETIC[node.operator], { ...node, operator: OTHER_ARITHMETIC[node.operator] });
  }
  if (node.kind === "and" || node.kind === "or") {
    const kind = node.kind === "and" ? "or" : "and";
    return changed(kind, { ...node, kind });
  }
  if (node.kind === "some" || node.kind === "every") {
    const kind = node.kind === "some" ? "every" : "some";
    return changed(kind, { ...node, kind });
  }
  const name = node.kind === "call" ? OTHER_FUNCTIONS.get(node.name) : undefined;
  return node.kind === "call" && name ? changed(name, { ...node, name }) : literalEdits(node, "constant-changed");
}

/** The members of each kind of node that hold one expression. */
const PARTS = ["operand", "of", "left", "right", "test", "whenTrue", "whenFalse", "list", "body", "position"] as const;

export function* formulaEdits(node: Checked): Generator<FormulaEdit<Checked>> {
  yield* ownEdits(node);
  const parts: Partial<Record<(typeof PARTS)[number], Checked>> & Pick<Checked, "kind"> = node;
  for (const name of PARTS) {
    const part = parts[name];
    if (part)
      yield* wrapped(node.kind === "compare" ? boundEdits(part, false) : formulaEdits(part), (edited) => ({
        ...node,
        [name]: edited,
      }));
  }
  if (node.kind === "in") yield* wrapped(testsEdits(node.tests, false), (tests) => ({ ...node, tests }));
  if (node.kind === "list") yield* wrapped(listEdits(node.items, "in-item-dropped"), (items) => ({ ...node, items }));
  if (node.kind === "call") yield* wrapped(listEdits(node.operands), (operands) => ({ ...node, operands }));
  if (node.kind === "and" || node.kind === "or") {
    yield* wrapped(listEdits(node.parts, "condition-dropped"), (edited) => ({ ...node, parts: edited }));
  }
  if (node.kind !== "record") return;
  for (const [index, { name, value }] of node.members.entries()) {
    yield* wrapped(formulaEdits(value), (edited) => ({
      ...node,
      members: node.members.with(index, { name, value: edited }),
    }));
  }
}
