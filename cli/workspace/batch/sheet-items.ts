import { ok } from "../../core/diagnostic/result.ts";
import type { CaseRow } from "../../core/sheet/case-sheet.ts";
import type { Subject } from "../../core/sheet/facts.ts";
import { findSeparator, Names } from "../../core/sheet/header.ts";
import { SheetReader } from "../../core/sheet/reader.ts";
import { textOf } from "../../core/sheet/sheet.ts";
import type { Item, ItemLayout, ItemReader } from "./item.ts";

export function hasHeader(text: string, subjects: readonly Subject[]): boolean {
  return findSeparator(`${text.replace(/\r\n?/g, "\n")}\n`, new Names(subjects)) !== undefined;
}

export function sheetReader(file: string, { subjects, givenBy }: ItemLayout): ItemReader {
  const reader = new SheetReader(file, subjects);
  // The output has an `id` column already, and a second one would make it unreadable as a spreadsheet.
  const withoutId = <T>(cells: readonly T[]): T[] => cells.filter((_, at) => at !== reader.sheet?.layout.own.get("id"));
  const headers = (): readonly string[] => reader.sheet?.layout.headers ?? [];
  const toItem = ({ id, written, inputs }: CaseRow): Item => ({
    line: written.line,
    id,
    inputs: inputs.ok ? ok(givenBy(inputs.value)) : inputs,
    cells: withoutId(headers().map((_, at) => textOf(written.cells[at]))),
  });
  function* toItems(rows: Iterable<CaseRow>): Generator<Item> {
    for (const row of rows) yield toItem(row);
  }
  let told: number | undefined;
  return {
    columns: () => withoutId(headers()),
    takeNotes() {
      if (!reader.sheet) return [];
      const { notes, layout } = reader.sheet;
      const fresh = notes.slice(told);
      if (told === undefined && (layout.own.has("expect") || layout.expected.size > 0))
        fresh.push(`${file}: a batch does not check \`expect\``);
      told = notes.length;
      return fresh;
    },
    push(chunk, last) {
      const rows = reader.push(chunk, last);
      return rows.ok ? ok(toItems(rows.value)) : rows;
    },
  };
}
