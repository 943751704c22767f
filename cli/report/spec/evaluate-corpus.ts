import { sanitize } from "../../core/diagnostic/text.ts";
import type { CorpusReport } from "../../operations/spec/evaluate-corpus.ts";
import type { Formats } from "../formats.ts";
import { page } from "../layout.ts";
import { failedRowLines, summaryLine } from "../rows.ts";

export const formats: Formats<CorpusReport> = {
  human: (report, view) =>
    page(
      ...report.cases.flatMap((row) =>
        row.status === "mismatch" ? [failedRowLines(report.specVersion, row, view)] : [],
      ),
      [`Evaluation corpus ${sanitize(report.suiteVersion)}, for Core ${report.specVersion}`, summaryLine(report, view)],
    ),
};
