import type { Dialect } from "./parser.ts";
import { type Cell, type Checked, operandsOfTest, type Test } from "./syntax.ts";
import type { Bound, ColumnType, Constant, Interval, OutputCell, PlainTest, TestCell } from "./table.ts";
import type { Type } from "./type.ts";

/** The body of a formula that has been checked. */
export type FormulaBodies = (name: string) => Checked | undefined;

export interface CellContext {
  readonly dialect: Dialect;
  readonly testsNull: boolean;
  readonly bodyOf: FormulaBodies;
}

const EVERYTHING: PlainTest = { negated: true, values: [], intervals: [] };

export function columnTypeOf(type: Type): ColumnType {
  if (type.kind === "number") return type.isInteger ? "integer" : "decimal";
  const { kind } = type;
  return kind === "text" || kind === "boolean" || kind === "date" || kind === "date-time" ? kind : "other";
}

export function testsNull(cell: Cell<Checked>): boolean {
  return cell.kind === "tests" && cell.tests.some(({ kind }) => kind === "null");
}

function literalOf(node: Checked | undefined): Constant | undefined {
  if (node?.kind !== "literal" || node.value === null) return undefined;
  return typeof node.value === "boolean" ? node.value : String(node.value);
}

function named(node: Checked, bodyOf: FormulaBodies): Checked | undefined {
  return node.kind === "formula" ? bodyOf(node.name) : node;
}

/** The values and intervals of one test, if it holds only constants. */
function partsOf(test: Test<Checked>, bodyOf: FormulaBodies): (Constant | Interval)[] | undefined {
  const constants = operandsOfTest(test).map((operand) => literalOf(named(operand, bodyOf)));
  const bound = (at: number, inclusive: boolean): Bound => ({ value: String(constants[at]), inclusive });
  if (test.kind === "member") {
    const list = named(test.list, bodyOf);
    const items = list?.kind === "list" ? list.items.map(literalOf) : [undefined];
    return items.every((item) => item !== undefined) ? items : undefined;
  }
  if (test.kind === "condition" || !constants.every((constant) => constant !== undefined)) return undefined;
  if (test.kind === "null") return [];
  if (test.kind === "range") return [{ low: bound(0, test.includesLow), high: bound(1, test.includesHigh) }];
  if (test.operator === "=") return constants;
  if (test.operator === "!=") return undefined;
  const end = bound(0, test.operator.endsWith("="));
  return [test.operator.startsWith("<") ? { high: end } : { low: end }];
}

function plainOf(cell: Cell<Checked>, bodyOf: FormulaBodies): PlainTest | undefined {
  if (cell.kind === "any") return EVERYTHING;
  const [only] = cell.tests;
  const isInequality = cell.tests.length === 1 && only?.kind === "compare" && only.operator === "!=";
  const tests = isInequality ? [{ ...only, operator: "=" } as const] : cell.tests;
  const values: Constant[] = [];
  const intervals: Interval[] = [];
  for (const test of tests) {
    const parts = partsOf(test, bodyOf);
    if (parts === undefined) return undefined;
    for (const part of parts) {
      if (typeof part === "object") intervals.push(part);
      else values.push(part);
    }
  }
  return { negated: cell.negated !== isInequality, values, intervals };
}

function whenMissing(cell: Cell<Checked>, plain: PlainTest | undefined, context: CellContext): TestCell["whenMissing"] {
  if (cell.kind === "any") return "true";
  if (testsNull(cell)) return cell.negated ? "false" : "true";
  if (context.dialect === "jpack") return context.testsNull ? "false" : "unknown";
  // In DMN null differs from every literal. It has no order, and engines disagree on `not(< 5)`.
  if (plain === undefined) return "unknown";
  if (plain.intervals.length === 0) return plain.negated ? "true" : "false";
  return context.testsNull && !plain.negated ? "false" : "unknown";
}

export function testCellOf(text: string, tests: Cell<Checked>, context: CellContext): TestCell {
  const plain = plainOf(tests, context.bodyOf);
  const isAnything = tests.kind === "any";
  return { text, tests, isAnything, ...(plain && { plain }), whenMissing: whenMissing(tests, plain, context) };
}

export function outputCellOf(text: string, expression: Checked): OutputCell {
  return { text, expression, ...(expression.kind === "literal" && { constant: literalOf(expression) ?? null }) };
}
