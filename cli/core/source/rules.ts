import { Decimal } from "../formula/decimal.ts";
import type { Checked, Test } from "../formula/syntax.ts";
import {
  type Column,
  type Interval,
  isFirstHit,
  type PlainTest,
  type Row,
  type RowClause,
  type Table,
  type TestCell,
} from "../formula/table.ts";
import { spellName, spellSubject, spellTests } from "../formula/table-words.ts";
import { BOOLEAN, INTEGER } from "../formula/type.ts";
import { pointerTo } from "../json/pointer.ts";
import type { Json } from "../json/value.ts";
import type { Condition, Exception, OrderedOperator, Pack, Rule } from "../pack/pack.ts";
import { slug, UniqueNames } from "./ids.ts";
import { overlapTest } from "./overlap.ts";

// Turns the rows of a Decision table into Core's clauses. Under `first`,
//
//   | total | age       | -> outcome |
//   | > 500 | -         | handoff    |      an exception:  /total > 500
//   | -     | <= window | refund     |      a rule:        /age <= window  and not  /total > 500
//
// Core compares a fact only with a literal, so `age <= window` becomes a formula of that name, called a condition.
// Every clause escalates when it is unknown, and a row that negates an unknown row is at best unknown itself. That is
// why a missing fact never lets a case fall through to a later row.

export const HANDOFF = "handoff";
export const NOT_APPLICABLE = "not-applicable";

/** Past this many negated comparisons, rows that overlap ask a formula which row comes first. */
const MOST_NEGATED = 25_000;
const ALWAYS: Condition = { op: "literal", value: true };
const NEVER: Condition = { op: "literal", value: false };
const NO_SPAN = { start: 0, end: 0 };

/** A formula that only the rules read. */
export interface RuleCondition {
  readonly name: string;
  readonly definition: Json;
  readonly body: Checked;
  /** The cell, or without a row the header, that first needed it. */
  readonly row?: number | undefined;
  readonly column?: number | undefined;
}

export interface CompiledRows {
  readonly rules: readonly Rule[];
  readonly exceptions: readonly Exception[];
  readonly applicability: Condition | undefined;
  readonly conditions: readonly RuleCondition[];
  readonly clauses: readonly RowClause[];
}

export interface RowOptions {
  /** Each row's outcome. */
  readonly outcomes: readonly string[];
  /** The names of the pack's inputs and formulas. */
  readonly taken: Iterable<string>;
  /** Is told which row, or which cell, each clause and condition stands for. */
  readonly mark?: (part: object, row: number, column?: number) => void;
}

function join(op: "all" | "any", parts: readonly Condition[]): Condition {
  const neutral = op === "all" ? ALWAYS : NEVER;
  const conditions = parts.filter((part) => part.op !== "literal" || part.value !== (op === "all"));
  return conditions.length > 1 ? { op, conditions } : (conditions[0] ?? { ...neutral });
}

function not(condition: Condition): Condition {
  if (condition.op === "literal") return { op: "literal", value: !condition.value };
  return condition.op === "not" ? { ...condition.condition } : { op: "not", condition };
}

function holds(path: string): Condition {
  return { op: "fact", path, operator: "equals", value: true };
}

function sizeOf(condition: Condition): number {
  if (condition.op === "not") return sizeOf(condition.condition);
  return "conditions" in condition ? condition.conditions.reduce((size, part) => size + sizeOf(part), 0) : 1;
}

function within(path: string, { low, high }: Interval): Condition {
  const bound = (operator: OrderedOperator, value: string): Condition => ({ op: "fact", path, operator, value });
  return join("all", [
    low ? bound(low.inclusive ? "greater-than-or-equal" : "greater-than", low.value) : ALWAYS,
    high ? bound(high.inclusive ? "less-than-or-equal" : "less-than", high.value) : ALWAYS,
  ]);
}

function comparisons(path: string, { negated, values, intervals }: PlainTest): Condition {
  const [only] = values;
  if (only !== undefined && values.length === 1 && intervals.length === 0) {
    return { op: "fact", path, operator: negated ? "not-equals" : "equals", value: only };
  }
  const listed: Condition =
    only === undefined ? NEVER : { op: "fact", path, operator: "in", value: [...new Set(values)] };
  const any = join("any", [listed, ...intervals.map((interval) => within(path, interval))]);
  return negated ? not(any) : any;
}

class RowCompiler {
  private readonly table: Table;
  private readonly options: RowOptions;
  private readonly names: UniqueNames;
  private readonly conditions = new Map<string, RuleCondition>();

  constructor(table: Table, options: RowOptions) {
    this.table = table;
    this.options = options;
    this.names = new UniqueNames(" #", options.taken);
  }

  compile(): CompiledRows {
    const { table, options } = this;
    const cells = table.rows.map((row, index) => this.cellsOf(row, index));
    const guards = isFirstHit(table.hitPolicy) ? this.earlierRows(cells) : this.agreeingRows();
    const ids = new UniqueNames("-");
    const rules: Rule[] = [];
    const exceptions: Exception[] = [];
    const excluded: Condition[] = [];
    const clauses = table.rows.map((row, index): RowClause => {
      const outcome = options.outcomes[index] as string;
      const when = this.marked(join("all", [...(cells[index] ?? []), ...(guards[index] ?? [])]), index);
      const id = ids.take(slug(row.id, "row"));
      const description = row.why ?? `Row ${index + 1} of ${table.name}`;
      const clause = { id, description, when, onUnknown: "escalate" } as const;
      if (table.dialect === "dmn" || (outcome !== HANDOFF && outcome !== NOT_APPLICABLE)) {
        return { stage: "rule", id, index: rules.push(this.marked({ ...clause, outcome }, index)) - 1 };
      }
      if (outcome === HANDOFF) {
        const exception = this.marked<Exception>({ ...clause, effect: "escalate" }, index);
        return { stage: "exception", id, index: exceptions.push(exception) - 1 };
      }
      excluded.push(when);
      return { stage: "applicability" };
    });
    const firstExcluded = clauses.findIndex(({ stage }) => stage === "applicability");
    const anyExcluded: Condition =
      excluded.length === 1 ? (excluded[0] as Condition) : { op: "any", conditions: excluded };
    const applicability =
      firstExcluded < 0 ? undefined : this.marked<Condition>({ op: "not", condition: anyExcluded }, firstExcluded);
    return { rules, exceptions, applicability, conditions: [...this.conditions.values()], clauses };
  }

  private marked<T extends object>(part: T, row: number, column?: number): T {
    this.options.mark?.(part, row, column);
    return part;
  }

  /** The pointer at which rules find this formula's value. */
  private define(text: string, condition: Omit<RuleCondition, "name" | "definition">, definition: Json = text): string {
    const known = this.conditions.get(text) ?? {
      name: this.names.take(text.replace(/\s+/g, " ")),
      definition,
      ...condition,
    };
    this.conditions.set(text, known);
    return pointerTo([known.name]);
  }

  private cellsOf({ tests }: Row, row: number): Condition[] {
    return tests.flatMap((cell, column) =>
      cell.tests.kind === "any" ? [] : this.marked(this.cellCondition(cell, cell.tests, row, column), row, column),
    );
  }

  private cellCondition(
    cell: TestCell,
    { negated, tests }: Extract<TestCell["tests"], { kind: "tests" }>,
    row: number,
    at: number,
  ): Condition {
    const column = this.table.columns[at] as Column;
    const valueTests = tests.filter(({ kind }) => kind !== "null");
    const isMissing = (): Condition => {
      const body: Checked = { kind: "missing", operand: column.expression, type: BOOLEAN, ...NO_SPAN };
      return holds(this.define(`${spellSubject(column)} = null`, { body, column: at }));
    };
    if (valueTests.length === 0 && tests.length > 0) return negated ? not(isMissing()) : isMissing();
    const ofValue = this.plainCondition(cell, column, at) ?? this.computed(cell, valueTests, negated, row, at);
    if (cell.whenMissing === "unknown") return ofValue;
    return cell.whenMissing === "true" ? join("any", [isMissing(), ofValue]) : join("all", [not(isMissing()), ofValue]);
  }

  /** Core orders only numbers. */
  private plainCondition({ plain }: TestCell, column: Column, at: number): Condition | undefined {
    if (plain === undefined || plain.values.length + plain.intervals.length === 0) return undefined;
    if (column.evidence !== undefined && plain.values.length === 1) {
      const present: Condition = { op: "evidence-present", evidenceRequirement: column.evidence };
      return plain.values[0] === plain.negated ? not(present) : present;
    }
    const isNumber = column.type === "integer" || column.type === "decimal";
    if (column.type === "other" || column.type === "date-time" || (plain.intervals.length > 0 && !isNumber))
      return undefined;
    return comparisons(column.fact ?? this.define(column.text, { body: column.expression, column: at }), plain);
  }

  private computed(
    cell: TestCell,
    tests: readonly Test<Checked>[],
    negated: boolean,
    row: number,
    at: number,
  ): Condition {
    const column = this.table.columns[at] as Column;
    const body: Checked = { kind: "in", operand: column.expression, tests, type: BOOLEAN, ...NO_SPAN };
    const text = tests.length === 0 ? `${spellSubject(column)} in []` : spellTests(column, cell, tests);
    const any = holds(this.define(text, { body, row, column: at }));
    return negated ? not(any) : any;
  }

  /** What keeps each row from holding when an earlier one does or may. Rows that cannot overlap need nothing. */
  private earlierRows(cells: readonly (readonly Condition[])[]): Condition[][] {
    const { order } = this.table;
    const overlap = overlapTest(this.table);
    const negations = cells.map((parts, row) => this.marked(not(join("all", parts)), row));
    const sizes = negations.map(sizeOf);
    const guards: Condition[][] = [];
    let room = MOST_NEGATED;
    for (const [position, row] of order.entries()) {
      const guard: Condition[] = [];
      for (let before = 0; before < position && room >= 0; before++) {
        const earlier = order[before] as number;
        if (!overlap(earlier, row)) continue;
        guard.push(negations[earlier] as Condition);
        room -= sizes[earlier] as number;
      }
      guards[row] =
        room >= 0 ? guard : [{ op: "fact", path: this.firstRow(), operator: "equals", value: String(row + 1) }];
    }
    return guards;
  }

  /** The pointer of the number of the first row that holds. It is unknown if a row before that one is. */
  private firstRow(): string {
    const { table } = this;
    const text = `the first row of ${table.name} that holds`;
    const known = this.conditions.get(text);
    if (known) return pointerTo([known.name]);
    const rows = table.order.map((index): Row => {
      const number = String(index + 1);
      const expression: Checked = { kind: "literal", value: Decimal.integer(index + 1), type: INTEGER, ...NO_SPAN };
      return { ...(table.rows[index] as Row), values: [{ text: number, expression, constant: number }] };
    });
    const { fallback: _, ...rest } = table;
    const numbered: Table = {
      ...rest,
      hitPolicy: "first",
      outputs: ["row"],
      rows,
      order: rows.map((_, index) => index),
    };
    const definition = {
      of: table.name,
      hit: "first",
      columns: table.columns.map((column) => column.text),
      outputs: ["row"],
      rows: rows.map(({ tests, values }) => ({
        tests: tests.map((cell) => cell.text),
        values: values.map((cell) => cell.text),
      })),
    };
    return this.define(text, { body: { kind: "table", table: numbered, type: INTEGER, ...NO_SPAN } }, definition);
  }

  /** In DMN, two true rows of a `unique` table are an error even if they agree, which Core would let pass. */
  private agreeingRows(): Condition[][] {
    const { table, options } = this;
    if (table.dialect !== "dmn" || table.hitPolicy !== "unique") return [];
    const overlap = overlapTest(table);
    const operand: Checked = { kind: "formula", name: table.name, type: BOOLEAN, ...NO_SPAN };
    const body: Checked = { kind: "missing", operand, type: BOOLEAN, ...NO_SPAN };
    return options.outcomes.map((outcome, row) => {
      const mayAgree = options.outcomes.some((other, at) => at !== row && other === outcome && overlap(at, row));
      return mayAgree ? [not(holds(this.define(`${spellName(table.name)} = null`, { body })))] : [];
    });
  }
}

/** The condition of each `not-applicable` row by its id, taken back out of the applicability that they share. */
export function exclusionsOf({ tables, applicability }: Pack): Map<string, Condition> {
  if (!tables?.decision || applicability?.op !== "not") return new Map();
  const { rows, clauses } = tables.decision;
  const ids = rows.filter((_, row) => clauses[row]?.stage === "applicability").map(({ id }) => id);
  const { condition } = applicability;
  const excluded = ids.length > 1 && condition.op === "any" ? condition.conditions : [condition];
  return new Map(ids.map((id, index) => [id, excluded[index] ?? condition]));
}

export function compileRows(table: Table, options: RowOptions): CompiledRows {
  return new RowCompiler(table, options).compile();
}
