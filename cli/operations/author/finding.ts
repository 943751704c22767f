import type { Finding, FindingKind } from "../../analysis/finding.ts";
import type { Location } from "../../diagnostic/diagnostic.ts";
import type { Project } from "../../project/project.ts";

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
