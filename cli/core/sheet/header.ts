import { abbreviate, listed, quote } from "../diagnostic/text.ts";
import { CsvSplitter } from "./csv.ts";
import type { Names } from "./names.ts";
import { type Problem, type SheetRow, textOf } from "./sheet.ts";

/** The header is looked for in this many rows. */
export const HEADER_ROWS = 100;
export const SEPARATORS = [",", ";", "\t", "|"];
const SEPARATOR_LINE = /^"?sep=([^\n"\p{L}\p{N}])"?[,;\t ]*\n/iu;

export interface Candidate {
  readonly header: SheetRow;
  /** How many different things it names. */
  readonly score: number;
  /** It names every fact, so no later row can be a better header. */
  readonly complete: boolean;
}

function assess(header: SheetRow, names: Names): Candidate {
  const named = new Set<string>();
  for (const cell of header.cells) {
    if (typeof cell !== "string" || cell === "") continue;
    const meaning = names.meaningOf(cell);
    const name = "fits" in meaning ? meaning.fits[0] : meaning.role;
    if (name !== undefined) named.add(name);
  }
  return { header, score: named.size, complete: named.size > 1 && names.pointers.every((path) => named.has(path)) };
}

/** The row that names the most. Rows above it are titles. */
export function findHeader(rows: readonly SheetRow[], names: Names): Candidate | undefined {
  let best: Candidate | undefined;
  for (const row of rows.slice(0, HEADER_ROWS)) {
    const candidate = assess(row, names);
    if (candidate.score > (best?.score ?? 0)) best = candidate;
    if (best?.complete) break;
  }
  return best;
}

/** The separator under which the first lines of a text file hold the best header. */
export function findSeparator(text: string, names: Names): (Candidate & { readonly separator: string }) | undefined {
  const declared = SEPARATOR_LINE.exec(text)?.[1];
  const found = (declared ? [declared] : SEPARATORS).flatMap((separator) => {
    const candidate = findHeader(new CsvSplitter(separator).push(text, true), names);
    return candidate ? [{ ...candidate, separator }] : [];
  });
  return found.sort((a, b) => b.score - a.score)[0];
}

export function describeNames(names: Names): string {
  const all = [...names.pointers, ...names.evidence.map((id) => `evidence:${id}`)];
  return `name the columns after what the pack reads: ${abbreviate(listed(all.map(quote)), 400) || "`id`"}`;
}

/** Why no header was found, given the first row that is not blank. */
export function noHeader(first: SheetRow | undefined, names: Names): Problem {
  if (first === undefined) return { message: "the spreadsheet is empty: it has no header and no data rows" };
  if (first.fault) return first.fault;
  const text = first.cells.map(textOf).join(",");
  const hint = "save it as CSV or .xlsx";
  if (text.includes("\0")) return { message: "the file is neither text nor an .xlsx workbook", hint };
  if (text.startsWith("<")) return { message: "the file is HTML or XML, not a spreadsheet that jpack reads", hint };
  if (/^[[{]/.test(text)) return { message: "the file holds JSON, not a spreadsheet", hint: "rename the file" };
  return { message: `the spreadsheet has no header row; it starts with ${quote(text)}`, hint: describeNames(names) };
}
