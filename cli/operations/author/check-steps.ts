import { FINDING_KINDS } from "../../core/analysis/finding.ts";
import { count, listed } from "../../core/diagnostic/text.ts";
import { summarize } from "../../core/matrix/run.ts";
import type { Checked, Step } from "./check-report.ts";
import { type CheckFinding, severities } from "./finding.ts";

type Entries = readonly Checked<unknown>[];

const ANALYSIS_KINDS: readonly string[] = [...FINDING_KINDS, "not-exact"];

function counted(amount: number, noun: string): string[] {
  return amount > 0 ? [count(amount, noun)] : [];
}

export function validationStep(packs: Entries, graphs: Entries, findings: readonly CheckFinding[]): Step {
  const errors = findings.filter(({ kind }) => kind === "invalid" || kind === "stray-file").length;
  const detail =
    errors > 0 ? count(errors, "error") : listed([count(packs.length, "pack"), ...counted(graphs.length, "graph")]);
  return { name: "validation", status: errors > 0 ? "failed" : "passed", detail };
}

export function testStep(noun: "pack" | "graph", entries: Entries): Step {
  const name = `${noun}-tests` as const;
  if (entries.length === 0)
    return { name, status: noun === "pack" ? "failed" : "skipped", detail: `there is no ${noun}` };
  const { total, mismatched } = summarize(entries.map(({ summary }) => summary));
  const idle = entries.filter(({ summary }) => summary.total === 0);
  const rows = mismatched > 0 ? `${mismatched} of ${count(total, "row")} failed` : count(total, "row");
  const detail = [rows, ...counted(idle.length, `untested ${noun}`)].join(", ");
  const faulty = idle.some(({ findings }) =>
    findings.some(({ kind, severity }) => severity === "error" && (kind === "untested" || kind === "invalid")),
  );
  return { name, status: mismatched > 0 || faulty ? "failed" : total > 0 ? "passed" : "skipped", detail };
}

export function analysisStep(entries: Entries, findings: readonly CheckFinding[]): Step {
  const left = entries.filter(({ analysis }) => !analysis).length;
  if (left === entries.length)
    return { name: "analysis", status: "skipped", detail: "there is nothing valid to analyse" };
  const { errors, warnings, notes } = severities(findings.filter(({ kind }) => ANALYSIS_KINDS.includes(kind)));
  const found = [...counted(errors, "error"), ...counted(warnings, "warning"), ...counted(notes, "note")];
  const gaps = counted(left, "invalid file").map((files) => `${files} left out`);
  const clean = left > 0 ? "nothing found" : "proven: no conflict, gap or dead rule";
  const detail = [...(found.length > 0 ? found : [clean]), ...gaps].join(", ");
  return { name: "analysis", status: errors > 0 ? "failed" : "passed", detail };
}
