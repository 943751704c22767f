import { type Failure, ok, type Result } from "../diagnostic/result.ts";
import { describeSize, listed, quote } from "../diagnostic/text.ts";
import { MIB } from "../json/limits.ts";
import type { Source } from "../json/source.ts";
import { MATRIX_BYTES } from "../matrix/matrix.ts";
import { type CaseRow, CaseSheet } from "./case-sheet.ts";
import { CsvSplitter } from "./csv.ts";
import { LineDecoder } from "./decode.ts";
import type { Subject } from "./facts.ts";
import { foreignFormat, isZip } from "./file-kind.ts";
import { findHeader, findSeparator, HEADER_ROWS, layOut, Names, noHeader } from "./header.ts";
import {
  columnLetters,
  concatBytes,
  type Origin,
  refuseSheet,
  refuseSize,
  type SheetRow,
  shownTexts,
  startOf,
} from "./sheet.ts";
import { openSheets } from "./xlsx/workbook.ts";

/** How far a stream is read ahead for the cells that settle a number like `1,200`. */
const LOOKAHEAD_BYTES = 2 * MIB;
/** Enough to tell a file's kind and encoding. */
const SIGNATURE_BYTES = 8;
/** The text in which the separator and the header are looked for. */
const OPENING_LENGTH = 2 ** 16;

/**
 * Reads a spreadsheet as its bytes arrive. Text takes constant memory; a workbook is held, packed.
 * A bad row is a row with a refusal. A refusal of the call itself ends the reading.
 */
export class SheetReader {
  /** Known once the header has been read. */
  sheet: CaseSheet | undefined;
  /** The data rows met so far, whether ready or not. */
  count = 0;
  private readonly file: string;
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

  constructor(file: string, subjects: readonly Subject[], lookahead = LOOKAHEAD_BYTES) {
    this.file = file;
    this.lookahead = lookahead;
    this.names = new Names(subjects);
  }

  /**
   * The rows that are ready. They are typed as they are taken, which must be before the next call.
   * `chunk` is kept, so its memory must not be used again.
   */
  push(chunk: Uint8Array, last: boolean): Result<Iterable<CaseRow>> {
    this.size += chunk.length;
    if (!this.decoder) this.gather(chunk);
    const [head] = this.unread;
    if (head && isZip(head)) return this.fromWorkbook(last);
    const rows = this.decoder ? this.fromText(this.decoder, chunk, last) : this.fromStart(head ?? chunk, last);
    if (!rows.ok) return rows;
    return this.sheet ? this.release(this.sheet, rows.value, last) : ok([]);
  }

  private gather(chunk: Uint8Array): void {
    this.unread.push(chunk);
    if (this.size - chunk.length < SIGNATURE_BYTES) this.unread = [concatBytes(this.unread)];
  }

  private fromWorkbook(last: boolean): Result<Iterable<CaseRow>> {
    if (this.size > MATRIX_BYTES) {
      return refuseSize({ message: `the workbook is over ${describeSize(MATRIX_BYTES)}` }, startOf(this.file));
    }
    if (!last) return ok([]);
    const source = { name: this.file, bytes: concatBytes(this.unread.splice(0)) };
    const opened = openWorkbook(source, this.names);
    if (!opened.ok) return opened;
    const { sheet, rows, rest } = opened.value;
    this.sheet = sheet;
    return rows.length > 0 ? ok(sheet.readEach(this.screened(sheet, [rows, rest]))) : this.refuseEmpty();
  }

  /** From the first row whose decimal mark depends on the others, a workbook's rows wait for its end. */
  private *screened(sheet: CaseSheet, parts: readonly Iterable<SheetRow>[]): Generator<SheetRow> {
    for (const rows of parts) {
      for (const unscreened of rows) {
        const row = sheet.shapes.screen(unscreened);
        this.count++;
        const depends = !row.fault && sheet.marks.survey(row);
        if (depends || this.waiting.length > 0) this.waiting.push(row);
        else yield row;
      }
    }
    yield* this.waiting.splice(0);
  }

  private refuseEmpty(): Failure {
    return refuseSheet("EMPTY", { message: "the spreadsheet has a header and no data rows" }, startOf(this.file));
  }

  private fromStart(head: Uint8Array, last: boolean): Result<readonly SheetRow[]> {
    if (head.length < SIGNATURE_BYTES && !last) return ok([]);
    const foreign = foreignFormat(head);
    if (foreign) return refuseSheet("FORMAT", foreign, startOf(this.file));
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
    const opened = openSheet({ file: this.file, separator }, rows, this.names);
    if (!opened.ok) return opened;
    this.sheet = opened.value.sheet;
    return ok(opened.value.rows);
  }

  private release(sheet: CaseSheet, rows: readonly SheetRow[], last: boolean): Result<Iterable<CaseRow>> {
    for (const unscreened of rows) {
      const row = sheet.shapes.screen(unscreened);
      this.count++;
      this.waiting.push(row);
      // The cells of a misshapen row may be in the wrong columns, so they settle nothing.
      if (row.fault) continue;
      if (sheet.marks.survey(row)) this.waitUntil ??= this.size + this.lookahead;
      const index = sheet.marks.overturned();
      if (index === undefined) continue;
      const column = quote(sheet.layout.headers[index] ?? "");
      const message = `its decimal mark is not the one by which earlier rows of the column ${column} were read`;
      return sheet.refuseRow(row, { message, hint: "discard the results, and write every number in one style" }, index);
    }
    if (last && this.count === 0) return this.refuseEmpty();
    if (!last && this.size < (this.waitUntil ?? 0)) return ok([]);
    const ready = this.waiting;
    this.waiting = [];
    this.waitUntil = undefined;
    return ok(sheet.readEach(ready));
  }
}

interface Opened {
  readonly sheet: CaseSheet;
  /** The rows below the header. */
  readonly rows: readonly SheetRow[];
}

/** `ORD-17` and `ORD-204` have one pattern. A capitalised word has none, since it is as likely to start a title. */
function patternOf(id: string): string | undefined {
  if (/^(?:\p{Lu}\D*|.*\s.*)?$/su.test(id)) return undefined;
  return id
    .replace(/\p{Ll}+/gu, "a")
    .replace(/\p{Lu}+/gu, "A")
    .replace(/[0-9]+/g, "0");
}

/**
 * What a row above the header is. A sort that took the header along leaves data there, which must not be skipped as a
 * title. `a,250` is data, `Orders in May` and `Year:,2024` are titles, and `Prepared by,Ann` is probably one.
 */
function kindAbove(sheet: CaseSheet, row: SheetRow, below: readonly SheetRow[]): "data" | "title" | "probably a title" {
  const { headers, own } = sheet.layout;
  const texts = shownTexts(row);
  const filled = texts.filter((text) => text !== "");
  if (row.fault) return "probably a title";
  if (sheet.shapes.swallowed(row)) return "data";
  if (filled[0]?.endsWith(":")) return "title";
  const given = sheet.given.filter((index) => texts[index]);
  if (given.some((index) => sheet.isTelling(index, row.cells[index] ?? ""))) return "data";
  const pattern = patternOf(sheet.own(row, "id"));
  const isLikeAnId = (other: SheetRow): boolean => patternOf(sheet.own(other, "id")) === pattern;
  if (pattern !== undefined && texts.length > 1 && below.slice(0, HEADER_ROWS).some(isLikeAnId)) return "data";
  if (filled.length < 2) return headers.length === 1 ? "probably a title" : "title";
  // Headings over groups of columns: `Order,,,Buyer,`.
  const isHeading = (text: string, at: number): boolean => text === "" || (/^\p{Lu}\D*$/u.test(text) && !texts[at + 1]);
  if (given.length === 0 || texts.every(isHeading)) return "probably a title";
  const isFullWidth = sheet.origin.separator === undefined || texts.length >= headers.length;
  const isMostlyFilled = filled.length * 2 > headers.filter((header) => header !== "").length;
  const looksLikeCase = own.has("id") ? /^\S+$/.test(sheet.own(row, "id")) && isFullWidth : isMostlyFilled;
  return looksLikeCase || (isMostlyFilled && sheet.inputsOf(row).ok) ? "data" : "probably a title";
}

function openSheet(origin: Origin, rows: readonly SheetRow[], names: Names): Result<Opened> {
  const header = findHeader(rows, names)?.header;
  if (header === undefined) return refuseSheet("HEADER", noHeader(rows[0], names), startOf(origin.file));
  const layout = layOut(origin, header, names);
  if (!layout.ok) return layout;
  const at = rows.indexOf(header);
  const probe = new CaseSheet(origin, header, layout.value, names);
  const joined = probe.shapes.swallowed(header);
  if (joined) return probe.refuseRow(header, joined);
  const sheet = new CaseSheet(origin, header, layout.value, names);
  const below = rows.slice(at + 1);
  const skipped: string[] = [];
  for (const row of rows.slice(0, at)) {
    const kind = kindAbove(probe, row, below);
    if (kind === "probably a title") skipped.push(String(row.row));
    if (kind !== "data") continue;
    const hint = `move row ${header.row} to the top; if this row is a title, remove it or end its first cell with \`:\``;
    return probe.refuseRow(row, { message: "it holds data, above the header", hint });
  }
  if (skipped.length > 0)
    sheet.notes.push(`${origin.file}: skipped as a title above the header: row ${listed(skipped)}`);
  const isFilled = (index: number): boolean => below.slice(0, HEADER_ROWS).some((row) => shownTexts(row)[index]);
  const unnamed = layout.value.headers.flatMap((name, index) =>
    name === "" && isFilled(index) ? columnLetters(index) : [],
  );
  if (unnamed.length > 0) sheet.notes.push(`${origin.file}: ignored, as it has no header: column ${listed(unnamed)}`);
  return ok({ sheet, rows: below });
}

/** Opens the one visible sheet that holds cases. Notes and look-up tables on other sheets are left alone. */
function openWorkbook(source: Source, names: Names): Result<Opened & { readonly rest: Iterable<SheetRow> }> {
  const sheets = openSheets(source, { which: "visible", firstRows: 2 * HEADER_ROWS });
  if (!sheets.ok) return sheets;
  const scored = sheets.value
    .filter(({ rows }) => rows.length > 0)
    .map((sheet) => ({ ...sheet, score: findHeader(sheet.rows, names)?.score ?? 0 }));
  const best = scored.reduce((most, { score }) => Math.max(most, score), 0);
  const rivals = scored.filter(({ score }) => score * 2 > best);
  if (rivals.length > 1) {
    const message = `the sheets ${listed(rivals.map(({ name }) => quote(name)))} each hold cases`;
    return refuseSheet(
      "SHEETS",
      { message, hint: "keep one sheet to a file, or hide the others" },
      startOf(source.name),
    );
  }
  const chosen = rivals[0] ?? scored[0];
  const opened = openSheet({ file: source.name, dateSystem: chosen?.dateSystem }, chosen?.rows ?? [], names);
  const others = scored.filter((sheet) => sheet !== chosen).map(({ name }) => quote(name));
  if (opened.ok && others.length > 0) {
    opened.value.sheet.notes.push(
      `${source.name}: only the sheet ${quote(chosen?.name ?? "")} is read, not ${listed(others, "or")}`,
    );
  }
  return opened.ok ? ok({ ...opened.value, rest: chosen?.rest ?? [] }) : opened;
}
