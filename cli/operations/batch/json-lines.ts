import { EXIT, ok, type Result, refuse } from "../../core/diagnostic/result.ts";
import type { LineSkimmer } from "../../core/evaluate/skim-line.ts";
import { DOCUMENT_BYTES } from "../../core/json/limits.ts";
import { byteOrderMark, decodeUtf8, displayText } from "../../core/json/source.ts";
import { type Item, type ItemReader, onLine } from "./item.ts";
import { JsonItems } from "./json-item.ts";

/** Facts and evidence of the largest size, and room for the rest. */
const LINE_BYTES = 2 * DOCUMENT_BYTES + 2 ** 16;
const NEWLINE = 0x0a;

type Transcoder = (chunk: Uint8Array, last: boolean) => Uint8Array;

/** A broken UTF-16 unit becomes a byte that is not UTF-8, so that its line alone is refused. */
function fromUtf16(encoding: string): Transcoder {
  const decoder = new TextDecoder(encoding as "utf-16");
  return (chunk, last) => {
    const bytes = Buffer.from(decoder.decode(chunk, { stream: !last }));
    for (let at = bytes.indexOf("\ufffd"); at >= 0; at = bytes.indexOf("\ufffd", at)) bytes[at] = 0xff;
    return bytes;
  };
}

export interface LineOptions {
  /** Whether facts and evidence are wanted as they were spelled, for a record. */
  readonly keepsSpelling: boolean;
  /** Given where a line's decision is all that is wanted of it. */
  readonly skimmer: LineSkimmer | undefined;
}

export class JsonLinesReader implements ItemReader {
  private readonly file: string;
  private readonly items: JsonItems;
  private readonly skimmer: LineSkimmer | undefined;
  private readonly transcode: Transcoder | undefined;
  /** The line that has not ended yet. Its pieces are dropped once it is too long. */
  private pieces: Uint8Array[] = [];
  private pending = 0;
  private line = 0;

  /** `head` is the start of the file, which is looked at and not consumed. */
  constructor(file: string, head: Uint8Array, { keepsSpelling, skimmer }: LineOptions) {
    [this.file, this.skimmer] = [file, skimmer];
    this.items = new JsonItems(file, keepsSpelling);
    const mark = byteOrderMark(head);
    this.transcode = mark && mark !== "utf-8" ? fromUtf16(mark) : undefined;
  }

  columns(): readonly string[] {
    return [];
  }

  takeNotes(): readonly string[] {
    return [];
  }

  push(given: Uint8Array, last: boolean): Result<readonly Item[]> {
    const chunk = this.transcode?.(given, last) ?? given;
    const items: Item[] = [];
    const [first, end] = [chunk.indexOf(NEWLINE), chunk.lastIndexOf(NEWLINE) + 1];
    if (first >= 0) {
      this.gather(chunk.subarray(0, first));
      items.push(this.gathered());
      this.readLines(chunk.subarray(first + 1, end), items);
    }
    this.gather(chunk.subarray(end));
    const onlyMark = this.line === 0 && this.pending === 3 && byteOrderMark(Buffer.concat(this.pieces)) === "utf-8";
    if (last && this.pending > 0 && !onlyMark) items.push(this.gathered());
    return ok(items);
  }

  private readLines(bytes: Uint8Array, items: Item[]): void {
    const decoded = decodeUtf8(bytes);
    // In ASCII, offsets into the bytes and the text agree, and one decoding serves every line.
    const text = decoded?.length === bytes.length ? decoded : undefined;
    for (let start = 0; start < bytes.length; ) {
      const end = text ? text.indexOf("\n", start) : bytes.indexOf(NEWLINE, start);
      items.push(this.readLine(bytes, start, end, text));
      start = end + 1;
    }
  }

  private readLine(bytes: Uint8Array, start: number, end: number, text?: string): Item {
    const { skimmer } = this;
    const line = ++this.line;
    const decision = skimmer?.decide(bytes, start, end);
    if (!skimmer || !decision) return this.items.read(bytes.subarray(start, end), line, text?.slice(start, end));
    const { idStart, idEnd } = skimmer;
    const id = text ? text.slice(idStart, idEnd) : displayText(bytes.subarray(idStart, idEnd));
    return { line, id: id || undefined, inputs: ok(decision) };
  }

  private gather(piece: Uint8Array): void {
    this.pending += piece.length;
    if (this.pending > LINE_BYTES) this.pieces = [];
    else this.pieces.push(piece);
  }

  private gathered(): Item {
    const [bytes, tooLong] = [Buffer.concat(this.pieces), this.pending > LINE_BYTES];
    [this.pieces, this.pending] = [[], 0];
    if (!tooLong)
      return this.readLine(bytes, this.line === 0 && byteOrderMark(bytes) === "utf-8" ? 3 : 0, bytes.length);
    const failure = refuse("RESOURCE-BATCH-LINE-BYTE-LIMIT", EXIT.io, "the line is longer than 20 MiB + 64 KiB");
    return { line: ++this.line, id: undefined, inputs: onLine(failure, this.file, this.line) };
  }
}
