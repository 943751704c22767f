import type { Location } from "../diagnostic/diagnostic.ts";
import type { Problem } from "../diagnostic/finding.ts";
import { type CodeAfter, EXIT, type Failure, refuse } from "../diagnostic/result.ts";
import { MIB } from "../json/limits.ts";
import type { DateSystem } from "./dates.ts";

/**
 * A cell that is more than text. A `number` is a plain decimal, a `date` is in ISO 8601 form, and a `formula` has no
 * saved result. All come from workbooks, but for `accounting-zero`: a dash in text, padded as that format pads it.
 */
export interface StoredCell {
  readonly kind: "number" | "percentage" | "date" | "error" | "formula" | "accounting-zero";
  readonly text: string;
}

/** Text is already trimmed. */
export type Cell = string | StoredCell;

/** A row that is not blank. */
export interface SheetRow {
  /** Where it starts in a text file. A quoted line break makes this run ahead of `row`. */
  readonly line: number;
  /** Its number as a spreadsheet program shows it. */
  readonly row: number;
  /** A workbook's rows have holes where cells are blank. */
  readonly cells: readonly (Cell | undefined)[];
  /** The lines of text that it was read from, if a quoted cell makes them several. */
  readonly lines?: readonly string[];
  /** The columns that only continue a cell merged across from their left. */
  readonly continued?: readonly number[];
  /** Why the row could not be split into cells. */
  readonly fault?: Problem & { readonly isLimit?: true };
}

/** The longest row of a text file, in characters. */
export const ROW_LENGTH = MIB;

/** The file that rows come from. Text has a separator, and a workbook a date system. */
export interface Origin {
  readonly file: string;
  readonly separator?: string;
  readonly dateSystem?: DateSystem | undefined;
}

const INVISIBLE = "\u200b\u200e\u200f\u202a\u202c\u202d\u2060";

/** Also drops the invisible marks that text pasted from a web page brings with it. */
export function trimCell(raw: string): string {
  const text = raw.trim();
  if (!(text.charCodeAt(0) > 0x2000 || text.charCodeAt(text.length - 1) > 0x2000)) return text;
  const blank = (at: number): boolean => INVISIBLE.includes(text.charAt(at)) || text.charAt(at).trim() === "";
  let start = 0;
  let end = text.length;
  while (start < end && blank(start)) start++;
  while (start < end && blank(end - 1)) end--;
  return text.slice(start, end);
}

export function textOf(cell: Cell | undefined): string {
  return typeof cell === "object" ? cell.text : (cell ?? "");
}

/** A row's texts, with a cell merged across given once. */
export function shownTexts({ cells, continued }: SheetRow): string[] {
  return Array.from(cells, (cell, index) => (continued?.includes(index) ? "" : textOf(cell)));
}

/** 0 is A, 26 is AA. */
export function columnLetters(index: number): string {
  return (index < 26 ? "" : columnLetters(Math.floor(index / 26) - 1)) + String.fromCharCode(65 + (index % 26));
}

/** In a text file, the column is where the cell starts if those before it are written plainly. */
export function locateCell({ file, separator }: Origin, { line, cells }: SheetRow, index = 0): Location {
  const before = separator === undefined ? 0 : [...cells.slice(0, index).map(textOf).join("")].length;
  return { file, line, column: before + index + 1 };
}

export function refuseSheet(code: CodeAfter<"TABLE">, { message, hint }: Problem, location: Location): Failure {
  return refuse(`TABLE-${code}`, EXIT.failed, message, { hint, location });
}

export function refuseSize({ message, hint }: Problem, location: Location): Failure {
  return refuse("RESOURCE-TABLE-BYTE-LIMIT", EXIT.io, message, { hint, location });
}

export function startOf(file: string): Location {
  return { file, line: 1, column: 1 };
}

export function concatBytes(parts: readonly Uint8Array[]): Uint8Array {
  if (parts.length === 1 && parts[0]) return parts[0];
  const whole = new Uint8Array(parts.reduce((size, part) => size + part.length, 0));
  let at = 0;
  for (const part of parts) {
    whole.set(part, at);
    at += part.length;
  }
  return whole;
}
