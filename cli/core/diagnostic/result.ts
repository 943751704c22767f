import type { RefusalCode } from "./codes.ts";
import { type Advice, type Diagnostic, describeLocation } from "./diagnostic.ts";

export const EXIT = { ok: 0, failed: 1, unsupported: 2, malformed: 3, io: 4, internal: 5 } as const;
export type ExitCode = (typeof EXIT)[keyof typeof EXIT];

export type ErrorClass =
  "pack-not-conformant" | "malformed-input" | "unsupported-required-extension" | "resource-exhaustion";

/** Core §8.4: what stands in place of a disposition. */
export interface EvaluationError {
  readonly class: ErrorClass;
  readonly phase: "preflight" | "evaluation";
  readonly evaluatorSpecVersion: string;
}

/** Why a request was not carried out. A refusal is never a decision. */
export interface Refusal extends Advice {
  readonly code: `JPS-${RefusalCode}`;
  readonly exit: ExitCode;
  readonly message: string;
  readonly evaluationError?: EvaluationError;
  /** The pointer to the fact at fault, from which whoever has the facts' text can find its place. */
  readonly factPointer?: string;
  /** The findings behind the refusal, such as a validator's. */
  readonly causes?: readonly Diagnostic[];
}

/** The endings of the codes that start with `Prefix`. */
export type CodeAfter<Prefix extends string, Code = RefusalCode> = Code extends `${Prefix}-${infer End}` ? End : never;

export interface Success<T> {
  readonly ok: true;
  readonly value: T;
}

export interface Failure {
  readonly ok: false;
  readonly refusal: Refusal;
}

export type Result<T> = Success<T> | Failure;

export function ok<T>(value: T): Success<T> {
  return { ok: true, value };
}

type Extras = Omit<Refusal, "code" | "exit" | "message">;

/** `code` is given without its `JPS-` prefix. */
export function refuse(code: RefusalCode, exit: ExitCode, message: string, extras?: Extras): Failure {
  return { ok: false, refusal: { code: `JPS-${code}`, exit, message, ...extras } };
}

/** A validator's diagnostic as the reason to go no further. It keeps the validator's code. */
export function refuseWith(diagnostic: Diagnostic): Failure {
  return { ok: false, refusal: { ...diagnostic, code: diagnostic.code as Refusal["code"], exit: EXIT.failed } };
}

/** The same cause and place under another code. */
export function recode({ refusal }: Failure, code: RefusalCode, exit: ExitCode = refusal.exit): Failure {
  return { ok: false, refusal: { ...refusal, code: `JPS-${code}`, exit } };
}

/** The same refusal with this hint, if there is one. */
export function withHint(failure: Failure, hint: string | undefined): Failure {
  return hint === undefined ? failure : { ok: false, refusal: { ...failure.refusal, hint } };
}

/** Place, cause and hint on one line, for a `detail` member. */
export function describeProblem({ location, message, hint }: Advice & { readonly message: string }): string {
  return `${location ? `${describeLocation(location)}: ` : ""}${message}${hint ? ` (${hint})` : ""}`;
}

export function badArguments(message: string, hint?: string): Failure {
  return refuse("INVOCATION-ARGUMENTS", EXIT.malformed, message, { hint });
}
