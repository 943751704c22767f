import { count, listed, sanitize } from "../../core/diagnostic/text.ts";
import type { TrailReport } from "../../operations/records/verify-trail.ts";
import type { Formats } from "../formats.ts";
import { andMore, columns, indent, page } from "../layout.ts";
import type { View } from "../view.ts";

const MOST_SHOWN = 20;

function headline({ status, trailPath, lines, coverage }: TrailReport, view: View): string {
  const paint = { valid: view.good, segmented: view.warn, invalid: view.bad }[status];
  const kinds = [
    [coverage.chained, "chained"],
    [coverage.legacyPrefix + coverage.unchained, "unchained but sealed by a later record"],
    [coverage.uncovered, "unchained"],
    [coverage.damaged, "damaged"],
  ] as const;
  const parts = kinds.filter(([amount]) => amount > 0);
  const told = parts.map(([amount, kind]) => (parts.length > 1 ? count(amount, kind, kind) : kind));
  return `${paint(`${status}:`)} ${sanitize(trailPath)} has ${count(lines, "line")}${lines > 0 ? ` (${listed(told)})` : ""}`;
}

function advice({ findings, lines, snapshotBetweenWrites }: TrailReport): string[] {
  const torn = findings.some(({ name, line }) => line === lines && /^(?:incomplete-last|damaged)-line$/.test(name));
  if (!torn) return [];
  const doubt = snapshotBetweenWrites ? [] : ["The trail could not be locked, so a write may have been under way."];
  return [...doubt, "`jpack audit repair` keeps the last line and marks the gap."];
}

export const formats: Formats<TrailReport> = {
  human(report, view) {
    const findings = report.findings.slice(0, MOST_SHOWN);
    const gaps = report.discontinuities.slice(0, MOST_SHOWN);
    const faults = [
      ...columns(findings.map(({ name, line, detail }) => [`line ${line}`, view.bad(name), detail])),
      ...andMore(report.findingsTotal, findings.length),
      ...gaps.map(
        ({ line, damagedLine }) => `line ${damagedLine} was torn or damaged; the chain goes on at line ${line}`,
      ),
      ...andMore(report.discontinuitiesTotal, gaps.length),
    ];
    const claims = [
      ...report.establishes.map((claim) => `shows that ${claim}`),
      ...report.doesNotEstablish.map((claim) => view.faint(`does not show ${claim}`)),
    ];
    return page(
      [headline(report, view), ...indent(report.status === "invalid" ? faults : [...faults, ...claims])],
      advice(report),
    );
  },
};
