import type { Finding, FindingKind } from "../core/analysis/finding.ts";
import type { Diagnostic, Location } from "../core/diagnostic/diagnostic.ts";
import type { Refusal } from "../core/diagnostic/result.ts";
import type { RowResult } from "../core/matrix/judge.ts";
import { refusalReport } from "./members.ts";
import type { Project } from "./project.ts";

export interface Problem {
  readonly code: string;
  readonly message: string;
  readonly hint?: string | undefined;
  readonly location?: Location | undefined;
}

export function problemsOf(refusal: Refusal): Problem[] {
  return (refusal.causes ?? [refusal]).map(({ code, message, hint, location }) => ({ code, message, hint, location }));
}

export function diagnosticsOf(refusal: Refusal): readonly Diagnostic[] {
  return refusal.causes ?? refusalReport(refusal).diagnostics;
}

export type CheckKind = FindingKind | "invalid" | "stray-file" | "lock-drift" | "lint" | "untested" | "not-exact";

/** Something that a step of `check` found, other than a failing row. Only an error fails the run. */
export interface CheckFinding extends Partial<Pick<Finding, "pointer" | "rules" | "when" | "witness">> {
  readonly kind: CheckKind;
  readonly severity: "error" | "warning" | "note";
  readonly code?: string | undefined;
  readonly message: string;
  readonly hint?: string | undefined;
  readonly location?: Location | undefined;
}

type Cause = Pick<CheckFinding, "code" | "message" | "hint" | "location">;
type Graded = Pick<CheckFinding, "severity">;

/** `fallback` places a cause that has no place of its own. */
export function errorOf(kind: CheckKind, { code, message, hint, location }: Cause, fallback?: Location): CheckFinding {
  return { kind, severity: "error", code, message, hint, location: location ?? fallback };
}

/** The place of a finding about a whole file. */
export function startOf({ folder }: Project, path: string): Location {
  return { file: folder.display(path), line: 1, column: 1 };
}

export function strayFindings(project: Project): CheckFinding[] {
  return project.strayFiles.map(({ path, detail }) =>
    errorOf("stray-file", { message: detail }, startOf(project, path)),
  );
}

export function gravestFirst<T extends Graded>(items: readonly T[]): T[] {
  return ["error", "warning", "note"].flatMap((wanted) => items.filter(({ severity }) => severity === wanted));
}

export function severities(findings: readonly Graded[]): Record<"errors" | "warnings" | "notes", number> {
  const of = (wanted: Graded["severity"]): number => findings.filter(({ severity }) => severity === wanted).length;
  return { errors: of("error"), warnings: of("warning"), notes: of("note") };
}

/** The failing rows that have something to add to `findings`. A broken pack fails all of its rows for one reason. */
export function tellingRows<R extends Pick<RowResult, "status" | "actual" | "actualErrorClass" | "detail">>(
  rows: readonly R[],
  findings: readonly { readonly kind: string; readonly message: string }[],
): R[] {
  const causes = findings.filter(({ kind }) => kind === "invalid");
  const isEcho = ({ actual, actualErrorClass, detail }: R): boolean =>
    actual === "" &&
    causes.some(({ message }) => actualErrorClass === "pack-not-conformant" || detail?.includes(message));
  return rows.filter((row) => row.status === "mismatch" && !isEcho(row));
}
