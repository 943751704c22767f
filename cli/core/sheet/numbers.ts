import { isDecimal } from "../json/decimal.ts";
import type { SheetRow } from "./sheet.ts";

export type Mark = "." | ",";

/** The decimal string that a cell means under each decimal mark. Both are given, and differ, for `1,200`. */
export type Readings = Readonly<Partial<Record<Mark, string>>>;

const CODES = "USD|EUR|GBP|JPY|CHF|CAD|AUD|NZD|CNY|INR|SEK|NOK|DKK|PLN|CZK|HUF|BRL|MXN|ZAR|SGD|HKD|KRW";
// The cent sign is left out: it changes the amount.
const CURRENCY = `(?:(?:US|CA|AU|NZ|HK|MX|[ACRS])?\\$|[^\\P{Sc}¢]|${CODES}|kr\\.?|zł|Kč)`;
const AMOUNT = new RegExp(
  `^([-+(]?) ?(${CURRENCY}?) ?([-+(]?) ?([0-9.,](?:[0-9.,' ]*[0-9])?)(?:([eE])([-+]?[0-9]{1,3}))? ?(\\)?) ?(${CURRENCY}?) ?([-)]?)$`,
  "u",
);
/** An accounting format shows zero as a dash beside the currency. */
const ACCOUNTING_ZERO = new RegExp(`^(?:${CURRENCY} ?-|- ?${CURRENCY})$`, "u");
const LONGEST_DECORATED = 400;
const SIGNS: Readonly<Record<string, string>> = { "": "", "+": "", "-": "-", "()": "-" };
const GROUPED = /^[1-9][0-9]{0,2}(?:([.,' ])[0-9]{3}(?:\1[0-9]{3})*|(?<![0-9]{3})(?:,[0-9]{2})+,[0-9]{3})$/;

/** `whole.fraction` times ten to the `exponent`, written out. */
export function plainDecimal(whole: string, fraction: string, exponent = 0): string {
  const point = whole.length + exponent;
  const digits = "0".repeat(Math.max(0, -point)) + (whole + fraction).padEnd(point, "0");
  const [before, after] = [digits.slice(0, Math.max(0, point)), digits.slice(Math.max(0, point))];
  return (before.replace(/^0+/, "") || "0") + (after && `.${after}`);
}

function readWith(mark: Mark, digits: string, exponent: number | undefined): string | undefined {
  const [whole = "", fraction, extra] = digits.split(mark);
  if (extra !== undefined || (fraction !== undefined && !/^[0-9]+$/.test(fraction))) return undefined;
  const grouped = exponent === undefined && GROUPED.test(whole);
  if (!grouped && !/^[0-9]*$/.test(whole)) return undefined;
  return plainDecimal(whole.replace(/[^0-9]/g, ""), fraction ?? "", exponent);
}

/** A spreadsheet writes a number of twelve digits or more as `1.23457E+11`, and the other digits are lost. */
export function isShortened(text: string): boolean {
  const [, fraction = "", exponent] = /^-?[1-9](?:[.,]([0-9]+))?E\+([0-9]+)$/.exec(text) ?? [];
  return Number(exponent) >= 11 && fraction.length < Number(exponent);
}

export function readNumber(text: string): Readings {
  if (isDecimal(text)) {
    const point = text.indexOf(".");
    if (point < 0) return { ".": text, ",": text };
    if (point > 4 || point !== text.length - 4) return { ".": text };
  }
  if (text.length > LONGEST_DECORATED || isShortened(text)) return {};
  const tidy = text
    .replace(/[\uff01-\uff5e]/g, (wide) => wide.normalize("NFKC"))
    .replace(/\s+/g, " ")
    .replace(/[−–—]/g, "-")
    .replaceAll("’", "'");
  if (ACCOUNTING_ZERO.test(tidy)) return { ".": "0", ",": "0" };
  const [, open, before, inner, digits, , power, close, after, end] = AMOUNT.exec(tidy) ?? [];
  const sign = SIGNS[`${open}${inner}${close}${end}`];
  // `$5 USD` names its currency twice; `$5 €` names two.
  if (digits === undefined || sign === undefined || (before && after && !/^[A-Z]{3}$/.test(after))) return {};
  const exponent = power === undefined ? undefined : Number(power);
  const [point, comma] = [readWith(".", digits, exponent), readWith(",", digits, exponent)];
  return { ...(point && { ".": sign + point }), ...(comma && { ",": sign + comma }) };
}

export interface SettledMark {
  readonly mark: Mark;
  /** Anything but the cell's own column is a guess. */
  readonly by: "its column" | "the other columns" | "the separator";
}

const OF_SEPARATOR: Readonly<Record<string, Mark>> = { ",": ".", ";": "," };

function only(marks: ReadonlySet<Mark>): Mark | undefined {
  return marks.size === 1 ? [...marks][0] : undefined;
}

/** Settles whether `1,200` is a thousand, from the cells that can be read in only one way. */
export class DecimalMarks {
  private readonly byColumn: ReadonlyMap<number, Set<Mark>>;
  /** What the separator and all the columns say. It serves a column that says nothing itself. */
  private readonly overall = new Set<Mark>();
  private readonly relied = new Map<number, Mark>();

  constructor(columns: readonly number[], separator: string | undefined) {
    this.byColumn = new Map(columns.map((index) => [index, new Set()]));
    const mark = OF_SEPARATOR[separator ?? ""];
    if (mark) this.overall.add(mark);
  }

  /** Learns from a row, and says whether it holds a cell that depends on the others. */
  survey({ cells }: SheetRow): boolean {
    let depends = false;
    for (const [index, marks] of this.byColumn) {
      const cell = cells[index];
      if (typeof cell !== "string" || cell === "") continue;
      const { ".": point, ",": comma } = readNumber(cell);
      if (point === comma) continue;
      if (point !== undefined && comma !== undefined) depends = true;
      else for (const set of [marks, this.overall]) set.add(point === undefined ? "," : ".");
    }
    return depends;
  }

  private markOf(index: number): Mark | undefined {
    const own = this.byColumn.get(index);
    return only(own?.size ? own : this.overall);
  }

  /** The column's decimal mark, if it is settled. The caller is about to rely on it. */
  settle(index: number): SettledMark | undefined {
    const mark = this.markOf(index);
    if (mark === undefined) return undefined;
    this.relied.set(index, mark);
    if (this.byColumn.get(index)?.size) return { mark, by: "its column" };
    const isShown = [...this.byColumn.values()].some((marks) => marks.size > 0);
    return { mark, by: isShown ? "the other columns" : "the separator" };
  }

  /** A column whose mark was relied on, and which rows surveyed since have put in doubt. */
  overturned(): number | undefined {
    for (const [index, mark] of this.relied) if (this.markOf(index) !== mark) return index;
    return undefined;
  }
}
