import type { AnalysisFinding, FindingKind } from "../core/analysis/finding.ts";
import { type Diagnostic, describeLocation, type Location } from "../core/diagnostic/diagnostic.ts";
import { CAUSE, causeOf, type Finding, type Problem, restated } from "../core/diagnostic/finding.ts";
import type { Refusal } from "../core/diagnostic/result.ts";
import type { RowResult } from "../core/matrix/judge.ts";
import { refusalReport } from "./members.ts";
import type { Project } from "./project.ts";

export function problemsOf(refusal: Refusal): Problem[] {
  return (refusal.causes ?? [refusal]).map(restated);
}

export function diagnosticsOf(refusal: Refusal): readonly Diagnostic[] {
  return refusal.causes ?? refusalReport(refusal).diagnostics;
}

export type CheckKind =
  | FindingKind
  | "invalid"
  | "stray-file"
  | "lock-drift"
  | "lint"
  | "untested"
  | "wrong-verdict"
  | "not-exact"
  | "wildcard-path"
  | "always-true"
  | "differing-set";

/** Something that a step of `check` found, other than a failing row. The analysis adds its evidence. */
export type CheckFinding<Kind extends string = CheckKind> = Finding<Kind> &
  Partial<Pick<AnalysisFinding, "pointer" | "table" | "rules" | "when" | "cells" | "witness">>;

/** `fallback` places a problem that has no place of its own. */
export function errorOf(kind: CheckKind, problem: Problem, fallback?: Location): CheckFinding {
  return { kind, severity: "error", ...restated(problem), location: problem.location ?? fallback };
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

function isSamePlace(a: Location | undefined, b: Location | undefined): boolean {
  return a !== undefined && b !== undefined && describeLocation(a) === describeLocation(b);
}

type JudgedRow = Pick<RowResult, "status" | "actualErrorClass"> & Pick<Problem, typeof CAUSE>;

/** The failing rows that have something to add to `findings`. A broken file fails all of its rows for one reason. */
export function tellingRows<R extends JudgedRow>(rows: readonly R[], findings: readonly Finding[]): R[] {
  const faults = findings.filter(({ kind }) => kind === "invalid").map(causeOf);
  const isEcho = (row: R): boolean =>
    faults.some(
      ({ location }) => row.actualErrorClass === "pack-not-conformant" || isSamePlace(row[CAUSE]?.location, location),
    );
  return rows.filter((row) => row.status === "mismatch" && !isEcho(row));
}
