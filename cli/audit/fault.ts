import type { RefusalCode } from "../core/diagnostic/codes.ts";
import { EXIT, type Failure, ok, type Result, refuse } from "../core/diagnostic/result.ts";
import { quotePath } from "../core/diagnostic/text.ts";
import { describeSystemError, errorCode } from "../host/system-error.ts";

/** Unwinds work on a trail, past its lock and descriptors. It never leaves `attempt`. */
export class AuditFault {
  readonly message: string;
  readonly hint: string | undefined;

  constructor(message: string, hint?: string) {
    this.message = message;
    this.hint = hint;
  }
}

function systemCause(thrown: unknown): string | undefined {
  const code = errorCode(thrown);
  if (code === "EFBIG") return "it has reached the limit on file size";
  if (/^E[A-Z0-9]+$/.test(code)) return describeSystemError(thrown);
  // Deno gives some errors no code.
  return thrown instanceof Error ? /^(.*) \(os error \d+\)/.exec(thrown.message)?.[1]?.toLowerCase() : undefined;
}

function failureOf(code: RefusalCode, subject: string, thrown: unknown): Failure {
  if (thrown instanceof AuditFault)
    return refuse(code, EXIT.io, `${subject}: ${thrown.message}`, { hint: thrown.hint });
  const cause = systemCause(thrown);
  if (cause === undefined) throw thrown;
  return refuse(code, EXIT.io, `${subject}: ${cause}`);
}

/** Runs file work. A fault or a system error becomes the refusal `<subject>: <cause>`, with exit 4. */
export function attempt<T>(code: RefusalCode, subject: string, work: () => T): Result<T> {
  try {
    return ok(work());
  } catch (thrown) {
    return failureOf(code, subject, thrown);
  }
}

export function writeFailure(name: string, thrown: unknown): Failure {
  return failureOf("AUDIT-WRITE", `cannot write to ${quotePath(name)}`, thrown);
}

export function attemptWrite<T>(name: string, work: () => T): Result<T> {
  try {
    return ok(work());
  } catch (thrown) {
    return writeFailure(name, thrown);
  }
}
