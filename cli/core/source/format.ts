import { asUtf8, displayText, type Source } from "../json/source.ts";
import { isZip } from "../sheet/file-kind.ts";

// Every pack passes through here, so this file loads none of the readers.

export type TableFormat = "markdown" | "xlsx" | "dmn";
export type PackFormat = "json" | TableFormat;

const ENDINGS: ReadonlyMap<string, PackFormat> = new Map([
  ["json", "json"],
  ["md", "markdown"],
  ["markdown", "markdown"],
  ["xlsx", "xlsx"],
  ["dmn", "dmn"],
]);
const HEAD_BYTES = 256;
/** The line under a table's header, or a heading that only a pack has. */
const MARKDOWN = /^[ \t]*\|? *:?-+:? *\|[-:| \t]*$|^#+ +Decision\b/m;
const DMN = /<(?:[\w.-]+:)?definitions[\s>]/;

export function formatOfName(name: string): PackFormat | undefined {
  return ENDINGS.get(/\.([a-z]+)$/.exec(name.toLowerCase())?.[1] ?? "");
}

/** JSON is JSON under any name. Otherwise the name decides, and the content where the name says nothing. */
export function formatOf(source: Source): PackFormat {
  const named = formatOfName(source.name);
  if (named === "json") return named;
  if (isZip(source.bytes)) return "xlsx";
  const { bytes } = asUtf8(source);
  const head = displayText(bytes.subarray(0, HEAD_BYTES)).trimStart();
  if (head.startsWith("{")) return "json";
  if (named !== undefined) return named;
  const text = displayText(bytes);
  if (head.startsWith("<") && DMN.test(text)) return "dmn";
  return MARKDOWN.test(text) ? "markdown" : "json";
}
