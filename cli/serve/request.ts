import { didYouMean } from "../core/diagnostic/nearest.ts";
import { EXIT, type Failure, ok, type Result, recode, refuse } from "../core/diagnostic/result.ts";
import { describeSize, listed, quote } from "../core/diagnostic/text.ts";
import { DOCUMENT_BYTES, JSON_LIMITS } from "../core/json/limits.ts";
import { isLimit, readSavedJson } from "../core/json/read.ts";
import { isObject, type Json, type JsonObject } from "../core/json/value.ts";
import type { DecisionRequest } from "../workspace/service.ts";

/** Of one request, or one line of a batch. */
export const REQUEST_BYTES = DOCUMENT_BYTES;

/** Facts sit one level down, and may be as deep as a document of their own. */
const LIMITS = { ...JSON_LIMITS, depth: JSON_LIMITS.depth + 1 };
const MEMBERS = ["facts", "evidence", "inputs", "ref", "rehearsal", "explain"];

export function tooLarge(): Failure {
  return refuse("RESOURCE-REQUEST-BYTE-LIMIT", EXIT.io, `the request is larger than ${describeSize(REQUEST_BYTES)}`);
}

function misshapen(message: string, hint?: string): Failure {
  return refuse("REQUEST-SHAPE", EXIT.malformed, message, { hint });
}

function memberFault(name: string, value: Json | undefined): Failure | undefined {
  switch (name) {
    case "facts":
    case "evidence":
    case "inputs":
      return undefined;
    case "ref":
      return typeof value === "string" ? undefined : misshapen("`ref` must be a string");
    case "rehearsal":
    case "explain":
      return typeof value === "boolean" ? undefined : misshapen(`${quote(name)} must be true or false`);
    default: {
      const hint = didYouMean(name, MEMBERS) ?? `it takes ${listed(MEMBERS.map(quote))}`;
      return misshapen(`a request has no member ${quote(name)}`, hint);
    }
  }
}

function readObject(bytes: Uint8Array, place: "body" | "line"): Result<JsonObject> {
  const parsed = readSavedJson({ name: `<${place}>`, bytes }, LIMITS);
  if (!parsed.ok) return isLimit(parsed) ? parsed : recode(parsed, "EVALUATION-INPUT-JSON");
  const { value } = parsed;
  return isObject(value) ? ok(value) : misshapen(`the ${place} must be a JSON object`, 'write {"facts": {…}}');
}

function requestOf(request: JsonObject): Result<DecisionRequest> {
  for (const name in request) {
    const fault = memberFault(name, request[name]);
    if (fault) return fault;
  }
  return ok(request as DecisionRequest);
}

export function readRequest(bytes: Uint8Array): Result<DecisionRequest> {
  const body = readObject(bytes, "body");
  return body.ok ? requestOf(body.value) : body;
}

export interface BatchLine {
  /** Known even where the request is refused, so that the caller can tell which case that was. */
  readonly ref?: string | undefined;
  readonly request: Result<DecisionRequest>;
}

/** A batch's line may name its case by `id`, as on the command line. That is its `ref`. */
export function readLine(bytes: Uint8Array): BatchLine {
  const line = readObject(bytes, "line");
  if (!line.ok) return { request: line };
  const { id, ...members } = line.value;
  const named = members.ref ?? id;
  const ref = typeof named === "string" ? named : undefined;
  if (id === undefined) return { ref, request: requestOf(members) };
  if (typeof id !== "string") return { ref, request: misshapen("`id` must be a string") };
  if (members.ref !== undefined) return { ref, request: misshapen("a line has either `id` or `ref`, not both") };
  return { ref, request: requestOf({ ...members, ref: id }) };
}
