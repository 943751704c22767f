import { didYouMean } from "../../core/diagnostic/nearest.ts";
import { EXIT, ok, type Refusal, type Result, refuse } from "../../core/diagnostic/result.ts";
import { quote } from "../../core/diagnostic/text.ts";
import type { Offered } from "../../core/evaluate/admit.ts";
import type { LineSkimmer } from "../../core/evaluate/skim-line.ts";
import { INPUTS_BYTES } from "../../core/graph/inputs.ts";
import { caseFault } from "../../core/graph/shared-inputs.ts";
import { DOCUMENT_BYTES, JSON_LIMITS } from "../../core/json/limits.ts";
import { parseQuickly, readJson } from "../../core/json/read.ts";
import { byteLength, byteOrderMark, decodeUtf8, displayText, sourceFromText } from "../../core/json/source.ts";
import { childrenAt, type Span, skipSpace } from "../../core/json/spans.ts";
import { isObject, type Json, type JsonObject } from "../../core/json/value.ts";
import { oversized } from "../../host/read-file.ts";
import { type Item, type ItemReader, onLine } from "./item.ts";

const MEMBERS = ["id", "facts", "evidence"];
const ID_BYTES = 256;
const ARRAY_HINT = "a batch is JSON Lines; `jq -c '.[]'` makes that from an array";
const SHAPE_HINT = 'write one object a line: {"id": "a", "facts": {…}, "evidence": {…}}';

function isId(id: unknown): id is string {
  if (typeof id !== "string" || id === "" || !id.isWellFormed()) return false;
  return id.length * 3 <= ID_BYTES || byteLength(id) <= ID_BYTES;
}

function isPlainItem(value: Json | undefined): value is JsonObject & { id?: string; facts: Json } {
  if (!isObject(value) || value.facts === undefined) return false;
  for (const name in value) if (name !== "id" && name !== "facts" && name !== "evidence") return false;
  return value.id === undefined || isId(value.id);
}

function isJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

/** The members come in a map, so a repeated one shows only as text that no member accounts for. */
function repeatsMember(text: string, spans: readonly Span[]): boolean {
  const inOrder = spans.toSorted((a, b) => a.name - b.name);
  return inOrder.some(({ name }, index) => text.slice(inOrder[index - 1]?.end ?? 0, name).includes('"'));
}

/** Reads the lines of one JSON Lines file. */
class JsonItems {
  private readonly file: string;
  private readonly keepsSpelling: boolean;
  private readonly members: readonly string[];

  constructor(file: string, takesInputs: boolean, keepsSpelling: boolean) {
    this.file = file;
    this.keepsSpelling = keepsSpelling;
    this.members = takesInputs ? [...MEMBERS, "inputs"] : MEMBERS;
  }

  read(bytes: Uint8Array, line: number, text = decodeUtf8(bytes)): Item {
    const quick = !this.keepsSpelling && text !== undefined && bytes.length <= DOCUMENT_BYTES;
    const value = quick ? parseQuickly(bytes, text, JSON_LIMITS) : undefined;
    if (!isPlainItem(value)) return this.readClosely(bytes, line, text);
    return { line, id: value.id, inputs: ok({ facts: value.facts, evidence: value.evidence }) };
  }

  /** Takes the line apart, so that its facts and evidence meet the limits and errors of documents of their own. */
  private readClosely(bytes: Uint8Array, line: number, text: string | undefined): Item {
    const misshapen = (message: string, hint = SHAPE_HINT, id?: string, column = 1): Item => {
      const advice = { hint, location: { file: this.file, line, column } };
      return { line, id, inputs: refuse("INVOCATION-BATCH-ITEM", EXIT.malformed, message, advice) };
    };
    if (text?.trim() === "") return misshapen("the line is blank", "remove it");
    if (text?.trimStart().startsWith("[")) return misshapen("the line holds an array, not an item", ARRAY_HINT);
    if (text === undefined || !isJson(text)) {
      if (text && /\}\r\{/.test(text))
        return misshapen("the items end in carriage returns", "end each with a line feed");
      const parsed = readJson({ name: this.file, bytes });
      const { message, hint, location }: Partial<Refusal> = parsed.ok ? {} : parsed.refusal;
      return misshapen(`the line is not JSON: ${message}`, hint, undefined, location?.column);
    }
    const start = skipSpace(text, 0);
    if (text[start] !== "{") return misshapen("the line is not a JSON object");
    const members = childrenAt(text, start, new Map());
    const [writtenId, facts, evidence, inputs] = this.members.map((name) => {
      const span = members.get(name);
      return span && text.slice(span.start, span.end);
    });
    if (repeatsMember(text, [...members.values()])) return misshapen("the item gives one of its members twice");
    const id: unknown = writtenId && JSON.parse(writtenId);
    if (id !== undefined && !isId(id)) return misshapen(`\`id\` must be a string of 1 to ${ID_BYTES} bytes`);
    const stray = [...members.keys()].find((name) => !this.members.includes(name));
    if (stray !== undefined)
      return misshapen(`an item has no member ${quote(stray)}`, didYouMean(stray, this.members), id);
    if (inputs !== undefined) {
      const fault = caseFault({ inputs, facts, evidence });
      if (fault) return misshapen(`the item ${fault}`, "give `facts` for all nodes, or `inputs` by node", id);
      return { line, id, inputs: ok({ offeredInputs: offer("inputs", inputs, INPUTS_BYTES) }) };
    }
    if (facts === undefined) return misshapen("the item has no `facts`", SHAPE_HINT, id);
    const offeredEvidence = evidence ? offer("evidence", evidence) : undefined;
    return { line, id, inputs: ok({ offeredFacts: offer("facts", facts), offeredEvidence }) };
  }
}

function offer(name: string, text: string, limit = DOCUMENT_BYTES): Offered {
  const source = sourceFromText(name, text);
  return source.bytes.length > limit ? oversized(name, limit) : ok(source);
}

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
  constructor(file: string, head: Uint8Array, takesInputs: boolean, { keepsSpelling, skimmer }: LineOptions) {
    [this.file, this.skimmer] = [file, skimmer];
    this.items = new JsonItems(file, takesInputs, keepsSpelling);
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
