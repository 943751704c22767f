import type { RefusalCode } from "../diagnostic/codes.ts";
import type { Location } from "../diagnostic/diagnostic.ts";
import { EXIT, type Failure, ok, refuse, type Success } from "../diagnostic/result.ts";
import { parseExactly } from "./exact-parser.ts";
import { Fault, type FaultKind } from "./fault.ts";
import { JSON_LIMITS, type JsonLimits } from "./limits.ts";
import { locateOffset } from "./locate.ts";
import { countMembers, DOUBTFUL } from "./scan.ts";
import { asUtf8, byteOrderMark, decodeUtf8, displayText, type Source } from "./source.ts";
import type { Json, JsonObject } from "./value.ts";

/** A limit has exit 4 and a `RESOURCE-` code; any other fault has exit 3 and a `CARRIER-` code. */
export interface JsonFailure extends Failure {
  readonly kind: FaultKind;
  readonly pointer: string;
}

export type Parsed = Success<Json> | JsonFailure;

const CODES: Record<FaultKind, RefusalCode> = {
  empty: "CARRIER-INVALID-JSON",
  syntax: "CARRIER-INVALID-JSON",
  duplicate: "CARRIER-DUPLICATE-MEMBER",
  depth: "RESOURCE-DEPTH-LIMIT",
  nodes: "RESOURCE-NODE-LIMIT",
  rows: "RESOURCE-ROW-LIMIT",
  string: "RESOURCE-STRING-LIMIT",
  number: "RESOURCE-NUMBER-LIMIT",
};

function failure({ kind, pointer, message, hint }: Fault, location: Location): JsonFailure {
  const exit = CODES[kind].startsWith("RESOURCE-") ? EXIT.io : EXIT.malformed;
  return { ...refuse(CODES[kind], exit, message, { hint, location }), kind, pointer };
}

export function isLimit({ refusal }: JsonFailure): boolean {
  return refusal.exit === EXIT.io;
}

function encodingFailure({ name, bytes }: Source): JsonFailure {
  const mark = byteOrderMark(bytes);
  if (mark) {
    const cause = mark === "utf-8" ? "the file starts with a byte-order mark" : "the file is UTF-16";
    const fault = new Fault("syntax", 0, "", cause, "save it as UTF-8 without a byte-order mark");
    return failure(fault, { file: name, line: 1, column: 1 });
  }
  const text = displayText(bytes);
  const fault = new Fault("syntax", text.indexOf("\ufffd"), "", "the text is not UTF-8", "save the file as UTF-8");
  return failure(fault, locateOffset(name, text, fault.offset));
}

function parsedMembers(value: Json): number {
  if (typeof value !== "object" || value === null) return 0;
  let members = 0;
  if (Array.isArray(value)) for (const item of value) members += parsedMembers(item);
  else for (const name in value) members += 1 + parsedMembers((value as JsonObject)[name] as Json);
  return members;
}

/** `JSON.parse` where that is provably right: a member lost in parsing was a duplicate. */
export function parseQuickly(bytes: Uint8Array, text: string, limits: JsonLimits): Json | undefined {
  const members = countMembers(bytes, limits);
  if (members === DOUBTFUL) return undefined;
  try {
    const value: Json = JSON.parse(text);
    return parsedMembers(value) === members ? value : undefined;
  } catch {
    return undefined;
  }
}

/** Strict JSON (Core §2.1) in plain UTF-8, with every number as it was written. */
export function readJson(source: Source, limits: JsonLimits = JSON_LIMITS): Parsed {
  const text = byteOrderMark(source.bytes) ? undefined : decodeUtf8(source.bytes);
  if (text === undefined) return encodingFailure(source);
  const value = parseQuickly(source.bytes, text, limits) ?? parseExactly(text, limits);
  return value instanceof Fault ? failure(value, locateOffset(source.name, text, value.offset)) : ok(value);
}

/** As `readJson`, for every file but a pack: a byte-order mark, and UTF-16 with one, are accepted. */
export function readSavedJson(source: Source, limits: JsonLimits = JSON_LIMITS): Parsed {
  return readJson(asUtf8(source), limits);
}
