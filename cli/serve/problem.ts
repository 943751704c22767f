// Refusals as HTTP has them: RFC 9457 problem details.
import { STATUS_CODES } from "node:http";
import { EXIT, type Failure, type Refusal, refuse } from "../core/diagnostic/result.ts";

const STATUSES: ReadonlyMap<string, number> = new Map([
  ["JPS-REQUEST-TOKEN", 401],
  ["JPS-REQUEST-ORIGIN", 403],
  ["JPS-REQUEST-HOST", 403],
  ["JPS-REQUEST-PATH", 404],
  ["JPS-PROJECT-UNKNOWN-PACK", 404],
  ["JPS-PROJECT-UNKNOWN-GRAPH", 404],
  ["JPS-REQUEST-METHOD", 405],
  ["JPS-REQUEST-TIMEOUT", 408],
  ["JPS-RESOURCE-REQUEST-BYTE-LIMIT", 413],
  ["JPS-REQUEST-MEDIA-TYPE", 415],
  ["JPS-INTERNAL", 500],
  ["JPS-SERVE-BUSY", 503],
  ["JPS-SERVE-STOPPING", 503],
]);

/** The project was checked when it was loaded, so any other refusal is the trail's or else the request's. */
export function statusOf({ code, evaluationError }: Refusal): number {
  if (evaluationError?.class === "resource-exhaustion") return 413;
  return STATUSES.get(code) ?? (code.includes("-AUDIT-") ? 503 : 400);
}

export function problemDetails(refusal: Refusal): object {
  const { code, message, hint, location, evaluationError } = refusal;
  const status = statusOf(refusal);
  const place = location && { file: location.file, line: location.line, column: location.column };
  return {
    type: "about:blank",
    title: STATUS_CODES[status],
    status,
    code,
    detail: message,
    hint,
    location: place,
    evaluationError,
  };
}

export function busy(): Failure {
  return refuse("SERVE-BUSY", EXIT.io, "the server has too much in hand", { hint: "try again" });
}

export function internalFault(error: unknown): Failure {
  return refuse("INTERNAL", EXIT.internal, `jpack has a fault, and gave no answer: ${String(error)}`);
}
