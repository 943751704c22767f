import { sanitize } from "../../core/diagnostic/text.ts";
import { defineCommand } from "../../door/command.ts";
import { text } from "../../door/field.ts";
import type { Formats } from "../../report/formats.ts";
import { page } from "../../report/layout.ts";
import { failedRowLines, summaryLine } from "../../report/rows.ts";
import { type CorpusReport, runEvaluationCorpus } from "../../workspace/corpus/evaluation.ts";
import { specVersionField } from "../fields.ts";

const formats: Formats<CorpusReport> = {
  human: (report, view) =>
    page(
      ...report.cases.flatMap((row) =>
        row.status === "mismatch" ? [failedRowLines(report.specVersion, row, view)] : [],
      ),
      [`Evaluation corpus ${sanitize(report.suiteVersion)}, for Core ${report.specVersion}`, summaryLine(report, view)],
    ),
};

export const command = defineCommand({
  summary: "Run the evaluator on one of the specification's evaluation corpora.",
  example: "jpack experimental evaluate-corpus judgment-pack-spec/conformance/evaluation",
  input: {
    suite: text({ argv: "[corpus]", help: "The corpus's folder, or its manifest.json" }),
    version: specVersionField("The Core version that the corpus must be for"),
  },
  run: runEvaluationCorpus,
  formats,
});
