import type { Failure } from "../../core/diagnostic/result.ts";
import { count, listed, sanitize } from "../../core/diagnostic/text.ts";
import { defineCommand } from "../../door/command.ts";
import { integer, list, text } from "../../door/field.ts";
import type { Formats } from "../../report/formats.ts";
import { andMore, columns, indent, page } from "../../report/layout.ts";
import type { View } from "../../report/view.ts";
import { type TrailReport, verifyChosenTrail } from "../../workspace/trail.ts";
import { trailFields } from "../fields.ts";
import { unsupported } from "../reserved.ts";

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

const formats: Formats<TrailReport> = {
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

function unsupportedFlag(
  input: Readonly<Record<"publicKey" | "signedThrough" | "roots", unknown>>,
): Failure | undefined {
  if (input.publicKey) return unsupported("--public-key");
  if (input.signedThrough) return unsupported("--require-signed-through");
  return input.roots ? unsupported("--tsa-roots") : undefined;
}

export const command = defineCommand({
  summary: "Check the audit trail's hash chain, and hold it to checkpoints kept elsewhere.",
  example: "jpack audit verify --expect checkpoints.jsonl",
  input: {
    ...trailFields,
    expect: list({ argv: "--expect <file>", help: "Checkpoints that `jpack audit checkpoint` printed" }),
    requireThrough: integer(
      {
        argv: "--require-checkpoint-through <line>",
        help: "Fail unless a checkpoint covers the trail up to this line",
      },
      1,
    ),
    publicKey: text({ argv: "--public-key <file>", help: "Not supported" }),
    signedThrough: text({ argv: "--require-signed-through <line>", help: "Not supported" }),
    roots: text({ argv: "--tsa-roots <file>", help: "Not supported" }),
  },
  run: (input, context) => unsupportedFlag(input) ?? verifyChosenTrail(input, context),
  formats,
});
