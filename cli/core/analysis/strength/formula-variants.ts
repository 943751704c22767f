import { abbreviate, quote } from "../../diagnostic/text.ts";
import type { FactsExtension } from "../../formula/extension.ts";
import type { Cell, Checked } from "../../formula/syntax.ts";
import {
  type Column,
  columnPointer,
  type Row,
  rowName,
  type Table,
  testPointer,
  valuePointer,
} from "../../formula/table.ts";
import { outputCellOf, testCellOf } from "../../formula/table-cells.ts";
import { pointerTo } from "../../json/pointer.ts";
import { shortForm } from "../../json/short-form.ts";
import { FACTS_EXTENSION, type Pack } from "../../pack/pack.ts";
import { withTable } from "../../source/with-table.ts";
import { tablesOf } from "../findings/tables.ts";
import { spelt } from "../formulas/syntax.ts";
import { type FormulaEdit, formulaEdits, testsEdits } from "./formula-edits.ts";
import type { Variant } from "./variants.ts";

/** A text that an author wrote: a formula, a header or a cell. */
interface Written {
  readonly declaration: string;
  /** From the declaration to it, for a variant's id. */
  readonly path: string;
  readonly pointer: string;
  readonly text: string;
  /** Follows "in". */
  readonly place: string;
}

function describe({ kind, span, becomes }: FormulaEdit<unknown>, { text, place }: Written): string {
  const part = quote(abbreviate(text.slice(span.start, span.end) || text, 100));
  if (becomes === undefined) return `${part} is dropped from ${place}`;
  if (becomes === "included" || becomes === "excluded") return `the end ${part} is ${becomes}, in ${place}`;
  return `${kind.startsWith("operator") ? `the operator of ${part}` : part} becomes ${quote(becomes)}, in ${place}`;
}

function named(edit: FormulaEdit<unknown>, written: Written): Omit<Variant, "make"> {
  const { kind, span, becomes } = edit;
  const { declaration, path, pointer } = written;
  const id = `${declaration}${path}@${span.start + 1}-${span.end}:${kind}${becomes ? `:${shortForm(becomes)}` : ""}`;
  return {
    id,
    kind,
    declaration,
    pointer,
    span: { start: span.start, end: span.end },
    change: () => describe(edit, written),
  };
}

/** The table with only the rows at these positions, which ascend. */
export function onlyRows(table: Table, kept: readonly number[]): Table {
  const positions = new Map(kept.map((row, position) => [row, position]));
  const isInOrder = table.hitPolicy !== "priority" && table.hitPolicy !== "output order";
  const order = isInOrder ? [...kept.keys()] : table.order.flatMap((row) => positions.get(row) ?? []);
  return { ...table, rows: kept.map((row) => table.rows[row] as Row), order };
}

function* rowVariants(pack: Pack, table: Table, index: number): Generator<Variant> {
  const row = table.rows[index] as Row;
  const declaration = `tables/${table.name}/${row.id}`;
  const where = `${rowName(table, index)} of ${quote(table.name)}`;
  const withRow = (edited: () => Row, part?: number, value?: string): Pick<Variant, "make" | "local"> => {
    const make = (): Table => ({ ...table, rows: table.rows.with(index, edited()) });
    const only = (kept: readonly number[]): Pack => withTable(pack, onlyRows(make(), kept));
    return { make: () => withTable(pack, make()), local: { table, index, part, value, row: edited, only } };
  };
  for (const [column, { text, tests }] of row.tests.entries()) {
    if (tests.kind === "any") continue;
    const { header, testsNull } = table.columns[column] as Column;
    const bodyOf = (name: string) => pack.facts?.formulas.find((formula) => formula.name === name)?.body;
    const withCell = (cell: Cell<Checked>) => (): Row => ({
      ...row,
      tests: row.tests.with(column, testCellOf(text, cell, { dialect: table.dialect, testsNull, bodyOf })),
    });
    const written = {
      declaration,
      path: `/tests/${column}`,
      pointer: testPointer(table, index, column),
      text,
      place: `${quote(header)} of ${where}`,
    };
    const dropped = { kind: "condition-dropped", span: { start: 0, end: text.length }, result: undefined } as const;
    yield { ...named(dropped, written), ...withRow(withCell({ kind: "any" }), column) };
    for (const edit of testsEdits(tests.tests, true)) {
      const value = edit.kind === "bound-moved" ? (/"(.*)"/.exec(edit.becomes ?? "")?.[1] ?? edit.becomes) : undefined;
      yield { ...named(edit, written), ...withRow(withCell({ ...tests, tests: edit.result }), column, value) };
    }
  }
  const outcomeColumn = table === pack.tables?.decision ? pack.tables.decision.outcomeColumn : undefined;
  for (const [output, cell] of row.values.entries()) {
    const pointer = valuePointer(table, index, output);
    const withCell = (edited: Row["values"][number]) =>
      withRow(() => ({ ...row, values: row.values.with(output, edited) }));
    const written = { declaration, path: `/values/${output}`, pointer, text: cell.text, place: where };
    if (output !== outcomeColumn) {
      for (const edit of formulaEdits(cell.expression))
        yield { ...named(edit, written), ...withCell(outputCellOf(cell.text, edit.result)) };
      continue;
    }
    for (const [outcome, other] of outcomeCells(table, output)) {
      const change = (): string => `the outcome of ${where} becomes ${abbreviate(outcome)}`;
      const id = `${declaration}/outcome:outcome-swapped:${outcome}`;
      if (outcome !== cell.constant)
        yield { id, kind: "outcome-swapped", declaration, pointer, change, ...withCell(other) };
    }
  }
}

const outcomes = new WeakMap<Table, Map<string, Row["values"][number]>>();

/** A cell for each outcome that some row gives. */
function outcomeCells(table: Table, output: number): ReadonlyMap<string, Row["values"][number]> {
  const cells =
    outcomes.get(table) ??
    new Map(
      table.rows.flatMap(({ values }) => values.slice(output, output + 1)).map((cell) => [String(cell.constant), cell]),
    );
  outcomes.set(table, cells);
  return cells;
}

function* tableVariants(pack: Pack, table: Table): Generator<Variant> {
  for (const [index, column] of table.columns.entries()) {
    const place = `a header of ${quote(table.name)}`;
    const written = {
      declaration: `tables/${table.name}`,
      path: `/columns/${index}`,
      pointer: columnPointer(table, index),
      text: column.text,
      place,
    };
    for (const edit of formulaEdits(column.expression)) {
      const columns = table.columns.with(index, { ...column, text: spelt(edit.result), expression: edit.result });
      yield { ...named(edit, written), make: () => withTable(pack, { ...table, columns }) };
    }
  }
  for (const index of table.rows.keys()) yield* rowVariants(pack, table, index);
}

/** Changes to what the author wrote as formulas and tables. */
export function* formulaVariants(pack: Pack, facts: FactsExtension): Generator<Variant> {
  const hasRulesOfItsOwn = pack.tables?.decision === undefined;
  for (const [index, formula] of facts.formulas.entries()) {
    const { name, definition, body, isCondition } = formula;
    if (typeof definition !== "string" || (isCondition && !hasRulesOfItsOwn)) continue;
    const list = isCondition ? "conditions" : "formulas";
    const pointer = pointerTo(["extensions", FACTS_EXTENSION, list, name]);
    const written = {
      declaration: `${list}/${name}`,
      path: "",
      pointer,
      text: definition,
      place: `the formula ${quote(name)}`,
    };
    for (const edit of formulaEdits(body)) {
      const make = (): Pack => ({
        ...pack,
        facts: { ...facts, formulas: facts.formulas.with(index, { ...formula, body: edit.result }) },
      });
      yield { ...named(edit, written), make };
    }
  }
  for (const table of tablesOf(pack)) yield* tableVariants(pack, table);
}
