import * as v from "valibot";
import { count, grouped, listed, quote, sanitize } from "../../core/diagnostic/text.ts";
import { defineCommand } from "../../door/command.ts";
import { flag } from "../../door/field.ts";
import { describeStrength, gateBlocks } from "../../report/analysis/gates.ts";
import { ciFormats } from "../../report/ci-formats.ts";
import type { Formats } from "../../report/formats.ts";
import { columns, indent, page } from "../../report/layout.ts";
import { problemLines } from "../../report/problem.ts";
import {
  describeCoverage,
  describeRows,
  failedRowBlocks,
  failedRowLines,
  MOST_FAILURES_SHOWN,
  statusMark,
  strayFileBlocks,
  summaryLine,
  unkeptIn,
} from "../../report/rows.ts";
import type { View } from "../../report/view.ts";
import { type PackTest, type PackTestReport, testPacks } from "../../workspace/test-packs.ts";
import { configField, failuresOnlyField, packIdField, selectionFields } from "../fields.ts";
import { gateFault, gateFields } from "../gate-fields.ts";

function failureBlocks({ id, rows, summary, problems = [] }: PackTest, view: View): string[][] {
  // An invalid pack fails its rows for one reason, which is among the problems.
  const failed = rows.filter(
    (row) => row.status === "mismatch" && !(problems.length > 0 && row.actualErrorClass === "pack-not-conformant"),
  );
  return [
    ...problems.map((problem) => problemLines(problem, view)),
    ...failedRowBlocks(id, failed, (row) => failedRowLines(id, row, view), unkeptIn({ summary, rows })),
  ];
}

function profileLines({ id, profile }: PackTest, view: View): string[] {
  if (!profile) return [];
  const origins = profile.agreement.map(({ origin, rows, passed }) => [
    origin,
    `${grouped(passed)} of ${count(rows, "row")} agree`,
  ]);
  const disputed = (profile.thresholds ?? []).flatMap(({ pointer, literal, origins: sides }) =>
    sides.flatMap(({ origin, below, at, above }) =>
      Object.entries({ below, at, above })
        .filter(([, side]) => side.disagreeing > 0)
        .map(([name, side]) => [
          origin,
          `${grouped(side.disagreeing)} of ${grouped(side.rows)} disagree with ${pointer} ${name} ${literal} (nearest: ${side.nearestDisagreeing})`,
        ]),
    ),
  );
  return [view.faint(`${sanitize(id)}, by origin`), ...indent(columns([...origins, ...disputed]))];
}

function overviewRow(pack: PackTest, view: View): string[] {
  const { id, status, summary, coverage, detail, problems } = pack;
  const outcome = summary.total > 0 ? describeRows(summary) : problems ? "did not load" : sanitize(detail ?? "");
  return [
    statusMark(status, view),
    sanitize(id),
    problems && summary.total > 0 && summary.mismatched === 0 ? `${outcome}, and a matrix did not load` : outcome,
    view.faint(describeCoverage(coverage)),
    describeStrength(pack.strength),
  ];
}

export function testText(report: PackTestReport, view: View): string {
  return page(
    ...strayFileBlocks(report.strayFiles, view),
    ...report.packs.flatMap((pack) => failureBlocks(pack, view)),
    ...report.packs.flatMap((pack) => gateBlocks(pack, view)),
    ...report.packs.filter(({ status }) => status === "mismatch").map((pack) => profileLines(pack, view)),
    columns(report.packs.map((pack) => overviewRow(pack, view))),
    [summaryLine(report, view)],
  );
}

const formats: Formats<PackTestReport> = {
  ...ciFormats<PackTestReport>("test-packs", ({ packResults }) => packResults),
  hidesPassedRows: true,
  mostFailingRows: MOST_FAILURES_SHOWN,
  alarm({ packs }) {
    const unread = packs.filter(({ problems = [] }) => problems.some(({ code }) => code?.startsWith("JPS-TABLE-")));
    if (unread.length === 0) return undefined;
    return `a spreadsheet of ${listed(unread.map(({ id }) => quote(id)))} was refused, so none of its rows ran`;
  },
  human: testText,
};

export const command = defineCommand({
  summary: "Run each pack's matrix as a rehearsal, and explain the rows that fail.",
  example: "jpack test-packs --id refunds",
  tool: {
    name: "experimental_test_packs",
    description:
      "Runs the test rows of the project's packs, and writes nothing. A row that gets another answer than it expects is a `mismatch` in the report, with its place and an explanation. Coverage lists what no row expects. Set `failures_only`, unless you need the passing rows.",
    output: { summary: v.looseObject({}), packs: v.array(v.looseObject({})) },
  },
  input: {
    id: packIdField,
    ...selectionFields,
    requireMatrix: flag({ argv: "--require-matrix", tool: "require_matrix", help: "Fail a pack that has no matrix" }),
    failuresOnly: failuresOnlyField,
    ...gateFields,
    config: configField,
  },
  run: (input, context) => gateFault(input, context) ?? testPacks(input, context),
  formats,
  isWatchable: true,
});
