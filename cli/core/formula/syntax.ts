import type { Table } from "./table.ts";
import type { Type } from "./type.ts";
import type { Scalar } from "./value.ts";

/** Offsets in the text of one formula or cell, in UTF-16 units. `end` is just past the last. */
export interface Span {
  readonly start: number;
  readonly end: number;
}

export type ArithmeticOperator = "+" | "-" | "*" | "/" | "**";
export type ComparisonOperator = "=" | "!=" | "<" | "<=" | ">" | ">=";

/** One of the alternatives of a cell or of an `in`. A plain value is a comparison by `=`. */
export type Test<E> = Span &
  (
    | { readonly kind: "compare"; readonly operator: ComparisonOperator; readonly value: E }
    | {
        readonly kind: "range";
        readonly low: E;
        readonly high: E;
        readonly includesLow: boolean;
        readonly includesHigh: boolean;
      }
    | { readonly kind: "null" }
    // Only the checker makes this, from a plain value that is a list. A list of constants becomes its items.
    | { readonly kind: "member"; readonly list: E }
    // A condition on `?`, the value under test.
    | { readonly kind: "condition"; readonly condition: E }
  );

/** It holds if one of its tests does, or with `negated` if none does. `-` and a blank cell are `any`. */
export type Cell<E = Expression> =
  { readonly kind: "any" } | { readonly kind: "tests"; readonly negated: boolean; readonly tests: readonly Test<E>[] };

interface Nodes {
  readonly written: Expression;
  readonly checked: Checked;
}

/** The forms that the checker leaves as they are. */
type Form<Stage extends keyof Nodes> =
  // `-5` and `date("2026-03-01")` are literals too.
  | { readonly kind: "literal"; readonly value: Scalar | null }
  // `evidence:receipt`: true if it is present, false if it is absent.
  | { readonly kind: "evidence"; readonly id: string }
  | { readonly kind: "list"; readonly items: readonly Nodes[Stage][] }
  | { readonly kind: "record"; readonly members: readonly { readonly name: string; readonly value: Nodes[Stage] }[] }
  | { readonly kind: "path"; readonly of: Nodes[Stage]; readonly name: string }
  | { readonly kind: "negate" | "not"; readonly operand: Nodes[Stage] }
  | {
      readonly kind: "arithmetic";
      readonly operator: ArithmeticOperator;
      readonly left: Nodes[Stage];
      readonly right: Nodes[Stage];
    }
  | {
      readonly kind: "compare";
      readonly operator: ComparisonOperator;
      readonly left: Nodes[Stage];
      readonly right: Nodes[Stage];
    }
  | { readonly kind: "and" | "or"; readonly parts: readonly Nodes[Stage][] }
  // `between` is an `in` with one range.
  | { readonly kind: "in"; readonly operand: Nodes[Stage]; readonly tests: readonly Test<Nodes[Stage]>[] }
  | {
      readonly kind: "if";
      readonly test: Nodes[Stage];
      readonly whenTrue: Nodes[Stage];
      readonly whenFalse: Nodes[Stage];
    }
  // Several variables make one loop each. `flattens` marks a `for` whose body is the loop of its next variable.
  | {
      readonly kind: "some" | "every" | "for";
      readonly variable: string;
      readonly list: Nodes[Stage];
      readonly body: Nodes[Stage];
      readonly flattens: boolean;
    }
  | { readonly kind: "call"; readonly name: string; readonly operands: readonly Nodes[Stage][] };

/** A formula as it was written. */
export type Expression = Span &
  (
    | Form<"written">
    | { readonly kind: "name"; readonly name: string }
    // A filter or an index: only its type tells.
    | { readonly kind: "brackets"; readonly list: Expression; readonly inside: Expression }
  );

/** A formula whose names are resolved and whose types fit. */
export type Checked = Span & { readonly type: Type } & (
    | Form<"checked">
    // `order.total` is one node, as far as records lead. The pointer may stop at a list or a record.
    | { readonly kind: "input"; readonly pointer: string }
    | { readonly kind: "formula"; readonly name: string }
    // A loop's variable, a filter's item or a cell's `?`. 0 is the innermost of those that enclose it.
    | { readonly kind: "variable"; readonly name: string; readonly outward: number }
    // `x = null`. `x != null` is its `not`.
    | { readonly kind: "missing"; readonly operand: Checked }
    | { readonly kind: "index"; readonly list: Checked; readonly position: Checked }
    | { readonly kind: "filter"; readonly list: Checked; readonly test: Checked }
    // Only ever a whole formula. The spans in it count in the text of each header and cell.
    | { readonly kind: "table"; readonly table: Table }
  );

/** What is wrong with a formula or a cell, and where in its text. */
export class FormulaFault {
  readonly span: Span;
  readonly message: string;
  readonly hint: string | undefined;

  constructor({ start, end }: Span, message: string, hint?: string) {
    this.span = { start, end };
    this.message = message;
    this.hint = hint;
  }
}

/** The result of `read`, or the fault that it throws. */
export function orFault<T>(read: () => T): T | FormulaFault {
  try {
    return read();
  } catch (error) {
    if (error instanceof FormulaFault) return error;
    throw error;
  }
}

export function operandsOfTest<E>(test: Test<E>): readonly E[] {
  switch (test.kind) {
    case "compare":
      return [test.value];
    case "range":
      return [test.low, test.high];
    case "null":
      return [];
    case "member":
      return [test.list];
    case "condition":
      return [test.condition];
  }
}

export function operandsOfCell<E>(cell: Cell<E>): readonly E[] {
  return cell.kind === "any" ? [] : cell.tests.flatMap(operandsOfTest);
}

function partsOfTable({ columns, rows, fallback = [] }: Table): Checked[] {
  const cells = new Set(rows.flatMap(({ tests }) => tests));
  const outputs = new Set([...rows.flatMap(({ values }) => values), ...fallback]);
  return [
    ...columns.map(({ expression }) => expression),
    ...[...cells].flatMap(({ tests }) => operandsOfCell(tests)),
    ...[...outputs].map(({ expression }) => expression),
  ];
}

/** The expressions directly inside one, left to right. */
export function partsOf(node: Checked): readonly Checked[] {
  switch (node.kind) {
    case "literal":
    case "evidence":
    case "input":
    case "formula":
    case "variable":
      return [];
    case "list":
      return node.items;
    case "record":
      return node.members.map(({ value }) => value);
    case "path":
      return [node.of];
    case "negate":
    case "not":
    case "missing":
      return [node.operand];
    case "arithmetic":
    case "compare":
      return [node.left, node.right];
    case "and":
    case "or":
      return node.parts;
    case "in":
      return [node.operand, ...node.tests.flatMap(operandsOfTest)];
    case "if":
      return [node.test, node.whenTrue, node.whenFalse];
    case "some":
    case "every":
    case "for":
      return [node.list, node.body];
    case "call":
      return node.operands;
    case "index":
      return [node.list, node.position];
    case "filter":
      return [node.list, node.test];
    case "table":
      return partsOfTable(node.table);
  }
}
