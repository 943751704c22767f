import { displayText } from "../../json/source.ts";
import type { DateSystem } from "../dates.ts";
import { type Cell, type SheetRow, trimCell } from "../sheet.ts";
import { damaged, Unreadable } from "./damage.ts";
import { type Format, isoDate, storedNumber } from "./stored.ts";
import { decodeReferences, type Shortcut, type Visitor, walkInSteps } from "./xml.ts";
import type { Archive, Part } from "./zip.ts";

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

function columnOf(letters: string): number {
  let number = 0;
  for (let at = 0; at < letters.length; at++) number = number * 26 + letters.charCodeAt(at) - 64;
  return number - 1;
}

function parseAddress(address: string): { column: number; row: number } {
  const [, letters, row] = ADDRESS.exec(address) ?? [];
  if (letters === undefined) throw damaged("a cell has no proper address");
  return { column: columnOf(letters), row: Number(row) };
}

function unescapeText(text: string): string {
  if (!/[_\r]/.test(text)) return trimCell(text);
  const plain = text.replace(/_x([0-9A-Fa-f]{4})_/g, (_, code: string) => String.fromCharCode(Number(`0x${code}`)));
  return trimCell(plain.replace(/\r+\n?/g, "\n"));
}

/** Gathers the runs of a string, without its phonetic guide, and hands it over at the end of `element`. */
export function richText(element: string, take: (text: string) => void): Required<Omit<Visitor, "shortcut">> {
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
  value?: string | undefined;
  formula?: string | undefined;
}

function cellOf({ type, style, value, formula }: Written, book: Book): Cell {
  const isStandIn = value === "" ? type !== "str" || book.isUncomputed : value === "0" && book.isUncomputed;
  if (formula !== undefined && (value === undefined || isStandIn)) return { kind: "formula", text: `=${formula}` };
  if (!value) return "";
  if (type === "n") return storedNumber(value.trim(), book.formats[style] ?? "number", book.dateSystem);
  if (type === "b")
    return BOOLEANS.get(value) ?? BOOLEANS.get(value.trim().toLowerCase()) ?? { kind: "error", text: value };
  if (type === "e") return { kind: "error", text: value };
  if (type === "d") return isoDate(value);
  if (type === "inlineStr") return value;
  const text = type === "s" ? book.strings[Number(value)] : type === "str" ? unescapeText(value) : undefined;
  if (text === undefined) throw damaged("a cell refers to text that is not there");
  return text;
}

const PLAIN_ROW = /\s*<row r="([1-9][0-9]{0,6})"[^<>]*(?<!\/)>/y;
const PLAIN_CELL = new RegExp(
  '<c r="([A-Z]{1,3})[0-9]+"(?: s="([0-9]+)")?(?: t="([a-zA-Z]+)")?(?: ?/>|>' +
    "(<f(?: [^<>/]*)?(?:/>|>([^<]*)</f>))?" +
    '(?:<v>([^<&]*)</v>|<is><t(?: xml:space="preserve")?>([^<&]*)</t></is>)?</c>)',
  "y",
);

/** A row as spreadsheet programs write nearly all of them, in a third of the parser's time. Any other is declined. */
function readPlainRow(xml: string, book: Book): { row: number; cells: (Cell | undefined)[] } | undefined {
  PLAIN_ROW.lastIndex = 0;
  const row = PLAIN_ROW.exec(xml)?.[1];
  if (row === undefined) return undefined;
  const cells: (Cell | undefined)[] = [];
  PLAIN_CELL.lastIndex = PLAIN_ROW.lastIndex;
  while (PLAIN_CELL.lastIndex < xml.length - "</row>".length) {
    const match = PLAIN_CELL.exec(xml);
    if (match === null) return undefined;
    const { 1: letters = "", 2: style, 3: type = "n", 4: formulaTag, 5: formula = "", 6: value, 7: inline } = match;
    const written = {
      type,
      style: style === undefined ? 0 : Number(style),
      value: inline === undefined ? value : unescapeText(inline),
      formula: formulaTag && decodeReferences(formula),
    };
    const cell = cellOf(written, book);
    if (cell !== "") cells[columnOf(letters)] = cell;
  }
  return { row: Number(row), cells };
}

/** A smaller sheet is held whole, so any damage refuses it before a row is decided. */
const STREAMED_BYTES = 2 ** 22;

/** Merges come after the rows and change them, so only a sheet without any can give its rows as they are read. */
function canStream({ size, tail }: Part): boolean {
  const end = displayText(tail);
  return size >= STREAMED_BYTES && end.includes("</sheetData>") && !end.includes("mergeCell");
}

export function* readWorksheet(book: Book, partName: string): Generator<SheetRow> {
  const part = book.archive.take(partName);
  const streams = canStream(part);
  let lastGiven = -1;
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
  const shortcut: Shortcut = {
    element: "row",
    take(xml) {
      const plain = readPlainRow(xml, book);
      if (plain === undefined || rows.has(plain.row)) return false;
      spend(plain.cells.length);
      if (plain.cells.length > 0) rows.set(plain.row, plain.cells);
      at = { row: plain.row, column: -1 };
      return true;
    },
  };
  const steps = walkInSteps(part, {
    shortcut,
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
  function* giveRowsBefore(end: number): Generator<SheetRow> {
    for (const [row, cells] of [...rows].sort(([a], [b]) => a - b)) {
      if (row >= end) return;
      if (row <= lastGiven) throw damaged("its rows are out of order");
      lastGiven = row;
      rows.delete(row);
      const columns = continued.get(row);
      yield columns ? { line: row, row, cells, continued: columns } : { line: row, row, cells };
    }
  }
  for (const _ of steps) if (streams) yield* giveRowsBefore(at.row);
  yield* giveRowsBefore(Number.POSITIVE_INFINITY);
}
