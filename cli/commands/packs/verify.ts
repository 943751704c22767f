import { count, sanitize } from "../../core/diagnostic/text.ts";
import { defineCommand } from "../../door/command.ts";
import type { Formats } from "../../report/formats.ts";
import { columns, indent, page } from "../../report/layout.ts";
import type { View } from "../../report/view.ts";
import { type LockReport, verifyProjectLock } from "../../workspace/lock-report.ts";
import { configField } from "../fields.ts";

function driftLines({ findings }: LockReport, view: View): string[] {
  const rows = findings.map(({ name, kind, path = "", detail }) => [
    view.bad(name),
    `${sanitize(detail)}${kind && name !== "document-missing" ? `  ${view.accent(sanitize(path))}` : ""}`,
  ]);
  return columns(rows);
}

const formats: Formats<LockReport> = {
  human(report, view) {
    const { status, summary, findings } = report;
    const lock = sanitize(report.lockPath);
    if (status === "valid") {
      return page([`${view.good("valid:")} the configuration and ${count(summary.total, "document")} match ${lock}`]);
    }
    const headline = `${view.bad("invalid:")} ${count(findings.length, "difference")} from ${lock}`;
    const advice = findings.map(({ hint }) =>
      hint ? `hint: ${hint}` : "Review the changes, then run `jpack packs lock`.",
    );
    return page([headline, ...indent(driftLines(report, view))], [...new Set(advice)]);
  },
};

export const command = defineCommand({
  summary: "Check that the configuration, packs and graphs are the ones in the lock.",
  example: "jpack packs verify",
  input: { config: configField },
  run: (_input, context) => verifyProjectLock(context),
  formats,
});
