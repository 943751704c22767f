import * as v from "valibot";
import { badArguments, EXIT, type ExitCode, ok, type Result } from "../../core/diagnostic/result.ts";
import { DOCUMENT_BYTES } from "../../core/json/limits.ts";
import { validatePack } from "../../core/pack/validate.ts";
import { LAYERS, type Validation, type ValidationLayer } from "../../core/pack/validation.ts";
import { isSpecVersion } from "../../core/pack/versions.ts";
import { documentsFault, readDocument } from "../documents.ts";
import { type RefusalReport, refusalReport } from "../envelope.ts";
import { choice, type DocumentRef, document, field, flag, integer, required } from "../field.ts";
import { type Answer, answer, type Context, defineOperation } from "../operation.ts";

export interface DocumentReport extends Omit<Validation, "document" | "pack"> {
  readonly validationScope: { readonly requestedThrough: ValidationLayer; readonly fullDocumentConformance: boolean };
  readonly artifact?: { readonly specVersion: string } | undefined;
}

export type FileReport = (DocumentReport | RefusalReport) & { readonly path?: string | undefined };

/** For several files. The status and the exit are those of the file with the highest exit. */
export interface FilesReport {
  readonly status: string;
  readonly summary: { readonly total: number; readonly passed: number; readonly failed: number };
  readonly files: readonly FileReport[];
}

export type ValidateReport = DocumentReport | FilesReport;

interface Settings {
  readonly through: ValidationLayer;
  readonly maxBytes: number | undefined;
}

const EXITS = { valid: EXIT.ok, invalid: EXIT.failed, unsupported: EXIT.unsupported } as const;

const pathOf = (reference: DocumentRef): string | undefined => ("path" in reference ? reference.path : undefined);

function validateOne(
  reference: DocumentRef,
  { through, maxBytes }: Settings,
  context: Context,
): Result<Answer<DocumentReport>> {
  const source = readDocument(context, reference, maxBytes ?? DOCUMENT_BYTES);
  const validation = source.ok ? validatePack(source.value, { through }) : source;
  if (!validation.ok) return validation;
  const { status, specVersion, layers, extensions, diagnostics, diagnosticsTruncated } = validation.value;
  const report: DocumentReport = {
    status,
    specVersion: specVersion || undefined,
    validationScope: { requestedThrough: through, fullDocumentConformance: through === "semantic" },
    layers,
    extensions,
    diagnostics,
    diagnosticsTruncated,
    artifact: specVersion && isSpecVersion(specVersion) ? { specVersion } : undefined,
  };
  return answer(report, EXITS[status]);
}

function validateEach(references: readonly DocumentRef[], settings: Settings, context: Context): Answer<FilesReport> {
  let worst: { status: string; exit: ExitCode } = { status: "valid", exit: EXIT.ok };
  const files = references.map((reference): FileReport => {
    const result = validateOne(reference, settings, context);
    const { report, exit } = result.ok ? result.value : { ...result.refusal, report: refusalReport(result.refusal) };
    if (exit > worst.exit) worst = { status: report.status, exit };
    return { path: pathOf(reference), ...report };
  });
  const passed = files.filter(({ status }) => status === "valid").length;
  const summary = { total: files.length, passed, failed: files.length - passed };
  return { report: { status: worst.status, summary, files }, exit: worst.exit };
}

const Paths = v.pipe(
  v.array(v.string()),
  v.transform((paths) => paths.map((path) => ({ path }))),
);

export const operation = defineOperation({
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
    document: required<DocumentRef>(document({ tool: "document", help: "The pack" })),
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
  run(input, context): Result<Answer<ValidateReport>> {
    const references = context.door === "mcp" ? [input.document] : input.files;
    const [first] = references;
    if (first === undefined || ("text" in first && first.text === "")) {
      return badArguments("no pack was given to validate");
    }
    const fault = documentsFault(references);
    if (fault) return fault;
    const result =
      references.length === 1 ? validateOne(first, input, context) : ok(validateEach(references, input, context));
    if (!result.ok || !input.quiet || result.value.exit !== EXIT.ok) return result;
    return answer(result.value.report, EXIT.ok, { document: "" });
  },
});
