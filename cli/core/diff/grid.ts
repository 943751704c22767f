// Aligns two versions of a table, so that a change can be told and shown cell by cell.
//
//   tier    | -> window        tier     | -> window
//   "basic" | 30          →    "basic"  | 30
//   "gold"  | 60               "silver" | 45            row 2 was added
//                              "gold"   | 90            row 3 is the old row 2, with one cell changed
import { columnPointer, rowPointer, type Table, testPointer, valuePointer } from "../formula/table.ts";
import { MOST_ALIGNED, movedAmong, type Pairing, pairUp } from "./edit.ts";

export interface GridColumn {
  readonly header: string;
  readonly role: "test" | "result" | "remark";
  readonly pointer: string;
}

export interface GridRow {
  /** Undefined if the row is known only by its position. */
  readonly name: string | undefined;
  readonly cells: readonly string[];
}

/** A table as text. */
export interface Grid {
  readonly columns: readonly GridColumn[];
  readonly rows: readonly GridRow[];
}

export interface GridDiff {
  /** In the order to show them. */
  readonly columns: readonly Pairing[];
  readonly rows: readonly Pairing[];
  readonly moved: ReadonlySet<Pairing>;
}

/** What a test cell holds if anything passes it. */
export const ANYTHING = "-";
const WHY = "Why";

export function gridOf(table: Table): Grid {
  const hasReasons = table.rows.some(({ why }) => why);
  const columns: GridColumn[] = [
    ...table.columns.map(
      ({ header }, index) => ({ header, role: "test", pointer: columnPointer(table, index) }) as const,
    ),
    ...table.outputs.map(
      (header, index) => ({ header, role: "result", pointer: `${table.pointer}/outputs/${index}` }) as const,
    ),
    ...(hasReasons ? [{ header: WHY, role: "remark", pointer: table.pointer } as const] : []),
  ];
  const rows = table.rows.map(({ id, isNamed, tests, values, why = "" }) => ({
    name: isNamed ? id : undefined,
    cells: [
      ...tests.map(({ text, isAnything }) => (isAnything ? ANYTHING : text)),
      ...values.map(({ text }) => text),
      ...(hasReasons ? [why] : []),
    ],
  }));
  return { columns, rows };
}

/** The place of a cell of `gridOf(table)`. */
export function cellPointer(table: Table, row: number, column: number): string {
  const output = column - table.columns.length;
  if (output < 0) return testPointer(table, row, column);
  return output < table.outputs.length ? valuePointer(table, row, output) : `${rowPointer(table, row)}/why`;
}

/** A removed item goes after the one that it followed. */
function inReadingOrder(pairings: readonly Pairing[]): Pairing[] {
  const removed = new Map(pairings.filter(({ next }) => next === undefined).map((each) => [each.old, each]));
  const ordered: Pairing[] = [];
  const addRemovedFrom = (first: number): void => {
    for (let at = first; removed.has(at); at++) ordered.push(removed.get(at) as Pairing);
  };
  addRemovedFrom(0);
  for (const pairing of pairings.filter(({ next }) => next !== undefined)) {
    ordered.push(pairing);
    if (pairing.old !== undefined) addRemovedFrom(pairing.old + 1);
  }
  return ordered;
}

function pairColumns(old: Grid, next: Grid): Pairing[] {
  const withCells = ({ columns, rows }: Grid) =>
    columns.map((column, index) => ({ ...column, cells: rows.map(({ cells }) => cells[index]) }));
  return pairUp(withCells(old), withCells(next), [
    ({ role, header }) => `${role} ${header}`,
    ({ role, cells }) => JSON.stringify([role, cells]),
  ]);
}

/** A row with only the cells that both versions have a column for. */
interface Comparable extends GridRow {
  readonly tests: string;
}

/** Among unnamed rows that are left over, each new one takes the old one that it is most like, if half its cells are. */
function pairLookalikes(
  pairings: readonly Pairing[],
  old: readonly Comparable[],
  next: readonly Comparable[],
): Pairing[] {
  const free = new Set(pairings.filter((each) => each.next === undefined && old[each.old ?? -1]?.name === undefined));
  if (free.size > MOST_ALIGNED) return [...pairings];
  const taken = new Set<Pairing>();
  const completed = pairings.map((pairing) => {
    const row = pairing.old === undefined ? next[pairing.next ?? -1] : undefined;
    if (!row) return pairing;
    let best: Pairing | undefined;
    let most = Math.ceil(row.cells.length / 2) - 1;
    for (const candidate of free) {
      const shared = row.cells.filter((cell, index) => cell === old[candidate.old ?? -1]?.cells[index]).length;
      if (shared > most) [best, most] = [candidate, shared];
    }
    if (best && free.delete(best)) taken.add(best);
    return { ...pairing, old: best?.old };
  });
  return completed.filter((pairing) => !taken.has(pairing));
}

export function diffGrids(old: Grid, next: Grid): GridDiff {
  const columns = pairColumns(old, next);
  const shared = columns.filter((column) => column.old !== undefined && column.next !== undefined);
  const comparable = (grid: Grid, side: keyof Pairing): Comparable[] =>
    grid.rows.map(({ name, cells }) => {
      const kept = shared.map((column) => cells[column[side] ?? -1] ?? "");
      const tests = kept.filter((_, index) => next.columns[shared[index]?.next ?? -1]?.role === "test");
      return { name, cells: kept, tests: JSON.stringify(tests) };
    });
  const [before, after] = [comparable(old, "old"), comparable(next, "next")];
  const paired = pairUp(before, after, [
    ({ name }) => name,
    ({ cells }) => JSON.stringify(cells),
    ({ name, tests }) => (name === undefined ? tests : undefined),
  ]);
  const rows = pairLookalikes(paired, before, after);
  return { columns: inReadingOrder(columns), rows: inReadingOrder(rows), moved: movedAmong(rows) };
}
