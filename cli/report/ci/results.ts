import type { Exactness } from "../../core/analysis/logic/budget.ts";
import type { Location } from "../../core/diagnostic/diagnostic.ts";
import { severities } from "../../core/diagnostic/finding.ts";
import { count } from "../../core/diagnostic/text.ts";
import type { GraphRowResult } from "../../core/graph/judge.ts";
import type { ProbeResult } from "../../core/matrix/coverage.ts";
import { type Summary, summarize } from "../../core/matrix/run.ts";
import type { Step } from "../../workspace/check.ts";
import { type CheckFinding, type CheckKind, tellingRows } from "../../workspace/finding.ts";

/** A pack's row is a graph's row that has no nodes. */
export type Row = GraphRowResult;

export type Kind = CheckKind | "failing-row" | "run-failed" | "unmet-requirement" | "surviving-variant";

export type RunFinding = CheckFinding<Kind>;

/** A pack or a graph, and all that a run learned of it. */
export interface Suite {
  readonly kind: "pack" | "graph";
  readonly id: string;
  /** As the project declares it. */
  readonly path: string;
  /** The file of a graph's rows, if the run could have named another than the project's. */
  readonly rowsPath?: string | undefined;
  /** The start of its file. */
  readonly location: Location;
  readonly summary: Summary;
  readonly rows: readonly Row[];
  /** Without the probes that no input can witness. */
  readonly coverage: readonly ProbeResult[];
  readonly findings: readonly RunFinding[];
  /** Why no row ran, if that is no fault. */
  readonly skipped?: string | undefined;
  /** The graphs whose rows have this pack decide. */
  readonly testedByGraphs?: readonly string[] | undefined;
  /** Present if it was analysed. */
  readonly analysis?: Exactness | undefined;
}

/** What every reporter reads. A run that failed has an error or a failing row somewhere, and no other run does. */
export interface Results {
  /** As a user types it. */
  readonly command: string;
  readonly passed: boolean;
  /** Those that belong to no pack or graph. */
  readonly findings: readonly RunFinding[];
  readonly suites: readonly Suite[];
  readonly steps?: readonly Step[] | undefined;
}

export interface Totals extends Summary {
  readonly errors: number;
  readonly warnings: number;
  readonly notes: number;
}

export function totalsOf(suites: readonly Suite[], others: readonly RunFinding[] = []): Totals {
  const findings = [...others, ...suites.flatMap((suite) => suite.findings)];
  return { ...summarize(suites.map(({ summary }) => summary)), ...severities(findings) };
}

export function describeTotals({ passed, mismatched, errors, warnings }: Totals): string {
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

/** What each kind of finding means and what to do about it, for a reader who has never run jpack. */
export const KINDS: Readonly<Record<Kind, { readonly title: string; readonly help: string }>> = {
  "failing-row": {
    title: "A test gets another answer than it expects",
    help: "Read the explanation. If the test is right, mend the policy; if the policy changed on purpose, change what the test expects.",
  },
  "run-failed": {
    title: "The run failed",
    help: "Nothing can be concluded from this run. Mend the cause that the message names, and run it again.",
  },
  "unmet-requirement": {
    title: "The tests are not as thorough as required",
    help: "Add the tests that are missing. `jpack packs suggest` drafts them.",
  },
  "surviving-variant": {
    title: "No test notices a change",
    help: "Add a test with the example's facts, so that this mistake would be caught.",
  },
  invalid: {
    title: "A file is invalid or cannot be read",
    help: "Mend the file at the place shown. Nothing that depends on it is tested until then.",
  },
  "stray-file": {
    title: "A file belongs to no pack or graph",
    help: "Rename it after its pack or graph, or move it out of the folder.",
  },
  "lock-drift": { title: "The project differs from its lock", help: "Review the change, then run `jpack packs lock`." },
  lint: {
    title: "A fact or evidence has no producer",
    help: "Name what supplies it in the manifest of producers, or stop reading it.",
  },
  untested: { title: "There are no tests", help: "Write a matrix for the pack, or rows for the graph." },
  "wrong-verdict": {
    title: "A tool call gets another verdict than expected",
    help: "Mend the policy, or the line's `expect` if the change is meant. `jpack govern test` shows the counters.",
  },
  "not-exact": {
    title: "The analysis is not a proof",
    help: "There may be more to find. The message says what kept the analysis from finishing.",
  },
  "always-true": {
    title: "A cell with two bounds lets every value through",
    help: "A comma means or. For both bounds at once, write a range.",
  },
  "wildcard-path": {
    title: "A path holds a star, which is no wildcard",
    help: "Name one item by its position, or test all of them in a formula.",
  },
  "differing-set": {
    title: "Two packs have different sets of one name",
    help: "Give both sets the same members, or rename one.",
  },
  conflict: {
    title: "Two rules disagree",
    help: "Narrow one of the rules, or add an exception that sets one aside. Until then these cases get no decision.",
  },
  gap: { title: "No rule decides some cases", help: "Add a rule for these cases, or a fallback outcome." },
  "dead-rule": { title: "A rule can never apply", help: "Mend its condition, or remove it." },
  "dead-exception": { title: "An exception can never apply", help: "Mend its condition, or remove it." },
  "redundant-rule": { title: "A rule changes no decision", help: "Remove it, unless it is there to be read." },
  "unreachable-outcome": { title: "An outcome is never given", help: "Add a rule that can give it, or remove it." },
  overlap: {
    title: "Two rows of a unique table overlap",
    help: "Narrow one of them, or make the table's hit policy `any`.",
  },
  "unknown-formula": {
    title: "A formula can be unknown on complete inputs",
    help: "Handle the case with an `if`, or rule it out in the input's domain.",
  },
  "mixed-types": {
    title: "A fact is compared as two types",
    help: "Compare it as one type throughout: a value can match only one of them.",
  },
  "unread-edge": {
    title: "A graph feeds something that is never read",
    help: "Point the edge at a fact or evidence that the receiving pack reads, or remove it.",
  },
  "impossible-value": {
    title: "A graph waits for an outcome that never comes",
    help: "Compare the fact with an outcome that the earlier pack can give.",
  },
  "refused-value": {
    title: "An edge can bring a value that its node refuses",
    help: "Widen the input's domain, or keep the earlier pack's output inside it.",
  },
};
