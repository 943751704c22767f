import { EXIT, type Failure, refuse } from "../core/diagnostic/result.ts";

/** The stable codes of a call that is not carried out, or not answered. */
export type Denial =
  | "DENIED"
  | "HELD"
  | "REJECTED"
  | "EVALUATION"
  | "ARGUMENTS"
  | "PATH"
  | "HISTORY"
  | "UNKNOWN-TOOL"
  | "UNPINNED"
  | "CHANGED"
  | "MISSING"
  | "UNSUPPORTED"
  | "OFFLINE"
  | "ENVIRONMENT"
  | "RATE-LIMIT"
  | "QUEUE-LIMIT"
  | "HOLD-LIMIT"
  | "CANCELLED"
  | "TIMEOUT"
  | "NO-ANSWER"
  | "INPUT-REQUIRED"
  | "START"
  | "INTERNAL";

export function deny(code: Denial, message: string, hint?: string): Failure {
  return refuse(`GOVERN-${code}`, EXIT.failed, message, { hint });
}

export function causeOf(thrown: unknown): string {
  return thrown instanceof Error ? thrown.message : String(thrown);
}
