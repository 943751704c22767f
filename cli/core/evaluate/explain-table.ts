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
import type { Observation } from "./observation.ts";

// Tells a decision by the rows and cells that its author wrote, and not by the clauses made from them.

const MOST_ROWS = 20;
const MOST_ALTERNATIVES = 3;
const LONGEST_WHY = 200;

/** `total > 500`, or `tier is "gold"`. */
function cellWords({ header }: Column, { text, tests }: TestCell): string {
  const [only, other] = tests.kind === "tests" ? tests.tests : [];
  const isAlone = other === undefined;
  const verb =
    isAlone && /^(?:[<>=]|!=)/.test(text)
      ? ""
      : isAlone && (only?.kind === "range" || only?.kind === "member")
        ? "is in "
        : "is ";
  return sanitize(
    `${abbreviate(header)} ${text.startsWith("not") && verb === "is in " ? "is " : verb}${abbreviate(text, 120)}`.replace(
      /\s+/g,
      " ",
    ),
  );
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
    const notFalse = table.order.filter((row) => trial.truthOf(row) !== "false");
    const deciding = isFirstHit(table.hitPolicy) ? notFalse.slice(0, 1) : notFalse;
    // Without its required evidence, Core stops before the rules.
    const isReached = (row: number): boolean => unmetEvidence.length === 0 || table.clauses[row]?.stage !== "rule";
    const causes = deciding
      .filter(isReached)
      .slice(0, MOST_ROWS)
      .map((row) => this.causeOf(row));
    const name = quote(table.name);
    const remark = (message: string): number => causes.push({ pointer: table.pointer, message, comparisons: [] });
    if (notFalse.length === 0 && unmetEvidence.length === 0) {
      remark(
        `no row of ${name} holds${pack.fallbackOutcome ? `, so its default ${quote(pack.fallbackOutcome)} applies` : ""}`,
      );
      for (const row of table.order.slice(0, MOST_ROWS)) this.comparisonsOf(row);
    }
    if (
      table.dialect === "dmn" &&
      table.hitPolicy === "unique" &&
      deciding.filter((row) => trial.truthOf(row) === "true").length > 1
    ) {
      remark(`only one row of ${name} may hold`);
    }
    const isWanted = (row: number): boolean =>
      this.outcomeOf(row) === expected && !deciding.includes(row) && isReached(row);
    const whyNot = (
      expected === undefined || expected === decision.disposition.outcomeId ? [] : table.order.filter(isWanted)
    )
      .map((row) => ({ row, failing: trial.truthOf(row) === "true" ? 0 : this.decidingColumns(row).length }))
      .sort((a, b) => a.failing - b.failing)
      .slice(0, MOST_ALTERNATIVES)
      .map(({ row }) => this.causeOf(row, deciding[0]));
    return { causes, whyNot, pointers: [...this.pointers] };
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
    const reason = why ? `: ${sanitize(abbreviate(why, LONGEST_WHY))}` : "";
    const holds =
      earlier === undefined
        ? `holds and ${this.effectOf(row)}${reason}`
        : `holds, but ${rowName(table, earlier)} comes first`;
    const verdict = { true: holds, false: "does not hold", unknown: "is unknown" }[truth];
    return {
      pointer: rowPointer(table, row),
      message: `${rowName(table, row)} ${verdict}`,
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
    return this.decidingColumns(row).map((column) => {
      for (const pointer of trial.reads(row, column)) this.pointers.add(pointer);
      const condition = cellWords(table.columns[column] as Column, table.rows[row]?.tests[column] as TestCell);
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
    return { causes: decision.disposition.kind === "outcome" ? [computed] : [], whyNot: [], pointers: [] };
  }
  const table = pack.tables?.decision;
  if (table === undefined || computation === undefined) return undefined;
  return new RowsExplainer(table, computation.trial(table), (path) => describeMissing(path, pack, facts)).explain(
    observation,
    expectedOutcome,
  );
}
