import type { FindingKind } from "../../core/analysis/finding.ts";
import type { Exactness } from "../../core/analysis/logic/budget.ts";
import { describeProblem } from "../../core/diagnostic/result.ts";
import type { GraphRowResult } from "../../core/graph/judge.ts";
import type { ProbeResult } from "../../core/matrix/coverage.ts";
import type { RowResult } from "../../core/matrix/judge.ts";
import type { Summary } from "../../core/matrix/run.ts";
import type { Project } from "../../workspace/project.ts";
import type { ProjectMembers } from "../envelope.ts";
import type { EntryLocator } from "../packs/validate-pack.ts";
import type { CheckFinding } from "./finding.ts";

/** What the parts of one run share. */
export interface Checking {
  readonly project: Project;
  readonly failOn: readonly FindingKind[];
  readonly supportedExtensions: readonly string[];
  readonly omitPassedRows: boolean;
  readonly locate: EntryLocator;
  /** Remarks for stderr, which any part may add to. */
  readonly notes: string[];
}

export interface Step {
  readonly name: "validation" | "pack-tests" | "graph-tests" | "lock" | "lint" | "analysis";
  readonly status: "passed" | "failed" | "skipped";
  readonly detail: string;
}

/** All that the steps found in one pack or graph. */
export interface Checked<Row> {
  readonly id: string;
  readonly path: string;
  readonly status: "passed" | "failed";
  readonly summary: Summary;
  readonly rows: readonly Row[];
  readonly coverage?: readonly ProbeResult[] | undefined;
  /** Left out if it could not be analysed. */
  readonly analysis?: Exactness | undefined;
  readonly findings: readonly CheckFinding[];
}

export interface CheckReport extends ProjectMembers {
  readonly status: "passed" | "failed";
  /** Rows, and findings by severity. */
  readonly summary: Summary & { readonly errors: number; readonly warnings: number; readonly notes: number };
  readonly steps: readonly Step[];
  /** Those that belong to no pack or graph. */
  readonly findings: readonly CheckFinding[];
  readonly packs: readonly Checked<RowResult>[];
  readonly graphs: readonly Checked<GraphRowResult>[];
}

/** Several steps read the same file, and a fault that they all meet is told once. */
export function concluded<Row>(
  { id, path }: Pick<Checked<Row>, "id" | "path">,
  found: Omit<Checked<Row>, "id" | "path" | "status">,
): Checked<Row> {
  const findings = [...new Map(found.findings.map((finding) => [describeProblem(finding), finding])).values()];
  const failed = found.summary.mismatched > 0 || findings.some(({ severity }) => severity === "error");
  return { id, path, status: failed ? "failed" : "passed", ...found, findings };
}
