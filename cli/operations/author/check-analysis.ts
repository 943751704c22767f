import { type Finding, type FindingKind, withoutEchoes } from "../../core/analysis/finding.ts";
import type { Exactness } from "../../core/analysis/logic/budget.ts";
import type { Location } from "../../core/diagnostic/diagnostic.ts";
import { listed, quote } from "../../core/diagnostic/text.ts";
import type { GraphFindings } from "../analysis/project-findings.ts";
import type { CheckFinding } from "./finding.ts";

/** A join that does not carry what its two ends expect gives wrong decisions in silence, so it is always an error. */
const BROKEN_JOINS: readonly FindingKind[] = ["unread-edge", "impossible-value"];

function severityOf({ kind, severity }: Finding, failOn: readonly FindingKind[]): CheckFinding["severity"] {
  if (failOn.includes(kind) || BROKEN_JOINS.includes(kind)) return "error";
  return kind === "gap" ? "warning" : severity;
}

/** The analysis of a pack or a graph, with each finding as grave as `check` takes it to be. */
export function gradeAnalysis(
  { id, exact, reason, findings }: GraphFindings,
  location: Location,
  failOn: readonly FindingKind[],
): { readonly analysis: Exactness; readonly findings: readonly CheckFinding[] } {
  const told = failOn.includes("redundant-rule") ? findings : withoutEchoes(findings);
  const graded = told.map((finding): CheckFinding => ({ ...finding, severity: severityOf(finding, failOn) }));
  if (exact) return { analysis: { exact }, findings: graded };
  const gated = failOn.length > 0;
  const doubt: CheckFinding = {
    kind: "not-exact",
    severity: gated ? "error" : "warning",
    message: `the analysis of ${quote(id)} is not exact: ${reason}`,
    hint: gated
      ? `it cannot prove that there is no ${listed([...new Set(failOn)], "or")}`
      : "there may be more to find",
    location,
  };
  return { analysis: { exact, ...(reason !== undefined && { reason }) }, findings: [doubt, ...graded] };
}
