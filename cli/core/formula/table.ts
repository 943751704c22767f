import { quote } from "../diagnostic/text.ts";
import type { Dialect } from "./parser.ts";
import type { Cell, Checked } from "./syntax.ts";

export const HIT_POLICIES = [
  "unique",
  "any",
  "first",
  "priority",
  "collect",
  "rule order",
  "output order",
  "collect sum",
  "collect min",
  "collect max",
  "collect count",
] as const;

export type HitPolicy = (typeof HIT_POLICIES)[number];

/** A number is its shortest decimal string, and a date or date-time is ISO text, as in prepared facts. */
export type Constant = string | boolean;

export interface Bound {
  readonly value: string;
  readonly inclusive: boolean;
}

/** An end that is left out is open to infinity. */
export interface Interval {
  readonly low?: Bound;
  readonly high?: Bound;
}

/** The values that pass a cell of constants: those listed or in an interval or, if `negated`, all others. */
export interface PlainTest {
  readonly negated: boolean;
  readonly values: readonly Constant[];
  readonly intervals: readonly Interval[];
}

export interface TestCell {
  /** As written. */
  readonly text: string;
  readonly tests: Cell<Checked>;
  /** `-` or blank. Its `plain` is then the negation of nothing. */
  readonly isAnything: boolean;
  /** Absent if the cell reads an input or formula, as `<= window` does. A named list of constants is plain. */
  readonly plain?: PlainTest;
  /** The cell's truth when its column's value is missing. */
  readonly whenMissing: "true" | "false" | "unknown";
}

export interface OutputCell {
  /** As written. A blank cell's value is missing. */
  readonly text: string;
  readonly expression: Checked;
  /** Present if the cell is a literal; `null` if it is blank. In an outcome column it is the outcome's id. */
  readonly constant?: Constant | null;
}

export type ColumnType = "text" | "boolean" | "integer" | "decimal" | "date" | "date-time" | "other";

export interface Column {
  /** What the author sees above the column. */
  readonly header: string;
  /** The header as a formula: they differ only where a DMN model has a label. */
  readonly text: string;
  readonly expression: Checked;
  readonly type: ColumnType;
  /** Its pointer in the prepared facts, if the header is just an input or a formula. */
  readonly fact?: string;
  /** The requirement's id, if the header is `evidence:<id>`. Its cells are `true` and `false`. */
  readonly evidence?: string;
  /** Some cell is `null`, so a missing value is a case that the author has thought of. */
  readonly testsNull: boolean;
}

export interface Row {
  /** From the Rule column, or else `row-1`, `row-2` and so on. */
  readonly id: string;
  /** False if the id is only the row's position, and so shifts when a row is inserted. */
  readonly isNamed: boolean;
  readonly why?: string;
  /** One for each column. Equal cells of a column are one object. */
  readonly tests: readonly TestCell[];
  /** One for each output. */
  readonly values: readonly OutputCell[];
}

/** A checked table. Rows are in the author's order. */
export interface Table {
  readonly name: string;
  /** Its place, for a loaded pack's `locate`. `rowPointer` and the like lead inside it. */
  readonly pointer: string;
  readonly dialect: Dialect;
  /** The table gives one output of the pack's Decision table, whose name it has. */
  readonly isOutputOfDecision: boolean;
  readonly hitPolicy: HitPolicy;
  readonly columns: readonly Column[];
  readonly outputs: readonly string[];
  readonly rows: readonly Row[];
  /** The rows' positions in the order in which they are tried. Only `priority` and `output order` sort them. */
  readonly order: readonly number[];
  /** DMN: the outputs when every row is false. */
  readonly fallback?: readonly OutputCell[];
}

/** The table that gives a pack's outcome. Its rules and exceptions were made from it. */
export interface DecisionTable extends Table {
  /** The position of the outcome in `outputs`. */
  readonly outcomeColumn: number;
  /** For each row, the clause that stands for it. All `not-applicable` rows share the applicability. */
  readonly clauses: readonly RowClause[];
}

export type RowClause =
  | { readonly stage: "rule" | "exception"; readonly index: number; readonly id: string }
  | { readonly stage: "applicability" };

/** What a pack's author wrote as tables. */
export interface PackTables {
  /** Absent for a JSON pack, whose rules are what its author edits, and for a DMN model with no outcome of its own. */
  readonly decision?: DecisionTable;
  /** Every other table, each once. */
  readonly formulas: readonly Table[];
  /** What a DMN model uses and jpack cannot read. The pack can then be analysed, but not evaluated. */
  readonly unread: readonly Unread[];
  /** An outcome that no row gives, which is there because Core needs two. */
  readonly paddedOutcome?: string;
  /** DMN: the pack's only rule says no more than that its outputs were computed. */
  readonly onlyComputes?: true;
}

export interface Unread {
  readonly pointer: string;
  readonly message: string;
  /** The free input that stands for it. */
  readonly input?: string;
  /** It was read, and is analysed as it is written, but may break its declared type or allowed values. */
  readonly mayBreakDeclaration?: true;
}

export function isSingleHit(hitPolicy: HitPolicy): boolean {
  return hitPolicy === "unique" || hitPolicy === "any" || isFirstHit(hitPolicy);
}

export function isFirstHit(hitPolicy: HitPolicy): boolean {
  return hitPolicy === "first" || hitPolicy === "priority";
}

export function givesList(hitPolicy: HitPolicy): boolean {
  return hitPolicy === "collect" || hitPolicy === "rule order" || hitPolicy === "output order";
}

/** "row `late`", or "row 3" if it has no name. */
export function rowName({ rows }: Pick<Table, "rows">, position: number): string {
  const row = rows[position];
  return `row ${row?.isNamed ? quote(row.id) : position + 1}`;
}

export function columnPointer({ pointer }: Pick<Table, "pointer">, column: number): string {
  return `${pointer}/columns/${column}`;
}

export function rowPointer({ pointer }: Pick<Table, "pointer">, row: number): string {
  return `${pointer}/rows/${row}`;
}

export function testPointer(table: Pick<Table, "pointer">, row: number, column: number): string {
  return `${rowPointer(table, row)}/tests/${column}`;
}

export function valuePointer(table: Pick<Table, "pointer">, row: number, output: number): string {
  return `${rowPointer(table, row)}/values/${output}`;
}
