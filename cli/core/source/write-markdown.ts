import { isOurHeading } from "./headings.ts";
import type { PageText } from "./page.ts";

/** A longer cell does not widen its column. */
const WIDEST_COLUMN = 60;
/** What Markdown would show as something other than itself. */
const MARKUP = /[`\\]|&#?\w+;|<[A-Za-z/!?]|\]\(|~~|\*\S|^[*_]/;
const PLAIN_SETTING = /^[\p{L}\p{N}](?:[^:#]|:(?=\S))*$/u;
const PLAIN_PROSE = /^\p{L}[^|<`\\&#]*$/u;
/** A text literal, a comment to the end of the line, or a line break. */
const FORMULA_PARTS = /"(?:[^"\\]|\\.)*"|(?<=^|\s)\/\/[^\r\n]*|\s*[\r\n]\s*/g;

/** A cell has one line. A break inside a text literal becomes its escape, and a comment is closed. */
function oneLine(text: string): string {
  if (!/[\r\n]/.test(text)) return text;
  return text.replace(FORMULA_PARTS, (part) => {
    if (part.startsWith('"')) return part.replace(/\r\n?|\n/g, "\\n");
    return part.startsWith("//") ? `/*${part.slice(2).replaceAll("*/", "* /")} */` : " ";
  });
}

function inline(written: string): string {
  const text = oneLine(written);
  if (!MARKUP.test(text)) return text.replaceAll("|", "\\|");
  const longest = Math.max(0, ...Array.from(text.matchAll(/`+/g), ([ticks]) => ticks.length));
  const fence = "`".repeat(longest + 1);
  const space = longest > 0 ? " " : "";
  return fence + space + text.replaceAll("|", "\\|") + space + fence;
}

export function markdownTable(table: readonly (readonly string[])[]): string {
  const [header = [], ...rows] = table.map((row) => row.map(inline));
  const widths = header.map((_, index) =>
    [header, ...rows].reduce((width, row) => {
      const { length } = row[index] ?? "";
      return length > WIDEST_COLUMN ? width : Math.max(width, length);
    }, 1),
  );
  const line = (row: readonly string[]): string =>
    `| ${row.map((cell, index) => cell.padEnd(widths[index] ?? 0)).join(" | ")} |`;
  return [line(header), `|${widths.map((width) => "-".repeat(width + 2)).join("|")}|`, ...rows.map(line)].join("\n");
}

function settingLine([key, written]: readonly [string, string]): string {
  const value = written.replace(/\s+/g, " ");
  const isPlain = key === "final" || PLAIN_SETTING.test(value);
  return `${key}: ${isPlain ? value : `"${value.replace(/["\\]/g, "\\$&")}"`}`;
}

export function writeMarkdown({ settings, title, question, sections }: PageText): string {
  // Text that could be read as more than prose goes in the front matter.
  const showsTitle = PLAIN_PROSE.test(title) && !isOurHeading(title);
  const showsQuestion = showsTitle && PLAIN_PROSE.test(question);
  const matter = [...settings];
  if (!showsTitle) matter.push(["title", title]);
  if (!showsQuestion && question !== "") matter.push(["question", question]);
  const blocks = [
    ["---", ...matter.map(settingLine), "---"].join("\n"),
    ...(showsTitle ? [`# ${oneLine(title)}`] : []),
    ...(showsQuestion ? [question.replace(/\s+/g, " ")] : []),
    ...sections.flatMap(({ heading, table }) => [`## ${inline(heading)}`, markdownTable(table)]),
  ];
  return `${blocks.join("\n\n")}\n`;
}
