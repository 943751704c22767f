/** A first character that makes a spreadsheet program run the cell, full-width forms included. */
const FORMULA = /^\s*[-+=@＝＋－＠]|^[\t\r]/;
const SIGNED_NUMBER = /^[-+]\p{Sc}?[0-9][0-9., ]*\p{Sc}?$/u;
/** A semicolon or a tab is the separator for some readers, and what follows it could be a formula too. */
const NEEDS_QUOTES = /[",;\t\r\n]/;
const PLAIN = /^[0-9A-Za-z][-\w. ]*$/;

/** One cell of CSV output. Text that would run as a formula gets an apostrophe in front, and so stays text. */
export function csvCell(text: string): string {
  if (PLAIN.test(text)) return text;
  const inert = FORMULA.test(text) && !SIGNED_NUMBER.test(text) ? `'${text}` : text;
  return NEEDS_QUOTES.test(inert) ? `"${inert.replaceAll('"', '""')}"` : inert;
}
