import { ok, type Result } from "../diagnostic/result.ts";
import { listed, quote } from "../diagnostic/text.ts";
import type { Source } from "../json/source.ts";
import type { Pack } from "../pack/pack.ts";
import { findHeader, HEADER_ROWS, noHeader } from "./header.ts";
import { layOut } from "./layout.ts";
import type { Names } from "./names.ts";
import { columnLetters, type Origin, refuseTable, type SheetRow, startOf, textOf } from "./sheet.ts";
import { Table } from "./table.ts";
import { readWorkbook } from "./xlsx/workbook.ts";

export interface Opened {
  readonly table: Table;
  /** The rows below the header. */
  readonly rows: readonly SheetRow[];
}

/** A sort that took the header along leaves data above it, which must not be skipped as a title. */
function isData(table: Table, row: SheetRow): boolean {
  const columns = [...table.layout.facts.values(), ...table.layout.evidence.values()];
  const filled = columns.filter((index) => textOf(row.cells[index]) !== "").length;
  return filled > 1 && filled * 2 > columns.length && !table.shapes.screen(row).fault && table.inputsOf(row).ok;
}

export function openSheet(
  origin: Origin,
  rows: readonly SheetRow[],
  names: Names,
  packs: readonly Pack[],
): Result<Opened> {
  const header = findHeader(rows, names)?.header;
  if (header === undefined) return refuseTable("HEADER", noHeader(rows[0], names), startOf(origin.file));
  const layout = layOut(origin, header, names);
  if (!layout.ok) return layout;
  const at = rows.indexOf(header);
  const probe = new Table(origin, header, layout.value, packs);
  const stray = rows.slice(0, at).find((row) => isData(probe, row));
  if (stray) {
    return probe.refuseRow(stray, {
      message: "it holds data, above the header",
      hint: `move row ${header.row} to the top`,
    });
  }
  const [table, below] = [new Table(origin, header, layout.value, packs), rows.slice(at + 1)];
  const isFilled = (index: number): boolean => below.slice(0, HEADER_ROWS).some(({ cells }) => cells[index]);
  const unnamed = layout.value.headers.flatMap((name, index) =>
    name === "" && isFilled(index) ? columnLetters(index) : [],
  );
  if (unnamed.length > 0) table.notes.push(`${origin.file}: ignored, as it has no header: column ${listed(unnamed)}`);
  return ok({ table, rows: below });
}

/** Opens the one visible sheet that holds cases. Notes and look-up tables on other sheets are left alone. */
export function openWorkbook(source: Source, names: Names, packs: readonly Pack[]): Result<Opened> {
  const sheets = readWorkbook(source);
  if (!sheets.ok) return sheets;
  const scored = sheets.value
    .filter(({ rows }) => rows.length > 0)
    .map((sheet) => ({ ...sheet, score: findHeader(sheet.rows, names)?.score ?? 0 }));
  const best = scored.reduce((most, { score }) => Math.max(most, score), 0);
  const rivals = scored.filter(({ score }) => score * 2 > best);
  if (rivals.length > 1) {
    const message = `the sheets ${listed(rivals.map(({ name }) => quote(name)))} each hold cases`;
    return refuseTable(
      "SHEETS",
      { message, hint: "keep one sheet to a file, or hide the others" },
      startOf(source.name),
    );
  }
  const chosen = rivals[0] ?? scored[0];
  const opened = openSheet({ file: source.name }, chosen?.rows ?? [], names, packs);
  const others = scored.filter((sheet) => sheet !== chosen).map(({ name }) => quote(name));
  if (opened.ok && others.length > 0) {
    opened.value.table.notes.push(
      `${source.name}: only the sheet ${quote(chosen?.name ?? "")} is read, not ${listed(others, "or")}`,
    );
  }
  return opened;
}
