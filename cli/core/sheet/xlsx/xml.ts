import { Parser } from "saxen";
import { quote } from "../../diagnostic/text.ts";
import { asUtf8, decodeUtf8 } from "../../json/source.ts";
import { damaged } from "./damage.ts";
import type { Archive } from "./zip.ts";

/** An attribute's value, by its name without a prefix. */
export type Attributes = (name: string) => string | undefined;

export interface Visitor {
  open?(name: string, attribute: Attributes): void;
  /** `text` is what stands between the element's last tag and its end. */
  close?(name: string, text: string): void;
}

const ENTITIES: Readonly<Record<string, string>> = { amp: "&", lt: "<", gt: ">", quot: '"', apos: "'" };

/** The parser's own decoding cuts a character above U+FFFF down to 16 bits. */
export function decodeReferences(text: string): string {
  return text.replace(/&(?:(amp|lt|gt|quot|apos)|#(x[0-9a-fA-F]+|[0-9]+));/g, (whole, name?: string, code?: string) => {
    const point = Number(`0${code}`);
    return name ? (ENTITIES[name] ?? whole) : point <= 0x10ffff ? String.fromCodePoint(point) : whole;
  });
}

export function localName(name: string): string {
  return name.slice(name.indexOf(":") + 1);
}

/** Walks one XML part of a workbook. Prefixes are dropped: writers choose them freely. */
export function walkPart(archive: Archive, part: string, visitor: Visitor): void {
  const xml = decodeUtf8(asUtf8({ name: part, bytes: archive.take(part) }).bytes);
  const malformed = damaged(`its part ${quote(part)} is not well-formed XML`);
  if (xml === undefined) throw malformed;
  let text = "";
  // `mc:Choice` needs an extension that we lack, and the `mc:Fallback` after it says the same without.
  let choices = 0;
  const parser = new Parser();
  parser.on("openTag", (name, attributes) => {
    text = "";
    if (localName(name) === "Choice") choices++;
    if (choices > 0) return;
    visitor.open?.(localName(name), (wanted) => {
      const all = attributes();
      const value =
        all[wanted] ?? (wanted === "id" ? all[Object.keys(all).find((key) => key.endsWith(":id")) ?? ""] : undefined);
      return value && decodeReferences(value);
    });
  });
  parser.on("text", (piece) => {
    text += decodeReferences(piece);
  });
  parser.on("cdata", (piece) => {
    text += piece;
  });
  parser.on("closeTag", (name) => {
    if (choices === 0) visitor.close?.(localName(name), text);
    else if (localName(name) === "Choice") choices--;
  });
  parser.on("error", () => {
    throw malformed;
  });
  parser.parse(xml);
}
