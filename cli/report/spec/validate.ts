import type { Diagnostic } from "../../core/diagnostic/diagnostic.ts";
import { count, sanitize } from "../../core/diagnostic/text.ts";
import type { FileReport, ValidateReport } from "../../operations/spec/validate.ts";
import type { Formats } from "../formats.ts";
import { columns, page } from "../layout.ts";
import { problemLines } from "../problem.ts";
import { statusMark } from "../rows.ts";
import type { View } from "../view.ts";

/** The payload is ordered by pointer. A person fixes a file from the top. */
function inReadingOrder(diagnostics: readonly Diagnostic[]): Diagnostic[] {
  return diagnostics.toSorted(({ location: a }, { location: b }) =>
    a && b ? a.line - b.line || a.column - b.column : 0,
  );
}

function describeResult(file: FileReport): string {
  if (!("layers" in file)) return "not checked";
  const { status, specVersion, validationScope, layers, diagnostics, diagnosticsTruncated } = file;
  if (status === "unsupported") return "unsupported";
  if (status === "valid") {
    const scope = validationScope.fullDocumentConformance
      ? ""
      : ` through the ${validationScope.requestedThrough} layer`;
    return `valid${scope}${specVersion ? ` (Core ${specVersion})` : ""}`;
  }
  const errors = count(diagnostics.length, "error") + (diagnosticsTruncated ? " shown, and there are more" : "");
  const pending = layers.at(-1)?.name === "structural" && validationScope.fullDocumentConformance;
  return pending ? `${errors}; references are checked once the structure is right` : errors;
}

function overviewRow(file: FileReport, view: View): string[] {
  const names = file.path === undefined ? [] : [file.path === "-" ? "<stdin>" : sanitize(file.path)];
  return [statusMark(file.status === "valid" ? "passed" : "mismatch", view), ...names, describeResult(file)];
}

export const formats: Formats<ValidateReport> = {
  human(report, view) {
    const files = "files" in report ? report.files : [report];
    const problems = files.flatMap(({ diagnostics }) => inReadingOrder(diagnostics));
    return page(
      ...problems.map((problem) =>
        problemLines(problem, view, problem.layer === "capability" ? "unsupported" : "error"),
      ),
      columns(files.map((file) => overviewRow(file, view))),
    );
  },
};
