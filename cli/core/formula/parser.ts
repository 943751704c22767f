import { count, quote } from "../diagnostic/text.ts";
import { Decimal } from "./decimal.ts";
import { MOST_NESTING, MOST_WRITTEN_DIGITS } from "./limits.ts";
import { Scanner, Vocabulary } from "./scanner.ts";
import {
  type ArithmeticOperator,
  type ComparisonOperator,
  type Expression,
  FormulaFault,
  orFault,
  type Span,
  type Test,
} from "./syntax.ts";
import { CalendarDate, DateTime, Duration, isFeelTime } from "./time.ts";
import type { Scalar } from "./value.ts";

/** `dmn` reads and computes as FEEL does, in the few places where our own formats are stricter or simpler. */
export type Dialect = "jpack" | "dmn";

const COMPARISONS: readonly ComparisonOperator[] = ["<=", ">=", "!=", "<", ">", "="];
const KEYWORDS = new Set(["and", "or", "in", "between", "then", "else", "return", "satisfies"]);
const CONSTANTS: ReadonlyMap<string, boolean | null> = new Map([
  ["true", true],
  ["false", false],
  ["null", null],
]);
/** The name of a function may have several words, and one of them is `and`. */
const FUNCTION_NAME = /date\s+and\s+time(?=\s*\()|years\s+and\s+months\s+duration(?=\s*\()/y;
const WORDS_BEFORE_CALL = /[a-z]+(?: +(?!(?:and|or|in|between|then|else|return|satisfies)\b)[a-z]+){0,3}(?=\s*\()/y;
const BARE_DATE = /\d{4}-\d\d-\d\d(?:T[\d:]+(?:\.\d+)?(?:Z|[+-]\d\d:\d\d)?)?/y;
const EVIDENCE = /evidence:[a-z][a-z0-9]*(?:-[a-z0-9]+)*/y;
const STARTS_VALUE = /\[\s*[^\s,)\]]/y;
/** The comma of `1,500`, and the same after `<` or `>`. */
const GROUPING_COMMA = /(?<=(?<![\w.])\d{1,3}),\d{3}(?!\d)/y;
const GROUPING_COMMA_IN_BOUND = /(?<=[<>]=? ?-?\d{1,3}),\d{3}(?!\d)/y;

const TIME_LITERALS: ReadonlyMap<string, { parse(text: string): Scalar | undefined; readonly example: string }> =
  new Map([
    ["date", { parse: CalendarDate.parse, example: "2026-03-01" }],
    ["date and time", { parse: DateTime.parse, example: "2026-03-01T09:30:00Z" }],
    ["duration", { parse: Duration.parse, example: "P30D" }],
  ]);

/** What people bring from other languages. */
const HABITS: readonly (readonly [RegExp, string])[] = [
  [/&&?/y, "write `and`"],
  [/\|\|?/y, "write `or`"],
  [/=/y, "equality is a single `=`"],
  [/!/y, "write `not(…)`"],
  [/>/y, "for `<>`, write `!=`"],
  [/%/y, "write `modulo(a, b)` for a remainder, or a fraction such as 0.3 for a percentage"],
  [/[≤≥≠]/y, "write `<=`, `>=` or `!=`"],
  [/[–—−]/y, "write a plain `-`"],
  [/\^/y, "a power is `**`"],
  [/['‘’“”]/y, 'put text between straight double quotes: "…"'],
  [/\?/y, "write `if … then … else …`"],
  [/@/y, 'write `date("…")`, `date and time("…")` or `duration("…")`'],
  [/\.\./y, "a range stands in brackets after `in`, as in `x in [1..5]`"],
  [/(?:AND|OR|And|Or)\b/y, "write it in lower case"],
  [/not\s+in\b/y, "write `not(x in …)`"],
  [/is\b/y, "write `x = null`, or `x != null`"],
  [/instance\s+of/y, "`instance of` is not supported: every value has a declared type"],
  [/,\d{3}\b/y, "write a number without separators"],
];

/** Recursive descent, from the loosest operator to the tightest. Faults are thrown, and returned by `parseExpression`. */
export class Parser {
  readonly scanner: Scanner;
  private readonly dialect: Dialect;
  /** The loop variables and record members that the formula itself names. */
  private readonly ownNames = new Vocabulary();
  private readonly vocabularies: readonly Vocabulary[];
  private readonly readBareDate: ((text: string) => Scalar | undefined) | undefined;
  private nesting = 0;
  /** In the upper end of a range, where `[` may be the closing bracket of `[1..5[`. */
  private isInRange = false;
  private placeholders = 0;

  /** With `readBareDate`, a date may stand without `date("…")` around it. */
  constructor(text: string, names: Vocabulary, dialect: Dialect, readBareDate?: (text: string) => Scalar | undefined) {
    this.readBareDate = readBareDate;
    this.scanner = new Scanner(text, dialect === "jpack");
    this.dialect = dialect;
    this.vocabularies = [names, this.ownNames];
  }

  expression(): Expression {
    return this.nested(() => this.junction("or", () => this.junction("and", () => this.comparison())));
  }

  finish(wanted: string): void {
    if (!this.scanner.isDone) throw this.unexpected(wanted);
  }

  expect(sign: string): void {
    if (!this.scanner.take(sign)) throw this.unexpected(quote(sign));
  }

  /** One alternative of a cell, or of `in (…)`. */
  test(value: () => Expression = () => this.expression()): Test<Expression> {
    const { scanner } = this;
    const start = scanner.at;
    const operator = scanner.takeOneOf(COMPARISONS);
    if (operator) return { kind: "compare", operator, value: this.sum(), ...scanner.since(start) };
    if (this.seesRange()) return this.range();
    const before = this.placeholders;
    const plain = value();
    const span = scanner.since(start);
    if (this.placeholders > before) return { kind: "condition", condition: plain, ...span };
    if (plain.kind === "literal" && plain.value === null) return { kind: "null", ...span };
    return { kind: "compare", operator: "=", value: plain, ...span };
  }

  private nested<T>(read: () => T): T {
    if (++this.nesting > MOST_NESTING) {
      const message = `the formula is nested more than ${MOST_NESTING} deep`;
      throw new FormulaFault(this.scanner.spanOf(1), message, "move a part into a formula of its own");
    }
    const { isInRange } = this;
    this.isInRange = false;
    const result = read();
    this.isInRange = isInRange;
    this.nesting--;
    return result;
  }

  private unexpected(wanted: string, hint?: string): FormulaFault {
    const habit = HABITS.find(([pattern]) => this.scanner.peek(pattern));
    return this.scanner.unexpected(wanted, habit?.[1] ?? hint);
  }

  private expectWord(word: string, hint?: string): void {
    if (!this.scanner.takeWord(word)) throw this.unexpected(quote(word), hint);
  }

  private junction(kind: "and" | "or", part: () => Expression): Expression {
    const start = this.scanner.at;
    const first = part();
    const parts = [first];
    while (this.scanner.takeWord(kind)) parts.push(part());
    return parts.length === 1 ? first : { kind, parts, ...this.scanner.since(start) };
  }

  private comparison(): Expression {
    const { scanner } = this;
    const start = scanner.at;
    const left = this.sum();
    if (scanner.takeWord("in")) return { kind: "in", operand: left, tests: this.tests(), ...scanner.since(start) };
    if (scanner.takeWord("between")) {
      const low = this.sum();
      this.expectWord("and");
      const high = this.sum();
      const ends = { low, high, includesLow: true, includesHigh: true };
      const range: Test<Expression> = { kind: "range", ...ends, ...scanner.since(low.start) };
      return { kind: "in", operand: left, tests: [range], ...scanner.since(start) };
    }
    const operator = scanner.takeOneOf(COMPARISONS);
    if (operator === undefined) return left;
    const right = this.sum();
    if (COMPARISONS.some((sign) => scanner.sees(sign))) {
      throw new FormulaFault(scanner.spanOf(1), "comparisons cannot be chained", "join them with `and`");
    }
    return { kind: "compare", operator, left, right, ...scanner.since(start) };
  }

  private tests(): Test<Expression>[] {
    if (this.seesRange() || !this.scanner.take("(")) return [this.test(() => this.sum())];
    return this.separated(")", () => this.nested(() => this.test()));
  }

  /** Whether the bracket here holds `..` at its own level. Looking ahead keeps the parser from ever going back. */
  private seesRange(): boolean {
    const { text, at } = this.scanner;
    if (text[at] === "]") return true;
    if (text[at] !== "[" && text[at] !== "(") return false;
    let depth = 0;
    for (let next = at; next < text.length; next++) {
      const character = text[next] as string;
      if ("([{".includes(character)) depth++;
      else if (")]}".includes(character) && --depth === 0) return false;
      else if (depth === 1 && character === ",") return false;
      else if (depth === 1 && text.startsWith("..", next)) return true;
      else if (character === '"') {
        for (next++; next < text.length && text[next] !== '"'; next++) if (text[next] === "\\") next++;
      }
    }
    return false;
  }

  private range(): Test<Expression> {
    const { scanner } = this;
    const start = scanner.at;
    const includesLow = scanner.takeOneOf(["[", "(", "]"]) === "[";
    const low = this.nested(() => this.sum());
    if (this.dialect === "jpack" && scanner.sees("...")) {
      throw new FormulaFault(scanner.spanOf(3), "the third dot would be a decimal point", "write two: [1..5]");
    }
    this.expect("..");
    const high = this.nested(() => {
      this.isInRange = true;
      return this.sum();
    });
    const close = scanner.takeOneOf(["]", ")", "["]);
    if (close === undefined) throw this.unexpected("`]` or `)`");
    return { kind: "range", low, high, includesLow, includesHigh: close === "]", ...scanner.since(start) };
  }

  private sum(): Expression {
    return this.chain(["+", "-"], () => this.chain(["*", "/"], () => this.chain(["**"], () => this.signed())));
  }

  /** FEEL groups every operator from the left, `**` included. */
  private chain(operators: readonly ArithmeticOperator[], operand: () => Expression): Expression {
    const { scanner } = this;
    const start = scanner.at;
    let left = operand();
    for (let operator = scanner.takeOneOf(operators); operator; operator = scanner.takeOneOf(operators)) {
      left = { kind: "arithmetic", operator, left, right: operand(), ...scanner.since(start) };
    }
    return left;
  }

  /** In FEEL a sign binds tighter than `**`. */
  private signed(): Expression {
    const start = this.scanner.at;
    if (!this.scanner.take("-")) return this.selection();
    const { isInRange } = this;
    const operand = this.nested(() => {
      this.isInRange = isInRange;
      return this.signed();
    });
    const span = this.scanner.since(start);
    if (operand.kind !== "literal" || !(operand.value instanceof Decimal)) return { kind: "negate", operand, ...span };
    return { kind: "literal", value: operand.value.negated(), ...span };
  }

  private selection(): Expression {
    const { scanner } = this;
    const start = scanner.at;
    let of = this.primary();
    for (;;) {
      if (!scanner.sees("..") && scanner.take(".")) {
        of = { kind: "path", of, name: this.name("a member's name"), ...scanner.since(start) };
      } else if (this.isInRange ? this.seesIndexInRange() : scanner.sees("[")) {
        scanner.take("[");
        const inside = this.expression();
        this.expect("]");
        of = { kind: "brackets", list: of, inside, ...scanner.since(start) };
      } else return of;
    }
  }

  private seesIndexInRange(): boolean {
    const { text, at } = this.scanner;
    return this.scanner.peek(STARTS_VALUE) !== undefined && text[at + 1] !== " ";
  }

  private name(wanted: string): string {
    const quoted = this.scanner.takeQuotedName();
    if (quoted !== undefined) return quoted;
    const found = this.scanner.peekName(this.vocabularies);
    if (found === undefined) throw this.unexpected(wanted);
    this.scanner.moveTo(found.end);
    return found.name;
  }

  /** A name that the formula introduces: its words, up to `in` or a sign. */
  private newName(wanted: string): string {
    const { scanner } = this;
    const words: string[] = [];
    for (let { word } = scanner; word !== undefined && word !== "in"; word = scanner.word) {
      scanner.take(word);
      words.push(word);
    }
    const name = words.join(" ") || scanner.takeQuotedName();
    if (name === undefined) throw this.unexpected(wanted);
    this.ownNames.add(name);
    return name;
  }

  private separated<T>(close: string, item: () => T): T[] {
    const { scanner } = this;
    const items = [item()];
    // `[100,200]` is two numbers, but `min(rent, 1,500)` and `in (> 1,500)` were not meant to hold a 1.
    let grouping: Span | undefined;
    let isTelling = false;
    while (scanner.sees(",")) {
      if (scanner.peek(GROUPING_COMMA)) grouping ??= scanner.spanOf(1);
      isTelling ||= scanner.sees(", ") || scanner.peek(GROUPING_COMMA_IN_BOUND) !== undefined;
      scanner.take(",");
      items.push(item());
    }
    if (!scanner.take(close)) throw this.unexpected(`\`,\` or ${quote(close)}`);
    if (grouping === undefined || !isTelling || this.dialect === "dmn") return items;
    const hint = "write a number without separators; for two numbers, put a space after the comma";
    throw new FormulaFault(grouping, "this comma would make two numbers of one", hint);
  }

  private primary(): Expression {
    const { scanner } = this;
    const start = scanner.at;
    const text = scanner.takeText();
    if (text !== undefined) return { kind: "literal", value: text, ...scanner.since(start) };
    if (scanner.take("(")) {
      const inner = this.expression();
      this.expect(")");
      return inner;
    }
    if (scanner.take("[")) {
      const items = scanner.take("]") ? [] : this.separated("]", () => this.expression());
      return { kind: "list", items, ...scanner.since(start) };
    }
    if (scanner.take("{")) {
      const members = this.separated("}", () => this.member());
      return { kind: "record", members, ...scanner.since(start) };
    }
    return this.number() ?? this.worded();
  }

  private member(): { name: string; value: Expression } {
    const name = this.scanner.takeText() ?? this.newName("a member's name");
    this.ownNames.add(name);
    this.expect(":");
    return { name, value: this.expression() };
  }

  private number(): Expression | undefined {
    const { scanner } = this;
    const start = scanner.at;
    const date = this.dialect === "jpack" ? scanner.peek(BARE_DATE) : undefined;
    if (date !== undefined) {
      const value = this.readBareDate?.(date);
      if (value !== undefined && scanner.take(date)) return { kind: "literal", value, ...scanner.since(start) };
      if (this.readBareDate) {
        const hint = "a date is like 2026-03-01, and a date-time like 2026-03-01T09:30:00Z";
        throw new FormulaFault(scanner.spanOf(date.length), `${quote(date)} is not a value of this column`, hint);
      }
      const hint = `write ${date.includes("T") ? "date and time" : "date"}("${date}")`;
      throw new FormulaFault(scanner.spanOf(date.length), `${quote(date)} would be a subtraction`, hint);
    }
    const digits = scanner.takeNumber();
    if (digits === undefined) return undefined;
    const span = scanner.since(start);
    const value = Decimal.parse(digits);
    if (value === undefined)
      throw new FormulaFault(span, `a number has at most ${count(MOST_WRITTEN_DIGITS, "digit")}`);
    if (this.dialect === "jpack" && /^0\d/.test(digits)) {
      const hint = `write ${value} for the number, or "${digits}" for a code`;
      throw new FormulaFault(span, `${quote(digits)} has a leading zero`, hint);
    }
    return { kind: "literal", value, ...span };
  }

  /** Whatever starts with a word: a name, a call, a constant, `if` or a loop. */
  private worded(): Expression {
    const { scanner } = this;
    const start = scanner.at;
    const evidence = scanner.peek(EVIDENCE);
    if (evidence !== undefined && scanner.take(evidence)) {
      return { kind: "evidence", id: evidence.slice(evidence.indexOf(":") + 1), ...scanner.since(start) };
    }
    const found = scanner.peekName(this.vocabularies);
    const word = found?.name ?? "";
    if (KEYWORDS.has(word)) throw this.unexpected("a value", "if it is a name, put it between backticks");
    if (word === "if") return this.conditional();
    if ((word === "some" || word === "every" || word === "for") && scanner.take(word)) return this.loop(word, start);
    const constant = CONSTANTS.get(word);
    if (constant !== undefined && scanner.take(word))
      return { kind: "literal", value: constant, ...scanner.since(start) };
    const called = scanner.peek(FUNCTION_NAME) ?? scanner.peek(WORDS_BEFORE_CALL);
    if (called !== undefined && start + called.length >= (found?.end ?? 0)) {
      scanner.take(called);
      return this.call(called.replace(/\s+/g, " "), start);
    }
    const name = this.name("a value");
    if (scanner.sees("(")) return this.call(name, start);
    if (name === "not" && scanner.word !== undefined && !KEYWORDS.has(scanner.word)) {
      throw new FormulaFault(scanner.since(start), "`not` needs brackets", "write `not(…)`");
    }
    if (name === "?") this.placeholders++;
    return { kind: "name", name, ...scanner.since(start) };
  }

  private conditional(): Expression {
    const start = this.scanner.at;
    const branches: { start: number; test: Expression; whenTrue: Expression }[] = [];
    // A run of `else if` is read in a loop, since it is not nested to the eye.
    do {
      const branchStart = this.scanner.at;
      this.scanner.take("if");
      const test = this.expression();
      this.expectWord("then");
      branches.push({ start: branchStart, test, whenTrue: this.expression() });
      this.expectWord("else", "every `if` needs an `else`");
    } while (this.scanner.peekName(this.vocabularies)?.name === "if");
    const otherwise = this.expression();
    const { end } = this.scanner.since(start);
    return branches.reduceRight(
      (whenFalse: Expression, branch) => ({ kind: "if", ...branch, whenFalse, end }),
      otherwise,
    );
  }

  private loop(kind: "some" | "every" | "for", start: number): Expression {
    const { scanner } = this;
    const variable = this.newName("a name for each item");
    this.expectWord("in");
    const list = this.expression();
    if (scanner.sees("..")) throw new FormulaFault(scanner.spanOf(2), "a loop over a range is not supported");
    const hasMore = scanner.take(",");
    if (!hasMore) this.expectWord(kind === "for" ? "return" : "satisfies");
    const body = hasMore ? this.nested(() => this.loop(kind, scanner.at)) : this.expression();
    return { kind, variable, list, body, flattens: hasMore && kind === "for", ...scanner.since(start) };
  }

  private call(name: string, start: number): Expression {
    const { scanner } = this;
    if (name === "function") throw new FormulaFault(scanner.since(start), "a formula cannot define a function");
    this.expect("(");
    const operands = scanner.take(")") ? [] : this.separated(")", () => this.argument());
    const span = scanner.since(start);
    const only = operands.length === 1 ? operands[0] : undefined;
    if (name === "not" && only) return { kind: "not", operand: only, ...span };
    const literal = TIME_LITERALS.get(name);
    if (!literal || only?.kind !== "literal" || typeof only.value !== "string") {
      return { kind: "call", name, operands, ...span };
    }
    const value = this.dialect === "dmn" && !isFeelTime(only.value) ? undefined : literal.parse(only.value);
    if (value !== undefined) return { kind: "literal", value, ...span };
    throw new FormulaFault(only, `there is no ${name} ${quote(only.value)}`, `write it like "${literal.example}"`);
  }

  private argument(): Expression {
    const operand = this.expression();
    if (!this.scanner.sees(":")) return operand;
    throw new FormulaFault(operand, "named arguments are not supported", "give the arguments in order");
  }
}

export function parseExpression(
  text: string,
  names: Vocabulary,
  dialect: Dialect = "jpack",
): Expression | FormulaFault {
  return orFault(() => {
    const parser = new Parser(text, names, dialect);
    const expression = parser.expression();
    parser.finish("an operator or the end");
    return expression;
  });
}
