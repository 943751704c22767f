import { abbreviate, count, listed } from "../diagnostic/text.ts";
import { type DecisionTable, rowPointer, type Table } from "../formula/table.ts";
import type { Pack } from "../pack/pack.ts";
import { describeRewording, type Edit, memberEdit, movedAmong, named, type Pairing, pairUp } from "./edit.ts";
import { ANYTHING, cellPointer, diffGrids, type Grid, gridOf } from "./grid.ts";

const MOST_TESTS_NAMED = 2;
const LONGEST_TEST = 40;

/** One table in two versions of a pack. */
export interface TablePair {
  readonly old: Table | undefined;
  readonly next: Table | undefined;
  /** False for a DMN model, whose editor makes up the ids of rows and never shows them. */
  readonly showsNames: boolean;
}

/** As JSON, a Decision table's outcomes are rules, and only its other outputs are still a table. */
function withoutOutcomes(table: DecisionTable): Table[] {
  const outputs = table.outputs.toSpliced(table.outcomeColumn, 1);
  const rows = table.rows.map((row) => ({ ...row, values: row.values.toSpliced(table.outcomeColumn, 1) }));
  return outputs.length > 0 ? [{ ...table, outputs, rows }] : [];
}

/** A pack's tables, in the form in which `other` has them. */
function tablesOf({ tables }: Pack, other: Pack): Table[] {
  const { formulas = [], decision } = tables ?? {};
  if (!decision) return [...formulas];
  return [...formulas, ...(other.tables?.decision ? [decision] : withoutOutcomes(decision))];
}

export function pairTables(old: Pack, next: Pack): TablePair[] {
  const [before, after] = [tablesOf(old, next), tablesOf(next, old)];
  const cellsOf = (table: Table): string => JSON.stringify(gridOf(table).rows);
  const showsNames = next.facts?.dialect !== "dmn";
  const pairings = pairUp(before, after, [({ name }) => name, cellsOf]);
  return pairings.map((pairing) => ({ old: before[pairing.old ?? -1], next: after[pairing.next ?? -1], showsNames }));
}

/** "when `tier` is `"gold"`, `window` is `60`". */
function rowWords({ columns, rows }: Grid, index: number): string {
  const cells = rows[index]?.cells ?? [];
  const said = (role: string): string[] =>
    columns.flatMap((column, at) => {
      const cell = cells[at] ?? "";
      return column.role === role && cell !== "" && (role !== "test" || cell !== ANYTHING)
        ? `${named(column.header)} is ${named(cell)}`
        : [];
    });
  const tests = said("test");
  return `${tests.length > 0 ? `when ${listed(tests)}` : "for any case"}, ${listed(said("result")) || "there is no value"}`;
}

class TableEdits {
  private readonly old: Table;
  private readonly next: Table;
  private readonly before: Grid;
  private readonly after: Grid;
  private readonly name: string;
  private readonly showsNames: boolean;

  constructor(old: Table, next: Table, showsNames: boolean) {
    this.showsNames = showsNames;
    this.old = old;
    this.next = next;
    this.before = gridOf(old);
    this.after = gridOf(next);
    this.name = named(next.name);
  }

  all(): Edit[] {
    const { columns, rows, moved } = diffGrids(this.before, this.after);
    return [
      ...this.settings(),
      ...columns.flatMap((column) => this.column(column)),
      ...(movedAmong(columns).size > 0
        ? [{ pointer: this.next.pointer, message: `the columns of ${this.name} were put in another order` }]
        : []),
      ...rows.flatMap((row) => this.row(row, columns, moved.has(row))),
      ...this.priority(rows, moved.size > 0),
    ];
  }

  /** A row without a name is known by its position, and by its first tests if they are still what they were. */
  private rowName({ columns, rows }: Grid, index: number, former: readonly string[] = []): string {
    const { name, cells = [] } = rows[index] ?? {};
    if (name !== undefined && this.showsNames) return `the row ${named(name)}`;
    const tests = cells.filter(
      (cell, at) => columns[at]?.role === "test" && cell !== ANYTHING && former.includes(cell),
    );
    const known = tests.slice(0, MOST_TESTS_NAMED).map((cell) => named(abbreviate(cell, LONGEST_TEST)));
    return `row ${index + 1}${known.length > 0 ? ` (${known.join(", ")})` : ""}`;
  }

  private settings(): Edit[] {
    const { old, next, name } = this;
    const fallbackOf = ({ fallback }: Table): string | undefined => fallback?.map(({ text }) => text).join(", ");
    const settings = [
      ["the name of a table", "", old.name, next.name],
      [`the hit policy of ${name}`, "/hit", old.hitPolicy, next.hitPolicy],
      [`the default of ${name}`, "/default", fallbackOf(old), fallbackOf(next)],
    ] as const;
    return settings.flatMap(([subject, path, was, is]) =>
      was === is ? [] : memberEdit(subject, next.pointer + path, was, is),
    );
  }

  /** Under `priority` and `output order`, a list of the output's values ranks the rows. */
  private priority(rows: readonly Pairing[], hasMoves: boolean): Edit[] {
    const { old, next } = this;
    if (
      hasMoves ||
      old.hitPolicy !== next.hitPolicy ||
      (next.hitPolicy !== "priority" && next.hitPolicy !== "output order")
    )
      return [];
    const ranked = rows.map((row) => ({
      old: old.order.indexOf(row.old ?? -1),
      next: next.order.indexOf(row.next ?? -1),
    }));
    const kept = ranked.filter((row) => row.old >= 0 && row.next >= 0).sort((a, b) => a.next - b.next);
    return movedAmong(kept).size > 0
      ? [{ pointer: next.pointer, message: `the rows of ${this.name} rank in another order` }]
      : [];
  }

  private column(pairing: Pairing): Edit[] {
    const [was, is] = [this.before.columns[pairing.old ?? -1], this.after.columns[pairing.next ?? -1]];
    const { header, pointer, role } = is ?? was ?? {};
    if (header === undefined || pointer === undefined || role === "remark") return [];
    if (!was || !is) {
      const message = `the column ${named(header)} was ${is ? "added to" : "removed from"} ${this.name}`;
      return [{ pointer, [is ? "new" : "old"]: header, message }];
    }
    if (was.header !== header)
      return [memberEdit(`the heading of a column of ${this.name}`, pointer, was.header, header)];
    // In a DMN model, the heading may be a label, with the formula behind it.
    const [read, reads] = [this.old.columns[pairing.old ?? -1]?.text, this.next.columns[pairing.next ?? -1]?.text];
    return read === reads
      ? []
      : [memberEdit(`what the column ${named(header)} of ${this.name} reads`, pointer, read, reads)];
  }

  private row({ old, next }: Pairing, columns: readonly Pairing[], hasMoved: boolean): Edit[] {
    const { before, after, name } = this;
    if (old === undefined || next === undefined) {
      const [grid, table, index] = next === undefined ? [before, this.old, old ?? 0] : [after, this.next, next];
      const message = `${this.rowName(grid, index)} was ${next === undefined ? "removed from" : "added to"} ${name}: ${rowWords(grid, index)}`;
      return [
        { pointer: rowPointer(table, index), [next === undefined ? "old" : "new"]: grid.rows[index]?.cells, message },
      ];
    }
    const pointer = rowPointer(this.next, next);
    const place = `${this.rowName(after, next, before.rows[old]?.cells)} of ${name}`;
    const [was, is] = [before.rows[old]?.name, after.rows[next]?.name];
    return [
      ...(was === is || !this.showsNames
        ? []
        : [memberEdit(`the name of row ${next + 1} of ${name}`, `${pointer}/id`, was, is)]),
      ...(hasMoved
        ? [{ pointer, old: old + 1, new: next + 1, message: `${place} moved from position ${old + 1} to ${next + 1}` }]
        : []),
      ...columns.flatMap((column) => this.cell(old, next, column, place)),
    ];
  }

  /** A column that one version lacks is blank there. Only a test or a remark is worth an edit of its own for that. */
  private cell(oldRow: number, row: number, pairing: Pairing, place: string): Edit[] {
    const column = this.after.columns[pairing.next ?? -1] ?? this.before.columns[pairing.old ?? -1];
    if (!column || (column.role === "result" && pairing.next === undefined)) return [];
    const blank = column.role === "test" ? ANYTHING : "";
    const was = this.before.rows[oldRow]?.cells[pairing.old ?? -1] ?? blank;
    const is = this.after.rows[row]?.cells[pairing.next ?? -1] ?? blank;
    if (was === is) return [];
    const pointer =
      pairing.next === undefined
        ? cellPointer(this.old, oldRow, pairing.old ?? 0)
        : cellPointer(this.next, row, pairing.next);
    const subject = column.role === "remark" ? `the reason for ${place}` : `${named(column.header)} in ${place}`;
    const blankWords = column.role === "test" ? "anything" : "nothing";
    const [from, to] = [was, is].map((text) => (text === blank ? blankWords : named(text)));
    const message =
      was === blank || is === blank ? `${subject} went from ${from} to ${to}` : describeRewording(subject, was, is);
    return [{ pointer, old: was, new: is, message }];
  }
}

export function tableEdits({ old, next, showsNames }: TablePair): Edit[] {
  if (old && next) return new TableEdits(old, next, showsNames).all();
  const { name, pointer, rows } = (next ?? old) as Table;
  const message = `the table ${named(name)}, of ${count(rows.length, "row")}, was ${next ? "added" : "removed"}`;
  return [{ pointer, [next ? "new" : "old"]: name, message }];
}
