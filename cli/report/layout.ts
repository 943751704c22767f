import { count } from "../core/diagnostic/text.ts";

// biome-ignore lint/suspicious/noControlCharactersInRegex: colour codes take no width
const COLOUR = /\u001b\[\d+m/g;

export function indent(lines: readonly string[], spaces = 2): string[] {
  return lines.map((line) => (line === "" ? line : " ".repeat(spaces) + line));
}

const WIDE =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\u3000-\u30ff\uff01-\uff60\p{Emoji_Presentation}]/gu;

/** The columns that text takes on a terminal. */
export function width(text: string): number {
  const plain = text.replace(COLOUR, "");
  return /^[ -~]*$/.test(plain) ? plain.length : [...plain.replace(/\p{M}/gu, "").replace(WIDE, "  ")].length;
}

/** Rows of cells, padded into columns. */
export function columns(rows: readonly (readonly string[])[]): string[] {
  const widths: number[] = [];
  for (const row of rows)
    for (const [index, cell] of row.entries()) widths[index] = Math.max(widths[index] ?? 0, width(cell));
  const pad = (cell: string, index: number): string => cell + " ".repeat((widths[index] ?? 0) - width(cell));
  return rows.map((row) => row.map(pad).join("  ").trimEnd());
}

/** Blocks of lines with a blank line between them, as a whole output. */
export function page(...blocks: readonly (readonly string[])[]): string {
  const texts = blocks.filter((block) => block.length > 0).map((block) => `${block.join("\n")}\n`);
  return texts.join("\n");
}

export function andMore(total: number, shown: number): string[] {
  return total > shown ? [`and ${count(total - shown, "more", "more")}`] : [];
}
