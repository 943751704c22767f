import { didYouMean } from "../core/diagnostic/nearest.ts";
import { EXIT, type Failure, ok, type Result, recode, refuse } from "../core/diagnostic/result.ts";
import { describeSize, listed, quote } from "../core/diagnostic/text.ts";
import { DOCUMENT_BYTES, JSON_LIMITS } from "../core/json/limits.ts";
import { isLimit, readSavedJson } from "../core/json/read.ts";
import { isObject, type Json } from "../core/json/value.ts";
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

/** A batch's line may name its case by `id`, as on the command line. That is its `ref`. */
export function readRequest(bytes: Uint8Array, place: "body" | "line"): Result<DecisionRequest> {
  const parsed = readSavedJson({ name: `<${place}>`, bytes }, LIMITS);
  if (!parsed.ok) return isLimit(parsed) ? parsed : recode(parsed, "EVALUATION-INPUT-JSON");
  let request = parsed.value;
  if (!isObject(request)) return misshapen(`the ${place} must be a JSON object`, 'write {"facts": {…}}');
  if (place === "line" && typeof request.id === "string" && request.ref === undefined) {
    const { id, ...rest } = request;
    request = { ...rest, ref: id };
  }
  for (const name in request) {
    const fault = memberFault(name, request[name]);
    if (fault) return fault;
  }
  return ok(request as DecisionRequest);
}
