import { sanitize } from "../core/diagnostic/text.ts";
import type { Check } from "../workspace/pack-checks.ts";
import { columns } from "./layout.ts";
import { problemLines } from "./problem.ts";
import { statusMark } from "./rows.ts";
import type { View } from "./view.ts";

interface PackChecks {
  readonly id: string;
  readonly checks: readonly Check[];
}

function overviewRow({ id, checks }: PackChecks, view: View): string[] {
  const named = (status: Check["status"]): string[] =>
    checks.flatMap((check) => (check.status === status ? check.name : []));
  if (named("failed").length > 0) return [statusMark("mismatch", view), sanitize(id), named("failed").join(", ")];
  if (named("passed").length > 0) return [statusMark("passed", view), sanitize(id)];
  return [statusMark("skipped", view), sanitize(id), view.faint(checks.map(({ detail }) => detail).join("; "))];
}

/** Each problem once, and then a line for each pack. */
export function checkBlocks(
  report: { readonly checks?: readonly Check[] | undefined; readonly packs: readonly PackChecks[] },
  view: View,
): string[][] {
  const checks = [...(report.checks ?? []), ...report.packs.flatMap((pack) => pack.checks)];
  const problems = new Set(checks.flatMap((check) => check.problems ?? []));
  return [
    ...Array.from(problems, (problem) => problemLines(problem, view)),
    columns(report.packs.map((pack) => overviewRow(pack, view))),
  ];
}

/** The last line. A run can fail for an error that belongs to no pack. */
export function verdictLine(counts: string, succeeded: boolean, failedPacks: number, view: View): string {
  if (succeeded) return view.strong(view.good(counts));
  return view.strong(view.bad(failedPacks > 0 ? counts : `${counts}, but the run fails for the errors above`));
}
