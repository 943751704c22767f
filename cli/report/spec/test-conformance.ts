import { count, sanitize } from "../../core/diagnostic/text.ts";
import type { CaseResult } from "../../operations/spec/document-case.ts";
import type { ConformanceReport } from "../../operations/spec/test-conformance.ts";
import type { Formats } from "../formats.ts";
import { page } from "../layout.ts";
import { failedRowLines } from "../rows.ts";

function describeMismatch(result: CaseResult): string {
  const verdict = (status: string, findings: readonly { code: string; path: string }[]): string =>
    [status, ...findings.map(({ code, path }) => `${code} at "${path}"`)].join(", ");
  const expected = result.expectedDiagnostics ?? (result.expectedDiagnostic ? [result.expectedDiagnostic] : []);
  const actual = result.actualDiagnostics.map(({ code, instancePath }) => ({ code, path: instancePath }));
  return `expected ${verdict(result.expectedStatus, expected)}; got ${verdict(result.actualStatus, actual)}`;
}

export const formats: Formats<ConformanceReport> = {
  human({ specVersion, suiteVersion, summary, cases }, view) {
    const failed = cases.filter(({ status }) => status === "mismatch");
    const paint = failed.length > 0 ? view.bad : view.good;
    return page(
      ...failed.map((result) => failedRowLines(specVersion, { id: result.id, detail: describeMismatch(result) }, view)),
      [
        `Document corpus ${sanitize(suiteVersion)}, for Core ${specVersion}`,
        view.strong(paint(`${count(summary.passed, "case")} passed, ${summary.mismatched} failed`)),
      ],
    );
  },
};
