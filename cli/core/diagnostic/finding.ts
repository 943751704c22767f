import type { Advice } from "./diagnostic.ts";

/** The key of a link to the problem that something restates. A symbol, so that no JSON report holds it. */
export const CAUSE = Symbol("cause");

/** Something wrong, in words: what, where, and what to try. Refusals, diagnostics and findings all are one. */
export interface Problem extends Advice {
  readonly code?: string | undefined;
  readonly message: string;
  readonly [CAUSE]?: Problem;
}

export type Severity = "error" | "warning" | "note";

/** A problem that a check reports and goes on from. Each check has its own kinds, and may add its own evidence. */
export interface Finding<Kind extends string = string> extends Problem {
  readonly kind: Kind;
  /** Only an error fails a run. A warning is probably a mistake, and a note may well be meant. */
  readonly severity: Severity;
}

/** The problem as it first arose. */
export function causeOf(problem: Problem): Problem {
  return problem[CAUSE] ?? problem;
}

/** The members that reports publish, linked to the original. */
export function restated(problem: Problem): Problem {
  const { code, message, hint, location } = problem;
  return { code, message, hint, location, [CAUSE]: causeOf(problem) };
}

/** Several checks may meet one fault. It is kept once, as the first of them reports it. */
export function distinctCauses<P extends Problem>(problems: readonly P[]): P[] {
  const seen = new Set<Problem>();
  return problems.filter((problem) => seen.size < seen.add(causeOf(problem)).size);
}

export function gravestFirst<F extends Pick<Finding, "severity">>(findings: readonly F[]): F[] {
  return ["error", "warning", "note"].flatMap((wanted) => findings.filter(({ severity }) => severity === wanted));
}

export function severities(findings: readonly Finding[]): Record<`${Severity}s`, number> {
  const of = (wanted: Severity): number => findings.filter(({ severity }) => severity === wanted).length;
  return { errors: of("error"), warnings: of("warning"), notes: of("note") };
}
