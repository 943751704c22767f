import type { Exactness } from "../../core/analysis/logic/budget.ts";
import type { Location } from "../../core/diagnostic/diagnostic.ts";
import { count } from "../../core/diagnostic/text.ts";
import type { GraphRowResult } from "../../core/graph/judge.ts";
import type { ProbeResult } from "../../core/matrix/coverage.ts";
import { type Summary, summarize } from "../../core/matrix/run.ts";
import type { Step } from "../../operations/author/check-report.ts";
import { type CheckFinding, type CheckKind, severities, tellingRows } from "../../operations/author/finding.ts";

/** A pack's row is a graph's row that has no nodes. */
export type Row = GraphRowResult;

export type Kind = CheckKind | "failing-row" | "run-failed" | "unmet-requirement" | "surviving-variant";

export interface Finding extends Omit<CheckFinding, "kind"> {
  readonly kind: Kind;
}

/** A pack or a graph, and all that a run learned of it. */
export interface Suite {
  readonly kind: "pack" | "graph";
  readonly id: string;
  /** As the project declares it. */
  readonly path: string;
  /** The start of its file. */
  readonly location: Location;
  readonly summary: Summary;
  readonly rows: readonly Row[];
  /** Without the probes that no input can witness. */
  readonly coverage: readonly ProbeResult[];
  readonly findings: readonly Finding[];
  /** Why no row ran, if that is no fault. */
  readonly skipped?: string | undefined;
  /** Present if it was analysed. */
  readonly analysis?: Exactness | undefined;
}

/** What every reporter reads. A run that failed has an error or a failing row somewhere, and no other run does. */
export interface Results {
  /** As a user types it. */
  readonly command: string;
  readonly passed: boolean;
  /** Those that belong to no pack or graph. */
  readonly findings: readonly Finding[];
  readonly suites: readonly Suite[];
  readonly steps?: readonly Step[] | undefined;
}

export interface Tally extends Summary {
  readonly errors: number;
  readonly warnings: number;
  readonly notes: number;
}

export function tally(suites: readonly Suite[], others: readonly Finding[] = []): Tally {
  const findings = [...others, ...suites.flatMap((suite) => suite.findings)];
  return { ...summarize(suites.map(({ summary }) => summary)), ...severities(findings) };
}

export function describeTally({ passed, mismatched, errors, warnings }: Tally): string {
  return `${count(passed, "row")} passed, ${mismatched} failed, ${count(errors, "error")}, ${count(warnings, "warning")}`;
}

/** The failing rows of a suite that are worth a report each. */
export function failuresOf({ rows }: Suite, { suites }: Results): Row[] {
  return rows.some(isFailing)
    ? tellingRows(
        rows,
        suites.flatMap(({ findings }) => findings),
      )
    : [];
}

export function isFailing({ status }: Row): boolean {
  return status === "mismatch";
}

/** What each kind of finding means, for a reader who has never run jpack. */
export const TITLES: Readonly<Record<Kind, string>> = {
  "failing-row": "A test gets another answer than it expects",
  "run-failed": "The run failed",
  "unmet-requirement": "The tests are not as thorough as required",
  "surviving-variant": "No test notices a change",
  invalid: "A file is invalid or cannot be read",
  "stray-file": "A file belongs to no pack or graph",
  "lock-drift": "The project differs from its lock",
  lint: "A fact or evidence has no producer",
  untested: "There are no tests",
  "not-exact": "The analysis is not a proof",
  conflict: "Two rules disagree",
  gap: "No rule decides some cases",
  "dead-rule": "A rule can never apply",
  "dead-exception": "An exception can never apply",
  "redundant-rule": "A rule changes no decision",
  "unreachable-outcome": "An outcome is never given",
  "mixed-types": "A fact is compared as two types",
  "unread-edge": "A graph feeds something that is never read",
  "impossible-value": "A graph waits for an outcome that never comes",
};
