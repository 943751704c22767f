// The formulas of `jpack.facts` a second time, for all inputs at once, as `model.ts` is for Core. Logic, comparisons
// and tables are followed exactly. Any other operation is folded if its operands are constants, and is otherwise a
// free value for each combination of their cases. Property tests hold this to the evaluator.

import { Decimal } from "../../formula/decimal.ts";
import type { FactsExtension } from "../../formula/extension.ts";
import { LimitReached } from "../../formula/limits.ts";
import type { Checked, ComparisonOperator, Test } from "../../formula/syntax.ts";
import { isFirstHit, type Table } from "../../formula/table.ts";
import { spellName } from "../../formula/table-words.ts";
import { INTEGER, listOf, NUMBER, type Type } from "../../formula/type.ts";
import { type Scalar, Unknown } from "../../formula/value.ts";
import { Unproven } from "../logic/budget.ts";
import { ALWAYS, type Claim, type Logic, NEVER, not } from "../logic/logic.ts";
import { allOf, anyOf, negated, type Truths } from "../logic/truths.ts";
import { constantOf, type FreeOptions, type FreeValues, NO_SPAN, Operation } from "./free.ts";
import { Inputs } from "./inputs.ts";
import type { Item, Symbolic, Symbolics, Term } from "./symbolic.ts";
import { failureOf, Signs } from "./syntax.ts";
import { TableEncoding } from "./table.ts";

/** The values of the variables around an expression, the innermost first. */
export type Scope = readonly (Symbolic | undefined)[];

/** An operation is split by the cases of its operands, up to this many combinations. Constants alone may have more. */
const MOST_COMBINATIONS = 64;
const MOST_FOLDED = 4096;
/** `min` and `max` of this many values that vary are followed exactly. */
const MOST_EXTREMES = 6;

/** Stands in for an operand whose value is already at hand. */
function placeholder(type: Type): Checked {
  return { kind: "formula", name: "", type, ...NO_SPAN };
}

/** What the packs of one space share. */
export interface Shared {
  readonly symbolics: Symbolics;
  readonly free: FreeValues;
  readonly evidence: (requirement: string) => Truths;
}

export class Formulas {
  readonly extension: FactsExtension;
  readonly symbolics: Symbolics;
  readonly inputs: Pick<Inputs, "at">;
  readonly values = new Map<string, Symbolic>();
  private readonly logic: Logic;
  private readonly shared: Shared;
  private readonly signs: Signs;
  private readonly tables = new Map<Table, TableEncoding>();
  private readonly encoded = new Map<Checked, Symbolic>();
  private readonly addition: Operation;
  private readonly counting: Operation;

  constructor(shared: Shared, extension: FactsExtension, inputs?: Pick<Inputs, "at">) {
    const { dialect } = extension;
    this.extension = extension;
    this.shared = shared;
    this.symbolics = shared.symbolics;
    this.logic = shared.symbolics.logic;
    this.signs = new Signs(extension);
    this.inputs = inputs ?? new Inputs(shared.symbolics, extension.tree);
    const terms = { left: placeholder(NUMBER), right: placeholder(NUMBER) };
    this.addition = new Operation({ kind: "arithmetic", operator: "+", ...terms, type: NUMBER, ...NO_SPAN }, dialect);
    const operands = [placeholder(listOf(NUMBER))];
    this.counting = new Operation({ kind: "call", name: "count", operands, type: INTEGER, ...NO_SPAN }, dialect);
    for (const { name, body, isCondition } of extension.formulas) {
      const before = this.symbolics.variables.size;
      this.values.set(name, this.value(body));
      if (!isCondition) this.name(name, body, before);
    }
  }

  value(node: Checked, scope: Scope = []): Symbolic {
    if (scope.length > 0) return this.encode(node, scope);
    const value = this.encoded.get(node) ?? this.encode(node, scope);
    this.encoded.set(node, value);
    return value;
  }

  table(table: Table, scope: Scope = []): TableEncoding {
    if (scope.length > 0) return new TableEncoding(this, table, scope);
    const encoding = this.tables.get(table) ?? new TableEncoding(this, table, scope);
    this.tables.set(table, encoding);
    return encoding;
  }

  /** Where a table uses what a row gives. */
  takes(table: Table, row: number): Claim {
    const { rows } = this.table(table);
    const earlier = isFirstHit(table.hitPolicy) ? table.order.slice(0, table.order.indexOf(row)) : [];
    return this.logic.all([(rows[row] as Truths).isTrue, ...earlier.map((other) => (rows[other] as Truths).isFalse)]);
  }

  /** Whether a value passes any of the tests. */
  passes(subject: Symbolic, tests: readonly Test<Checked>[], scope: Scope): Truths {
    const listed = (test: Test<Checked>): Scalar | undefined =>
      test.kind === "compare" && test.operator === "=" && test.value.kind === "literal"
        ? (test.value.value ?? undefined)
        : undefined;
    const constants = tests.flatMap((test) => listed(test) ?? []);
    const others = tests.filter((test) => listed(test) === undefined).map((test) => this.test(subject, test, scope));
    const hasList = constants.length > 0 || tests.length === 0;
    return anyOf(this.logic, hasList ? [this.symbolics.among(subject, constants), ...others] : others);
  }

  /** A member of a record, or a part of a date. */
  member(whole: Symbolic, node: Checked & { kind: "path" }): Symbolic {
    const { symbolics } = this;
    return symbolics.map(whole, (term) => {
      if (term.kind === "record") return term.members.get(node.name) ?? symbolics.of(Unknown.NULL);
      if (term.kind === "gap" && node.of.type.kind === "record") return this.memberOfGap(term.value, node);
      if (term.kind !== "list" || node.of.type.kind !== "list" || node.of.type.item.kind !== "record") {
        return this.apply(this.operation(node), [symbolics.just(term)]);
      }
      const type = node.of.type.item.members.get(node.name) as Type;
      if (type.kind === "list") return this.apply(this.operation(node), [symbolics.just(term)]);
      const inner = { ...node, of: placeholder(node.of.type.item), type };
      return symbolics.list(term.items.map(({ when, value }) => ({ when, value: this.member(value, inner) })));
    });
  }

  /** `count`, `sum` and the like of a list whose items are at hand. Undefined if that would take too many cases. */
  aggregate(name: string, items: readonly Item[]): Symbolic | undefined {
    const { symbolics, logic } = this;
    const isExtreme = name === "min" || name === "max";
    const varying = items.filter(({ value }) =>
      value.cases.some(({ term }) => term.kind !== "constant" && term.kind !== "gap"),
    );
    if (name !== "count" && varying.length > (isExtreme ? MOST_EXTREMES : 0)) return undefined;
    const none = isExtreme || (name === "sum" && this.extension.dialect === "dmn");
    const empty = symbolics.of(none ? Unknown.NULL : Decimal.ZERO);
    let sofar = empty;
    for (const { when, value } of items) {
      const item = name === "count" ? symbolics.of(Decimal.ONE) : value;
      const next = symbolics.map(sofar, (term) => {
        const known = symbolics.either(symbolics.isKnown(item), item, symbolics.unknown);
        if (term.kind === "gap") return term.value.isMissing ? known : symbolics.unknown;
        const own = symbolics.just(term);
        if (!isExtreme) return this.apply(this.addition, [own, item]);
        return this.conditional(symbolics.compare(name === "max" ? ">" : "<", item, own), item, own);
      });
      sofar = symbolics.either(when, next, sofar);
      if (sofar.cases.length > MOST_COMBINATIONS) return undefined;
    }
    return isExtreme ? symbolics.either(logic.any(items.map(({ when }) => when)), sofar, symbolics.unknown) : sofar;
  }

  /** A call of a function of one list. */
  call(name: string, list: Symbolic, type: Type): Symbolic {
    const node: Checked = { kind: "call", name, operands: [placeholder(listOf(type))], type, ...NO_SPAN };
    return this.apply(this.operation(node), [list]);
  }

  private encode(node: Checked, scope: Scope): Symbolic {
    const { symbolics, logic } = this;
    const of = (part: Checked): Symbolic => this.value(part, scope);
    const truths = (part: Checked): Truths => symbolics.truths(of(part));
    logic.budget.spend(20);
    switch (node.kind) {
      case "literal":
        return symbolics.of(node.value ?? Unknown.NULL);
      case "evidence":
        return symbolics.ofTruths(this.shared.evidence(node.id));
      case "input":
        return this.inputs.at(node.pointer) as Symbolic;
      case "formula":
        return this.values.get(node.name) as Symbolic;
      case "variable":
        return scope[node.outward] as Symbolic;
      case "list":
        return symbolics.list(node.items.map((item) => ({ when: ALWAYS, value: of(item) })));
      case "record":
        return symbolics.record(
          new Map(node.members.map(({ name, value }) => [name, this.value(value, [undefined, ...scope])])),
        );
      case "path":
        return this.member(of(node.of), node);
      case "not":
        return symbolics.ofTruths(negated(truths(node.operand)));
      case "missing":
        return symbolics.ofTruths(this.isNull(of(node.operand)));
      case "compare":
        return symbolics.ofTruths(symbolics.compare(node.operator, of(node.left), of(node.right)));
      case "and":
      case "or":
        return symbolics.ofTruths((node.kind === "and" ? allOf : anyOf)(logic, node.parts.map(truths)));
      case "in":
        return symbolics.ofTruths(this.passes(of(node.operand), node.tests, scope));
      case "if":
        return this.conditional(truths(node.test), of(node.whenTrue), of(node.whenFalse));
      case "table":
        return this.table(node.table, scope).value(node.type);
      case "negate":
      case "arithmetic":
      case "some":
      case "every":
      case "for":
      case "filter":
      case "index":
      case "call": {
        if (node.kind === "call" && node.name === "list contains") {
          const [list, item] = node.operands as [Checked, Checked];
          return symbolics.ofTruths(this.isMember(of(item), of(list), list.type));
        }
        const operation = this.operation(node);
        const operands = operation.operands.map(({ node: part, depth }) =>
          this.value(part, [...Array(depth), ...scope]),
        );
        return this.apply(operation, operands);
      }
    }
  }

  /** A formula that is just one free value lends it its name, and so the words and `assumes` use that. */
  private name(name: string, body: Checked, variablesBefore: number): void {
    const { symbolics } = this;
    const made = [...symbolics.variables.values()].slice(variablesBefore);
    const [only, ...others] = (this.values.get(name) as Symbolic).cases.filter(({ term }) => term.kind !== "gap");
    const term = others.length === 0 ? only?.term : undefined;
    const isFreeTest = ["some", "every", "call"].includes(body.kind) && body.type.kind === "boolean";
    const test = isFreeTest ? made.findLast(({ type }) => type === "boolean") : undefined;
    const named = term?.kind === "variable" ? made.find((each) => each === term.variable) : test;
    if (term?.kind === "opaque" && body.kind !== "input" && body.kind !== "formula")
      term.opaque.label = spellName(name);
    if (!named?.isFree) return;
    const { label } = named;
    const isTaken = [...symbolics.variables.values()].some((each) => each.label === name);
    for (const variable of made) if (variable.label === label) variable.label = isTaken ? `old ${name}` : name;
  }

  private operation(node: Checked): Operation {
    return new Operation(node, this.extension.dialect);
  }

  private conditional({ isTrue, isFalse }: Truths, whenTrue: Symbolic, whenFalse: Symbolic): Symbolic {
    return this.symbolics.choose([
      { when: isTrue, value: whenTrue },
      { when: isFalse, value: whenFalse },
      { when: this.logic.all([not(isTrue), not(isFalse)]), value: this.symbolics.unknown },
    ]);
  }

  private isNull(value: Symbolic): Truths {
    return { isTrue: this.symbolics.isMissing(value), isFalse: this.symbolics.isKnown(value) };
  }

  private memberOfGap(gap: Unknown, { name }: Checked & { kind: "path" }): Symbolic {
    return this.symbolics.of(gap.member(name));
  }

  private test(subject: Symbolic, test: Test<Checked>, scope: Scope): Truths {
    const { symbolics, logic } = this;
    const compare = (operator: ComparisonOperator, other: Checked): Truths =>
      symbolics.compare(operator, subject, this.value(other, scope));
    switch (test.kind) {
      case "null":
        return this.isNull(subject);
      case "compare":
        return compare(test.operator, test.value);
      case "range": {
        const ends = [
          compare(test.includesLow ? ">=" : ">", test.low),
          compare(test.includesHigh ? "<=" : "<", test.high),
        ];
        // Unlike `and`, a range with an unknown end is unknown even if the other end rules the value out.
        const known = [subject, this.value(test.low, scope), this.value(test.high, scope)].map((each) =>
          symbolics.isKnown(each),
        );
        const { isTrue, isFalse } = allOf(logic, ends);
        return { isTrue, isFalse: logic.all([...known, isFalse]) };
      }
      case "member":
        return this.isMember(subject, this.value(test.list, scope), test.list.type);
      case "condition":
        return symbolics.truths(this.value(test.condition, [subject, ...scope]));
    }
  }

  private isMember(subject: Symbolic, list: Symbolic, type: Type): Truths {
    const { symbolics, logic } = this;
    const inTerm = (term: Term): Symbolic => {
      if (term.kind !== "list") {
        const operands = [placeholder(type), placeholder(type.kind === "list" ? type.item : type)];
        const node: Checked = { kind: "call", name: "list contains", operands, type: { kind: "boolean" }, ...NO_SPAN };
        return this.apply(this.operation(node), [symbolics.just(term), subject]);
      }
      const constantIn = ({ when, value }: Item): Scalar | undefined => {
        const [only, other] = value.cases;
        return when === ALWAYS && !other && only?.term.kind === "constant" ? only.term.value : undefined;
      };
      const constants = term.items.flatMap((item) => constantIn(item) ?? []);
      const others = term.items.filter((item) => constantIn(item) === undefined);
      const isFound = logic.any([
        symbolics.among(subject, constants).isTrue,
        ...others.map(({ when, value }) => logic.all([when, symbolics.same(subject, value)])),
      ]);
      const known = [subject, symbolics.just(term)].map((each) => not(symbolics.hasGap(each)));
      return symbolics.ofTruths({
        isTrue: logic.all([...known, isFound]),
        isFalse: logic.all([...known, not(isFound)]),
      });
    };
    return symbolics.truths(symbolics.map(list, inTerm));
  }

  /** An operand outside every loop is strict: where it has no value, the result is unknown. */
  private apply(operation: Operation, operands: readonly Symbolic[]): Symbolic {
    const { symbolics } = this;
    const isStrict = (index: number): boolean =>
      operation.operands[index]?.depth === 0 || operation.node.kind === "index";
    const known = operands.map((value, index) =>
      isStrict(index) ? value.cases.filter(({ term }) => term.kind !== "gap") : undefined,
    );
    const combinations = known.reduce((product, cases) => product * (cases?.length ?? 1), 1);
    const isConstant = known.every((cases) => cases?.every(({ term }) => term.kind === "constant"));
    if (combinations > (isConstant ? MOST_FOLDED : MOST_COMBINATIONS)) {
      const allKnown = this.logic.all(
        operands.map((value, index) => (isStrict(index) ? symbolics.isKnown(value) : ALWAYS)),
      );
      return symbolics.either(allKnown, this.applyOnce(operation, operands), symbolics.unknown);
    }
    const split = (settled: readonly Symbolic[]): Symbolic => {
      const next = operands[settled.length];
      if (!next) return this.applyOnce(operation, settled);
      if (!isStrict(settled.length)) return split([...settled, next]);
      return symbolics.map(next, (term) =>
        term.kind === "gap" ? symbolics.unknown : split([...settled, symbolics.just(term)]),
      );
    };
    return split([]);
  }

  private applyOnce(operation: Operation, operands: readonly Symbolic[]): Symbolic {
    const { symbolics, logic } = this;
    const { node, innerFailures, dialect } = operation;
    const constants = operands.map(constantOf);
    if (constants.every((value) => value !== undefined)) return this.folded(operation, constants);
    const [first] = operands as [Symbolic];
    const term = first.cases.length === 1 ? first.cases[0]?.term : undefined;
    const name = node.kind === "call" ? node.name : "";
    const aggregate =
      term?.kind === "list" && ["count", "sum", "min", "max"].includes(name) && this.aggregate(name, term.items);
    if (aggregate) return aggregate;
    if (name === "count" && term?.kind === "opaque" && term.opaque.asLongAs)
      return this.lengthOf(symbolics.just(term.opaque.asLongAs));
    const failure = failureOf(node, dialect);
    const fails = failure === "possible" ? this.exactFailure(operation, operands) : NEVER;
    const gaps = operands.map((value, index) =>
      operation.operands[index]?.depth === 0
        ? logic.all([symbolics.isKnown(value), symbolics.hasGap(value)])
        : symbolics.hasGap(value),
    );
    const isPartial = fails === undefined || innerFailures.has("possible");
    const keepsLength = (node.kind === "for" && !node.flattens) || (node.kind === "path" && keepsItems(node, dialect));
    const options: FreeOptions = {
      mayFail: name === "count" ? NEVER : isPartial ? ALWAYS : logic.any(gaps),
      isRemotelyPartial: failure === "remote" || innerFailures.has("remote"),
      isNeverNegative: this.signs.isNeverNegative(node),
      asLongAs: keepsLength ? term : undefined,
    };
    return symbolics.either(fails ?? NEVER, symbolics.unknown, this.shared.free.of(operation, operands, options));
  }

  private folded(operation: Operation, constants: Parameters<Operation["apply"]>[0]): Symbolic {
    try {
      return this.symbolics.of(operation.apply(constants, this.logic.budget));
    } catch (error) {
      if (error instanceof LimitReached) throw new Unproven("a formula of constants passes the evaluator's limits");
      throw error;
    }
  }

  private lengthOf(list: Symbolic): Symbolic {
    return this.apply(this.counting, [list]);
  }

  /** Where an operation that can fail does so, if that can be said: at a divisor of zero, or a list that is too short. */
  private exactFailure({ node }: Operation, [first, second]: readonly Symbolic[]): Claim | undefined {
    const { symbolics } = this;
    const below = (value: Symbolic, limit: Decimal): Claim => symbolics.compare("<", value, symbolics.of(limit)).isTrue;
    const name = node.kind === "call" ? node.name : node.kind === "arithmetic" ? node.operator : node.kind;
    if (second && (name === "/" || name === "modulo")) return symbolics.among(second, [Decimal.ZERO]).isTrue;
    if (first && (name === "min" || name === "max" || name === "mean")) return below(this.lengthOf(first), Decimal.ONE);
    const position = second && name === "index" ? constantOf(second) : undefined;
    if (!first || !(position instanceof Decimal) || !position.isInteger() || position.sign === 0) return undefined;
    return below(this.lengthOf(first), position.abs());
  }
}

/** Whether a member of a list's items gives one value for each of them, and not their lists joined. */
function keepsItems({ of, name }: Checked & { kind: "path" }, dialect: string): boolean {
  const item = of.type.kind === "list" ? of.type.item : undefined;
  return (
    item !== undefined && (dialect === "dmn" || (item.kind === "record" && item.members.get(name)?.kind !== "list"))
  );
}
