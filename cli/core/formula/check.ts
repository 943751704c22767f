import { choiceHint, didYouMean } from "../diagnostic/nearest.ts";
import { grouped, listed, quote } from "../diagnostic/text.ts";
import { pointerTo } from "../json/pointer.ts";
import { Decimal } from "./decimal.ts";
import { FUNCTIONS, signatureFor } from "./functions.ts";
import { MOST_DEPTH, MOST_NESTING } from "./limits.ts";
import type { Dialect } from "./parser.ts";
import {
  type ArithmeticOperator,
  type Checked,
  type ComparisonOperator,
  type Expression,
  FormulaFault,
  type Span,
  type Test,
} from "./syntax.ts";
import {
  ANY,
  BOOLEAN,
  hasOrder,
  INTEGER,
  isComparable,
  isIntegerType,
  itemOf,
  listOf,
  measure,
  NULL,
  NUMBER,
  TEXT,
  type Type,
  typeInWords,
  typeOfScalar,
  unify,
} from "./type.ts";

/** What the names in a pack's formulas stand for. */
export interface Environment {
  readonly dialect: Dialect;
  /** The types of the members at the top of the facts. */
  readonly inputs: ReadonlyMap<string, Type>;
  readonly formulas: ReadonlySet<string>;
  readonly evidence: readonly string[];
  /** Checks that formula first, if need be. `depth` is how deep the asking formula's check has gone. */
  typeOfFormula(name: string, use: Span, depth: number): Type;
}

/** A loop's variable, a filter's item or a cell's `?`. */
interface Variable {
  readonly name: string;
  readonly type: Type;
  /** In a filter, the item's members are names too. */
  readonly showsMembers: boolean;
  isUsed: boolean;
}

type Written<Kind extends Expression["kind"]> = Expression & { readonly kind: Kind };

const MOST_TYPE_PARTS = 20_000;
/** Names that one hint compares. */
const MOST_COMPARED = 500;
const DATE_PARTS = ["year", "month", "day"];
const PATTERN_SIGNS = /[\\^$.|?*+()[\]{}]/;
/** In a DMN model, an engine would give these no meaning or its own. */
const NOT_IN_FEEL = ["years", "months", "days", "minutes", "glob", "host"];
const NO_CLOCK = "there is no clock: declare an input for the date";
const INSTEAD_OF: ReadonlyMap<string, string> = new Map([
  ["today", NO_CLOCK],
  ["now", NO_CLOCK],
  ["matches", "there are no regular expressions: use `glob`, `contains`, `starts with` or `ends with`"],
  ["round", "use `round half up(n, scale)`, or `decimal(n, scale)` to round half to even"],
  ["len", "use `count` for a list, or `string length` for text"],
  ["length", "use `count` for a list, or `string length` for text"],
  ["avg", "use `mean`"],
  ["average", "use `mean`"],
  ["not", "`not` takes one argument"],
]);

function spanOf({ start, end }: Span): Span {
  return { start, end };
}

function isNullLiteral(node: Checked): boolean {
  return node.kind === "literal" && node.value === null;
}

function isMoment({ kind }: Type): boolean {
  return kind === "date" || kind === "date-time";
}

function holdsDuration(type: Type): boolean {
  if (type.kind === "record") return [...type.members.values()].some(holdsDuration);
  return type.kind === "list" ? holdsDuration(type.item) : type.kind === "duration";
}

function mismatchHint(a: Type, b: Type): string | undefined {
  const has = (kind: Type["kind"]): boolean => a.kind === kind || b.kind === kind;
  if (has("date") && has("date-time")) return "`date(…)` gives the date of a date-time";
  if (has("text") && has("date")) return 'write a date as date("2026-03-01")';
  if (has("text") && has("date-time")) return 'write a date-time as date and time("2026-03-01T09:30:00Z")';
  if (has("text") && has("number")) return "text stands in double quotes, and a number does not";
  return has("list") ? "for a list, use `in`, `some`, `every`, `count` or `sum`" : undefined;
}

/** Its own operands may be `null`, which is taken for whatever would fit. */
function arithmeticType(operator: ArithmeticOperator, left: Type, right: Type): Type | undefined {
  const is = (type: Type, kind: Type["kind"]): boolean => type.kind === kind || type.kind === "null";
  if (left.kind === "null" && right.kind === "null") return NULL;
  if (is(left, "number") && is(right, "number")) {
    const staysWhole = operator !== "/" && operator !== "**" && isIntegerType(left) && isIntegerType(right);
    return staysWhole ? INTEGER : NUMBER;
  }
  if (operator !== "+" && operator !== "-") return undefined;
  if ((isMoment(left) || left.kind === "null") && is(right, "duration")) return left;
  if (operator === "-") return undefined;
  if (is(left, "duration") && isMoment(right)) return right;
  return is(left, "text") && is(right, "text") ? TEXT : undefined;
}

function arithmeticHint(left: Type, right: Type): string | undefined {
  if (isMoment(left) && isMoment(right)) return "use `days(from, to)`, `months`, `years` or `minutes`";
  return isMoment(left) || isMoment(right)
    ? 'move a date by a duration: + duration("P30D")'
    : mismatchHint(left, right);
}

/** Resolves the names of one formula or cell, and gives each part its type. It throws the first `FormulaFault`. */
export class Checker {
  private readonly environment: Environment;
  /** The innermost is last. */
  private readonly variables: Variable[] = [];
  private depth = 0;

  constructor(environment: Environment) {
    this.environment = environment;
  }

  expression(node: Expression): Checked {
    if (++this.depth > MOST_DEPTH) {
      const message = `the formula has more than ${MOST_DEPTH} operations in a row`;
      throw new FormulaFault(node, message, "split it, or use `sum([…])` or a table");
    }
    const checked = this.form(node);
    this.depth--;
    const { depth, parts } = measure(checked.type);
    if (depth <= MOST_NESTING * 2 && parts <= MOST_TYPE_PARTS) return checked;
    const limits = `nests more than ${MOST_NESTING * 2} deep, or has more than ${grouped(MOST_TYPE_PARTS)} members`;
    throw new FormulaFault(node, `this value ${limits}`);
  }

  /** The tests of a cell or an `in`, on a value of type `subject`. */
  tests(tests: readonly Test<Expression>[], subject: Type): Test<Checked>[] {
    return tests.flatMap((test) => this.test(test, subject));
  }

  private form(node: Expression): Checked {
    const span = spanOf(node);
    switch (node.kind) {
      case "literal":
        return { kind: "literal", value: node.value, type: typeOfScalar(node.value), ...span };
      case "evidence":
        return this.evidence(node);
      case "name":
        return this.name(node);
      case "list":
        return this.listFrom(
          node.items.map((item) => this.expression(item)),
          span,
        );
      case "record":
        return this.record(node);
      case "path":
        return this.path(this.expression(node.of), node.name, span);
      case "brackets":
        return this.brackets(node);
      case "negate": {
        const operand = this.expect(node.operand, NUMBER, "`-`");
        return { kind: "negate", operand, type: operand.type, ...span };
      }
      case "not":
        return { kind: "not", operand: this.expect(node.operand, BOOLEAN, "`not`"), type: BOOLEAN, ...span };
      case "arithmetic":
        return this.arithmetic(node);
      case "compare":
        return this.comparison(node);
      case "and":
      case "or": {
        const parts = node.parts.map((part) => this.expect(part, BOOLEAN, quote(node.kind)));
        return { kind: node.kind, parts, type: BOOLEAN, ...span };
      }
      case "in": {
        const operand = this.expression(node.operand);
        return { kind: "in", operand, tests: this.tests(node.tests, operand.type), type: BOOLEAN, ...span };
      }
      case "if":
        return this.conditional(node);
      case "some":
      case "every":
      case "for":
        return this.loop(node);
      case "call":
        return this.call(node);
    }
  }

  private expect(node: Expression, wanted: Type, user: string): Checked {
    const checked = this.expression(node);
    if (checked.type.kind === wanted.kind || checked.type.kind === "null") return checked;
    const hint = wanted.kind === "boolean" && checked.type.kind !== "list" ? "compare it with something" : undefined;
    const message = `${user} needs ${typeInWords(wanted)}, but this is ${typeInWords(checked.type)}`;
    throw new FormulaFault(node, message, hint ?? mismatchHint(wanted, checked.type));
  }

  private list(node: Expression, user: string): Checked {
    const checked = this.expression(node);
    if (checked.type.kind === "list" || checked.type.kind === "null") return checked;
    const hint = checked.kind === "input" ? "an input is a list if it is declared with `[]` after its name" : undefined;
    throw new FormulaFault(node, `${user} needs a list, but this is ${typeInWords(checked.type)}`, hint);
  }

  private within<T>(variable: Variable, check: () => T): T {
    this.variables.push(variable);
    const result = check();
    this.variables.pop();
    return result;
  }

  private evidence(node: Written<"evidence">): Checked {
    const { evidence } = this.environment;
    if (evidence.includes(node.id)) return { kind: "evidence", id: node.id, type: BOOLEAN, ...spanOf(node) };
    throw new FormulaFault(
      node,
      `the pack has no evidence requirement ${quote(node.id)}`,
      choiceHint(node.id, evidence),
    );
  }

  private name(node: Written<"name">): Checked {
    const { name } = node;
    const span = spanOf(node);
    const { inputs, formulas } = this.environment;
    const visible: string[] = [];
    for (const [outward, variable] of this.variables.toReversed().entries()) {
      const { type } = variable;
      const members = variable.showsMembers && type.kind === "record" ? type.members : undefined;
      if (members?.has(name) || variable.name === name) {
        variable.isUsed = true;
        const whole: Checked = { kind: "variable", name: variable.name, outward, type, ...span };
        return members?.has(name) ? this.path(whole, name, span) : whole;
      }
      visible.push(variable.name, ...(members?.keys() ?? []));
    }
    const type = inputs.get(name);
    if (type) return { kind: "input", pointer: pointerTo([name]), type, ...span };
    if (formulas.has(name)) {
      return { kind: "formula", name, type: this.environment.typeOfFormula(name, span, this.depth), ...span };
    }
    const slip = didYouMean(
      name,
      ["true", "false", "null", ...visible, ...inputs.keys(), ...formulas].slice(0, MOST_COMPARED),
    );
    const otherwise = name === "not" ? "write `not(…)`" : `declare it as an input, or write "${name}" for the text`;
    throw new FormulaFault(node, `${quote(name)} is neither an input nor a formula`, slip ?? otherwise);
  }

  /** DMN has no static types, so there a value may be of several. */
  private either(a: Type, b: Checked, subject: string): Type {
    const both = unify(a, b.type) ?? (this.environment.dialect === "dmn" ? ANY : undefined);
    if (both) return both;
    const kinds = `${typeInWords(a)} and ${typeInWords(b.type)}`;
    const areRecords = a.kind === "record" && b.type.kind === "record";
    throw new FormulaFault(b, `${subject} must have one type, not ${areRecords ? "records that differ" : kinds}`);
  }

  private listFrom(items: readonly Checked[], span: Span): Checked {
    const item = items.reduce((type: Type, next) => this.either(type, next, "the items of a list"), NULL);
    return { kind: "list", items, type: listOf(item), ...span };
  }

  private record(node: Written<"record">): Checked {
    const types = new Map<string, Type>();
    // In FEEL a member hides a name from the members after it. That is refused, so that neither reading is a surprise.
    const earlier: Variable = { name: "", type: { kind: "record", members: types }, showsMembers: true, isUsed: false };
    const members = node.members.map(({ name, value }) => {
      if (types.has(name)) throw new FormulaFault(value, `the record already has a member ${quote(name)}`);
      const checked = this.within(earlier, () => this.expression(value));
      if (earlier.isUsed) throw new FormulaFault(value, "a member of a record cannot use another", "use a formula");
      types.set(name, checked.type);
      return { name, value: checked };
    });
    return { kind: "record", members, type: { kind: "record", members: new Map(types) }, ...spanOf(node) };
  }

  private path(of: Checked, name: string, span: Span): Checked {
    const type = this.memberType(of.type, name, span);
    if (of.kind !== "input" || of.type.kind !== "record") return { kind: "path", of, name, type, ...span };
    return { kind: "input", pointer: of.pointer + pointerTo([name]), type, ...span };
  }

  private memberType(type: Type, name: string, span: Span): Type {
    if (type.kind === "null") return NULL;
    if (type.kind === "list") {
      const member = this.memberType(type.item, name, span);
      return member.kind === "list" && this.environment.dialect === "jpack" ? member : listOf(member);
    }
    if (isMoment(type) && DATE_PARTS.includes(name)) return INTEGER;
    const found = type.kind === "record" ? type.members.get(name) : undefined;
    if (found) return found;
    const known = type.kind === "record" ? type.members.keys() : isMoment(type) ? DATE_PARTS : undefined;
    const place = { start: Math.max(span.start, span.end - name.length), end: span.end };
    const subject = type.kind === "record" ? "the record" : typeInWords(type);
    throw new FormulaFault(place, `${subject} has no member ${quote(name)}`, known && choiceHint(name, known));
  }

  private brackets(node: Written<"brackets">): Checked {
    const list = this.list(node.list, "`[…]`");
    const item: Variable = { name: "item", type: itemOf(list.type), showsMembers: true, isUsed: false };
    const inside = this.within(item, () => this.expression(node.inside));
    const { kind } = inside.type;
    if (kind === "boolean" || kind === "null") {
      return { kind: "filter", list, test: inside, type: list.type, ...spanOf(node) };
    }
    if (kind !== "number" || item.isUsed) {
      const message = `a filter needs a Boolean, but this is ${typeInWords(inside.type)}`;
      throw new FormulaFault(inside, message, "compare it with something, or give a position that is a plain number");
    }
    if (inside.kind === "literal" && inside.value instanceof Decimal && inside.value.sign === 0) {
      if (this.environment.dialect === "jpack") throw new FormulaFault(inside, "positions count from 1", "write [1]");
    }
    return { kind: "index", list, position: inside, type: item.type, ...spanOf(node) };
  }

  private arithmetic(node: Written<"arithmetic">): Checked {
    const { operator } = node;
    const left = this.expression(node.left);
    const right = this.expression(node.right);
    const type = arithmeticType(operator, left.type, right.type);
    if (type) return { kind: "arithmetic", operator, left, right, type, ...spanOf(node) };
    const message = `${quote(operator)} cannot take ${typeInWords(left.type)} and ${typeInWords(right.type)}`;
    throw new FormulaFault(node, message, arithmeticHint(left.type, right.type));
  }

  private requireComparable(operator: ComparisonOperator, subject: Type, other: Type, place: Span): void {
    const both = unify(subject, other);
    if (both === undefined || !isComparable(both)) {
      const message = `${typeInWords(subject)} cannot be compared with ${typeInWords(other)}`;
      throw new FormulaFault(place, message, mismatchHint(subject, other));
    }
    this.refuseDurations(both, place);
    if (operator === "=" || operator === "!=" || hasOrder(both)) return;
    throw new FormulaFault(place, `${typeInWords(both)} has no order`, mismatchHint(subject, other));
  }

  /** FEEL has two types of duration, which it does not compare with each other, and we have one. */
  private refuseDurations(compared: Type, place: Span): void {
    if (this.environment.dialect === "jpack" || !holdsDuration(compared)) return;
    throw new FormulaFault(place, "comparing durations is not supported");
  }

  private comparison(node: Written<"compare">): Checked {
    const { operator } = node;
    const span = spanOf(node);
    const left = this.expression(node.left);
    const right = this.expression(node.right);
    if ((operator === "=" || operator === "!=") && (isNullLiteral(left) || isNullLiteral(right))) {
      const missing: Checked = {
        kind: "missing",
        operand: isNullLiteral(right) ? left : right,
        type: BOOLEAN,
        ...span,
      };
      return operator === "=" ? missing : { kind: "not", operand: missing, type: BOOLEAN, ...span };
    }
    this.requireComparable(operator, left.type, right.type, span);
    return { kind: "compare", operator, left, right, type: BOOLEAN, ...span };
  }

  private test(test: Test<Expression>, subject: Type): Test<Checked>[] {
    const span = spanOf(test);
    switch (test.kind) {
      case "null":
        return [test];
      case "compare":
        return this.comparisonTest(test.operator, this.expression(test.value), subject, span);
      case "member":
        return this.comparisonTest("=", this.expression(test.list), subject, span);
      case "range": {
        const low = this.expression(test.low);
        const high = this.expression(test.high);
        this.requireComparable("<", subject, low.type, low);
        this.requireComparable("<", subject, high.type, high);
        return [{ ...test, low, high }];
      }
      case "condition": {
        const variable = { name: "?", type: subject, showsMembers: false, isUsed: false };
        const condition = this.within(variable, () => this.expect(test.condition, BOOLEAN, "a test of `?`"));
        return [{ kind: "condition", condition, ...span }];
      }
    }
  }

  private comparisonTest(operator: ComparisonOperator, value: Checked, subject: Type, span: Span): Test<Checked>[] {
    if (operator === "=" && isNullLiteral(value)) return [{ kind: "null", ...span }];
    if (operator === "!=" && isNullLiteral(value)) {
      throw new FormulaFault(span, "`!= null` is not a test that a value can fail", "write `not(null)`");
    }
    if (operator !== "=" || value.type.kind !== "list" || subject.kind === "list") {
      this.requireComparable(operator, subject, value.type, span);
      return [{ kind: "compare", operator, value, ...span }];
    }
    this.requireComparable("=", subject, value.type.item, span);
    const isConstant = (item: Checked): boolean => item.kind === "literal" && item.value !== null;
    if (value.kind !== "list" || value.items.length === 0 || !value.items.every(isConstant)) {
      return [{ kind: "member", list: value, ...span }];
    }
    return value.items.map((item) => ({ kind: "compare", operator: "=", value: item, ...spanOf(item) }));
  }

  private conditional(node: Written<"if">): Checked {
    const test = this.expect(node.test, BOOLEAN, "`if`");
    const whenTrue = this.expression(node.whenTrue);
    const whenFalse = this.expression(node.whenFalse);
    const type = this.either(whenTrue.type, whenFalse, "`then` and `else`");
    return { kind: "if", test, whenTrue, whenFalse, type, ...spanOf(node) };
  }

  private loop(node: Written<"some" | "every" | "for">): Checked {
    const { kind, variable, flattens } = node;
    const list = this.list(node.list, quote(kind));
    const body = this.within({ name: variable, type: itemOf(list.type), showsMembers: false, isUsed: false }, () =>
      kind === "for" ? this.expression(node.body) : this.expect(node.body, BOOLEAN, "`satisfies`"),
    );
    const type = kind !== "for" ? BOOLEAN : flattens ? body.type : listOf(body.type);
    return { kind, variable, list, body, flattens, type, ...spanOf(node) };
  }

  private call(node: Written<"call">): Checked {
    const { name } = node;
    const span = spanOf(node);
    const isForeign = this.environment.dialect === "dmn" && NOT_IN_FEEL.includes(name);
    const signatures = isForeign ? undefined : FUNCTIONS.get(name);
    if (signatures === undefined) {
      const place = { start: node.start, end: node.start + name.length };
      const slip = isForeign ? "it is jpack's own, and not part of DMN" : didYouMean(name, FUNCTIONS.keys());
      const hint = INSTEAD_OF.get(name) ?? slip ?? "docs/formulas.md lists the functions";
      throw new FormulaFault(place, `the function ${quote(name)} is not supported`, hint);
    }
    const [first, ...others] = node.operands;
    if (name === "flatten" && first && others.length === 0) return this.flattened(first, span, true);
    const given = node.operands.map((operand) => this.expression(operand));
    const isWhole = given.length === 1 && ["list", "null"].includes(given[0]?.type.kind ?? "");
    const operands = signatures[0]?.gathers && first && !isWhole ? [this.listFrom(given, span)] : given;
    const signature = signatureFor(name, operands.length);
    if (signature === undefined) {
      const counts = signatures.map(({ parameters }) => String(parameters.length));
      const message = `${quote(name)} takes ${listed(counts, "or")} argument${counts.join() === "1" ? "" : "s"}`;
      throw new FormulaFault(span, message, `give ${listed(signatures[0]?.parameters.map((it) => it.words) ?? [])}`);
    }
    const [firstType = NULL, secondType] = operands.map(({ type }) => type);
    for (const [index, parameter] of signature.parameters.entries()) {
      const operand = operands[index] as Checked;
      if (operand.type.kind === "null" || parameter.accepts(operand.type, firstType)) continue;
      const isNested = itemOf(operand.type).kind === "list";
      const message = `${quote(name)} needs ${parameter.words}, but this is ${typeInWords(operand.type)}`;
      throw new FormulaFault(operand, message, isNested ? "join the lists with `flatten`" : undefined);
    }
    if (name === "list contains" || name === "distinct values") this.refuseDurations(firstType, span);
    if (name === "split") this.requirePlainDelimiter(operands[1] as Checked);
    return { kind: "call", name, operands, type: signature.result(firstType, secondType), ...span };
  }

  /** Ours is plain text, and in DMN it is a regular expression. They agree only where it has no special sign. */
  private requirePlainDelimiter(delimiter: Checked): void {
    if (this.environment.dialect === "jpack") return;
    if (delimiter.kind === "literal" && !PATTERN_SIGNS.test(String(delimiter.value))) return;
    throw new FormulaFault(delimiter, "`split` by a regular expression is not supported");
  }

  /** One call for each level of nesting. A list written in place may mix levels, as in `flatten([a, [b, c]])`. */
  private flattened(node: Expression, span: Span, mustBeList: boolean): Checked {
    let result: Checked;
    if (node.kind === "list") {
      const lists = node.items.map((item) => this.flattened(item, spanOf(item), false));
      result = this.listFrom(lists, spanOf(node));
    } else result = mustBeList ? this.list(node, "`flatten`") : this.expression(node);
    if (!mustBeList && result.type.kind !== "list") result = this.listFrom([result], spanOf(node));
    for (let item = itemOf(result.type); item.kind === "list"; item = item.item) {
      result = { kind: "call", name: "flatten", operands: [result], type: item, ...span };
    }
    if (itemOf(result.type).kind !== "any") return result;
    throw new FormulaFault(node, "`flatten` needs values of one type");
  }
}
