import { abbreviate, quote, sanitize } from "../diagnostic/text.ts";
import type { TableTrial } from "../formula/extension.ts";
import {
  type Column,
  type DecisionTable,
  isFirstHit,
  type Row,
  rowName,
  rowPointer,
  type TestCell,
} from "../formula/table.ts";
import type { Json } from "../json/value.ts";
import type { Account, Cause } from "./explain.ts";
import { describeMissing, type ShownComparison } from "./explain-comparisons.ts";
import { type Distance, HOLDS, MOST_NEAREST, missed, nearestOf, sumOf } from "./nearness.ts";
import type { Observation } from "./observation.ts";
import { describeClause } from "./words.ts";

// Tells a decision by the rows and cells that its author wrote, and not by the clauses made from them.

const MOST_ROWS = 20;
const LONGEST_CELL = 120;

function verbOf({ text, tests: cell }: TestCell): string {
  const [only, other] = cell.kind === "tests" && !cell.negated ? cell.tests : [];
  if (only === undefined || other !== undefined) return "is";
  if (only.kind === "range" || only.kind === "member") return "is in";
  return /^(?:[<>=]|!=)/.test(text) ? "" : "is";
}

/** `total > 500`, or `tier is "gold"`. */
function cellWords({ header }: Column, cell: TestCell): string {
  return sanitize(`${abbreviate(header)} ${verbOf(cell)} ${abbreviate(cell.text, LONGEST_CELL)}`.replace(/\s+/g, " "));
}

class RowsExplainer {
  private readonly table: DecisionTable;
  private readonly trial: TableTrial;
  private readonly describeMissing: (path: string) => string;
  private readonly pointers = new Set<string>();

  constructor(table: DecisionTable, trial: TableTrial, describeMissing: (path: string) => string) {
    this.describeMissing = describeMissing;
    this.table = table;
    this.trial = trial;
  }

  explain({ pack, decision, unmetEvidence }: Observation, expected: string | undefined): Account {
    const { table, trial } = this;
    // Without its required evidence, Core stops before the rules.
    const isReached = (row: number): boolean => unmetEvidence.length === 0 || table.clauses[row]?.stage !== "rule";
    const notFalse = table.order.filter((row) => trial.truthOf(row) !== "false");
    const holding = notFalse.filter((row) => trial.truthOf(row) === "true");
    const first = isFirstHit(table.hitPolicy) ? notFalse[0] : undefined;
    const deciding = (first === undefined ? notFalse : [first]).filter(isReached).slice(0, MOST_ROWS);
    const isTaken = first !== undefined && first === holding[0] && isReached(first);
    const told = isTaken ? [first, ...this.nearMisses(first)] : deciding;
    const causes = told.map((row) => this.causeOf(row));

    const name = quote(table.name);
    if (notFalse.length === 0 && unmetEvidence.length === 0) {
      const fallback = pack.fallbackOutcome ? `, so its default ${quote(pack.fallbackOutcome)} applies` : "";
      causes.push(this.remark(`no row of ${name} holds${fallback}`));
    }
    if (table.dialect === "dmn" && table.hitPolicy === "unique" && holding.length > 1) {
      causes.push(this.remark(`only one row of ${name} may hold`));
    }

    const wanted = expected === decision.disposition.outcomeId ? undefined : expected;
    const alternatives = table.order.filter(
      (row) => this.outcomeOf(row) === wanted && !deciding.includes(row) && isReached(row),
    );
    const failed = notFalse.length === 0 && unmetEvidence.length === 0 ? table.order : [];
    const candidates = alternatives.length > 0 ? alternatives : failed;
    const closest = nearestOf(candidates, (row) => this.distanceOf(row));
    const shown = closest.map((row) => this.causeOf(row, first));
    return {
      causes: causes.filter((_, index) => !closest.includes(told[index] ?? -1)),
      whyNot: alternatives.length > 0 ? shown : [],
      nearest: alternatives.length > 0 ? [] : shown,
      leftOut: candidates.length - closest.length,
      pointers: [...this.pointers],
    };
  }

  private remark(message: string): Cause {
    return { pointer: this.table.pointer, message, comparisons: [] };
  }

  private distanceOf(row: number): Distance {
    const { table, trial } = this;
    const cells = (table.rows[row] as Row).tests.map((_, column) =>
      trial.truthOf(row, column) === "true" ? HOLDS : missed(trial.numberAt(column), trial.operands(row, column)),
    );
    return cells.reduce(sumOf, HOLDS);
  }

  private noteReads(row: number): void {
    for (const column of this.decidingColumns(row)) {
      for (const pointer of this.trial.reads(row, column)) this.pointers.add(pointer);
    }
  }

  /** The last rows before `taken` whose failure its own cells do not already show. */
  private nearMisses(taken: number): number[] {
    const { order, rows } = this.table;
    const { tests } = rows[taken] as Row;
    return order
      .slice(0, order.indexOf(taken))
      .filter((row) => this.decidingColumns(row).every((column) => tests[column]?.isAnything))
      .slice(-MOST_NEAREST);
  }

  private outcomeOf(row: number): string {
    return String(this.table.rows[row]?.values[this.table.outcomeColumn]?.constant);
  }

  private effectOf(row: number): string {
    const stage = this.table.clauses[row]?.stage;
    if (stage === "rule") return `gives ${quote(this.outcomeOf(row))}`;
    return stage === "exception" ? "asks for a handoff" : "says that the pack does not apply";
  }

  /** `earlier` is the row that decided in its place. */
  private causeOf(row: number, earlier?: number): Cause {
    const { table } = this;
    const truth = this.trial.truthOf(row);
    const { why } = table.rows[row] as Row;
    const holds =
      earlier === undefined ? `holds and ${this.effectOf(row)}` : `holds, but ${rowName(table, earlier)} comes first`;
    const verdict = { true: holds, false: "does not hold", unknown: "is unknown" }[truth];
    return {
      pointer: rowPointer(table, row),
      message: describeClause(rowName(table, row), verdict, why, truth === "true" && earlier === undefined),
      comparisons: this.comparisonsOf(row),
    };
  }

  /** The columns whose cells gave a row its truth. */
  private decidingColumns(row: number): number[] {
    const truth = this.trial.truthOf(row);
    const { tests } = this.table.rows[row] as Row;
    return tests.flatMap((cell, column) =>
      !cell.isAnything && this.trial.truthOf(row, column) === truth ? column : [],
    );
  }

  private comparisonsOf(row: number): ShownComparison[] {
    const { table, trial } = this;
    this.noteReads(row);
    return this.decidingColumns(row).map((column) => {
      const words = cellWords(table.columns[column] as Column, table.rows[row]?.tests[column] as TestCell);
      const operands = trial.inputsOf(row, column).map(({ path, value }) => `${path} is ${value}`);
      const condition = operands.length > 0 ? `${words} (${operands.join(", ")})` : words;
      const value = trial.describe(column);
      const { expression } = table.columns[column] as Column;
      const found =
        value === "missing" && expression.kind === "input" ? this.describeMissing(expression.pointer) : value;
      return { condition, result: trial.truthOf(row, column), found };
    });
  }
}

/** Undefined for a pack whose author wrote its rules. */
export function explainRows(
  observation: Observation,
  expectedOutcome: string | undefined,
  facts: Json | undefined,
): Account | undefined {
  const { pack, computation, decision } = observation;
  if (pack.tables?.onlyComputes) {
    const computed = { pointer: "/rules", message: "the final decisions were computed", comparisons: [] };
    return {
      causes: decision.disposition.kind === "outcome" ? [computed] : [],
      whyNot: [],
      nearest: [],
      leftOut: 0,
      pointers: [],
    };
  }
  const table = pack.tables?.decision;
  if (table === undefined || computation === undefined) return undefined;
  return new RowsExplainer(table, computation.trial(table), (path) => describeMissing(path, pack, facts)).explain(
    observation,
    expectedOutcome,
  );
}
