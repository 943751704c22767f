// What can be told of a formula from its syntax alone.

import { Decimal } from "../../formula/decimal.ts";
import type { FactsExtension, Input } from "../../formula/extension.ts";
import { isFeelScale } from "../../formula/functions.ts";
import { type Cell, type Checked, operandsOfTest, partsOf, type Test } from "../../formula/syntax.ts";
import type { Table } from "../../formula/table.ts";
import { spellName, spellScalar } from "../../formula/table-words.ts";
import { tokensOf } from "../../json/pointer.ts";
import { Budget } from "../logic/budget.ts";
import { Scale } from "../values/scale.ts";

/** An expression inside another, which `binds` a variable around it or not. */
export interface Part {
  readonly node: Checked;
  readonly binds: boolean;
}

function partsOfTest(test: Test<Checked>): Part[] {
  return operandsOfTest(test).map((node) => ({ node, binds: test.kind === "condition" }));
}

/** The checker counts a record and an index as binding too, though nothing can read what they bind. */
export function boundParts(node: Checked): Part[] {
  const free = (part: Checked): Part => ({ node: part, binds: false });
  switch (node.kind) {
    case "in":
      return [free(node.operand), ...node.tests.flatMap(partsOfTest)];
    case "table": {
      const { columns, rows, fallback = [] } = node.table;
      const cells = new Set(rows.flatMap(({ tests }) => tests.map((cell) => cell.tests)));
      const expressions = [...columns, ...rows.flatMap(({ values }) => values), ...fallback];
      const tests = [...cells].flatMap((cell) => (cell.kind === "any" ? [] : cell.tests));
      return [...expressions.map(({ expression }) => free(expression)), ...tests.flatMap(partsOfTest)];
    }
    case "record":
      return partsOf(node).map((part) => ({ node: part, binds: true }));
    case "some":
    case "every":
    case "for":
    case "filter":
    case "index":
      return partsOf(node).map((part, index) => ({ node: part, binds: index === 1 }));
    default:
      return partsOf(node).map(free);
  }
}

const outwards = new WeakMap<Checked, readonly number[]>();

/** How far out lie the variables that an expression reads and does not bind itself. */
export function variablesIn(node: Checked): readonly number[] {
  if (node.kind === "variable") return [node.outward];
  let found = outwards.get(node);
  if (!found) {
    const all = boundParts(node).flatMap(({ node: part, binds }) =>
      variablesIn(part).map((out) => out - Number(binds)),
    );
    found = [...new Set(all)].filter((outward) => outward >= 0);
    outwards.set(node, found);
  }
  return found;
}

type Spell = (node: Checked) => string;

function spellTest(test: Test<Checked>, spell: Spell): string {
  switch (test.kind) {
    case "compare":
      return `${test.operator === "=" ? "" : `${test.operator} `}${spell(test.value)}`;
    case "range":
      return `${test.includesLow ? "[" : "("}${spell(test.low)}..${spell(test.high)}${test.includesHigh ? "]" : ")"}`;
    case "null":
      return "null";
    case "member":
      return spell(test.list);
    case "condition":
      return spell(test.condition);
  }
}

function spellCell(cell: Cell<Checked>, spell: Spell): string {
  if (cell.kind === "any") return "-";
  const tests = cell.tests.map((test) => spellTest(test, spell)).join(", ");
  return cell.negated ? `not(${tests})` : tests;
}

function spellTable({ hitPolicy, columns, outputs, rows, order, fallback }: Table, spell: Spell): string {
  const expressions = (cells: readonly { expression: Checked }[] = []): string[] =>
    cells.map((cell) => spell(cell.expression));
  const lines = rows.map(({ tests, values }) => [
    tests.map((cell) => spellCell(cell.tests, spell)),
    expressions(values),
  ]);
  return `table(${JSON.stringify([hitPolicy, expressions(columns), outputs, lines, order, expressions(fallback)])})`;
}

const COMPOUND = new Set([
  "arithmetic",
  "compare",
  "and",
  "or",
  "in",
  "if",
  "some",
  "every",
  "for",
  "missing",
  "negate",
]);

/** An expression as text, which is the same only for the same expression. `instead` may spell some parts itself. */
export function spelt(root: Checked, instead: (node: Checked) => string | undefined = () => undefined): string {
  const whole: Spell = (node) => instead(node) ?? own(node);
  const part: Spell = (node) => instead(node) ?? (COMPOUND.has(node.kind) ? `(${own(node)})` : own(node));
  const own: Spell = (node) => {
    switch (node.kind) {
      case "literal":
        return spellScalar(node.value);
      case "evidence":
        return `evidence:${node.id}`;
      case "input":
        return tokensOf(node.pointer).map(spellName).join(".");
      case "formula":
        return spellName(node.name);
      case "variable":
        return node.name;
      case "list":
        return `[${node.items.map(whole).join(", ")}]`;
      case "record":
        return `{${node.members.map(({ name, value }) => `${JSON.stringify(name)}: ${whole(value)}`).join(", ")}}`;
      case "path":
        return `${part(node.of)}.${spellName(node.name)}`;
      case "negate":
        return `-${part(node.operand)}`;
      case "not":
        return `not(${whole(node.operand)})`;
      case "missing":
        return `${part(node.operand)} = null`;
      case "arithmetic":
      case "compare":
        return `${part(node.left)} ${node.operator} ${part(node.right)}`;
      case "and":
      case "or":
        return node.parts.map(part).join(` ${node.kind} `);
      case "in":
        return `${part(node.operand)} in (${node.tests.map((test) => spellTest(test, part)).join(", ")})`;
      case "if":
        return `if ${whole(node.test)} then ${part(node.whenTrue)} else ${part(node.whenFalse)}`;
      case "some":
      case "every":
        return `${node.kind} ${node.variable} in ${part(node.list)} satisfies ${whole(node.body)}`;
      case "for":
        return `for ${node.variable} in ${part(node.list)}${node.flattens ? "," : " return"} ${whole(node.body)}`;
      case "filter":
        return `${part(node.list)}[${whole(node.test)}]`;
      case "index":
        return `${part(node.list)}[${whole(node.position)}]`;
      case "call":
        return `${node.name}(${node.operands.map(whole).join(", ")})`;
      case "table":
        return spellTable(node.table, part);
    }
  };
  return own(root);
}

/** The functions that have an answer for all known arguments. Any other, a new one included, may have none. */
const TOTAL_FUNCTIONS = new Set([
  ...["count", "flatten", "distinct values", "list contains", "abs", "years", "months", "days", "minutes"],
  ...["string length", "upper case", "lower case", "starts with", "ends with", "contains", "glob"],
]);
const ROUNDING_FUNCTIONS = new Set(["floor", "ceiling", "decimal", "round half up"]);

function literalNumber(node: Checked | undefined): Decimal | undefined {
  return node?.kind === "literal" && node.value instanceof Decimal ? node.value : undefined;
}

function callCanFail({ name, operands }: Checked & { kind: "call" }, dialect: string): boolean {
  const [first, second] = operands;
  const hasItems = first?.kind === "list" && first.items.length > 0;
  if (name === "min" || name === "max" || name === "mean") return !hasItems;
  if (name === "sum") return dialect === "dmn" && !hasItems;
  if (name === "modulo") return !literalNumber(second)?.sign;
  if (name === "split") return second?.kind !== "literal" || !second.value;
  if (name === "date") return second !== undefined || first?.type.kind === "text";
  if (ROUNDING_FUNCTIONS.has(name)) {
    const scale = second === undefined ? 0 : literalNumber(second)?.toInteger();
    return scale === undefined || (dialect === "dmn" && !isFeelScale(scale));
  }
  return !TOTAL_FUNCTIONS.has(name);
}

/** Whether one operation can lack an answer though its operands are known. A date that leaves the calendar is remote. */
export function failureOf(node: Checked, dialect: string): "never" | "remote" | "possible" {
  const possibleIf = (canFail: boolean): "never" | "possible" => (canFail ? "possible" : "never");
  if (node.kind === "call") return possibleIf(callCanFail(node, dialect));
  if (node.kind !== "arithmetic") return possibleIf(node.kind === "index" || node.kind === "table");
  if (node.type.kind === "date" || node.type.kind === "date-time") return "remote";
  const right = literalNumber(node.right);
  if (node.operator === "**") return possibleIf(!right?.isInteger() || right.sign < 0);
  return possibleIf(node.operator === "/" && !right?.sign);
}

function admitsNoNegative({ type, domain }: Input): boolean {
  if (type !== "integer" && type !== "decimal") return false;
  return new Scale(type, [Decimal.ZERO], [domain], new Budget()).where("<", Decimal.ZERO).length === 0;
}

/** What is known of the numbers in a value: that none is negative, or else which input it is a part of. */
type Sign = boolean | readonly string[];

const SIGN_KEEPING = new Set(["sum", "min", "max", "mean", "flatten", "distinct values", ...ROUNDING_FUNCTIONS]);
const NEVER_NEGATIVE = new Set(["count", "abs", "string length"]);

/** Tells the expressions that are never negative, such as a sum of prices, so that no gap is sought below zero. */
export class Signs {
  private readonly inputs: ReadonlySet<string>;
  private readonly formulas = new Map<string, Sign>();

  constructor({ inputs, formulas }: FactsExtension) {
    const namesOf = ({ steps }: Input): string => JSON.stringify(steps.filter((step) => step !== null));
    this.inputs = new Set(inputs.filter(admitsNoNegative).map(namesOf));
    for (const { name, body } of formulas) this.formulas.set(name, this.of(body, []));
  }

  isNeverNegative(node: Checked, variables: readonly Sign[] = []): boolean {
    const sign = this.of(node, variables);
    return typeof sign === "boolean" ? sign : this.inputs.has(JSON.stringify(sign));
  }

  private of(node: Checked, variables: readonly Sign[]): Sign {
    const all = (...parts: readonly Checked[]): boolean => parts.every((part) => this.isNeverNegative(part, variables));
    switch (node.kind) {
      case "literal":
        return node.value === null || (literalNumber(node)?.sign ?? -1) >= 0;
      case "input":
        return tokensOf(node.pointer);
      case "formula":
        return this.formulas.get(node.name) ?? false;
      case "variable":
        return variables[node.outward] ?? false;
      case "path": {
        const sign = this.of(node.of, variables);
        return typeof sign === "boolean" ? false : [...sign, node.name];
      }
      case "filter":
      case "index":
        return this.of(node.list, variables);
      case "for":
        return this.of(node.body, [this.of(node.list, variables), ...variables]);
      case "list":
        return all(...node.items);
      case "if":
        return all(node.whenTrue, node.whenFalse);
      case "arithmetic":
        return node.operator !== "-" && all(node.left, node.right);
      case "call":
        return NEVER_NEGATIVE.has(node.name) || (SIGN_KEEPING.has(node.name) && all(...node.operands.slice(0, 1)));
      case "table": {
        const cells = [...node.table.rows.flatMap(({ values }) => values), ...(node.table.fallback ?? [])];
        return cells.every(({ expression }) => all(expression));
      }
      default:
        return false;
    }
  }
}
