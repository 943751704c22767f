import { count, grouped, sanitize } from "../../core/diagnostic/text.ts";
import type { PackTestReport } from "../../operations/packs/test.ts";
import type { PackTest } from "../../operations/packs/test-one.ts";
import { describeStrength, gateBlocks } from "../analysis/gates.ts";
import { ciFormats } from "../ci/formats.ts";
import type { Formats } from "../formats.ts";
import { columns, indent, page } from "../layout.ts";
import { problemLines } from "../problem.ts";
import {
  describeCoverage,
  describeRows,
  failedRowBlocks,
  failedRowLines,
  statusMark,
  strayFileBlocks,
  summaryLine,
} from "../rows.ts";
import type { View } from "../view.ts";

function failureBlocks({ id, rows, problems = [] }: PackTest, view: View): string[][] {
  // An invalid pack fails its rows for one reason, which is among the problems.
  const failed = rows.filter(
    (row) => row.status === "mismatch" && !(problems.length > 0 && row.actualErrorClass === "pack-not-conformant"),
  );
  return [
    ...problems.map((problem) => problemLines(problem, view)),
    ...failedRowBlocks(id, failed, (row) => failedRowLines(id, row, view)),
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

export const formats: Formats<PackTestReport> = {
  ...ciFormats<PackTestReport>("test-packs", ({ packResults }) => packResults),
  hidesPassedRows: true,
  human: (report, view) =>
    page(
      ...strayFileBlocks(report.strayFiles, view),
      ...report.packs.flatMap((pack) => failureBlocks(pack, view)),
      ...report.packs.flatMap((pack) => gateBlocks(pack, view)),
      ...report.packs.filter(({ status }) => status === "mismatch").map((pack) => profileLines(pack, view)),
      columns(report.packs.map((pack) => overviewRow(pack, view))),
      [summaryLine(report, view)],
    ),
};
