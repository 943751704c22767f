import * as v from "valibot";
import type { Diagnostic } from "../../core/diagnostic/diagnostic.ts";
import { count, sanitize } from "../../core/diagnostic/text.ts";
import { DOCUMENT_BYTES } from "../../core/json/limits.ts";
import { LAYERS } from "../../core/pack/validation.ts";
import { defineCommand } from "../../door/command.ts";
import { choice, document, field, flag, integer, required } from "../../door/field.ts";
import type { Formats } from "../../report/formats.ts";
import { columns, page } from "../../report/layout.ts";
import { problemLines } from "../../report/problem.ts";
import { statusMark } from "../../report/rows.ts";
import type { View } from "../../report/view.ts";
import type { DocumentRef } from "../../workspace/documents.ts";
import { type FileReport, type ValidateReport, validateDocuments } from "../../workspace/validate-documents.ts";

const Paths = v.pipe(
  v.array(v.string()),
  v.transform((paths) => paths.map((path) => ({ path }))),
);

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

const formats: Formats<ValidateReport> = {
  human(report, view) {
    const files = "files" in report ? report.files : [report];
    const problems = files.flatMap(({ diagnostics }) => inReadingOrder(diagnostics));
    return page(
      ...problems.map((problem) =>
        problemLines(problem, view, problem.layer === "capability" ? "unsupported" : "error"),
      ),
      ...files
        .flatMap((file) => ("layers" in file && file.warnings) || [])
        .map((warning) => problemLines(warning, view, "warning")),
      columns(files.map((file) => overviewRow(file, view))),
    );
  },
};

export const command = defineCommand({
  summary: "Check packs against the Core version that each declares, and show where they go wrong.",
  example: "jpack validate packs/*.pack.json",
  tool: {
    name: "validate",
    command: "spec validate",
    description:
      "Checks one pack against the Core version that it declares: JSON syntax, then structure, then references. Each diagnostic has a JSON Pointer, a line and column, and usually a `hint` that says how to fix it. Later layers run only once earlier ones pass, so validate again until `status` is `valid`.",
    output: { diagnostics: v.array(v.looseObject({})) },
  },
  input: {
    files: field<readonly DocumentRef[]>({ argv: "<...files>", help: "Pack files, or - for stdin" }, Paths, Paths, []),
    document: required<DocumentRef>(document({ tool: "document", help: "The pack: JSON, Markdown tables or DMN" })),
    through: choice(
      {
        argv: "--through <layer>",
        tool: "through",
        help: "The last layer to check: carrier, structural or semantic (default)",
        code: "INVOCATION-THROUGH",
      },
      LAYERS,
      "semantic",
    ),
    maxBytes: integer(
      { argv: "--max-bytes <n>", help: "Refuse a larger file (default: 10 MiB)", code: "INVOCATION-MAX-BYTES" },
      1,
      DOCUMENT_BYTES,
    ),
    quiet: flag({ argv: "--quiet", help: "Print nothing if every pack is valid" }),
  },
  run: (input, context) =>
    validateDocuments({ ...input, references: input.document ? [input.document] : input.files }, context),
  formats,
});
