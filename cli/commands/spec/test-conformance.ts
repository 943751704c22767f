import * as v from "valibot";
import { count, sanitize } from "../../core/diagnostic/text.ts";
import { defineCommand } from "../../door/command.ts";
import { flag, text } from "../../door/field.ts";
import type { Formats } from "../../report/formats.ts";
import { page } from "../../report/layout.ts";
import { failedRowLines } from "../../report/rows.ts";
import { type CaseResult, type ConformanceReport, runDocumentCorpus } from "../../workspace/corpus/documents.ts";
import { specVersionField } from "../fields.ts";

function describeMismatch(result: CaseResult): string {
  const verdict = (status: string, findings: readonly { code: string; path: string }[]): string =>
    [status, ...findings.map(({ code, path }) => `${code} at "${path}"`)].join(", ");
  const expected = result.expectedDiagnostics ?? (result.expectedDiagnostic ? [result.expectedDiagnostic] : []);
  const actual = result.actualDiagnostics.map(({ code, instancePath }) => ({ code, path: instancePath }));
  return `expected ${verdict(result.expectedStatus, expected)}; got ${verdict(result.actualStatus, actual)}`;
}

const formats: Formats<ConformanceReport> = {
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

export const command = defineCommand({
  summary: "Run the validator on one of the specification's document corpora.",
  example: "jpack spec test-conformance judgment-pack-spec/conformance",
  tool: {
    name: "test_conformance",
    command: "spec test-conformance",
    description:
      "Tests this runtime's validator against a copy of the specification's document corpus, which must lie inside the project. To check a pack, use `validate`.",
    output: { summary: v.looseObject({}), cases: v.array(v.looseObject({})) },
  },
  input: {
    suite: text({ argv: "[suite]", tool: "suite", help: "The corpus's folder, or its manifest.json" }, "omitted"),
    version: specVersionField("The Core version that the corpus must be for"),
    quiet: flag({ argv: "--quiet", help: "Print nothing if every case passes" }),
  },
  run: runDocumentCorpus,
  formats,
});
