import { count, quote } from "../diagnostic/text.ts";
import { type Origin, type Problem, type SheetRow, textOf } from "./sheet.ts";

const ENDS_SHORT_NUMBER = /(?<![0-9.])[0-9]{1,3}$/;
const STARTS_DIGIT_GROUP = /^[0-9]{2,3}(?![0-9])/;
const TOTALS = /^(?:(?:grand |sub-?)?totals?|sum):?$/i;

/** Finds the rows that are not cases, or whose cells may not be under their headers. It must see each row once, in order. */
export class RowShapes {
  private readonly origin: Origin;
  private readonly headers: readonly string[];
  private readonly numeric: readonly number[];
  /** The most cells that a sound row has had, blank ones included. */
  private width: number;

  constructor(origin: Origin, header: SheetRow, headers: readonly string[], numeric: readonly number[]) {
    [this.origin, this.headers, this.numeric, this.width] = [origin, headers, numeric, header.cells.length];
  }

  /** The row, with its fault if it has one. */
  screen(row: SheetRow): SheetRow {
    const fault = row.fault ?? this.overflow(row) ?? this.repetition(row) ?? this.totals(row);
    if (fault) return { ...row, fault };
    this.width = Math.max(this.width, row.cells.length);
    return row;
  }

  /** An unquoted `1,200` pushes the row one cell to the right, and what falls off the end may be blank. */
  private splitsNumber({ cells }: SheetRow): boolean {
    const isSplit = (at: number): boolean =>
      ENDS_SHORT_NUMBER.test(textOf(cells[at])) && STARTS_DIGIT_GROUP.test(textOf(cells[at + 1]));
    return this.origin.separator === "," && cells.length > this.width && this.numeric.some(isSplit);
  }

  private overflow(row: SheetRow): Problem | undefined {
    const { headers, origin } = this;
    if (row.cells.length <= headers.length) return undefined;
    const filled = row.cells.findLastIndex((cell) => textOf(cell) !== "") + 1;
    if (filled <= headers.length && !this.splitsNumber(row)) return undefined;
    const cells = count(filled > headers.length ? filled : row.cells.length, "cell");
    return {
      message: `it has more cells than the header: ${cells} for ${count(headers.length, "column")}`,
      hint: origin.separator ? `quote any cell that holds ${quote(origin.separator)}` : "give each column a header",
    };
  }

  private totals({ cells }: SheetRow): Problem | undefined {
    const label = cells.findIndex((cell) => textOf(cell) !== "");
    if (!TOTALS.test(textOf(cells[label]))) return undefined;
    const rest = this.headers.map((_, index) => textOf(cells[index])).slice(label + 1);
    const isSums = rest.includes("") && rest.every((text) => !/\p{L}/u.test(text));
    return isSums ? { message: "it is a row of totals, not a case", hint: "remove it" } : undefined;
  }

  private repetition({ cells }: SheetRow): Problem | undefined {
    const isHeader = this.headers.every((header, index) => header === textOf(cells[index]));
    return isHeader ? { message: "it repeats the header", hint: "remove it" } : undefined;
  }
}
