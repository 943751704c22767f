import { describeLocation, type Location } from "../core/diagnostic/diagnostic.ts";
import { abbreviate, count, grouped, sanitize } from "../core/diagnostic/text.ts";
import type { ProbeResult } from "../core/matrix/coverage.ts";
import type { Summary } from "../core/matrix/run.ts";
import type { StrayFile } from "../workspace/project.ts";
import { type Explained, explanationLines } from "./explanation.ts";
import { indent } from "./layout.ts";
import { problemLines } from "./problem.ts";
import type { View } from "./view.ts";

export interface FailedRow extends Explained {
  readonly id: string;
  readonly detail?: string | undefined;
  readonly location?: Location | undefined;
}

export const MOST_FAILURES_SHOWN = 20;

export function failedRowLines(owner: string, row: FailedRow, view: View): string[] {
  const title = `${view.strong(view.bad("FAIL"))} ${view.strong(sanitize(`${owner} > ${abbreviate(row.id)}`))}`;
  const place = row.location ? `  ${view.accent(sanitize(describeLocation(row.location)))}` : "";
  return [title + place, ...indent([sanitize(row.detail ?? ""), ...explanationLines(row, view)])];
}

/** The failing rows that a run counted and did not keep. */
export function unkeptIn({
  summary,
  rows,
}: {
  readonly summary: Summary;
  readonly rows: readonly { readonly status: string }[];
}): number {
  return summary.mismatched - rows.filter(({ status }) => status === "mismatch").length;
}

/** A block for each of the first failing rows, and a count of the rest. */
export function failedRowBlocks<R extends FailedRow>(
  owner: string,
  rows: readonly R[],
  lines: (row: R) => string[],
  unkept = 0,
): string[][] {
  const rest = rows.length + unkept - MOST_FAILURES_SHOWN;
  const more = `and ${count(rest, "more failing row")} in ${sanitize(owner)}; choose with --row, or see all with --format json`;
  return [...rows.slice(0, MOST_FAILURES_SHOWN).map(lines), rest > 0 ? [more] : []];
}

export function strayFileBlocks(strays: readonly StrayFile[] | undefined, view: View): string[][] {
  return (strays ?? []).map(({ path, detail }) => problemLines({ message: `${path}: ${detail}` }, view));
}

export function statusMark(status: "passed" | "mismatch" | "skipped", view: View): string {
  return { passed: view.good("ok"), mismatch: view.bad("FAIL"), skipped: view.warn("skip") }[status];
}

export function describeRows({ total, mismatched }: Summary): string {
  return mismatched > 0 ? `${grouped(mismatched)} of ${count(total, "row")} failed` : count(total, "row");
}

/** Probes that no input can witness are left out. */
export function describeCoverage(coverage: readonly ProbeResult[] | undefined): string {
  const probes = coverage?.filter(({ reachable }) => reachable !== false);
  return probes
    ? `${probes.filter(({ status }) => status === "covered").length} of ${count(probes.length, "probe")} covered`
    : "";
}

export function summaryLine(
  report: { readonly status: string; readonly summary: Summary; readonly detail?: string | undefined },
  view: View,
): string {
  const { passed, mismatched } = report.summary;
  if (report.status === "skipped")
    return view.strong(view.warn(`Nothing was tested: ${sanitize(report.detail ?? "no row ran")}.`));
  const counts = `${count(passed, "row")} passed, ${grouped(mismatched)} failed`;
  if (report.status === "passed") return view.strong(view.good(counts));
  return view.strong(view.bad(mismatched > 0 ? counts : `${counts}, but the run fails for the errors above`));
}
