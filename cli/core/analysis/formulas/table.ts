import { Decimal } from "../../formula/decimal.ts";
import { isFirstHit, isSingleHit, type OutputCell, type Row, type Table, type TestCell } from "../../formula/table.ts";
import type { Type } from "../../formula/type.ts";
import { Unknown } from "../../formula/value.ts";
import { groupBy } from "../../json/group-by.ts";
import { ALWAYS, type Claim, NEVER, not } from "../logic/logic.ts";
import { allOf, negated, type Truths } from "../logic/truths.ts";
import type { Formulas, Scope } from "./encode.ts";
import { constantOf } from "./free.ts";
import type { Item, Symbolic } from "./symbolic.ts";

/** A table on all inputs: where each cell and row holds, and what the table then gives. */
export class TableEncoding {
  readonly table: Table;
  readonly subjects: readonly Symbolic[];
  /** In the author's order. */
  readonly rows: readonly Truths[];
  private readonly formulas: Formulas;
  private readonly scope: Scope;
  private readonly cells: readonly Map<TestCell, Truths>[];

  constructor(formulas: Formulas, table: Table, scope: Scope) {
    this.formulas = formulas;
    this.table = table;
    this.scope = scope;
    this.subjects = table.columns.map(({ expression }) => formulas.value(expression, scope));
    this.cells = table.columns.map(() => new Map());
    this.rows = table.rows.map(({ tests }) =>
      allOf(
        formulas.symbolics.logic,
        tests.map((cell, column) => this.cell(cell, column)),
      ),
    );
  }

  cell(cell: TestCell, column: number): Truths {
    const known = this.cells[column]?.get(cell);
    if (known) return known;
    const truths = this.encodeCell(cell, this.subjects[column] as Symbolic);
    this.cells[column]?.set(cell, truths);
    return truths;
  }

  output({ expression }: OutputCell): Symbolic {
    return this.formulas.value(expression, this.scope);
  }

  /** What a row gives: one value, or a record of several. */
  resultOf({ values }: Pick<Row, "values">): Symbolic {
    return this.joined(values.map((cell) => this.output(cell)));
  }

  /** Where two values of one output agree, which takes more than both being gaps. */
  agree(one: Symbolic, other: Symbolic): Claim {
    const { symbolics } = this.formulas;
    if (one === other) return ALWAYS;
    const isSameGap = symbolics.where(
      one,
      (own) => own.kind === "gap" && symbolics.where(other, (term) => term === own),
    );
    const known = [one, other].flatMap((value) => [symbolics.isKnown(value), not(symbolics.hasUnknown(value))]);
    return symbolics.logic.any([isSameGap, symbolics.logic.all([...known, symbolics.same(one, other)])]);
  }

  /** No row is unknown. */
  get isSettled(): Claim {
    const { logic } = this.formulas.symbolics;
    return logic.all(this.rows.map(({ isTrue, isFalse }) => logic.any([isTrue, isFalse])));
  }

  value(type: Type): Symbolic {
    const { symbolics } = this.formulas;
    const { logic } = symbolics;
    const { hitPolicy, order, rows, fallback } = this.table;
    const truths = order.map((row) => this.rows[row] as Truths);
    const items = order.map(
      (row, at): Item => ({ when: (truths[at] as Truths).isTrue, value: this.resultOf(rows[row] as Row) }),
    );
    const none = logic.all(truths.map(({ isFalse }) => isFalse));
    const otherwise = fallback ? this.resultOf({ values: fallback }) : symbolics.unknown;
    if (isFirstHit(hitPolicy)) {
      const stopped = logic.anyBefore(truths.map(({ isFalse }) => not(isFalse)));
      const taken = items.map(({ when, value }, at) => ({ when: logic.all([when, not(stopped[at] as Claim)]), value }));
      const options = [...taken, { when: none, value: otherwise }];
      return symbolics.choose([
        ...options,
        { when: not(logic.any(options.map(({ when }) => when))), value: symbolics.unknown },
      ]);
    }
    const result = isSingleHit(hitPolicy)
      ? symbolics.either(none, otherwise, this.agreed())
      : this.collected(items, none, otherwise, type);
    return symbolics.either(this.isSettled, result, symbolics.unknown);
  }

  private encodeCell({ tests: cell, whenMissing }: TestCell, subject: Symbolic): Truths {
    if (cell.kind === "any") return { isTrue: ALWAYS, isFalse: NEVER };
    const { symbolics } = this.formulas;
    const { logic } = symbolics;
    const passes = this.formulas.passes(subject, cell.tests, this.scope);
    const truths = cell.negated ? negated(passes) : passes;
    if (whenMissing === "unknown") return truths;
    const missing = symbolics.isMissing(subject);
    const { isTrue, isFalse } = whenMissing === "true" ? truths : negated(truths);
    const settled = { isTrue: logic.any([missing, isTrue]), isFalse: logic.all([not(missing), isFalse]) };
    return whenMissing === "true" ? settled : negated(settled);
  }

  private joined(values: readonly Symbolic[]): Symbolic {
    const { outputs } = this.table;
    if (outputs.length === 1) return values[0] as Symbolic;
    return this.formulas.symbolics.record(new Map(outputs.map((name, index) => [name, values[index] as Symbolic])));
  }

  /** What a `unique` or `any` table gives where some row holds and none is unknown. */
  private agreed(): Symbolic {
    const { symbolics } = this.formulas;
    const { logic } = symbolics;
    const { outputs, dialect, hitPolicy } = this.table;
    const values = outputs.map((_, output) => this.agreedOn(output));
    if (dialect !== "dmn") return this.joined(values);
    const several = logic.atLeastTwo(this.rows.map(({ isTrue }) => isTrue));
    const isUnknown = values.map((value) =>
      logic.all([not(symbolics.isKnown(value)), not(symbolics.isMissing(value))]),
    );
    const fails = hitPolicy === "unique" ? several : logic.all([several, logic.any(isUnknown)]);
    return symbolics.either(fails, symbolics.unknown, this.joined(values));
  }

  private agreedOn(output: number): Symbolic {
    const { symbolics } = this.formulas;
    const { logic } = symbolics;
    const byValue = groupBy(this.table.rows.entries(), ([, { values }]) => this.output(values[output] as OutputCell));
    const groups = Array.from(byValue, ([value, rows]) => ({
      when: logic.any(rows.map(([row]) => (this.rows[row] as Truths).isTrue)),
      value,
    }));
    // Different constants never agree, but for one instant written with two offsets.
    const isPlain = ({ value }: Item): boolean => {
      const constant = constantOf(value);
      return (
        typeof constant === "string" ||
        typeof constant === "boolean" ||
        constant instanceof Decimal ||
        constant instanceof Unknown
      );
    };
    const plain = groups.filter(isPlain);
    const varying = groups.filter((group) => !isPlain(group));
    const clashes = varying.flatMap((one, index) =>
      [...plain, ...varying.slice(0, index)].map((other) =>
        logic.all([one.when, other.when, not(this.agree(one.value, other.value))]),
      ),
    );
    // A list or a record with an unknown part is not known to equal even itself.
    const repeats = Array.from(byValue, ([value, rows]) => {
      if (rows.length < 2 || value.cases.every(({ term }) => !["list", "record", "opaque"].includes(term.kind)))
        return NEVER;
      const several = logic.atLeastTwo(rows.map(([row]) => (this.rows[row] as Truths).isTrue));
      return logic.all([several, symbolics.isKnown(value), symbolics.hasUnknown(value)]);
    });
    const clash = logic.any([logic.atLeastTwo(plain.map(({ when }) => when)), ...clashes, ...repeats]);
    const earlier = logic.anyBefore(groups.map(({ when }) => when));
    const firsts = groups.map(({ when, value }, index) => ({
      when: logic.all([when, not(earlier[index] as Claim), not(clash)]),
      value,
    }));
    const isUnknown = logic.any([clash, logic.all(groups.map(({ when }) => not(when)))]);
    return symbolics.choose([...firsts, { when: isUnknown, value: symbolics.unknown }]);
  }

  private collected(items: readonly Item[], none: Claim, otherwise: Symbolic, type: Type): Symbolic {
    const { symbolics } = this.formulas;
    const { hitPolicy, fallback } = this.table;
    const listed = symbolics.list(fallback ? [...items, { when: none, value: otherwise }] : items);
    if (!hitPolicy.startsWith("collect ")) return listed;
    const name = hitPolicy.slice("collect ".length);
    if (name !== "count")
      return symbolics.either(fallback ? NEVER : none, symbolics.unknown, this.formulas.call(name, listed, type));
    return symbolics.either(fallback ? none : NEVER, otherwise, this.formulas.call(name, symbolics.list(items), type));
  }
}
