import { didYouMean } from "../../core/diagnostic/nearest.ts";
import { EXIT, ok, type Refusal, refuse } from "../../core/diagnostic/result.ts";
import { quote } from "../../core/diagnostic/text.ts";
import type { Offered } from "../../core/evaluate/admit.ts";
import { DOCUMENT_BYTES, JSON_LIMITS } from "../../core/json/limits.ts";
import { parseQuickly, readJson } from "../../core/json/read.ts";
import { byteLength, decodeUtf8, sourceFromText } from "../../core/json/source.ts";
import { childrenAt, type Span, skipSpace } from "../../core/json/spans.ts";
import { isObject, type Json, type JsonObject } from "../../core/json/value.ts";
import { oversized } from "../../host/read-file.ts";
import type { Item } from "./item.ts";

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
export class JsonItems {
  private readonly file: string;
  private readonly keepsSpelling: boolean;

  constructor(file: string, keepsSpelling: boolean) {
    [this.file, this.keepsSpelling] = [file, keepsSpelling];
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
    const [writtenId, facts, evidence] = MEMBERS.map((name) => {
      const span = members.get(name);
      return span && text.slice(span.start, span.end);
    });
    if (repeatsMember(text, [...members.values()])) return misshapen("the item gives one of its members twice");
    const id: unknown = writtenId && JSON.parse(writtenId);
    if (id !== undefined && !isId(id)) return misshapen(`\`id\` must be a string of 1 to ${ID_BYTES} bytes`);
    const stray = [...members.keys()].find((name) => !MEMBERS.includes(name));
    if (stray !== undefined) return misshapen(`an item has no member ${quote(stray)}`, didYouMean(stray, MEMBERS), id);
    if (facts === undefined) return misshapen("the item has no `facts`", SHAPE_HINT, id);
    const offeredEvidence = evidence ? offer("evidence", evidence) : undefined;
    return { line, id, inputs: ok({ offeredFacts: offer("facts", facts), offeredEvidence }) };
  }
}

function offer(name: string, text: string): Offered {
  const source = sourceFromText(name, text);
  return source.bytes.length > DOCUMENT_BYTES ? oversized(name, DOCUMENT_BYTES) : ok(source);
}
