// The value of a formula on all inputs at once. `if member then 60 else limit` is a list of cases:
//
//   /member is true                       the constant 60
//   /member is false, /limit is given     the variable /limit
//   /member is false, /limit is missing   a gap: missing
//   /member is missing                    a gap: unknown
//
// Comparing it with 30 compares each case, which gives a claim for where that is true and one for where it is false.

import { Decimal } from "../../formula/decimal.ts";
import { Budget as WorkLimit } from "../../formula/limits.ts";
import type { ComparisonOperator } from "../../formula/syntax.ts";
import { spellScalar } from "../../formula/table-words.ts";
import { CalendarDate, DateTime } from "../../formula/time.ts";
import { areEqual, compareScalars, type Scalar, Unknown, type Value } from "../../formula/value.ts";
import { groupBy } from "../../json/group-by.ts";
import { Unproven } from "../logic/budget.ts";
import { ALWAYS, type Claim, type Logic, NEVER, not } from "../logic/logic.ts";
import type { Truths } from "../logic/truths.ts";
import { isOrderedType, measureOf, type ScalarType } from "../values/scale.ts";
import type { Reading } from "./reading.ts";
import { type Named, type Sources, Variable, type VariableOptions } from "./variable.ts";

export interface Case {
  readonly when: Claim;
  readonly term: Term;
}

/** Just one of its cases holds on any input. Two that have the same cases are one object. */
export interface Symbolic {
  readonly id: number;
  readonly cases: readonly Case[];
}

/** A list has the item where `when` holds. */
export interface Item {
  readonly when: Claim;
  readonly value: Symbolic;
}

/** A list or a record that is not followed inside. */
export interface Opaque extends Named {
  readonly read: (reading: Reading) => Value;
  readonly sources: Sources;
  /** Some part of it is missing or unknown; some part is unknown. */
  readonly hasGap: Claim;
  readonly hasUnknown: Claim;
  /** A list that is as long as this one. */
  readonly asLongAs?: Term | undefined;
}

type Form =
  | { readonly kind: "gap"; readonly value: Unknown }
  | { readonly kind: "constant"; readonly value: Scalar }
  | { readonly kind: "variable"; readonly variable: Variable }
  | { readonly kind: "list"; readonly items: readonly Item[] }
  | { readonly kind: "record"; readonly members: ReadonlyMap<string, Symbolic> }
  | { readonly kind: "opaque"; readonly opaque: Opaque };

export type Term = Form & { readonly id: number };

export const MIRRORED = { "=": "=", "!=": "!=", "<": ">", "<=": ">=", ">": "<", ">=": "<=" } as const;
const SIGNS = { "=": [0], "!=": [-1, 1], "<": [-1], "<=": [-1, 0], ">": [1], ">=": [0, 1] } as const;
const CASE_STEPS = 10;
/** Two lists are aligned item by item only if this is at most the product of their lengths. */
const MOST_ALIGNMENTS = 20_000;
const MOST_ALIGNED = 400;
const MOST_LABELLED = 6;

export function scalarTypeOf(value: Scalar): ScalarType {
  if (typeof value === "string") return "text";
  if (typeof value === "boolean") return "boolean";
  if (value instanceof Decimal) return "decimal";
  if (value instanceof CalendarDate) return "date";
  return value instanceof DateTime ? "date-time" : "duration";
}

/** Values of different kinds are never equal. Only a DMN model lets them meet. */
function kindOf(term: Term): string {
  if (term.kind !== "constant" && term.kind !== "variable") return "compound";
  const type = term.kind === "constant" ? scalarTypeOf(term.value) : term.variable.type;
  return type === "integer" ? "decimal" : type;
}

export function joinSources(parts: readonly Sources[]): Sources {
  return {
    pointers: new Set(parts.flatMap(({ pointers }) => [...pointers])),
    constants: new Set(parts.flatMap(({ constants }) => [...constants])),
  };
}

function partsOf(term: Term): Symbolic[] {
  if (term.kind === "list") return term.items.map(({ value }) => value);
  return term.kind === "record" ? [...term.members.values()] : [];
}

/** Makes symbolic values and compares them. All the packs of one space share one, so equal formulas are one value. */
export class Symbolics {
  readonly logic: Logic;
  readonly variables = new Map<string, Variable>();
  readonly unknown: Symbolic;
  private readonly terms = new Map<string, Term>();
  private readonly values = new Map<string, Symbolic>();
  private readonly claims = new Map<string, Claim>();
  private readonly comparisons = new Map<string, Truths>();
  private readonly singles = new Map<Term, Symbolic>();
  private readonly sources = new Map<Symbolic, Sources>();
  private isClosed = false;

  constructor(logic: Logic) {
    this.logic = logic;
    this.unknown = this.of(Unknown.because("it is unknown"));
  }

  /** No variable may be made after this. */
  close(): Variable[] {
    this.isClosed = true;
    return [...this.variables.values()];
  }

  variable(key: string, options: () => VariableOptions): Variable {
    const known = this.variables.get(key);
    if (known) return known;
    if (this.isClosed) throw new Unproven("a free value was needed too late, which is a fault in jpack");
    const variable = new Variable(this.logic, options());
    this.variables.set(key, variable);
    return variable;
  }

  term(key: string, form: () => Form): Term {
    let term = this.terms.get(key);
    if (!term) {
      term = { ...form(), id: this.terms.size };
      this.terms.set(key, term);
    }
    return term;
  }

  just(term: Term): Symbolic {
    const value = this.singles.get(term) ?? this.cases([{ when: ALWAYS, term }]);
    this.singles.set(term, value);
    return value;
  }

  of(value: Value): Symbolic {
    if (value instanceof Unknown) {
      const key = value.isMissing ? `missing ${value.input ?? ""}` : "unknown";
      return this.just(this.term(key, () => ({ kind: "gap", value })));
    }
    if (Array.isArray(value)) return this.list(value.map((item) => ({ when: ALWAYS, value: this.of(item) })));
    if (typeof value === "object" && "names" in value) {
      return this.record(new Map(value.names.map((name) => [name, this.of(value.member(name))])));
    }
    const scalar = value as Scalar;
    const key = `${scalarTypeOf(scalar)} ${scalar} ${scalar instanceof DateTime ? scalar.offset : ""}`;
    return this.just(this.term(key, () => ({ kind: "constant", value: scalar })));
  }

  /** A Boolean is kept as its two constants, so that nothing else need know of Boolean variables. */
  ofVariable(key: string, variable: Variable): Symbolic {
    if (variable.type === "boolean") return this.either(variable.compared("=", true), this.of(true), this.of(false));
    return this.just(this.term(key, () => ({ kind: "variable", variable })));
  }

  ofTruths({ isTrue, isFalse }: Truths): Symbolic {
    const neither = this.logic.all([not(isTrue), not(isFalse)]);
    return this.choose([
      { when: isTrue, value: this.of(true) },
      { when: isFalse, value: this.of(false) },
      { when: neither, value: this.unknown },
    ]);
  }

  list(all: readonly Item[]): Symbolic {
    const items = all.filter(({ when }) => when !== NEVER);
    const key = `list ${items.map(({ when, value }) => `${when}:${value.id}`).join()}`;
    return this.just(this.term(key, () => ({ kind: "list", items })));
  }

  record(members: ReadonlyMap<string, Symbolic>): Symbolic {
    const key = `record ${JSON.stringify(Array.from(members, ([name, { id }]) => [name, id]))}`;
    return this.just(this.term(key, () => ({ kind: "record", members })));
  }

  /** Just one of the options must hold on any input. */
  choose(options: readonly Item[]): Symbolic {
    return this.cases(
      options.flatMap(({ when, value }) =>
        value.cases.map((inner) => ({ when: this.logic.all([when, inner.when]), term: inner.term })),
      ),
    );
  }

  either(when: Claim, value: Symbolic, otherwise: Symbolic): Symbolic {
    return this.choose([
      { when, value },
      { when: not(when), value: otherwise },
    ]);
  }

  map({ cases }: Symbolic, change: (term: Term) => Symbolic): Symbolic {
    return this.choose(cases.map(({ when, term }) => ({ when, value: change(term) })));
  }

  where({ cases }: Symbolic, test: (term: Term) => Claim | boolean): Claim {
    this.logic.budget.spend(cases.length);
    const claims = cases
      .map(({ term }) => test(term))
      .map((held) => (typeof held === "number" ? held : held ? ALWAYS : NEVER));
    if (claims.every((claim) => claim === ALWAYS)) return ALWAYS;
    return this.logic.any(cases.map(({ when }, index) => this.logic.all([when, claims[index] as Claim])));
  }

  isKnown(value: Symbolic): Claim {
    return not(this.where(value, ({ kind }) => kind === "gap"));
  }

  isMissing(value: Symbolic): Claim {
    return this.where(value, (term) => term.kind === "gap" && term.value.isMissing);
  }

  /** It, or some part of it, is missing or unknown. */
  hasGap(value: Symbolic): Claim {
    return this.anywhere(value, "hasGap");
  }

  hasUnknown(value: Symbolic): Claim {
    return this.anywhere(value, "hasUnknown");
  }

  truths(value: Symbolic): Truths {
    const is = (wanted: boolean): Claim =>
      this.where(value, (term) => term.kind === "constant" && term.value === wanted);
    return { isTrue: is(true), isFalse: is(false) };
  }

  compare(operator: ComparisonOperator, left: Symbolic, right: Symbolic): Truths {
    const key = `${left.id}${operator}${right.id}`;
    const truths = this.comparisons.get(key) ?? this.compareAnew(operator, left, right);
    this.comparisons.set(key, truths);
    return truths;
  }

  private compareAnew(operator: ComparisonOperator, left: Symbolic, right: Symbolic): Truths {
    const known = [not(this.hasGap(left)), not(this.hasGap(right))];
    const isEquality = operator === "=" || operator === "!=";
    const holds = isEquality
      ? this.same(left, right)
      : this.where(left, (one) => this.where(right, (other) => this.ordered(operator, one, other)));
    const wanted = operator === "!=" ? not(holds) : holds;
    return { isTrue: this.logic.all([...known, wanted]), isFalse: this.logic.all([...known, not(wanted)]) };
  }

  /** It is one of the constants. */
  among(value: Symbolic, constants: readonly Scalar[]): Truths {
    const known = not(this.hasGap(value));
    const holds = this.where(value, (term) => {
      const fitting = constants.filter((constant) => scalarTypeOf(constant) === kindOf(term));
      if (term.kind === "variable") return term.variable.among(fitting);
      this.logic.budget.spend(constants.length);
      return (
        term.kind === "constant" && fitting.some((constant) => areEqual(constant, term.value, new WorkLimit()) === true)
      );
    });
    return { isTrue: holds, isFalse: this.logic.all([known, not(holds)]) };
  }

  /** The two would be written as the same JSON, in which every gap is `null`. */
  same(left: Symbolic, right: Symbolic): Claim {
    if (left === right) return ALWAYS;
    if (left.id > right.id) return this.same(right, left);
    return this.remembered(`same ${left.id} ${right.id}`, () => {
      // Of two tables with many values, each constant need only be held against its own like.
      const nameOf = (term: Term): string => (term.kind === "constant" ? `${kindOf(term)} ${term.value}` : "");
      const byName = groupBy(right.cases, ({ term }) => nameOf(term));
      return this.where(left, (one) => {
        const name = nameOf(one);
        const cases = name === "" ? right.cases : [...(byName.get(name) ?? []), ...(byName.get("") ?? [])];
        return this.logic.any(cases.map(({ when, term }) => this.logic.all([when, this.sameTerms(one, term)])));
      });
    });
  }

  sourcesOf(value: Symbolic): Sources {
    const known = this.sources.get(value);
    if (known) return known;
    const sources = joinSources(
      value.cases.flatMap(({ term }) => {
        if (term.kind === "constant") return { pointers: new Set<string>(), constants: new Set([term.value]) };
        if (term.kind === "variable") return term.variable.sources;
        return term.kind === "opaque" ? term.opaque.sources : partsOf(term).map((part) => this.sourcesOf(part));
      }),
    );
    this.logic.budget.spend(CASE_STEPS * (sources.pointers.size + sources.constants.size));
    this.sources.set(value, sources);
    return sources;
  }

  private cases(all: readonly Case[]): Symbolic {
    const { logic } = this;
    logic.budget.spend(CASE_STEPS * all.length);
    const byTerm = groupBy(
      all.filter(({ when }) => when !== NEVER),
      ({ term }) => term,
    );
    const cases = Array.from(byTerm, ([term, group]) => ({
      when: byTerm.size === 1 ? ALWAYS : logic.any(group.map(({ when }) => when)),
      term,
    })).sort((a, b) => a.term.id - b.term.id);
    const key = cases.map(({ when, term }) => `${when}:${term.id}`).join();
    const value = this.values.get(key) ?? { id: this.values.size, cases };
    this.values.set(key, value);
    return value;
  }

  private remembered(key: string, make: () => Claim): Claim {
    const claim = this.claims.get(key) ?? make();
    this.claims.set(key, claim);
    return claim;
  }

  private anywhere(value: Symbolic, what: "hasGap" | "hasUnknown"): Claim {
    const { logic } = this;
    const inTerm = (term: Term): Claim | boolean => {
      if (term.kind === "gap") return what === "hasGap" || !term.value.isMissing;
      if (term.kind === "opaque") return term.opaque[what];
      if (term.kind !== "list") return logic.any(partsOf(term).map((part) => this.anywhere(part, what)));
      return logic.any(term.items.map((item) => logic.all([item.when, this.anywhere(item.value, what)])));
    };
    return this.remembered(`${what} ${value.id}`, () => this.where(value, inTerm));
  }

  private sameTerms(one: Term, other: Term): Claim {
    if (one === other) return ALWAYS;
    if (one.kind === "gap" || other.kind === "gap") return one.kind === other.kind ? ALWAYS : NEVER;
    if (kindOf(one) !== kindOf(other)) return NEVER;
    if (kindOf(one) !== "compound") return this.ordered("=", one, other);
    if (one.kind === "record" && other.kind === "record") {
      const members = Array.from(one.members, ([name, own]) => {
        const theirs = other.members.get(name);
        return theirs ? this.same(own, theirs) : NEVER;
      });
      return one.members.size === other.members.size ? this.logic.all(members) : NEVER;
    }
    const aligned = one.kind === "list" && other.kind === "list" ? this.sameItems(one.items, other.items) : undefined;
    if (aligned !== undefined) return aligned;
    const [left, right] = one.id < other.id ? [one, other] : [other, one];
    const variable = this.variable(`equal ${left.id} ${right.id}`, () => ({
      label: `${labelOf(left)} = ${labelOf(right)}`,
      type: "boolean",
      meaning: { kind: "value" },
      read: (reading) => reading.areSame(left, right),
      sources: joinSources([left, right].map((term) => this.sourcesOf(this.just(term)))),
    }));
    return variable.compared("=", true);
  }

  /** What two lists start and end with alike cannot tell them apart. Undefined if too much lies between. */
  private sameItems(one: readonly Item[], other: readonly Item[]): Claim | undefined {
    const { logic } = this;
    const alike = (a: Item | undefined, b: Item | undefined): boolean => a?.when === b?.when && a?.value === b?.value;
    const shorter = Math.min(one.length, other.length);
    let start = 0;
    let end = 0;
    while (start < shorter && alike(one[start], other[start])) start++;
    while (start + end < shorter && alike(one.at(-1 - end), other.at(-1 - end))) end++;
    const left = one.slice(start, one.length - end);
    const right = other.slice(start, other.length - end);
    if (left.length * right.length > MOST_ALIGNMENTS || left.length + right.length > MOST_ALIGNED) return undefined;
    // `rest[j]` says that what is left of `left` equals `right` from `j` on.
    let rest = [...right, undefined].map((_, from) => logic.all(right.slice(from).map(({ when }) => not(when))));
    for (const a of left.toReversed()) {
      const after = rest;
      rest = after.map((skipped) => logic.all([not(a.when), skipped]));
      for (let at = right.length - 1; at >= 0; at--) {
        const b = right[at] as Item;
        const matched = logic.all([a.when, b.when, this.same(a.value, b.value), after[at + 1] as Claim]);
        rest[at] = logic.any([rest[at] as Claim, logic.all([a.when, not(b.when), rest[at + 1] as Claim]), matched]);
      }
    }
    return rest[0];
  }

  /** For two scalars of one kind. Comparisons of the same two share one ordering, so `<=` and `>` never both hold. */
  private ordered(operator: ComparisonOperator, one: Term, other: Term): Claim {
    const has = (sign: number): Claim => (SIGNS[operator].some((wanted) => wanted === sign) ? ALWAYS : NEVER);
    if (one.kind === "gap" || other.kind === "gap") return NEVER;
    if (one === other) return has(0);
    if (one.kind === "constant" && other.kind === "constant") return has(differenceOf(one.value, other.value).sign);
    if (one.kind === "constant" || (other.kind === "variable" && one.id > other.id)) {
      return this.ordered(MIRRORED[operator], other, one);
    }
    if (one.kind !== "variable") return NEVER;
    if (other.kind === "constant" && (operator === "=" || isOrderedType(one.variable.type))) {
      return one.variable.compared(operator, other.value);
    }
    const right = other.kind === "variable" ? other.variable : { label: labelOf(other) };
    const order = this.variable(`order ${one.id} ${other.id}`, () => ({
      label: `${one.variable.label} - ${right.label}`,
      type: "decimal",
      meaning: { kind: "order", left: one.variable, right },
      read(reading) {
        const [a, b] = [one, other].map((term) => reading.valueOfTerm(term));
        return a instanceof Unknown || b instanceof Unknown ? Unknown.NULL : differenceOf(a as Scalar, b as Scalar);
      },
      sources: joinSources([one, other].map((term) => this.sourcesOf(this.just(term)))),
    }));
    return order.compared(operator, Decimal.ZERO);
  }
}

/** Its sign is their order. */
function differenceOf(a: Scalar, b: Scalar): Decimal {
  if (isOrderedType(scalarTypeOf(a))) return measureOf(a).minus(measureOf(b));
  return Decimal.integer(Math.sign(compareScalars(String(a), String(b))));
}

export function labelOf(term: Term): string {
  switch (term.kind) {
    case "gap":
      return "null";
    case "constant":
      return spellScalar(term.value);
    case "variable":
      return term.variable.label;
    case "opaque":
      return term.opaque.label;
    case "list":
      return `[${term.items
        .slice(0, MOST_LABELLED)
        .map(({ value }) => labelOfValue(value))
        .join(", ")}]`;
    case "record":
      return "{…}";
  }
}

export function labelOfValue({ cases }: Symbolic): string {
  const [only, ...others] = cases.filter(({ term }) => term.kind !== "gap");
  return only && others.length === 0 ? labelOf(only.term) : "…";
}
