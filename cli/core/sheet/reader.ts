import { ok, type Result } from "../diagnostic/result.ts";
import { describeSize, quote } from "../diagnostic/text.ts";
import { MIB } from "../json/limits.ts";
import { MATRIX_BYTES } from "../matrix/matrix.ts";
import type { Pack } from "../pack/pack.ts";
import { concatBytes } from "./concat-bytes.ts";
import { CsvSplitter } from "./csv.ts";
import { LineDecoder } from "./decode.ts";
import { foreignFormat, isZip } from "./file-kind.ts";
import { findSeparator } from "./header.ts";
import { Names } from "./names.ts";
import { type Opened, openSheet, openWorkbook } from "./open.ts";
import { refuseSize, refuseTable, type SheetRow, startOf } from "./sheet.ts";
import type { Table, TableRow } from "./table.ts";

/** How far a stream is read ahead for the cells that settle a number like `1,200`. */
const LOOKAHEAD_BYTES = 2 * MIB;
/** Enough to tell a file's kind and encoding. */
const SIGNATURE_BYTES = 8;
/** The text in which the separator and the header are looked for. */
const OPENING_LENGTH = 2 ** 16;

/**
 * Reads a spreadsheet as its bytes arrive. Text takes constant memory; a workbook is held whole.
 * A bad row is a row with a refusal. A refusal of the call itself ends the reading.
 */
export class TableReader {
  /** Known once the header has been read. */
  table: Table | undefined;
  /** The data rows met so far, whether ready or not. */
  count = 0;
  private readonly file: string;
  private readonly packs: readonly Pack[];
  private readonly names: Names;
  private readonly lookahead: number;
  private unread: Uint8Array[] = [];
  private size = 0;
  private decoder: LineDecoder | undefined;
  private opening = "";
  private splitter: CsvSplitter | undefined;
  private waiting: SheetRow[] = [];
  /** The size up to which rows wait, because one of them depends on later ones. */
  private waitUntil: number | undefined;

  constructor(file: string, packs: readonly Pack[], lookahead = LOOKAHEAD_BYTES) {
    [this.file, this.packs, this.lookahead] = [file, packs, lookahead];
    this.names = new Names(packs);
  }

  /**
   * The rows that are ready. They are typed as they are taken, which must be before the next call.
   * `chunk` is kept, so its memory must not be used again.
   */
  push(chunk: Uint8Array, last: boolean): Result<Iterable<TableRow>> {
    this.size += chunk.length;
    const rows = this.decoder ? this.fromText(this.decoder, chunk, last) : this.fromStart(chunk, last);
    if (!rows.ok) return rows;
    return this.table ? this.release(this.table, rows.value, last) : ok([]);
  }

  private fromStart(chunk: Uint8Array, last: boolean): Result<readonly SheetRow[]> {
    this.unread.push(chunk);
    if (this.size - chunk.length < SIGNATURE_BYTES) this.unread = [concatBytes(this.unread)];
    const [head = chunk] = this.unread;
    if (head.length < SIGNATURE_BYTES && !last) return ok([]);
    if (isZip(head)) {
      if (this.size > MATRIX_BYTES) {
        return refuseSize({ message: `the workbook is over ${describeSize(MATRIX_BYTES)}` }, startOf(this.file));
      }
      if (!last) return ok([]);
      return this.adopt(openWorkbook({ name: this.file, bytes: concatBytes(this.unread) }, this.names, this.packs));
    }
    const format = foreignFormat(head);
    if (format) {
      const problem = { message: `the file is ${format}`, hint: "save it as CSV UTF-8, or as .xlsx with no password" };
      return refuseTable("FORMAT", problem, startOf(this.file));
    }
    this.unread = [];
    this.decoder = new LineDecoder(head);
    return this.fromText(this.decoder, head, last);
  }

  private fromText(decoder: LineDecoder, chunk: Uint8Array, last: boolean): Result<readonly SheetRow[]> {
    const text = decoder.push(chunk, last);
    if (this.splitter) return ok(this.splitter.push(text, last));
    this.opening += text;
    if (text === "" && !last) return ok([]);
    const end = this.opening.indexOf("\n", OPENING_LENGTH) + 1;
    const found = findSeparator(end > 0 ? this.opening.slice(0, end) : this.opening, this.names);
    if (!(found?.complete || end > 0 || last)) return ok([]);
    const separator = found?.separator ?? ",";
    this.splitter = new CsvSplitter(separator);
    const rows = this.splitter.push(this.opening, last);
    return this.adopt(openSheet({ file: this.file, separator }, rows, this.names, this.packs));
  }

  private adopt(opened: Result<Opened>): Result<readonly SheetRow[]> {
    if (!opened.ok) return opened;
    this.table = opened.value.table;
    return ok(opened.value.rows);
  }

  private release(table: Table, rows: readonly SheetRow[], last: boolean): Result<Iterable<TableRow>> {
    for (const unscreened of rows) {
      const row = table.shapes.screen(unscreened);
      this.count++;
      this.waiting.push(row);
      // The cells of a misshapen row may be in the wrong columns, so they settle nothing.
      if (row.fault) continue;
      if (table.marks.survey(row)) this.waitUntil ??= this.size + this.lookahead;
      const index = table.marks.overturned();
      if (index === undefined) continue;
      const column = quote(table.layout.headers[index] ?? "");
      const message = `its decimal mark is not the one by which earlier rows of the column ${column} were read`;
      return table.refuseRow(row, { message, hint: "discard the results, and write every number in one style" }, index);
    }
    if (last && this.count === 0) {
      return refuseTable("EMPTY", { message: "the spreadsheet has a header and no data rows" }, startOf(this.file));
    }
    if (!last && this.size < (this.waitUntil ?? 0)) return ok([]);
    const ready = this.waiting;
    [this.waiting, this.waitUntil] = [[], undefined];
    return ok(table.readEach(ready));
  }
}
