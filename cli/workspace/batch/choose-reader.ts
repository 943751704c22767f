import { ok, type Result } from "../../core/diagnostic/result.ts";
import { byteOrderMark } from "../../core/json/source.ts";
import { foreignFormat, isSpreadsheet, isZip } from "../../core/sheet/file-kind.ts";
import type { ItemLayout, ItemReader } from "./item.ts";
import { JsonLinesReader, type LineOptions } from "./json-lines.ts";
import type { BatchSource } from "./source.ts";

const OPENING_BYTES = 2 ** 16;
const OPENS_ITEM = /(?:^|\n)[ \t]*\{[ \t]*"/;

async function kindOf(head: Buffer, name: string, { subjects }: ItemLayout): Promise<"lines" | "sheet" | undefined> {
  if (isZip(head) || foreignFormat(head)) return "sheet";
  const text = new TextDecoder((byteOrderMark(head) ?? "utf-8") as "utf-8").decode(head);
  const item = OPENS_ITEM.exec(text)?.index;
  if (item === 0) return "lines";
  // Without a mark, UTF-16 shows here as its letters with a NUL beside each.
  const above = text.slice(0, item ?? Math.max(0, text.lastIndexOf("\n"), text.lastIndexOf("\r"))).replaceAll("\0", "");
  if (above.trim() !== "" && (await import("./sheet-items.ts")).hasHeader(above, subjects)) return "sheet";
  return item === undefined || isSpreadsheet(name) ? undefined : "lines";
}

/** Reads until the content shows which format it is in; failing that, the name decides. `head` is what was read. */
export async function chooseReader(
  source: BatchSource,
  layout: ItemLayout,
  options: LineOptions,
): Promise<Result<{ reader: ItemReader; head: Buffer }>> {
  let head = Buffer.alloc(0);
  let kind: "lines" | "sheet" | undefined;
  while (kind === undefined) {
    const chunk = source.read();
    if (!chunk.ok) return chunk;
    head = Buffer.concat([head, chunk.value]);
    kind = await kindOf(head, source.name, layout);
    if (chunk.value.length === 0 || head.length >= OPENING_BYTES)
      kind ??= isSpreadsheet(source.name) ? "sheet" : "lines";
  }
  if (kind === "lines")
    return ok({ reader: new JsonLinesReader(source.name, head, layout.takesInputs, options), head });
  const { sheetReader } = await import("./sheet-items.ts");
  return ok({ reader: sheetReader(source.name, layout), head });
}
