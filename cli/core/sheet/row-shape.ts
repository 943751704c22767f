import type { Problem } from "../diagnostic/finding.ts";
import { count, quote } from "../diagnostic/text.ts";
import { QUOTE_HINT } from "./csv.ts";
import { type Layout, SEPARATORS } from "./header.ts";
import { readNumber } from "./numbers.ts";
import { type Origin, type SheetRow, shownTexts, textOf } from "./sheet.ts";

const ENDS_SHORT_NUMBER = /(?<![0-9.])[0-9]{1,3}$/;
const STARTS_DIGIT_GROUP = /^[0-9]{2,3}(?![0-9])/;
const TOTALS =
  /^(?:(?:grand |sub-?)?totals?|sum|summe|gesamt(?:summe|ergebnis)?|total g[eé]n[eé]ral|totale|totaal|somme|suma|summa|итого) ?:?$/i;
const CONFLICT_MARKER = /^(?:<{7}|={7}|>{7}|\|{7})(?: |$)/;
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
  private readonly idColumn: number | undefined;
  /** The most cells that a sound row has had, blank ones included. */
  private width: number;

  constructor(origin: Origin, header: SheetRow, { headers, facts, own }: Layout, numeric: readonly number[]) {
    this.origin = origin;
    this.headers = headers;
    this.numeric = numeric;
    this.width = header.cells.length;
    this.idColumn = own.get("id");
    this.startsWithFact = [...facts.values()].includes(0);
  }

  /** The row, with its fault if it has one. */
  screen(row: SheetRow): SheetRow {
    const fault =
      row.fault ??
      this.swallowed(row) ??
      this.unsplit(row) ??
      this.pairedDittos(row) ??
      this.banner(row) ??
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
    if (cells.length > 1 || separator === undefined) return undefined;
    const text = textOf(cells[0]);
    if (CONFLICT_MARKER.test(text)) return { message: "it marks a merge conflict", hint: "resolve the conflict" };
    if (this.headers.length === 1) return undefined;
    const other = SEPARATORS.find((each) => each !== separator && text.split(each).length >= this.headers.length);
    // `1,5` is one number, whatever the separator.
    if (this.startsWithFact && (other === undefined || isNumber(text))) return undefined;
    return {
      message: `${quote(text)} is one cell, and the header has ${this.headers.length}`,
      hint: `remove the line if it is not a case, or separate its cells as the header does`,
    };
  }

  /** Two stray quotes, such as ditto marks, make the rows between them into one valid cell. */
  swallowed({ lines, cells }: SheetRow): Problem | undefined {
    const { separator } = this.origin;
    if (lines === undefined || separator === undefined) return undefined;
    const width = this.headers.length;
    const [first = [], ...later] = lines.filter((line) => line.trim() !== "").map((line) => line.split(separator));
    const last = later.at(-1) ?? [];
    const hasDitto = (parts: readonly string[]): boolean => parts.some((part) => part.trim() === '"');
    const isDittos = hasDitto(first) && hasDitto(last) && last.length >= Math.min(2, width);
    const hasNumbers = (parts: readonly string[]): boolean =>
      this.numeric.length > 0 && this.numeric.every((at) => isNumber((parts[at] ?? "").replaceAll('"', "").trim()));
    const isRow = (parts: readonly string[]): boolean => {
      const numbers = this.numeric.map((at) => (parts[at] ?? "").replaceAll('"', "").trim());
      const isWide = parts.length >= width && parts.length <= Math.max(width, this.width);
      return width > 1 && isWide && numbers.every((text) => text === "" || isNumber(text));
    };
    // Prose has a space after its commas, which tells nothing if the cells before the quote have one too.
    const isSpaced = first[1]?.startsWith(" ") && !first[0]?.includes('"');
    const isTight = (parts: readonly string[]): boolean =>
      isRow(parts) && ((isSpaced && hasNumbers(parts)) || !parts.some((part) => part.startsWith(" ")));
    const holdsRow = later.some((parts) => isTight(parts) && !parts.join("").includes('"'));
    const isRows = first.length === width && (isTight(last) || (width >= TELLING_WIDTH && later.every(isRow)));
    const isShortRows = cells.length < width && last.length > 1 && [first, ...later].every(hasNumbers);
    if (!isDittos && !holdsRow && !isRows && !isShortRows) return undefined;
    return { message: `a stray quote seems to join it with the next ${count(later.length, "row")}`, hint: QUOTE_HINT };
  }

  /** Ditto marks side by side quote the separator between them, and the later cells move to the left. */
  private pairedDittos({ cells }: SheetRow): Problem | undefined {
    const { separator } = this.origin;
    if (separator === undefined || cells.length >= this.headers.length || !cells.includes(separator)) return undefined;
    return { message: "two stray quotes seem to join two of its cells", hint: "write out what ditto marks stand for" };
  }

  /** A remark merged across the sheet would otherwise be the value of every fact. */
  private banner({ continued }: SheetRow): Problem | undefined {
    if (continued === undefined || this.idColumn === undefined) return undefined;
    const next = this.idColumn + 1;
    if (!continued.includes(next) || !this.headers[next]) return undefined;
    return { message: "its id is merged with the next column", hint: "remove the row if it is not a case" };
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
    const filled = shownTexts(row).findLastIndex((text) => text !== "") + 1;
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

  private repetition({ cells, continued }: SheetRow): Problem | undefined {
    const isHeader = this.headers.every((header, at) => header === textOf(cells[at]) || continued?.includes(at));
    return isHeader ? { message: "it repeats the header", hint: "remove it" } : undefined;
  }
}
