import type { Location } from "../diagnostic/diagnostic.ts";
import { choiceHint } from "../diagnostic/nearest.ts";
import { quote, sanitize } from "../diagnostic/text.ts";
import { type Cell, columnLetters, type SheetRow, shownTexts, textOf } from "../sheet/sheet.ts";
import type { Sheet } from "../sheet/xlsx/workbook.ts";
import { SETTINGS } from "./draft.ts";
import { isOurHeading, isWord } from "./headings.ts";
import { ARROW, type Page, type Section, type Setting } from "./page.ts";
import type { SourceFaults, Written } from "./written.ts";

/** The sheet that holds what Markdown has as front matter. */
export const SETTINGS_SHEET = "Pack";

/** A workbook has no lines, so the excerpt says which sheet and cell this is. */
function cellAt(file: string, sheet: string, row: number, column: number, text: string): Written {
  const locate = (start = 0, end = text.length): Location => {
    const address = sanitize(`${sheet}!${columnLetters(column)}${row}: `);
    const excerpt = { text: address + sanitize(text), start: address.length + start, length: Math.max(1, end - start) };
    return { file, line: row, column: column + 1, excerpt };
  };
  return { text, locate };
}

/**
 * A spreadsheet turns a typed `true` into its own Boolean, which it shows in capitals. It also turns `1-5` into a date,
 * which must then fit no column but one of dates.
 */
function meaningOf(cell: Cell | undefined): string {
  if (typeof cell === "object" && cell.kind === "date") return `date("${cell.text}")`;
  return cell === "TRUE" || cell === "FALSE" ? cell.toLowerCase() : textOf(cell);
}

function isFilled({ text }: Written): boolean {
  return text !== "";
}

function rowsOf(file: string, { name, rows }: Sheet): Written[][] {
  const margin = rows.reduce((least, { cells }) => Math.min(least, cells.findIndex(Boolean)), Infinity);
  return rows.map(({ row, cells }) =>
    Array.from(cells, (cell, column) => cellAt(file, name, row, column, meaningOf(cell))).slice(Math.max(0, margin)),
  );
}

function reportUncomputed(file: string, sheet: string, { row, cells }: SheetRow, faults: SourceFaults): void {
  for (const [column, cell] of cells.entries()) {
    if (typeof cell !== "object" || (cell.kind !== "error" && cell.kind !== "formula")) continue;
    const cause = cell.kind === "error" ? "the spreadsheet's error" : "a spreadsheet formula with no result,";
    const message = `cell ${columnLetters(column)}${row} of ${quote(sheet)} holds ${cause} ${quote(cell.text)}`;
    const hint = "to keep a cell as text, type an apostrophe before it";
    faults.add("CELL", cellAt(file, sheet, row, column, cell.text), message, hint);
  }
}

/** Titles may stand above the header. One may be the heading, since a sheet's name holds only 31 characters. */
function sectionOf(file: string, sheet: Sheet): Section {
  const rows = rowsOf(file, sheet);
  const marked = rows.findIndex((row) => row.some(({ text }) => ARROW.test(text)));
  const start = marked >= 0 ? marked : sheet.rows.findIndex((row) => shownTexts(row).filter(Boolean).length > 1);
  const name = cellAt(file, sheet.name, sheet.rows[Math.max(0, start)]?.row ?? 1, 0, sheet.name.trim());
  const titles = rows.slice(0, Math.max(0, start)).flat();
  const stated = titles.find(({ text }) => text.endsWith(")") && isOurHeading(text));
  const heading = stated ?? (isOurHeading(name.text) ? name : (titles.find(({ text }) => isOurHeading(text)) ?? name));
  const [header, ...body] = start < 0 ? [] : rows.slice(start);
  if (header === undefined) return { heading, grids: [] };
  const padded = body.map((cells, index) => {
    const { row } = sheet.rows[start + 1 + index] as SheetRow;
    const blanks = header
      .slice(cells.length)
      .map((above) => cellAt(file, sheet.name, row, above.locate().column - 1, ""));
    return [...cells, ...blanks];
  });
  return { heading, grids: [{ header, rows: padded }] };
}

/** Unlike front matter, this sheet is ours alone, so a key that we do not know is a fault. */
function settingsOf(file: string, sheet: Sheet, faults: SourceFaults): Setting[] {
  return rowsOf(file, sheet).flatMap((row) => {
    const [key, value] = row.filter(isFilled);
    if (key === undefined || value === undefined || isWord(value.text, "Value")) return [];
    if (SETTINGS.some((setting) => isWord(key.text, setting))) return { key, value };
    faults.add("FRONT-MATTER", key, `there is no setting ${quote(key.text)}`, choiceHint(key.text, SETTINGS));
    return [];
  });
}

/** One table a sheet, with the sheet's name as its heading. */
export function pageOfWorkbook(file: string, sheets: readonly Sheet[], faults: SourceFaults): Page {
  const settings: Setting[] = [];
  const sections: Section[] = [];
  for (const sheet of sheets) {
    if (isWord(sheet.name.trim(), SETTINGS_SHEET)) {
      settings.push(...settingsOf(file, sheet, faults));
      continue;
    }
    const section = sectionOf(file, sheet);
    if (sheet.isHidden && isOurHeading(section.heading.text)) {
      const message = `the sheet ${quote(sheet.name)} is part of the pack, but it is hidden`;
      faults.add(
        "HEADING",
        section.heading,
        message,
        "show it or delete it, so that whoever reviews the pack sees it all",
      );
    }
    if (sheet.isHidden) continue;
    sections.push(section);
    if (isOurHeading(section.heading.text))
      for (const row of sheet.rows) reportUncomputed(file, sheet.name, row, faults);
  }
  return { settings, sections };
}
