/** A first character that makes a spreadsheet program run the cell, full-width forms included. */
const FORMULA = /^\s*[-+=@＝＋－＠]|^[\t\r]/;
const SIGNED_NUMBER = /^[-+]\p{Sc}?[0-9][0-9., ]*\p{Sc}?$/u;
/** A semicolon or a tab is the separator for some readers, and what follows it could be a formula too. */
const NEEDS_QUOTES = /[",;\t\r\n]/;
/** Not the apostrophe of `'s-Hertogenbosch`. */
const GUARDED = /^'[-+=@＝＋－＠0-9]/;
const PLAIN = /^[0-9A-Za-z][-\w. ]*$/;

/** One cell of CSV output. Text that would run as a formula gets an apostrophe in front, and so stays text. */
export function csvCell(text: string): string {
  if (PLAIN.test(text)) return text;
  const inert = FORMULA.test(text) && !SIGNED_NUMBER.test(text) ? `'${text}` : text;
  return NEEDS_QUOTES.test(inert) ? `"${inert.replaceAll('"', '""')}"` : inert;
}

/** Undoes the two ways in which a CSV file keeps a cell from being taken for a number or a formula: `'007`, `="007"`. */
export function withoutTextGuard(text: string): string {
  if (text.startsWith("'")) return GUARDED.test(text) ? text.slice(1) : text;
  return /^="(.*)"$/s.exec(text)?.[1] ?? text;
}

/** Marks a column of the input that results repeat beside one of their own with the same name. */
export const INPUT_PREFIX = "input:";

/**
 * The names for `columns` after the columns `taken`, none repeated in any case. A name is kept wherever it is free, and
 * otherwise gets `prefix`, and then a number.
 */
export function distinctColumns(taken: readonly string[], columns: readonly string[], prefix: string): string[] {
  const used = new Set(taken.map((name) => name.toLowerCase()));
  const claim = (name: string): boolean => used.size < used.add(name.toLowerCase()).size;
  const isKept = columns.map(claim);
  return columns.map((name, index) => {
    if (isKept[index]) return name;
    let candidate = prefix + name;
    for (let copy = 2; !claim(candidate); copy++) candidate = `${prefix}${name} (${copy})`;
    return candidate;
  });
}
