import { Decimal } from "./decimal.ts";
import type { Checked, Test } from "./syntax.ts";
import type { Column, TestCell } from "./table.ts";
import { CalendarDate, DateTime } from "./time.ts";
import type { Scalar } from "./value.ts";

const ONE_WORD = /^[\p{L}_][\p{L}\p{N}_]*$/u;
const RESERVED = /^(?:and|or|in|between|if|then|else|for|some|every|return|satisfies|true|false|null)$/;
const STANDS_ALONE = ["literal", "list", "input", "formula", "evidence", "path", "call", "index", "filter"];

/** A name as any formula can hold it. */
export function spellName(name: string): string {
  return ONE_WORD.test(name) && !RESERVED.test(name) ? name : `\`${name}\``;
}

export function spellScalar(value: Scalar | null): string {
  if (typeof value === "string") return JSON.stringify(value);
  if (value === null || typeof value === "boolean" || value instanceof Decimal) return String(value);
  if (value instanceof CalendarDate) return `date("${value}")`;
  return `${value instanceof DateTime ? "date and time" : "duration"}("${value}")`;
}

function enclosed(text: string, { kind }: Checked): string {
  if (text.includes("//")) return `(${text}\n)`;
  return STANDS_ALONE.includes(kind) ? text : `(${text})`;
}

/** A column's header, fit to stand on one side of a comparison. */
export function spellSubject({ text, expression }: Column): string {
  return enclosed(text, expression);
}

/** A literal is spelt afresh, since a cell may hold it as a bare word or date. */
function spellOperand(operand: Checked, cell: string): string {
  return operand.kind === "literal"
    ? spellScalar(operand.value)
    : enclosed(cell.slice(operand.start, operand.end), operand);
}

export function spellTest(test: Test<Checked>, cell: string): string {
  switch (test.kind) {
    case "compare":
      return `${test.operator === "=" ? "" : `${test.operator} `}${spellOperand(test.value, cell)}`;
    case "range": {
      const ends = `${spellOperand(test.low, cell)}..${spellOperand(test.high, cell)}`;
      return `${test.includesLow ? "[" : "("}${ends}${test.includesHigh ? "]" : ")"}`;
    }
    case "null":
      return "null";
    case "member":
      return spellOperand(test.list, cell);
    case "condition":
      return cell.slice(test.start, test.end);
  }
}

/** The formula that is true when one of these tests of a cell is, as in `age <= window`. */
export function spellTests(column: Column, { text }: TestCell, tests: readonly Test<Checked>[]): string {
  const subject = spellSubject(column);
  const [only] = tests.length === 1 ? tests : [];
  if (only?.kind === "compare") return `${subject} ${only.operator} ${spellOperand(only.value, text)}`;
  const spelt = tests.map((test) => spellTest(test, text)).join(", ");
  return only?.kind === "range" || only?.kind === "member" ? `${subject} in ${spelt}` : `${subject} in (${spelt})`;
}
