import type { Exactness } from "../../analysis/logic/budget.ts";
import type { GraphRowResult } from "../../graph/judge.ts";
import type { ProbeResult } from "../../matrix/coverage.ts";
import type { RowResult } from "../../matrix/judge.ts";
import type { Summary } from "../../matrix/run.ts";
import type { ProjectMembers } from "../envelope.ts";
import type { CheckFinding } from "./finding.ts";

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
