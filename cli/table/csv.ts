import { CsvError, type Options, parse } from "csv-parse/sync";
import { MIB } from "../json/limits.ts";
import { type Problem, type SheetRow, trimCell } from "./sheet.ts";

/** The longest row of a text file, quoted line breaks included. */
export const ROW_BYTES = MIB;

const QUOTE_HINT = 'put the whole cell in quotes, and double each quote inside it ("")';
const UNCLOSED: Problem = { message: "a quoted cell is not closed properly", hint: QUOTE_HINT };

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
  private line = 1;
  private row = 1;

  constructor(separator: string) {
    this.delimiter = separator;
  }

  /** The first line that has not been given back as a row. */
  get nextLine(): number {
    return this.line + this.open.length;
  }

  /** `text` holds whole lines, each ending in `\n`. */
  push(text: string, last: boolean): SheetRow[] {
    const lines = this.open.concat(text.split("\n").slice(0, -1));
    const rows: SheetRow[] = [];
    const first = this.line;
    this.open = [];
    for (let at = 0; at < lines.length; at = this.line - first) {
      const line = lines[at] ?? "";
      if (!line.includes('"')) this.add(rows, line.split(this.delimiter), 1);
      else if (!this.addQuoted(rows, lines, at, last)) {
        this.open = lines.slice(at);
        break;
      }
    }
    return rows;
  }

  /** Takes at least one row, or answers false because the row goes on in text that has not come yet. */
  private addQuoted(rows: SheetRow[], lines: readonly string[], at: number, last: boolean): boolean {
    const { delimiter } = this;
    for (let span = 64; ; span *= 4) {
      const text = `${lines.slice(at, at + span).join("\n")}\n`;
      const { records, error } = attempt(text, { delimiter, trim: true });
      for (const record of records) this.add(rows, record, record.join("").split("\n").length);
      if (records.length > 0) return true;
      const mayClose = error === "CSV_QUOTE_NOT_CLOSED" && text.length <= ROW_BYTES;
      if (mayClose && at + span < lines.length) continue;
      if (mayClose && !last) return false;
      // A quote inside a cell that does not start with one is just a character, as in `5" pipe`.
      const [plain] =
        error === "INVALID_OPENING_QUOTE" ? attempt(lines[at] ?? "", { delimiter, relax_quotes: true }).records : [];
      if (plain) this.add(rows, plain, 1);
      else rows.push({ line: this.line++, row: this.row++, cells: [], fault: UNCLOSED });
      return true;
    }
  }

  private add(rows: SheetRow[], record: readonly string[], lines: number): void {
    const cells = record.map(trimCell);
    // A table pasted from a chat or a README comes between Markdown fences.
    const isFence = cells.length === 1 && /^```[a-z]*$/.test(cells[0] ?? "");
    if (!isFence && cells.some((cell) => cell !== "")) rows.push({ line: this.line, row: this.row, cells });
    this.line += lines;
    this.row++;
  }
}
