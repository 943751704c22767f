import { describeDisposition } from "../../core/evaluate/words.ts";
import type { DecisionMembers, EvaluationReport } from "../../operations/packs/evaluation-report.ts";
import { explanationLines } from "../explanation.ts";
import type { Formats } from "../formats.ts";
import { indent, page } from "../layout.ts";
import type { View } from "../view.ts";

export function decisionHeadline(
  { disposition, handoffTarget }: Pick<DecisionMembers, "disposition" | "handoffTarget">,
  view: View,
): string {
  const words = describeDisposition(disposition, handoffTarget);
  return view.strong(disposition.kind === "outcome" ? `outcome: ${words}` : view.warn(words));
}

export const formats: Formats<EvaluationReport> = {
  human: (report, view) =>
    page([
      decisionHeadline(report, view) + (report.rehearsal ? view.faint("  (rehearsal)") : ""),
      ...indent(explanationLines(report, view)),
    ]),
};
