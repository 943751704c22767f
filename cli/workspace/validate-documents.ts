import type { Problem } from "../core/diagnostic/finding.ts";
import { badArguments, EXIT, type ExitCode, ok, type Result } from "../core/diagnostic/result.ts";
import { DOCUMENT_BYTES } from "../core/json/limits.ts";
import type { Source } from "../core/json/source.ts";
import type { Validation, ValidationLayer } from "../core/pack/validation.ts";
import { isSpecVersion } from "../core/pack/versions.ts";
import { type DocumentRef, documentsFault, readDocument } from "./documents.ts";
import { loadPackFrom, validatePackFrom } from "./load.ts";
import { type RefusalReport, refusalReport } from "./members.ts";
import { type Answer, answer, type Workspace } from "./workspace.ts";

export interface DocumentReport extends Omit<Validation, "document" | "pack"> {
  readonly validationScope: { readonly requestedThrough: ValidationLayer; readonly fullDocumentConformance: boolean };
  /** What is valid, but seldom what its author meant. */
  readonly warnings?: readonly Problem[] | undefined;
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

async function warningsOf(source: Source, { pack }: Validation): Promise<Problem[] | undefined> {
  const cells = pack?.facts ? (await import("../core/source/always-true.ts")).alwaysTrueCells(pack) : [];
  if (cells.length === 0) return undefined;
  const { locate } = await loadPackFrom(source);
  return cells.map(({ pointer, message, hint }) => ({ message, hint, location: locate(pointer) }));
}

async function validateOne(
  reference: DocumentRef,
  { through, maxBytes }: Settings,
  workspace: Workspace,
): Promise<Result<Answer<DocumentReport>>> {
  const source = readDocument(workspace, reference, maxBytes ?? DOCUMENT_BYTES);
  if (!source.ok) return source;
  const validation = await validatePackFrom(source.value, { through });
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
    warnings: await warningsOf(source.value, validation.value),
    artifact: specVersion && isSpecVersion(specVersion) ? { specVersion } : undefined,
  };
  return answer(report, EXITS[status]);
}

async function validateEach(
  references: readonly DocumentRef[],
  settings: Settings,
  workspace: Workspace,
): Promise<Answer<FilesReport>> {
  let worst: { status: string; exit: ExitCode } = { status: "valid", exit: EXIT.ok };
  const files: FileReport[] = [];
  for (const reference of references) {
    const result = await validateOne(reference, settings, workspace);
    const { report, exit } = result.ok ? result.value : { ...result.refusal, report: refusalReport(result.refusal) };
    if (exit > worst.exit) worst = { status: report.status, exit };
    files.push({ path: pathOf(reference), ...report });
  }
  const passed = files.filter(({ status }) => status === "valid").length;
  const summary = { total: files.length, passed, failed: files.length - passed };
  return { report: { status: worst.status, summary, files }, exit: worst.exit };
}

export interface ValidateDocumentsOptions extends Settings {
  readonly references: readonly DocumentRef[];
  readonly quiet: boolean;
}

export async function validateDocuments(
  input: ValidateDocumentsOptions,
  workspace: Workspace,
): Promise<Result<Answer<ValidateReport>>> {
  const { references } = input;
  const [first] = references;
  if (first === undefined || ("text" in first && first.text === "")) {
    return badArguments("no pack was given to validate");
  }
  const fault = documentsFault(references);
  if (fault) return fault;
  const result =
    references.length === 1
      ? await validateOne(first, input, workspace)
      : ok(await validateEach(references, input, workspace));
  if (!result.ok || !input.quiet || result.value.exit !== EXIT.ok) return result;
  return answer(result.value.report, EXIT.ok, { document: "" });
}
