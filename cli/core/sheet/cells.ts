import type { Problem } from "../diagnostic/finding.ts";
import { listed } from "../diagnostic/text.ts";
import { numberFromToken } from "../json/exact-number.ts";
import { readJson } from "../json/read.ts";
import { sourceFromText } from "../json/source.ts";
import { type Json, typeOf } from "../json/value.ts";
import type { FactType, FactUse } from "../pack/fact-uses.ts";
import { Literals } from "./literals.ts";
import { isShortened, type Mark, readNumber } from "./numbers.ts";
import { type Cell, textOf } from "./sheet.ts";

/** Why a cell cannot take its type. The message goes on from the cell's value: "`ten` is not a number". */
export class Misfit implements Problem {
  readonly message: string;
  readonly hint: string | undefined;

  constructor(message: string, hint?: string) {
    this.message = message;
    this.hint = hint;
  }
}

/** Reads a cell that is not blank. */
export type CellReader = (cell: Cell) => Json | Misfit;

const BOOLEANS = new Map([
  ...["true", "yes", "y", "1"].map((word) => [word, true] as const),
  ...["false", "no", "n", "0"].map((word) => [word, false] as const),
]);
const ERROR_VALUE = /^(?:#(?:N\/A|NV|REF!|DIV\/0!|VALUE!|NAME\?|NUM!|NULL!|SPILL!|CALC!|ERROR!|#{2,})|Err:5[0-9]{2})$/;

/** A cell that holds no value at all, whatever its column. */
export function brokenCell(cell: Cell): Misfit | undefined {
  if (typeof cell !== "string" && cell.kind === "formula") {
    return new Misfit("is a formula with no saved result", "open the workbook in a spreadsheet program and save it");
  }
  const failed = typeof cell === "string" ? ERROR_VALUE.test(cell) : cell.kind === "error";
  return failed ? new Misfit("is a spreadsheet error", "fix the formula, or leave the cell blank") : undefined;
}

function readBoolean(cell: Cell): boolean | Misfit {
  const value = BOOLEANS.get(textOf(cell).toLowerCase());
  return value ?? new Misfit("is not true or false", "write true, false, yes, no, y, n, 1 or 0");
}

export function readAvailability(cell: Cell): string | Misfit {
  const word = textOf(cell).toLowerCase();
  if (word === "present" || word === "absent" || word === "unknown") return word;
  const value = BOOLEANS.get(word);
  if (value !== undefined) return value ? "present" : "absent";
  return new Misfit("does not say whether the evidence is there", "write present, absent or unknown, or yes or no");
}

function notANumber(cell: Cell): Misfit {
  const text = textOf(cell);
  if (text.endsWith("%")) return new Misfit("is a percentage", "write the number as the pack does: 15 or 0.15 for 15%");
  if (typeof cell !== "string") return new Misfit("is a date, not a number", "format the cell as a number");
  if (isShortened(text))
    return new Misfit("has lost some of its digits", "format the column as a number and save again");
  return new Misfit("is not a number", "write it like 1200.50, or leave the cell blank if it is unknown");
}

function readDecimal(cell: Cell, settle: () => Mark | undefined): string | Misfit {
  if (typeof cell !== "string") return cell.kind === "number" ? cell.text : notANumber(cell);
  const readings = readNumber(cell);
  const { ".": point, ",": comma } = readings;
  if (point === undefined || comma === undefined || point === comma) return point ?? comma ?? notANumber(cell);
  const mark = settle();
  if (mark) return mark === "." ? point : comma;
  const [whole, fraction] = point.includes(".") ? [comma, point] : [point, comma];
  return new Misfit(`may mean ${whole} or ${fraction}`, `write ${whole}, or ${fraction}0`);
}

function readWritten(type: "null" | "array" | "object", cell: Cell): Json | Misfit {
  const text = textOf(cell);
  const parsed = readJson(sourceFromText("", type === "null" ? text.toLowerCase() : text));
  return parsed.ok && typeOf(parsed.value) === type ? parsed.value : new Misfit(`is not a JSON ${type}`);
}

const NAMES: Record<FactType, string> = {
  "decimal-string": "a threshold",
  number: "a number",
  boolean: "a Boolean",
  string: "text",
  null: "null",
  array: "an array",
  object: "an object",
};

function readerOf(type: Exclude<FactType, "string">, settle: () => Mark | undefined): CellReader {
  if (type === "boolean") return readBoolean;
  if (type === "decimal-string") return (cell) => readDecimal(cell, settle);
  if (type !== "number") return (cell) => readWritten(type, cell);
  return (cell) => {
    const decimal = readDecimal(cell, settle);
    return decimal instanceof Misfit ? decimal : numberFromToken(decimal);
  };
}

export interface ColumnContext {
  /** The column's decimal mark, if it is settled. */
  readonly settle: () => Mark | undefined;
  /** Hears of a text that is kept as it is, though it is nearly one of the pack's. */
  readonly doubt: (text: string, literal: string) => void;
}

/** Types a cell by what the pack compares its fact with. */
export function cellReader({ types, values }: FactUse, { settle, doubt }: ColumnContext): CellReader {
  const literals = new Literals(values.filter((value) => typeof value === "string"));
  const strict = types.filter((type) => type !== "string");
  const readers = strict.map((type) => readerOf(type, settle));
  const [sole] = readers;
  if (sole && types.length === 1 && types[0] !== "null") return (cell) => brokenCell(cell) ?? sole(cell);
  // Beside a type that can refuse a cell, only the pack's own literals pass as text: a mistyped number must not.
  const takesAnyText = strict.every((type) => type === "null");
  const ambiguous = `fits more than one of the types that the pack compares it with: ${listed(types.map((type) => NAMES[type]))}`;

  return (cell) => {
    const literal = literals.find(textOf(cell));
    if (literal !== undefined && readers.length === 0) return literal;
    const broken = literal === undefined ? brokenCell(cell) : undefined;
    if (broken) return broken;
    const readings = readers.map((read) => read(cell));
    const fits = readings.filter((reading) => !(reading instanceof Misfit));
    if (literal !== undefined && fits.every((fit) => typeof fit === "string")) return literal;
    if (fits.length > (literal === undefined ? 1 : 0)) return new Misfit(ambiguous, "compare it with one type only");
    const damage = literals.damage(cell);
    if (damage) return new Misfit(damage.message, damage.hint);
    if (fits[0] !== undefined) return fits[0];
    if (!takesAnyText) return readings[strict.findIndex((type) => type !== "null")] ?? null;
    const meant = literals.nearly(textOf(cell));
    if (meant !== undefined) doubt(textOf(cell), meant);
    return textOf(cell);
  };
}
