import { CsvError, type Options, parse } from "csv-parse/sync";
import type { Problem } from "../diagnostic/finding.ts";
import { describeSize } from "../diagnostic/text.ts";
import { type Cell, ROW_LENGTH, type SheetRow, trimCell } from "./sheet.ts";

export const QUOTE_HINT = 'put the whole cell in quotes, and double each quote inside it ("")';
const UNCLOSED: Problem = { message: "a quoted cell is not closed properly", hint: QUOTE_HINT };
const TOO_LONG = { message: `its line is over ${describeSize(ROW_LENGTH)}`, isLimit: true } as const;
/** A Markdown fence, or the end-of-file mark that `copy` leaves on Windows. */
const WRAPPING = /^(?:```[a-z]*|\cZ)$/;
/** A cell of the line under a Markdown table's header. */
const RULER = /^(?::?-{3,}:?|:-+:?|-+:)?$/;

const BARE_DASH = /^[\s"]*-[\s"]*$/;
/** Zero in an accounting format with no currency. A dash that somebody typed has no such padding. */
const PADDED_DASH = /^"?\s*-\s{2,}"?$/;

interface Attempt {
  /** The records before the error, if there is one. */
  readonly records: readonly string[][];
  readonly error?: string;
}

function attempt(text: string, options: Options): Attempt {
  const records: string[][] = [];
  const keep = (record: string[]): undefined => void records.push(record);
  try {
    parse(text, { ...options, record_delimiter: "\n", relax_column_count: true, on_record: keep });
    return { records };
  } catch (error) {
    if (error instanceof CsvError) return { records, error: error.code };
    throw error;
  }
}

/** Splits lines into rows. A row with a broken quote costs only its own line. */
export class CsvSplitter {
  private readonly delimiter: string;
  /** The lines of a row whose quoted cell is still open. */
  private open: string[] = [];
  private openLength = 0;
  private line = 1;
  private row = 1;

  constructor(separator: string) {
    this.delimiter = separator;
  }

  /** `text` holds whole lines, each ending in `\n`. */
  push(text: string, last: boolean): SheetRow[] {
    const lines = this.open.concat(text.split("\n").slice(0, -1));
    this.openLength += text.length;
    // Only a quote can close the cell, so there is no need to parse its lines again yet.
    if (this.open.length > 0 && !last && this.openLength <= ROW_LENGTH && !text.includes('"')) {
      this.open = lines;
      return [];
    }
    const rows: SheetRow[] = [];
    const first = this.line;
    this.open = [];
    for (let at = 0; at < lines.length; at = this.line - first) {
      const line = lines[at] ?? "";
      if (line.length > ROW_LENGTH) this.refuse(rows, TOO_LONG);
      else if (!line.includes('"')) this.add(rows, line.split(this.delimiter), [line]);
      else if (!this.addQuoted(rows, lines, at, last)) {
        this.open = lines.slice(at);
        this.openLength = this.open.reduce((length, open) => length + open.length + 1, 0);
        break;
      }
    }
    return rows;
  }

  /** Takes at least one row, or answers false because the row goes on in text that has not come yet. */
  private addQuoted(rows: SheetRow[], lines: readonly string[], at: number, last: boolean): boolean {
    const { delimiter } = this;
    for (let span = 64; ; span *= 4) {
      const ahead = lines.slice(at, at + span);
      const tooLong = ahead.findIndex((line) => line.length > ROW_LENGTH);
      const text = `${(tooLong < 0 ? ahead : ahead.slice(0, tooLong)).join("\n")}\n`;
      // What follows the last quote closes nothing, and is quicker to split without the parser.
      const quoted = text.slice(0, text.indexOf("\n", text.lastIndexOf('"')) + 1);
      const { records, error } = attempt(quoted, { delimiter, trim: true });
      let next = 0;
      for (const record of records) {
        const start = next;
        next += record.join("").split("\n").length;
        this.add(rows, record, ahead.slice(start, next));
      }
      if (records.length > 0) return true;
      const mayClose = error === "CSV_QUOTE_NOT_CLOSED" && tooLong < 0 && text.length <= ROW_LENGTH;
      if (mayClose && at + span < lines.length) continue;
      if (mayClose && !last) return false;
      // A quote inside a cell that does not start with one is just a character, as in `5" pipe`.
      const [plain] =
        error === "INVALID_OPENING_QUOTE" ? attempt(lines[at] ?? "", { delimiter, relax_quotes: true }).records : [];
      if (plain) this.add(rows, plain, ahead.slice(0, 1));
      else this.refuse(rows, UNCLOSED);
      return true;
    }
  }

  private refuse(rows: SheetRow[], fault: Problem): void {
    rows.push({ line: this.line++, row: this.row++, cells: [], fault });
  }

  private add(rows: SheetRow[], record: readonly string[], lines: readonly string[]): void {
    const cells = record.map(trimCell);
    const isDecoration =
      cells.length === 1
        ? WRAPPING.test(cells[0] ?? "")
        : this.delimiter === "|" && cells.every((cell) => RULER.test(cell));
    // In a file of one column, two ditto marks quote nothing but the line break between them.
    const isDittos = cells.length === 1 && lines.length > 1;
    if (!isDecoration && (isDittos || cells.some((cell) => cell !== ""))) {
      const row = { line: this.line, row: this.row, cells: this.withZeros(cells, lines[0] ?? "") };
      rows.push(lines.length > 1 ? { ...row, lines } : row);
    }
    this.line += lines.length;
    this.row++;
  }

  private withZeros(cells: readonly string[], line: string): readonly Cell[] {
    if (!cells.includes("-")) return cells;
    const dashes = line.split(this.delimiter).filter((written) => BARE_DASH.test(written));
    if (dashes.length === 0 || !dashes.every((written) => PADDED_DASH.test(written))) return cells;
    return cells.map((text) => (text === "-" ? { kind: "accounting-zero", text } : text));
  }
}
