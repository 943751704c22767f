import { FINDING_KINDS, type Finding } from "../../core/analysis/finding.ts";
import type { Checked, CheckReport, Step } from "../../operations/author/check-report.ts";
import { type CheckFinding, gravestFirst, tellingRows } from "../../operations/author/finding.ts";
import { blocksByKind, findingLines } from "../analysis/findings.ts";
import { ciFormats } from "../ci/formats.ts";
import { describeTally } from "../ci/results.ts";
import type { Formats } from "../formats.ts";
import { graphRowLines } from "../graphs/test.ts";
import { columns, page } from "../layout.ts";
import { problemLines } from "../problem.ts";
import { describeCoverage, failedRowBlocks, failedRowLines, statusMark } from "../rows.ts";
import type { View } from "../view.ts";

function linesOf(finding: CheckFinding, view: View): string[] {
  const analysed = FINDING_KINDS.some((kind) => kind === finding.kind);
  return analysed
    ? findingLines(finding as Finding, view, finding.severity)
    : problemLines(finding, view, finding.severity);
}

function stepRow({ name, status, detail }: Step, { packs, graphs }: CheckReport, view: View): string[] {
  const tested: readonly Checked<unknown>[] = name === "pack-tests" ? packs : name === "graph-tests" ? graphs : [];
  const probes = tested.flatMap(({ coverage }) => coverage ?? []);
  const coverage = probes.length > 0 ? view.faint(`; ${describeCoverage(probes)}`) : "";
  if (status === "skipped") return [view.faint("skip"), view.faint(name), view.faint(detail)];
  return [statusMark(status === "passed" ? status : "mismatch", view), name, detail + coverage];
}

/** Errors come last, next to the summary, where the eye is when the command ends. */
function human(report: CheckReport, view: View): string {
  const { status, summary, steps, packs, graphs } = report;
  const owners = [{ id: "the project", findings: report.findings }, ...packs, ...graphs];
  const all = owners.flatMap(({ findings }) => findings);
  const blocks = (errors: boolean): string[][] =>
    owners.flatMap(({ id, findings }) => {
      const chosen = findings.filter(({ severity }) => (severity === "error") === errors);
      return blocksByKind(id, gravestFirst(chosen), (finding) => linesOf(finding, view));
    });

  const paint = status === "passed" ? view.good : view.bad;
  return page(
    ...blocks(false),
    ...blocks(true),
    ...packs.flatMap(({ id, rows }) =>
      failedRowBlocks(id, tellingRows(rows, all), (row) => failedRowLines(id, row, view)),
    ),
    ...graphs.flatMap(({ id, rows }) =>
      failedRowBlocks(id, tellingRows(rows, all), (row) => graphRowLines(id, row, view)),
    ),
    columns(steps.map((step) => stepRow(step, report, view))),
    [view.strong(paint(`Check ${status}: ${describeTally(summary)}`))],
  );
}

export const formats: Formats<CheckReport> = {
  ...ciFormats<CheckReport>("check", ({ checkResults }) => checkResults),
  hidesPassedRows: true,
  jsonHidesPassedRows: true,
  human,
};
