import { byteOrderMark, decodeUtf8 } from "../json/source.ts";
import { concatBytes, ROW_LENGTH } from "./sheet.ts";

const LF = 0x0a;
const CR = 0x0d;
/** The rest of a longer line is dropped. What is kept is still too long in any encoding, so the line is refused. */
const MOST_KEPT = 4 * ROW_LENGTH;
/** Windows-1252 from 0x80 to 0x9F. Elsewhere it agrees with Unicode. Not every runtime's decoder knows this. */
const WINDOWS_1252 = "€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8dŽ\x8f\x90‘’“”•–—˜™š›œ\x9džŸ";

export function isWindows1252(character: string): boolean {
  return character <= "\xff" || WINDOWS_1252.includes(character);
}

function decodeWindows1252(bytes: Uint8Array): string {
  let text = "";
  for (const byte of bytes) text += WINDOWS_1252[byte - 0x80] ?? String.fromCharCode(byte);
  return text;
}

/** Each line is judged alone, so one pasted in from an older file cannot garble the others. */
function decodeLines(bytes: Uint8Array): string {
  const whole = decodeUtf8(bytes);
  if (whole !== undefined) return whole;
  let text = "";
  let start = 0;
  for (let at = 0; at < bytes.length; at++) {
    if (bytes[at] !== LF && bytes[at] !== CR && at < bytes.length - 1) continue;
    const line = bytes.subarray(start, at + 1);
    text += decodeUtf8(line) ?? decodeWindows1252(byteOrderMark(line) === "utf-8" ? line.subarray(3) : line);
    start = at + 1;
  }
  return text;
}

/** Files that were joined have a byte-order mark where each of them began. */
function withoutMarks(lines: string): string {
  return lines.includes("\ufeff") ? lines.replace(/(^|\n)\ufeff+/g, "$1") : lines;
}

function utf16Decoder(head: Uint8Array): TextDecoder | undefined {
  const mark = byteOrderMark(head);
  if (mark === "utf-8") return undefined;
  const bigEndian = mark === "utf-16be" || (mark === undefined && head[0] === 0 && head[2] === 0);
  if (mark === undefined && !bigEndian && !(head[1] === 0 && head[3] === 0)) return undefined;
  return new TextDecoder((bigEndian ? "utf-16be" : "utf-16le") as "utf-16");
}

/** Turns a text file's bytes, piece by piece, into whole lines that each end in `\n`. */
export class LineDecoder {
  private readonly utf16: TextDecoder | undefined;
  private bytes: Uint8Array[] = [];
  private text = "";
  private afterReturn = false;
  /** The bytes of the line that has not ended yet. */
  private pending = 0;

  /** `head` is the start of the file, which is looked at and not consumed. */
  constructor(head: Uint8Array) {
    this.utf16 = utf16Decoder(head);
  }

  push(chunk: Uint8Array, last: boolean): string {
    const text = this.utf16 ? this.wideLines(this.utf16, chunk, last) : this.narrowLines(chunk, last);
    if (text === "") return text;
    const fresh = this.afterReturn && text.startsWith("\n") ? text.slice(1) : text;
    this.afterReturn = text.endsWith("\r");
    const lines = withoutMarks(fresh.replace(/\r\n?/g, "\n"));
    return lines === "" || lines.endsWith("\n") ? lines : `${lines}\n`;
  }

  private narrowLines(chunk: Uint8Array, last: boolean): string {
    const end = last ? chunk.length : chunk.findLastIndex((byte) => byte === LF || byte === CR) + 1;
    if (end === 0 && !last) {
      if (this.pending <= MOST_KEPT) this.bytes.push(chunk);
      this.pending += chunk.length;
      return "";
    }
    const lines = concatBytes([...this.bytes, chunk.subarray(0, end)]);
    this.bytes = [chunk.subarray(end)];
    this.pending = chunk.length - end;
    return decodeLines(lines);
  }

  private wideLines(decoder: TextDecoder, chunk: Uint8Array, last: boolean): string {
    const text = decoder.decode(chunk, { stream: !last });
    const end = last ? text.length : Math.max(text.lastIndexOf("\n"), text.lastIndexOf("\r")) + 1;
    const lines = end === 0 && !last ? "" : this.text + text.slice(0, end);
    if (lines !== "") this.text = text.slice(end);
    else if (this.text.length <= MOST_KEPT) this.text += text;
    return lines;
  }
}
