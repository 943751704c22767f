import { count, sanitize } from "../../core/diagnostic/text.ts";
import { isSpreadsheet } from "../../core/sheet/file-kind.ts";
import { defineCommand } from "../../door/command.ts";
import { flag, integer, text } from "../../door/field.ts";
import type { Formats } from "../../report/formats.ts";
import { columns, page } from "../../report/layout.ts";
import { problemLines } from "../../report/problem.ts";
import type { View } from "../../report/view.ts";
import { MOST_CANDIDATES, type SuggestionReport, type Suggestions, suggest } from "../../workspace/suggest.ts";
import { configField } from "../fields.ts";

function overviewRow(
  { id, candidates, newCandidates = 0, exact, detail, diagnostics }: Suggestions & { readonly id: string },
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

function lastLine({ writtenTo, summary, packs, graphs }: SuggestionReport): string {
  if (writtenTo === undefined) return "Nothing was written: add --write FILE, or --write - to print the candidates.";
  const wrote = `Wrote ${count(summary.candidates, "candidate")} to ${sanitize(writtenTo)}.`;
  if (isSpreadsheet(writtenTo)) {
    const stem = graphs ? `${graphs[0]?.id}.rows` : `${packs[0]?.id}.matrix`;
    const name = `matrices/${stem}${writtenTo.slice(writtenTo.lastIndexOf(".")).toLowerCase()}`;
    return `${wrote} Fill in \`expect\` as the policy calls for, and add the rows to ${sanitize(name)}, or start that file with them.`;
  }
  return `${wrote} To make one a row, replace its \`rationale\` with the \`expectedDisposition\` that the policy calls for.`;
}

const formats: Formats<SuggestionReport> = {
  human: (report, view) =>
    page(
      ...report.packs.flatMap(({ diagnostics = [] }) =>
        diagnostics.map((diagnostic) => problemLines(diagnostic, view)),
      ),
      columns([...report.packs, ...(report.graphs ?? [])].map((each) => overviewRow(each, view))),
      [lastLine(report)],
    ),
};

export const command = defineCommand({
  summary: "Write a few inputs that together reach every probe and notice every variant.",
  example: "jpack packs suggest --id refunds --write candidates.json",
  writes: ["new-file"],
  input: {
    id: text({ argv: "--id <id>", help: "Only the pack, or the graph, with this id" }),
    base: text({ argv: "--base <row-id>", help: "Keep each input as close as possible to this row (needs --id)" }),
    max: integer(
      {
        argv: "--max <n>",
        help: `Refuse to give more candidates than this (default: ${MOST_CANDIDATES})`,
        code: "INVOCATION-SUGGEST-MAX",
      },
      1,
    ),
    hugs: flag({ argv: "--include-hugs", help: "Also try a hundredth of a unit to each side of each threshold" }),
    write: text({
      argv: "--write <file>",
      help: "Create this file: a spreadsheet if it ends in .csv, .tsv or .xlsx, else JSON. - prints the JSON",
    }),
    config: configField,
  },
  run: suggest,
  formats,
});
