import { count, sanitize } from "../../core/diagnostic/text.ts";
import type { SuggestionReport } from "../../operations/analysis/suggest.ts";
import type { PackSuggestions } from "../../operations/analysis/suggest-one.ts";
import type { Formats } from "../formats.ts";
import { columns, page } from "../layout.ts";
import { problemLines } from "../problem.ts";
import type { View } from "../view.ts";

function overviewRow(
  { id, candidates, newCandidates = 0, exact, detail, diagnostics }: PackSuggestions,
  view: View,
): string[] {
  if (diagnostics) return [view.warn("skip"), sanitize(id), "not analysed"];
  const adding =
    newCandidates === 0 ? "none adds" : newCandidates === 1 ? "the first adds" : `the first ${newCandidates} add`;
  const gain = newCandidates < candidates ? `; ${adding} to what the matrix tests` : "";
  return [
    exact ? view.good("ok") : view.warn("warn"),
    sanitize(id),
    count(candidates, "candidate") + gain + sanitize(detail ? `; ${detail}` : ""),
  ];
}

function lastLine({ writtenTo, summary }: SuggestionReport): string {
  if (writtenTo === undefined) return "Nothing was written: add --write FILE, or --write - to print the candidates.";
  return `Wrote ${count(summary.candidates, "candidate")} to ${sanitize(writtenTo)}. To make one a row, replace its \`rationale\` with the \`expectedDisposition\` that the policy calls for.`;
}

export const formats: Formats<SuggestionReport> = {
  human: (report, view) =>
    page(
      ...report.packs.flatMap(({ diagnostics = [] }) =>
        diagnostics.map((diagnostic) => problemLines(diagnostic, view)),
      ),
      columns(report.packs.map((pack) => overviewRow(pack, view))),
      [lastLine(report)],
    ),
};
