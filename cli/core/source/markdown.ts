import { SETTINGS } from "./draft.ts";
import { ARROW, type Grid, type Page, type Setting } from "./page.ts";
import { type SourceFaults, sliceOf, standingFor, trimmed, type Written } from "./written.ts";

// Reads as much of GitHub's Markdown as decides what a reader of the page sees as a heading or a table.
// Where GitHub would silently show a row as prose, this reports it, so that no row is lost.

const LINE = /[^\r\n]*(?:\r\n?|\n|$)/g;
const FENCE = /^\s*(`{3,}(?!.*`)|~{3,})/;
const ATX_HEADING = /^ {0,3}(#{1,6})(?:\s+|$)/;
const UNDERLINE = /^ {0,3}(?:=+|-+)\s*$/;
const RULED = /^ {0,3}(?:-{3,}|\*{3,}|_{3,})\s*$/;
const INDENTED = /^(?: {4}| {0,3}\t)/;
const DELIMITER_CELL = /^:?-+:?$/;
const BLOCK_START = /^ {0,3}(?:#{1,6}(?:\s|$)|<!--|`{3}|~{3})/;
const SETTING = /^([A-Za-z][\w -]*):(?=\s|$)/;

/** Formatters escape operators. `\"` and `\\` are left for the formula's own text literals. */
const MARKUP = /(`+)(?!`)(.*?[^`])\1(?!`)|\\([!#-/:-@[\]-`{-~])|&(lt|gt|amp|quot|nbsp|#124|rarr);|<br\s*\/?>/g;
const HAS_MARKUP = /[`\\&<]/;
const EMPHASIS = /^(\*\*|__|\*|_)(?![\s*_])([^*]*[^\s*_])\1$/;
const ENTITIES: Readonly<Record<string, string>> = {
  lt: "<",
  gt: ">",
  amp: "&",
  quot: '"',
  nbsp: " ",
  "#124": "|",
  rarr: "→",
};

function withoutMarkup(raw: Written): Written {
  const emphasis = EMPHASIS.exec(raw.text)?.[1]?.length ?? 0;
  const inner = emphasis > 0 ? sliceOf(raw, emphasis, raw.text.length - emphasis) : raw;
  if (!HAS_MARKUP.test(inner.text)) return inner;
  const text = inner.text
    .replace(MARKUP, (_, _ticks, code?: string, escaped?: string, entity?: string) =>
      code === undefined ? (escaped ?? ENTITIES[entity ?? ""] ?? " ") : code.replaceAll("\\|", "|"),
    )
    .trim();
  const start = inner.text.indexOf(text);
  return start < 0 ? standingFor(inner, text) : sliceOf(inner, start, start + text.length);
}

/** A pipe ends a cell unless a backslash comes before it, even inside backticks. */
function cellsOf(line: Written): Written[] {
  const { text } = line;
  const cells: Written[] = [];
  const end = text.trimEnd().length;
  let start = text.trimStart().startsWith("|") ? text.indexOf("|") + 1 : 0;
  for (let at = start; at <= end; at++) {
    const isBorder = at === end ? start < end : text[at] === "|" && text[at - 1] !== "\\";
    if (!isBorder) continue;
    const raw = text.slice(start, at);
    const cell = raw.trim();
    const from = cell === "" ? start : start + raw.indexOf(cell);
    cells.push(withoutMarkup(sliceOf(line, from, from + cell.length)));
    start = at + 1;
  }
  return cells;
}

function isDelimiterRow(line: Written | undefined): line is Written {
  if (line === undefined || !line.text.includes("|")) return false;
  const cells = cellsOf(line);
  return cells.length > 0 && cells.every(({ text }) => DELIMITER_CELL.test(text));
}

function isBlank(line: Written): boolean {
  return line.text.trim() === "";
}

function isOurSetting({ text }: Written): boolean {
  return SETTINGS.some((setting) => text.startsWith(`${setting}:`));
}

function linesOf(file: Written): Written[] {
  return Array.from(file.text.matchAll(LINE), ({ 0: line, index }) =>
    sliceOf(file, index, index + line.replace(/\r?\n?$/, "").length),
  );
}

/** A YAML scalar on one line. */
function scalarOf(raw: Written): Written {
  const [, double, single] = /^(?:"((?:[^"\\]|\\.)*)"|'((?:[^']|'')*)')\s*(?:#.*)?$/.exec(raw.text) ?? [];
  if (double !== undefined) return standingFor(raw, double.replace(/\\(["\\])/g, "$1"));
  if (single !== undefined) return standingFor(raw, single.replaceAll("''", "'"));
  const comment = raw.text.startsWith("[") ? -1 : raw.text.search(/(?:^|\s)#/);
  return comment < 0 ? raw : trimmed(sliceOf(raw, 0, comment));
}

class MarkdownReader {
  private readonly lines: readonly Written[];
  private readonly faults: SourceFaults;
  private readonly settings: Setting[] = [];
  private readonly sections: { heading: Written; grids: Grid[] }[];
  private title: Written | undefined;
  private question: Written | undefined;
  private next = 0;

  constructor(file: Written, faults: SourceFaults) {
    this.lines = linesOf(file);
    this.faults = faults;
    this.sections = [{ heading: sliceOf(file, 0, 0), grids: [] }];
  }

  read(): Page {
    this.takeWhile(isBlank);
    if (this.lines[this.next]?.text.trim() === "---") this.readFrontMatter();
    for (let line = this.lines[this.next]; line !== undefined; line = this.lines[this.next]) this.readBlock(line);
    const { settings, title, question, sections } = this;
    return { settings, title, question, sections };
  }

  private takeWhile(belongs: (line: Written) => boolean): Written[] {
    const first = this.next;
    while (this.next < this.lines.length && belongs(this.lines[this.next] as Written)) this.next++;
    return this.lines.slice(first, this.next);
  }

  /** The lines up to the one that closes a block. An open block would swallow the rest of the policy. */
  private takeUntil(opening: Written, noun: string, closes: (text: string) => boolean): Written[] {
    const inside = this.takeWhile(({ text }) => !closes(text));
    if (this.next++ < this.lines.length) return inside;
    this.faults.add("TABLE", opening, `this ${noun} is never closed, so it hides the rest of the file`);
    return [];
  }

  private readFrontMatter(): void {
    const opening = this.lines[this.next++] as Written;
    for (const line of this.takeUntil(opening, "front matter", (text) => /^(?:---|\.\.\.)\s*$/.test(text))) {
      const key = SETTING.exec(line.text)?.[1];
      if (key !== undefined) {
        const value = scalarOf(trimmed(sliceOf(line, key.length + 1)));
        this.settings.push({ key: trimmed(sliceOf(line, 0, key.length)), value });
      } else if (!/^(?:\s|#|- |$)/.test(line.text)) {
        this.faults.add("FRONT-MATTER", line, "a line of front matter is `key: value`, with a space after the colon");
      }
    }
  }

  private readBlock(line: Written): void {
    const fence = FENCE.exec(line.text)?.[1];
    const marks = ATX_HEADING.exec(line.text);
    if (isBlank(line) || RULED.test(line.text)) this.next++;
    else if (fence !== undefined) {
      this.next++;
      const closing = new RegExp(`^\\s*${fence}${fence[0]}*\\s*$`);
      this.takeUntil(line, "code block", (text) => closing.test(text));
    } else if (line.text.trimStart().startsWith("<!--")) {
      this.takeUntil(line, "comment", (text) => text.includes("-->"));
      this.checkAfterComment(this.lines[this.next - 1]);
    } else if (marks !== null) {
      this.next++;
      const end = Math.max(marks[0].length, line.text.trimEnd().replace(/\s#+$/, "").length);
      this.addHeading(sliceOf(line, marks[0].length, end), marks[1] === "#");
    } else if (this.startsTable(line)) this.readTable(line);
    else this.readParagraph(line);
  }

  private checkAfterComment(last: Written | undefined): void {
    const rest = last && trimmed(sliceOf(last, last.text.lastIndexOf("-->") + "-->".length));
    if (rest === undefined || !(this.looksLikeRow(rest) || ATX_HEADING.test(rest.text))) return;
    const hint = "put the comment on a line of its own, outside the table";
    this.faults.add("TABLE", rest, "after a comment on the same line, this is neither a row nor a heading", hint);
  }

  private addHeading(raw: Written, isTopLevel: boolean): void {
    const heading = withoutMarkup(trimmed(raw));
    if (isTopLevel && this.sections.length === 1) this.title = heading;
    this.sections.push({ heading, grids: [] });
  }

  private startsTable(line: Written): boolean {
    return line.text.includes("|") && !INDENTED.test(line.text) && isDelimiterRow(this.lines[this.next + 1]);
  }

  private readTable(first: Written): void {
    const header = cellsOf(first);
    const delimiter = this.lines[this.next + 1] as Written;
    this.next += 2;
    const width = cellsOf(delimiter).length;
    if (width !== header.length) {
      this.faults.add("TABLE", delimiter, `the header has ${header.length} cells, but the line under it has ${width}`);
    }
    const lines = this.takeWhile((line) => !isBlank(line) && !BLOCK_START.test(line.text) && !RULED.test(line.text));
    this.sections.at(-1)?.grids.push({ header, rows: lines.map(cellsOf) });
  }

  private readParagraph(first: Written): void {
    this.next++;
    const ends = ({ text }: Written): boolean => BLOCK_START.test(text) || UNDERLINE.test(text);
    const lines = [first, ...this.takeWhile((line) => !isBlank(line) && !ends(line) && !this.startsTable(line))];
    const stray = lines.find((line) => this.looksLikeRow(line));
    const underline = this.lines[this.next]?.text ?? "";
    if (stray !== undefined) {
      const hint =
        "a table has a header, then a line such as |---|---|, then rows, with no indent or other line between";
      this.faults.add("TABLE", trimmed(stray), "this looks like a row, but it is in no table", hint);
    } else if (
      underline.startsWith("---") &&
      lines.every(({ text }) => SETTING.test(text)) &&
      lines.some(isOurSetting)
    ) {
      const hint = "front matter starts on the file's first line, with ---";
      this.faults.add("FRONT-MATTER", first, "this looks like front matter, but would be read as a heading", hint);
    } else if (UNDERLINE.test(underline)) {
      this.next++;
      this.addHeading(lines.at(-1) as Written, underline.includes("="));
    } else if (this.title !== undefined && this.sections.length === 2) {
      this.question ??= standingFor(first, lines.map(({ text }) => text.trim()).join(" "));
    }
  }

  private looksLikeRow(line: Written): boolean {
    if (!line.text.includes("|")) return false;
    const cells = cellsOf(line);
    const above = this.sections.at(-1)?.grids.at(-1);
    if (cells.length === above?.header.length || cells.some(({ text }) => ARROW.test(text))) return true;
    return line.text.trimStart().startsWith("|") && (above !== undefined || !INDENTED.test(line.text));
  }
}

export function readMarkdown(file: Written, faults: SourceFaults): Page {
  return new MarkdownReader(file, faults).read();
}
