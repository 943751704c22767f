import { Parser } from "saxen";
import { quote } from "../../diagnostic/text.ts";
import { byteOrderMark } from "../../json/source.ts";
import { damaged, type Unreadable } from "./damage.ts";
import type { Archive, Part } from "./zip.ts";

/** An attribute's value, by its name without a prefix. */
export type Attributes = (name: string) => string | undefined;

/** A quicker way through an element that is repeated many times. */
export interface Shortcut {
  readonly element: string;
  /** Is offered the text from the end of one such element to the end of the next. If it declines, that is parsed. */
  take(xml: string): boolean;
}

export interface Visitor {
  open?(name: string, attribute: Attributes): void;
  /** `text` is what stands between the element's last tag and its end. */
  close?(name: string, text: string): void;
  readonly shortcut?: Shortcut;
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

function* decoded(part: Part, malformed: Unreadable): Generator<string> {
  let decoder: TextDecoder | undefined;
  for (const piece of part.pieces()) {
    decoder ??= new TextDecoder((byteOrderMark(piece) ?? "utf-8") as "utf-8", { fatal: true });
    let text: string;
    try {
      text = decoder.decode(piece, { stream: true });
    } catch {
      throw malformed;
    }
    yield text;
  }
}

/** Walks one XML part of a workbook. Prefixes are dropped: writers choose them freely. */
export function walkPart(archive: Archive, part: string, visitor: Visitor): void {
  Array.from(walkInSteps(archive.take(part), visitor));
}

/** The same, pausing after each stretch of the text. */
export function* walkInSteps(part: Part, visitor: Visitor): Generator<void> {
  const malformed = damaged(`its part ${quote(part.name)} is not well-formed XML`);
  const { shortcut } = visitor;
  let isAfterElement = false;
  let text = "";
  // `mc:Choice` needs an extension that we lack, and the `mc:Fallback` after it says the same without.
  let choices = 0;
  const parser = new Parser();
  parser.on("openTag", (name, attributes) => {
    text = "";
    isAfterElement = false;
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
    isAfterElement = choices === 0 && name === shortcut?.element;
    if (choices === 0) visitor.close?.(localName(name), text);
    else if (localName(name) === "Choice") choices--;
  });
  parser.on("error", () => {
    throw malformed;
  });
  const endTag = `</${shortcut?.element}>`;
  for (const xml of decoded(part, malformed)) {
    let start = 0;
    for (let found = shortcut ? xml.indexOf(endTag) : -1; found >= 0; found = xml.indexOf(endTag, start)) {
      const piece = xml.slice(start, found + endTag.length);
      start += piece.length;
      if (isAfterElement && shortcut?.take(piece)) continue;
      isAfterElement = false;
      parser.write(piece);
      // The end tag may have been inside a comment or a CDATA section.
      if (/<[!?]/.test(piece)) isAfterElement = false;
    }
    parser.write(xml.slice(start));
    isAfterElement = false;
    yield;
  }
  parser.end();
}
