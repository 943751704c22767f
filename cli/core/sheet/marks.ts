import { type Mark, readNumber } from "./numbers.ts";
import type { SheetRow } from "./sheet.ts";

const OF_SEPARATOR: Readonly<Record<string, Mark>> = { ",": ".", ";": "," };

function only(marks: ReadonlySet<Mark>): Mark | undefined {
  return marks.size === 1 ? [...marks][0] : undefined;
}

/** Settles whether `1,200` is a thousand, from the cells that can be read in only one way. */
export class DecimalMarks {
  private readonly byColumn: ReadonlyMap<number, Set<Mark>>;
  /** What the separator and all the columns say. It serves a column that says nothing itself. */
  private readonly overall = new Set<Mark>();
  private readonly relied = new Map<number, Mark>();

  constructor(columns: readonly number[], separator: string | undefined) {
    this.byColumn = new Map(columns.map((index) => [index, new Set()]));
    const mark = OF_SEPARATOR[separator ?? ""];
    if (mark) this.overall.add(mark);
  }

  /** Learns from a row, and says whether it holds a cell that depends on the others. */
  survey({ cells }: SheetRow): boolean {
    let depends = false;
    for (const [index, marks] of this.byColumn) {
      const cell = cells[index];
      if (typeof cell !== "string" || cell === "") continue;
      const { ".": point, ",": comma } = readNumber(cell);
      if (point === comma) continue;
      if (point !== undefined && comma !== undefined) depends = true;
      else for (const set of [marks, this.overall]) set.add(point === undefined ? "," : ".");
    }
    return depends;
  }

  private markOf(index: number): Mark | undefined {
    const own = this.byColumn.get(index);
    return only(own?.size ? own : this.overall);
  }

  /** The column's decimal mark, if it is settled. The caller is about to rely on it. */
  settle(index: number): Mark | undefined {
    const mark = this.markOf(index);
    if (mark) this.relied.set(index, mark);
    return mark;
  }

  /** A column whose mark was relied on, and which rows surveyed since have put in doubt. */
  overturned(): number | undefined {
    for (const [index, mark] of this.relied) if (this.markOf(index) !== mark) return index;
    return undefined;
  }
}
