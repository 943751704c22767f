import type { Problem } from "../diagnostic/finding.ts";
import { count, quote } from "../diagnostic/text.ts";
import { QUOTE_HINT } from "./csv.ts";
import { type Layout, SEPARATORS } from "./header.ts";
import { readNumber } from "./numbers.ts";
import { type Origin, type SheetRow, textOf } from "./sheet.ts";

const ENDS_SHORT_NUMBER = /(?<![0-9.])[0-9]{1,3}$/;
const STARTS_DIGIT_GROUP = /^[0-9]{2,3}(?![0-9])/;
const TOTALS = /^(?:(?:grand |sub-?)?totals?|sum):?$/i;
/** With fewer columns, a line of ordinary prose could have a row's number of cells. */
const TELLING_WIDTH = 4;

function isNumber(text: string): boolean {
  return Object.keys(readNumber(text)).length > 0;
}

/** Finds the rows that are not cases, or whose cells may not be under their headers. It must see each row once, in order. */
export class RowShapes {
  private readonly origin: Origin;
  private readonly headers: readonly string[];
  private readonly numeric: readonly number[];
  private readonly startsWithFact: boolean;
  /** The most cells that a sound row has had, blank ones included. */
  private width: number;

  constructor(origin: Origin, header: SheetRow, { headers, facts }: Layout, numeric: readonly number[]) {
    [this.origin, this.headers, this.numeric, this.width] = [origin, headers, numeric, header.cells.length];
    this.startsWithFact = [...facts.values()].includes(0);
  }

  /** The row, with its fault if it has one. */
  screen(row: SheetRow): SheetRow {
    const fault =
      row.fault ??
      this.unsplit(row) ??
      this.swallowed(row) ??
      this.overflow(row) ??
      this.repetition(row) ??
      this.totals(row);
    if (fault) return { ...row, fault };
    this.width = Math.max(this.width, row.cells.length);
    return row;
  }

  /** A footer, a comment or a line with another separator would otherwise be decided as a case with no facts. */
  private unsplit({ cells }: SheetRow): Problem | undefined {
    const { separator } = this.origin;
    if (cells.length > 1 || separator === undefined || this.headers.length === 1) return undefined;
    const text = textOf(cells[0]);
    const other = SEPARATORS.find((each) => each !== separator && text.split(each).length >= this.headers.length);
    // `1,5` is one number, whatever the separator.
    if (this.startsWithFact && (other === undefined || isNumber(text))) return undefined;
    return {
      message: `${quote(text)} is one cell, and the header has ${this.headers.length}`,
      hint: `remove the line if it is not a case, or separate its cells as the header does`,
    };
  }

  /** Two stray quotes in one column, such as ditto marks, make the rows between them into one valid cell. */
  private swallowed({ cells }: SheetRow): Problem | undefined {
    const { separator } = this.origin;
    if (separator === undefined || cells.length < TELLING_WIDTH) return undefined;
    const holder = cells.find((cell) => typeof cell === "string" && cell.includes("\n") && cell.includes(separator));
    if (holder === undefined) return undefined;
    const lines = cells
      .map((cell) => (cell === holder ? textOf(cell) : ""))
      .join(separator)
      .split(/\n+/);
    const isRow = (line: string): boolean => {
      const parts = line.split(separator).map((part) => part.trim());
      return parts.length === cells.length && this.numeric.every((at) => !parts[at] || isNumber(parts[at]));
    };
    if (!lines.every(isRow)) return undefined;
    return {
      message: `a stray quote seems to join it with the next ${count(lines.length - 1, "row")}`,
      hint: QUOTE_HINT,
    };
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
