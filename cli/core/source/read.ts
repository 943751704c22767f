import type { Diagnostic } from "../diagnostic/diagnostic.ts";
import { EXIT, ok, type Result } from "../diagnostic/result.ts";
import type { Source } from "../json/source.ts";
import { DIAGNOSTIC_LIMIT } from "../pack/layer-faults.ts";
import type { PackReading } from "../pack/validation.ts";
import { readWorkbook } from "../sheet/xlsx/workbook.ts";
import { type Compiled, compileDraft, diagnosticsOf, type Refused } from "./compile.ts";
import { compileModel } from "./dmn/free-inputs.ts";
import { readDmn } from "./dmn/read.ts";
import type { Draft } from "./draft.ts";
import { suggestInputs } from "./draft-inputs.ts";
import type { TableFormat } from "./format.ts";
import { readMarkdown } from "./markdown.ts";
import type { Page } from "./page.ts";
import { draftOfPage } from "./read-page.ts";
import { readText } from "./text.ts";
import { pageOfWorkbook } from "./workbook.ts";
import { SourceFaults, startOfFile } from "./written.ts";

/** A pack that was written as tables. */
export interface TableSource {
  readonly reading: PackReading;
  /** Absent if the file's own structure is at fault. */
  readonly draft?: Draft | undefined;
}

function inFileOrder(diagnostics: readonly Diagnostic[]): Diagnostic[] {
  return diagnostics.toSorted((a, b) => (a.location?.line ?? 0) - (b.location?.line ?? 0)).slice(0, DIAGNOSTIC_LIMIT);
}

function outcome(draft: Draft | undefined, compiled: Compiled | Refused[], faults: SourceFaults): TableSource {
  if (!Array.isArray(compiled)) return { draft, reading: compiled };
  return { draft, reading: { diagnostics: inFileOrder([...faults.diagnostics, ...diagnosticsOf(compiled)]) } };
}

function fromPage(page: Page | undefined, file: string, faults: SourceFaults): TableSource {
  const draft = page && faults.isEmpty ? draftOfPage(page, startOfFile(file), faults) : undefined;
  const suggested = draft?.inputs.length === 0 ? suggestInputs(draft) : undefined;
  if (draft && suggested) {
    faults.add(
      "HEADING",
      draft.start,
      "the pack has no Inputs table",
      `add this one, and check its types:\n\n${suggested}`,
    );
  }
  return outcome(draft, draft && !suggested ? compileDraft(draft, faults) : [], faults);
}

/** Refuses only a file that is past a limit. */
export function readTableSource(source: Source, format: TableFormat): Result<TableSource> {
  const faults = new SourceFaults();
  if (format === "xlsx") {
    const sheets = readWorkbook(source, "all");
    if (sheets.ok) return ok(fromPage(pageOfWorkbook(source.name, sheets.value, faults), source.name, faults));
    if (sheets.refusal.exit !== EXIT.failed) return sheets;
    faults.add("ENCODING", startOfFile(source.name), sheets.refusal.message, "save it again as .xlsx");
    return ok(outcome(undefined, [], faults));
  }
  const text = readText(source, faults);
  if (format === "markdown") return ok(fromPage(text && readMarkdown(text, faults), source.name, faults));
  const model = text && readDmn(text, faults);
  return ok(outcome(model?.draft, model ? compileModel(model, faults) : [], faults));
}
