import type { Problem } from "../diagnostic/finding.ts";
import { listed, quote } from "../diagnostic/text.ts";
import type { InputType } from "../formula/extension.ts";
import { isDecimal } from "../json/decimal.ts";
import { numberFromToken } from "../json/exact-number.ts";
import { readJson } from "../json/read.ts";
import { sourceFromText } from "../json/source.ts";
import { type Json, typeOf } from "../json/value.ts";
import type { FactType, FactUse } from "../pack/fact-uses.ts";
import { type DateSystem, dateOfSerial, daysMeant, instantMeant, writtenDateParts } from "./dates.ts";
import { Literals } from "./literals.ts";
import { isShortened, readNumber, type SettledMark } from "./numbers.ts";
import { type Cell, textOf } from "./sheet.ts";
import { booleanOf, isDittoMark, isErrorValue, isExportedNull, mayMeanMissing } from "./spellings.ts";
import { withoutTextGuard } from "./write-csv.ts";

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

export interface ColumnContext {
  /** Known for a workbook only. */
  readonly dateSystem: DateSystem | undefined;
  /** The column's decimal mark, if it is settled. */
  readonly settle: () => SettledMark | undefined;
  /** Hears of a reading that rests on a guess. Only the first note on a topic is shown. */
  readonly note: (message: string, topic?: string) => void;
}

/** A cell that holds no value at all, whatever its column. */
export function brokenCell(cell: Cell): Misfit | undefined {
  if (typeof cell !== "string" && cell.kind === "formula") {
    return new Misfit("is a formula with no saved result", "open the workbook in a spreadsheet program and save it");
  }
  const failed = typeof cell === "string" ? isErrorValue(cell) : cell.kind === "error";
  return failed ? new Misfit("is a spreadsheet error", "fix the formula, or leave the cell blank") : undefined;
}

function readBoolean(cell: Cell): boolean | Misfit {
  const value = booleanOf(textOf(cell));
  return value ?? new Misfit("is not true or false", "write true, false, yes, no, y, n, 1 or 0");
}

export function readAvailability(cell: Cell): string | Misfit {
  const word = textOf(cell).toLowerCase();
  if (word === "present" || word === "absent" || word === "unknown") return word;
  const value = booleanOf(word);
  if (value !== undefined) return value ? "present" : "absent";
  return new Misfit("does not say whether the evidence is there", "write present, absent or unknown, or yes or no");
}

function notANumber(cell: Cell): Misfit {
  const text = textOf(cell);
  if (text.endsWith("%")) return new Misfit("is a percentage", "write the number as the pack does: 15 or 0.15 for 15%");
  if (text === "-") return new Misfit("may mean 0 or a missing value", "write 0, or leave the cell blank");
  if (typeof cell !== "string" || writtenDateParts(text)) {
    const hint = "type the number that was meant; to compare dates, declare the input as a `date` in the pack";
    return new Misfit("is a date, not a number", hint);
  }
  if (isShortened(text))
    return new Misfit("has lost some of its digits", "format the column as a number and save again");
  return new Misfit("is not a number", "write it like 1200.50, or leave the cell blank if it is unknown");
}

function readDecimal(cell: Cell, { settle, note }: ColumnContext): string | Misfit {
  if (typeof cell !== "string") {
    if (cell.kind === "accounting-zero") return "0";
    return cell.kind === "number" ? cell.text : notANumber(cell);
  }
  const readings = readNumber(cell);
  const { ".": point, ",": comma } = readings;
  if (point === undefined || comma === undefined || point === comma) return point ?? comma ?? notANumber(cell);
  const settled = settle();
  if (settled === undefined) {
    const whole = point.includes(".") ? comma : point;
    const fraction = point.includes(".") ? point : comma;
    return new Misfit(`may mean ${whole} or ${fraction}`, `write ${whole}, or ${fraction}0`);
  }
  const decimal = settled.mark === "." ? point : comma;
  if (settled.by !== "its column") {
    const mark = settled.mark === "." ? "point" : "comma";
    const meaning = decimal.includes(".") ? decimal.replace(/\.?0+$/, "") : decimal;
    note(`${quote(cell)} is read as ${meaning}, going by ${settled.by} for a decimal ${mark}`, "decimal mark");
  }
  return decimal;
}

export function readWritten(type: "null" | "array" | "object", cell: Cell): Json | Misfit {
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

function readerOf(type: Exclude<FactType, "string">, context: ColumnContext): CellReader {
  if (type === "boolean") return readBoolean;
  if (type === "decimal-string") return (cell) => readDecimal(cell, context);
  if (type !== "number") return (cell) => readWritten(type, cell);
  return (cell) => {
    const decimal = readDecimal(cell, context);
    return decimal instanceof Misfit ? decimal : numberFromToken(decimal);
  };
}

/** Gives a cell as the literal that it was found to be, and names any difference. */
function asLiteral(cell: Cell, literal: string, literals: Literals, { note }: ColumnContext): string | Misfit {
  const text = textOf(cell);
  if (text !== literal) note(`${quote(text)} is read as the pack's ${quote(literal)}`);
  const twins = typeof cell !== "string" && cell.kind === "number" ? literals.withValue(text) : [];
  if (twins.length < 2) return literal;
  const message = `is stored as a number, so it may mean ${listed(twins.map(quote), "or")}`;
  return new Misfit(message, "format the column as text and type the value again");
}

/** Gives a cell that is none of the pack's literals as text, unless it seems to stand for something else. */
function asOtherText(cell: Cell, literals: Literals, { note }: ColumnContext): string | Misfit {
  const text = textOf(cell);
  const damage = literals.damage(cell);
  if (damage) return new Misfit(damage.message, damage.hint);
  if (isExportedNull(text)) return new Misfit("is an export's mark for a missing value", "leave the cell blank");
  if (isDittoMark(text)) return new Misfit("is a ditto mark", "write the value out");
  const bare = withoutTextGuard(text);
  if (bare !== text) note(`${quote(text)} is read as ${quote(bare)}`, "guard");
  const meant = literals.nearly(text);
  if (meant !== undefined) note(`${quote(text)} does not match the pack's ${quote(meant)}`);
  else if (mayMeanMissing(text)) note(`${quote(text)} is read as text; leave the cell blank if the fact is missing`);
  return bare;
}

/** A column of text repeats a few values, and each takes many tests. */
const MOST_REMEMBERED = 1000;

function textReader(literals: Literals, context: ColumnContext): CellReader {
  const read: CellReader = (cell) => {
    const literal = literals.find(textOf(cell));
    if (literal !== undefined) return asLiteral(cell, literal, literals, context);
    return brokenCell(cell) ?? asOtherText(cell, literals, context);
  };
  const remembered = new Map<string, Json | Misfit>();
  return (cell) => {
    if (typeof cell !== "string") return read(cell);
    const known = remembered.get(cell);
    if (known !== undefined) return known;
    const value = read(cell);
    if (remembered.size < MOST_REMEMBERED) remembered.set(cell, value);
    return value;
  };
}

/** Types a cell by what the pack compares its fact with. */
export function cellReader({ types, values }: Pick<FactUse, "types" | "values">, context: ColumnContext): CellReader {
  const literals = new Literals(values.filter((value) => typeof value === "string"));
  const strict = types.filter((type) => type !== "string");
  const readers = strict.map((type) => readerOf(type, context));
  const [first] = readers;
  if (first === undefined) return textReader(literals, context);
  if (types.length === 1 && types[0] !== "null") return (cell) => brokenCell(cell) ?? first(cell);
  // Beside a type that can refuse a cell, only the pack's own literals pass as text: a mistyped number must not.
  const takesAnyText = strict.every((type) => type === "null");
  const names = listed(types.map((type) => NAMES[type]));
  const ambiguous = `fits more than one of the types that the pack compares it with: ${names}`;

  return (cell) => {
    const literal = literals.find(textOf(cell));
    const broken = literal === undefined ? brokenCell(cell) : undefined;
    if (broken) return broken;
    const readings = readers.map((read) => read(cell));
    const fits = readings.filter((reading) => !(reading instanceof Misfit));
    if (literal !== undefined && fits.every((fit) => typeof fit === "string")) {
      return asLiteral(cell, literal, literals, context);
    }
    if (fits.length > (literal === undefined ? 1 : 0)) return new Misfit(ambiguous, "compare it with one type only");
    const [fit] = fits;
    if (fit === undefined && takesAnyText) return asOtherText(cell, literals, context);
    // Under a threshold the cell is a number, so `100.0` is the literal `100`.
    const [twin, another] = typeof fit === "string" ? literals.withValue(fit).filter(isDecimal) : [];
    if (twin !== undefined && another === undefined) return asLiteral(cell, twin, literals, context);
    const damage = literals.damage(cell);
    if (damage) return new Misfit(damage.message, damage.hint);
    return fit !== undefined ? fit : (readings[strict.findIndex((type) => type !== "null")] ?? null);
  };
}

/** From 1927 to 2099. A year, or a date without separators, is never one. */
const PLAUSIBLE_SERIAL = /^(?:[1-6][0-9]|7[0-2])[0-9]{3}$/;

function readDate(cell: Cell, { dateSystem, note }: ColumnContext): string | Misfit {
  const text = textOf(cell);
  const [day, otherDay] = daysMeant(text);
  if (otherDay !== undefined) return new Misfit(`may mean ${day} or ${otherDay}`, "write the one that is meant");
  if (day !== undefined) return day;
  if (typeof cell !== "string" && cell.kind === "number" && dateSystem && PLAUSIBLE_SERIAL.test(text)) {
    const date = dateOfSerial(Number(text), dateSystem).toISOString().slice(0, 10);
    note(`the number ${text} is read as the date ${date}; format the column as dates to see them`, "serial");
    return date;
  }
  const message = /[0-9]:[0-9]/.test(text) ? "has a time of day" : "is not a date with a day, a month and a full year";
  return new Misfit(message, "write it like 2026-03-01");
}

function readDateTime(cell: Cell): string | Misfit {
  const text = textOf(cell);
  const instant = instantMeant(text);
  if (instant !== undefined) return instant;
  const message = writtenDateParts(text) ? "is not an ISO date and time with an offset from UTC" : "is not a date-time";
  return new Misfit(message, "write it as text, like 2026-03-01T09:30:00+01:00 or 2026-03-01T08:30:00Z");
}

function readList(cell: Cell): Json | Misfit {
  const list = readWritten("array", cell);
  if (!(list instanceof Misfit)) return list;
  return new Misfit(list.message, 'write it like ["a", "b"] with straight quotes, or [] for an empty list');
}

const DECLARED_READERS: Record<
  Exclude<InputType, "text"> | "list",
  (cell: Cell, context: ColumnContext) => Json | Misfit
> = {
  boolean: readBoolean,
  integer: readDecimal,
  decimal: readDecimal,
  date: readDate,
  "date-time": readDateTime,
  list: readList,
};

/** Types a cell as its input is declared, and gives null for a missing one. The pack checks the domain itself. */
export function declaredReader(
  type: InputType | "list",
  literals: readonly string[],
  context: ColumnContext,
): CellReader {
  const read: CellReader =
    type === "text"
      ? textReader(new Literals(literals), context)
      : (cell) => brokenCell(cell) ?? DECLARED_READERS[type](cell, context);
  return (cell) => {
    if (typeof cell !== "string" || !isExportedNull(cell) || literals.includes(cell)) return read(cell);
    context.note(`${quote(cell)} is read as a missing value`);
    return null;
  };
}
