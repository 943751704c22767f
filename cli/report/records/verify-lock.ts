import { count, sanitize } from "../../core/diagnostic/text.ts";
import type { LockReport } from "../../operations/records/verify-lock.ts";
import type { Formats } from "../formats.ts";
import { columns, indent, page } from "../layout.ts";
import type { View } from "../view.ts";

function driftLines({ findings }: LockReport, view: View): string[] {
  const rows = findings.map(({ name, kind, path = "", detail }) => [
    view.bad(name),
    `${sanitize(detail)}${kind && name !== "document-missing" ? `  ${view.accent(sanitize(path))}` : ""}`,
  ]);
  return columns(rows);
}

export const formats: Formats<LockReport> = {
  human(report, view) {
    const { status, summary, findings } = report;
    const lock = sanitize(report.lockPath);
    if (status === "valid") {
      return page([`${view.good("valid:")} the configuration and ${count(summary.total, "document")} match ${lock}`]);
    }
    const headline = `${view.bad("invalid:")} ${count(findings.length, "difference")} from ${lock}`;
    return page([headline, ...indent(driftLines(report, view))], ["Review the changes, then run `jpack packs lock`."]);
  },
};
