import { Decimal } from "../../formula/decimal.ts";
import { typeOfTree } from "../../formula/inputs.ts";
import type { Checked, ComparisonOperator } from "../../formula/syntax.ts";
import { CalendarDate, DateTime, Duration } from "../../formula/time.ts";
import { ANY, type Type } from "../../formula/type.ts";
import { RecordValue, type Scalar, type Value } from "../../formula/value.ts";
import { arrayIndex, pointerTo, tokensOf } from "../../json/pointer.ts";
import { equalityKey } from "../../json/stringify.ts";
import { isArray, isObject, type Json } from "../../json/value.ts";
import { type Comparison, holdsIfEqual, isOrdered, type OrderedOperator, operandsOf } from "../../pack/pack.ts";
import { Unproven } from "../logic/budget.ts";
import { ALWAYS, type Claim, not } from "../logic/logic.ts";
import { negated, type Truths } from "../logic/truths.ts";
import type { Formulas } from "./encode.ts";
import { literal, NO_SPAN } from "./free.ts";
import type { Symbolic } from "./symbolic.ts";

export const OPERATORS: Readonly<Record<OrderedOperator, ComparisonOperator>> = {
  "greater-than": ">",
  "greater-than-or-equal": ">=",
  "less-than": "<",
  "less-than-or-equal": "<=",
};

const PARSERS: Readonly<Partial<Record<Type["kind"], (text: string) => Scalar | undefined>>> = {
  number: Decimal.parse,
  date: CalendarDate.parse,
  "date-time": DateTime.parse,
  duration: Duration.parse,
};

/** The values of a type that the prepared facts write as this JSON. Only a type of several kinds has more than one. */
function valuesWrittenAs(json: Json, type: Type): Value[] {
  if (typeof json === "boolean") return [json];
  if (isArray(json) || isObject(json)) {
    const typeAt = (name: string): Type =>
      type.kind === "list" ? type.item : type.kind === "record" ? (type.members.get(name) ?? ANY) : ANY;
    const parts = Object.entries(json).map(([name, part]) => valuesWrittenAs(part, typeAt(name)));
    if (parts.some(({ length }) => length > 1)) throw new Unproven("a rule compares a list or record of mixed types");
    if (parts.some(({ length }) => length === 0)) return [];
    const values = parts.map(([value]) => value as Value);
    return [isArray(json) ? values : new RecordValue(Object.keys(json), values)];
  }
  if (typeof json !== "string") return [];
  const parsers = type.kind === "any" ? Object.values(PARSERS) : [PARSERS[type.kind]];
  const parsed = parsers.flatMap((parse) => parse?.(json) ?? []).filter((value) => String(value) === json);
  return type.kind === "any" || type.kind === "text" ? [json, ...parsed] : parsed;
}

/** What a pack's rules and outputs find in its prepared facts. */
export class PreparedFacts {
  readonly formulas: Formulas;
  readonly outputs: ReadonlyMap<string, Symbolic>;
  /** No output is unknown, so an outcome stands. */
  readonly hasOutputs: Claim;
  private readonly nodes = new Map<string, Checked>();
  private readonly asked = new Map<Comparison, Truths>();
  private readonly truths = new Map<string, Truths>();

  constructor(formulas: Formulas) {
    const { symbolics, extension } = formulas;
    this.formulas = formulas;
    this.outputs = new Map(extension.outputs.map(({ name }) => [name, formulas.value(this.nodeAt(pointerTo([name])))]));
    const gaps = [...this.outputs.values()].flatMap((value) => [
      symbolics.hasUnknown(value),
      symbolics.where(value, (term) => term.kind === "gap" && term.value.input !== undefined),
    ]);
    this.hasOutputs = not(symbolics.logic.any(gaps));
  }

  /** Each comparison must first be asked for before the space is closed. */
  of(comparison: Comparison): Truths {
    const known = this.asked.get(comparison);
    if (known) return known;
    const { path, operator, value } = comparison;
    const key = `${operator} ${path.length} ${path} ${typeof value === "string" ? `"${value}` : `=${equalityKey(value)}`}`;
    const truths = this.truths.get(key) ?? this.translate(comparison);
    this.truths.set(key, truths);
    this.asked.set(comparison, truths);
    return truths;
  }

  /** For each output of either, where it differs between the two. One that only one has differs everywhere. */
  changesFrom(other: PreparedFacts): Map<string, Claim> {
    const names = new Set([...this.outputs.keys(), ...other.outputs.keys()]);
    const differs = (name: string): Claim => {
      const own = this.outputs.get(name);
      const theirs = other.outputs.get(name);
      return own && theirs ? not(this.formulas.symbolics.same(own, theirs)) : ALWAYS;
    };
    return new Map(Array.from(names, (name) => [name, differs(name)]));
  }

  valueAt(pointer: string): Symbolic {
    return this.formulas.value(this.nodeAt(pointer));
  }

  private translate(comparison: Comparison): Truths {
    const { symbolics } = this.formulas;
    const { logic } = symbolics;
    const { type } = this.nodeAt(comparison.path);
    const fact = this.valueAt(comparison.path);
    if (isOrdered(comparison)) {
      const limit = Decimal.parse(comparison.value);
      if (!limit) throw new Unproven("a rule compares a number of too many digits");
      return symbolics.compare(
        OPERATORS[comparison.operator],
        type.kind === "number" ? fact : symbolics.unknown,
        symbolics.of(limit),
      );
    }
    const values = operandsOf(comparison).flatMap((operand) => valuesWrittenAs(operand, type));
    const isCompound = (value: Value): boolean => Array.isArray(value) || value instanceof RecordValue;
    const scalars = values.filter((value): value is Scalar => !isCompound(value));
    const wholes = values.filter(isCompound).map((value) => symbolics.same(fact, symbolics.of(value)));
    const known = not(symbolics.hasGap(fact));
    const isTrue = logic.any([symbolics.among(fact, scalars).isTrue, logic.all([known, logic.any(wholes)])]);
    const equal = { isTrue, isFalse: logic.all([known, not(isTrue)]) };
    return holdsIfEqual(comparison.operator) ? equal : negated(equal);
  }

  /** The formula that reads what a pointer selects. It is `null` where nothing is declared. */
  private nodeAt(pointer: string): Checked {
    const known = this.nodes.get(pointer);
    if (known) return known;
    const { formulas, tree } = this.formulas.extension;
    const [name = "", ...rest] = tokensOf(pointer);
    const formula = formulas.find((each) => each.name === name);
    const input = tree.members.get(name);
    let node: Checked = NOTHING;
    if (formula) node = { kind: "formula", name, type: formula.body.type, ...NO_SPAN };
    else if (input) node = { kind: "input", pointer: pointerTo([name]), type: typeOfTree(input), ...NO_SPAN };
    const whole = rest.reduce(partOf, node);
    this.nodes.set(pointer, whole);
    return whole;
  }
}

const NOTHING: Checked = { kind: "literal", value: null, type: { kind: "null" }, ...NO_SPAN };

function partOf(of: Checked, name: string): Checked {
  if (of.type.kind === "list" && arrayIndex(name) >= 0) {
    const position = literal(Decimal.integer(arrayIndex(name) + 1));
    return { kind: "index", list: of, position, type: of.type.item, ...NO_SPAN };
  }
  const type = of.type.kind === "record" ? of.type.members.get(name) : undefined;
  if (!type) return NOTHING;
  return of.kind === "input"
    ? { ...of, pointer: of.pointer + pointerTo([name]), type }
    : { kind: "path", of, name, type, ...NO_SPAN };
}
