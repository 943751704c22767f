import { quote } from "../diagnostic/text.ts";
import { Decimal } from "./decimal.ts";
import { type Dialect, Parser } from "./parser.ts";
import type { Vocabulary } from "./scanner.ts";
import { type Cell, type Expression, FormulaFault, orFault, type Test } from "./syntax.ts";
import { CalendarDate, DateTime } from "./time.ts";
import type { Type } from "./type.ts";

/** What a cell tests. Our own formats need it to read bare words and dates. */
export interface Column {
  readonly type: Type;
  /** Whether a word is an input or a formula. */
  readonly isName: (word: string) => boolean;
  /** The texts that the column's domain lists. */
  readonly listed?: readonly string[] | undefined;
}

const NEGATION = /not\s*\(/y;
/** Up to the next comma or closing bracket. */
const BARE_WORDS = /[\p{L}\p{N}_][\p{L}\p{N}\p{M}_./:@ -]*(?=[,)]|$)/uy;
const OPERATOR_WORD = /(?:^| )(?:and|or|not|in|between|if)(?: |$)/;
const QUOTED = /"(?:[^"\\]|\\.)*"?|`[^`]*`?/g;
const SEPARATED_DIGITS = /(?<![\d.])\d{1,3}(?:,\d\d)*(?:,\d{3})+(?!\d)/;
/** `1,5` by itself may well be two numbers, but not after a comparison or after points between thousands. */
const DECIMAL_COMMA = /(?=[-\d])(?:(?<=[<>]=?\s*)-?\d+(?:\.\d{3})*|(?<![\d.])\d{1,3}(?:\.\d{3})+),\d+(?![\d.])/;
const TWO_IN_BRACKETS = /^(?:not\(\s*)?\[\s*(-?\d[\d.]*)\s*,\s*(-?\d[\d.]*)\s*\]/;
const DASHED_RANGE =
  /(?=[-\d])(?<=(?:^|[,<>=[]|not\(|^\()\s*)(-?\d+(?:\.\d+)?)\s*[-–]\s*(\d+(?:\.\d+)?)\s*(?=$|[,)\]])/;

/** FEEL gives these a meaning, but never the one that their author had in mind. */
function refuseMisreadings(text: string, column: Column | undefined): void {
  const unquoted = text.replace(QUOTED, (quoted) => "_".repeat(quoted.length));
  const spanOf = ({ index, 0: found }: RegExpExecArray) => ({ start: index, end: index + found.length });
  const separated = SEPARATED_DIGITS.exec(unquoted);
  if (separated) {
    const [digits] = separated;
    const hint = `write ${digits.replaceAll(",", "")}; for several numbers, put a space after each comma`;
    throw new FormulaFault(spanOf(separated), `the comma in ${quote(digits)} would mean "or"`, hint);
  }
  const fraction = DECIMAL_COMMA.exec(unquoted);
  if (fraction) {
    const [digits] = fraction;
    const hint = `write ${digits.replaceAll(".", "").replace(",", ".")}; for several numbers, put a space after each comma`;
    throw new FormulaFault(spanOf(fraction), `the comma in ${quote(digits)} would mean "or"`, hint);
  }
  const pair = TWO_IN_BRACKETS.exec(unquoted);
  if (pair && column?.type.kind === "number") {
    const hint = `for a range, write [${pair[1]}..${pair[2]}]; for the two numbers, leave out the brackets`;
    throw new FormulaFault(spanOf(pair), "two numbers in brackets would be a list, and not a range", hint);
  }
  const dashed = DASHED_RANGE.exec(unquoted);
  if (dashed) {
    const message = `${quote(dashed[0].trimEnd())} would be a subtraction`;
    throw new FormulaFault(spanOf(dashed), message, `for a range, write [${dashed[1]}..${dashed[2]}]`);
  }
}

function bareWord(parser: Parser, { isName, listed }: Column): Test<Expression> | undefined {
  const { scanner } = parser;
  const word = scanner.peek(BARE_WORDS)?.trimEnd();
  if (word === undefined) return undefined;
  const span = scanner.spanOf(word.length);
  const isListed = listed?.includes(word) ?? false;
  if (word === "null" || isName(word) || isName(word.split(".")[0] ?? "")) {
    if (!isListed) return undefined;
    const hint = `write "${word}" for the text, or (${word}) for the value of that name`;
    throw new FormulaFault(span, `${quote(word)} could be a name or a text`, hint);
  }
  if (!isListed && (OPERATOR_WORD.test(word) || Decimal.parse(word))) return undefined;
  scanner.take(word);
  return { kind: "compare", operator: "=", value: { kind: "literal", value: word, ...span }, ...span };
}

function timeReader({ type }: Column): ((text: string) => CalendarDate | DateTime | undefined) | undefined {
  if (type.kind === "date") return CalendarDate.parse;
  return type.kind === "date-time" ? DateTime.parse : undefined;
}

function readCell(text: string, names: Vocabulary, dialect: Dialect, column: Column | undefined): Cell {
  if (["", "-"].includes(text.trim())) return { kind: "any" };
  const own = dialect === "jpack" ? column : undefined;
  if (dialect === "jpack" && own?.type.kind !== "text") refuseMisreadings(text, own);
  const parser = new Parser(text, names, dialect, own && timeReader(own));
  const { scanner } = parser;
  const negation = scanner.peek(NEGATION);
  const negated = negation !== undefined && scanner.take(negation);
  const tests: Test<Expression>[] = [];
  do tests.push((own?.type.kind === "text" && bareWord(parser, own)) || parser.test());
  while (scanner.take(","));
  if (negated) parser.expect(")");
  if (scanner.word === "and") throw scanner.unexpected("`,` or the end", "for two bounds, write a range: [5..10)");
  parser.finish(negated ? "the end" : "`,` or the end");
  return { kind: "tests", negated, tests };
}

/** FEEL unary tests. Under `jpack`, what FEEL would misread is refused, and `column` lets words and dates stand bare. */
export function parseCell(text: string, names: Vocabulary, dialect: Dialect, column?: Column): Cell | FormulaFault {
  return orFault(() => readCell(text, names, dialect, column));
}
