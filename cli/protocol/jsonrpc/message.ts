import { describeProblem } from "../../core/diagnostic/result.ts";
import { describeSize } from "../../core/diagnostic/text.ts";
import { ExactNumber } from "../../core/json/exact-number.ts";
import type { JsonLimits } from "../../core/json/limits.ts";
import { readJson } from "../../core/json/read.ts";
import { decodeUtf8, displayText } from "../../core/json/source.ts";
import { isArray, type Json, type JsonObject } from "../../core/json/value.ts";
import { EDGE_BYTES, type Oversized } from "./lines.ts";
import { ambiguity, Flawed, foldCase, type Member, membersOf } from "./members.ts";

export const RPC = { parse: -32700, request: -32600, method: -32601, params: -32602, internal: -32603 } as const;

export type Id = string | number | ExactNumber;

export interface Call {
  readonly method: string;
  /** Without the `arguments` of a tool call. */
  readonly params: JsonObject | undefined;
  /** Those of a tool call, which the SDK would not keep as they were written. */
  readonly arguments: Json | Flawed | undefined;
}

export type Inbound =
  | ({ readonly kind: "request"; readonly id: Id } & Call)
  | ({ readonly kind: "notification" } & Call)
  | { readonly kind: "response"; readonly message: JsonObject }
  | { readonly kind: "fault"; readonly id: Id | null; readonly code: number; readonly message: string };

export interface Reading {
  readonly lineBytes: number;
  readonly json: JsonLimits;
  /** Whether the peer may answer requests of ours. */
  readonly responses?: boolean;
}

const ENVELOPE = ["jsonrpc", "id", "method", "params"];
const PARAMS = ["name", "arguments", "_meta", "protocolVersion", "capabilities", "clientInfo", "cursor", "uri"];
const ESCAPES = /\\u(d[89ab]..)\\u(d[c-f]..)|\\u(d[89a-f]..)|\\./gi;
const ID_FIRST = /^\s*\{\s*(?:"(?:jsonrpc|method)"\s*:\s*"[^"\\]*"\s*,\s*)*"id"\s*:\s*(-?\d+|"[^"\\]*")\s*,/;
const ID_LAST = /,\s*"id"\s*:\s*(-?\d+|"[^"\\]*")\s*(?:,\s*"(?:jsonrpc|method)"\s*:\s*"[^"\\]*"\s*)*\}\s*$/;

export function isId(value: unknown): value is Id {
  if (value instanceof ExactNumber) return /^-?\d+$/.test(value.text);
  return typeof value === "string" || (typeof value === "number" && /^-?\d+$/.test(String(value)));
}

function fault(code: number, message: string, id: Id | null = null): Inbound {
  return { kind: "fault", id, code, message };
}

/** The id of a line that cannot be read, where it stands at either end, so that the caller is not left waiting. */
function idAtEitherEnd(head: Uint8Array, tail: Uint8Array, limits: JsonLimits): Id | null {
  const [, token = ""] = ID_FIRST.exec(displayText(head)) ?? ID_LAST.exec(displayText(tail)) ?? [];
  const id = readJson({ name: "", bytes: Buffer.from(token) }, limits);
  return id.ok && isId(id.value) && !token.includes("\ufffd") ? id.value : null;
}

function tooLong({ head, tail }: Oversized, { lineBytes, json }: Reading): Inbound {
  return fault(RPC.request, `the message is longer than ${describeSize(lineBytes)}`, idAtEitherEnd(head, tail, json));
}

/** JSON-RPC answers a request that does not parse with a null id. A response still has a call waiting for it. */
function unparsed(line: Uint8Array, problem: string, { json, responses }: Reading): Inbound {
  const id = responses ? idAtEitherEnd(line.subarray(0, EDGE_BYTES), line.subarray(-EDGE_BYTES), json) : null;
  return fault(RPC.parse, `cannot parse the message: ${problem}`, id);
}

/** The strict reader stops at a repeat or a limit, and a syntax error further on outranks those. */
function syntaxProblem(text: string): string | undefined {
  try {
    JSON.parse(text);
  } catch {
    return "it is not JSON";
  }
  for (const [, , , lone] of text.matchAll(ESCAPES)) if (lone) return "a string holds half of a surrogate pair";
  return undefined;
}

function readCall(method: string, given: Json | Flawed | undefined, limits: JsonLimits): Call | string {
  const members = membersOf(given, limits);
  // No MCP method takes parameters by position, so an array counts as none.
  if (members === undefined) return { method, params: undefined, arguments: undefined };
  const problem = ambiguity(members, PARAMS);
  if (problem) return problem;
  const apart = method === "tools/call" ? members.find(([name]) => name === "arguments") : undefined;
  const kept: (readonly [string, Json])[] = [];
  for (const [name, value] of members.filter((member) => member !== apart)) {
    if (value instanceof Flawed) return value.problem;
    kept.push([name, value]);
  }
  return { method, params: Object.fromEntries(kept), arguments: apart?.[1] };
}

function readEnvelope(members: readonly Member[], { json, responses }: Reading): Inbound | undefined {
  const ids = members.filter(([name]) => name.length === 2 && foldCase(name) === "id");
  if (ids.some(([name, value]) => name === "id" && !isId(value)))
    return fault(RPC.request, "`id` must be a string or an integer");
  const envelope = new Map(members);
  const given = envelope.get("id");
  const method = envelope.get("method");
  const params = envelope.get("params");
  const id = ids.length === 1 && isId(given) ? given : null;
  const problem = ambiguity(members, ENVELOPE);
  if (problem) return fault(RPC.request, problem, id);
  if (envelope.get("jsonrpc") !== "2.0") return fault(RPC.request, '`jsonrpc` must be "2.0"', id);
  const answer = members.find(([name]) => name === "result" || name === "error");
  if (responses && answer && method === undefined && id !== null) {
    const [name, value] = answer;
    if (value instanceof Flawed) return fault(RPC.request, value.problem, id);
    return { kind: "response", message: { jsonrpc: "2.0", id, [name]: value } };
  }
  if (typeof method !== "string") return fault(RPC.request, "`method` must be a string", id);
  if (params !== undefined && !(params instanceof Flawed) && !isArray(params) && !membersOf(params, json))
    return fault(RPC.request, "`params` must be an object", id);
  const call = readCall(method, params, json);
  if (typeof call === "string") return id === null ? undefined : fault(RPC.params, `in \`params\`, ${call}`, id);
  return id === null ? { kind: "notification", ...call } : { kind: "request", id, ...call };
}

/** What a line holds. Undefined is a line that needs no answer and has no effect. */
export function readMessage(line: Uint8Array | Oversized, reading: Reading): Inbound | undefined {
  if (!(line instanceof Uint8Array)) return tooLong(line, reading);
  const read = readJson({ name: "line", bytes: line }, reading.json);
  let value: Json | Flawed;
  if (read.ok) value = read.value;
  else {
    if (read.kind === "empty") return undefined;
    const text = decodeUtf8(line);
    const problem = read.kind === "syntax" || text === undefined ? describeProblem(read.refusal) : syntaxProblem(text);
    if (problem) return unparsed(line, problem, reading);
    value = new Flawed(text ?? "", read.refusal.message);
  }
  const members = membersOf(value, reading.json);
  return members
    ? readEnvelope(members, reading)
    : fault(RPC.request, "a message must be one JSON object; batches are not supported");
}
