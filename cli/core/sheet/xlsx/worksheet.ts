import type { DateSystem } from "../dates.ts";
import { type Cell, type SheetRow, trimCell } from "../sheet.ts";
import { damaged, Unreadable } from "./damage.ts";
import { type Format, isoDate, storedNumber } from "./stored.ts";
import { type Visitor, walkPart } from "./xml.ts";
import type { Archive } from "./zip.ts";

/** What the sheets of one workbook share. */
export interface Book {
  readonly archive: Archive;
  readonly strings: readonly string[];
  readonly formats: readonly Format[];
  readonly dateSystem: DateSystem;
  /** The writer did not compute its formulas, and may have saved 0 in place of each result. */
  readonly isUncomputed: boolean;
  /** Cells that may still be laid out. A few bytes can name a cell in column XFD, or merge a million rows. */
  room: number;
}

const BOOLEANS = new Map([
  ["1", "TRUE"],
  ["true", "TRUE"],
  ["0", "FALSE"],
  ["false", "FALSE"],
]);
const ADDRESS = /^([A-Z]{1,3})([0-9]{1,7})$/;

function parseAddress(address: string): { column: number; row: number } {
  const [, letters, row] = ADDRESS.exec(address) ?? [];
  if (letters === undefined) throw damaged("a cell has no proper address");
  return {
    column: [...letters].reduce((sum, letter) => sum * 26 + letter.charCodeAt(0) - 64, 0) - 1,
    row: Number(row),
  };
}

function unescapeText(text: string): string {
  const plain = text.replace(/_x([0-9A-Fa-f]{4})_/g, (_, code: string) => String.fromCharCode(Number(`0x${code}`)));
  return trimCell(plain.replace(/\r+\n?/g, "\n"));
}

/** Gathers the runs of a string, without its phonetic guide, and hands it over at the end of `element`. */
export function richText(element: string, take: (text: string) => void): Required<Visitor> {
  let whole = "";
  let phonetic = false;
  return {
    open(name) {
      if (name === element) whole = "";
      else if (name === "rPh") phonetic = true;
    },
    close(name, text) {
      if (name === "t" && !phonetic) whole += text;
      else if (name === "rPh") phonetic = false;
      else if (name === element) take(unescapeText(whole));
    },
  };
}

interface Written {
  readonly type: string;
  readonly style: number;
  value?: string;
  formula?: string;
}

function cellOf({ type, style, value, formula }: Written, book: Book): Cell {
  const isStandIn = value === "" ? type !== "str" || book.isUncomputed : value === "0" && book.isUncomputed;
  if (formula !== undefined && (value === undefined || isStandIn)) return { kind: "formula", text: `=${formula}` };
  if (!value) return "";
  if (type === "n") return storedNumber(value.trim(), book.formats[style] ?? "number", book.dateSystem);
  if (type === "b") return BOOLEANS.get(value.trim().toLowerCase()) ?? { kind: "error", text: value };
  if (type === "e") return { kind: "error", text: value };
  if (type === "d") return isoDate(value);
  if (type === "inlineStr") return value;
  const text = type === "s" ? book.strings[Number(value)] : type === "str" ? unescapeText(value) : undefined;
  if (text === undefined) throw damaged("a cell refers to text that is not there");
  return text;
}

export function readWorksheet(book: Book, part: string): SheetRow[] {
  const rows = new Map<number, (Cell | undefined)[]>();
  const spend = (cells: number): void => {
    book.room -= cells;
    if (book.room < 0) throw new Unreadable("the workbook spreads over too many cells", true);
  };
  const put = (row: number, column: number, cell: Cell | undefined): void => {
    const cells = rows.get(row) ?? [];
    spend(Math.max(0, column + 1 - cells.length));
    cells[column] = cell;
    rows.set(row, cells);
  };
  const continued = new Map<number, number[]>();
  // A merged cell is shown as the value of each row and column that it covers, whatever is stored beneath it.
  const merge = ([from = "", to = from]: readonly string[]): void => {
    const first = parseAddress(from);
    const last = parseAddress(to);
    const cell = rows.get(first.row)?.[first.column];
    const isCovered = (column: number): boolean => column >= first.column && column <= last.column;
    spend(Math.max(0, last.row - first.row));
    for (let row = first.row; row <= last.row; row++) {
      const cells = rows.get(row);
      if (cells === undefined) continue;
      spend(Math.max(cells.length, last.column));
      const showsItsOwn = cells.some((each, column) => each !== undefined && !isCovered(column));
      if (!showsItsOwn && (row > first.row || cell === undefined)) {
        rows.delete(row);
        continue;
      }
      const columns = continued.get(row) ?? [];
      for (let column = first.column; column <= last.column; column++) {
        put(row, column, cell);
        if (column > first.column) columns.push(column);
      }
      if (columns.length > 0) continued.set(row, columns);
    }
  };
  let at = { row: 0, column: -1 };
  let written: Written = { type: "n", style: 0 };
  const inline = richText("is", (text) => {
    written.value = text;
  });
  walkPart(book.archive, part, {
    open(name, attribute) {
      if (name === "c") {
        const address = attribute("r");
        at = address ? parseAddress(address) : { row: at.row, column: at.column + 1 };
        written = { type: attribute("t") ?? "n", style: Number(attribute("s") ?? 0) };
      } else if (name === "row") at = { row: Number(attribute("r")) || at.row + 1, column: -1 };
      else if (name === "mergeCell") merge((attribute("ref") ?? "").split(":"));
      else inline.open(name, attribute);
    },
    close(name, text) {
      if (name === "v") written.value = text;
      else if (name === "f") written.formula = text;
      else if (name === "c") {
        const cell = cellOf(written, book);
        if (cell !== "") put(at.row, at.column, cell);
      } else inline.close(name, text);
    },
  });
  return [...rows]
    .sort(([a], [b]) => a - b)
    .map(([row, cells]) => {
      const columns = continued.get(row);
      return columns ? { line: row, row, cells, continued: columns } : { line: row, row, cells };
    });
}
