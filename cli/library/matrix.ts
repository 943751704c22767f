import { ok, type Result } from "../core/diagnostic/result.ts";
import type { RowResult } from "../core/matrix/judge.ts";
import { MATRIX_BYTES, type Matrix } from "../core/matrix/matrix.ts";
import { readMatrix } from "../core/matrix/read-matrix.ts";
import { runMatrices } from "../core/matrix/run.ts";
import { isSpreadsheet } from "../core/sheet/file-kind.ts";
import { readSheetMatrix } from "../core/sheet/read-cases.ts";
import type * as api from "./api.ts";
import { sourceOf } from "./arguments.ts";
import { behind } from "./pack.ts";
import { publicExplanation, publicLocation } from "./publish.ts";

function publicRow({ id, status, detail, location, explanation }: RowResult): api.MatrixRun["rows"][number] {
  return {
    id,
    status,
    ...(detail && { detail }),
    ...(location && { location: publicLocation(location) }),
    ...(explanation && { explanation: publicExplanation(explanation) }),
  };
}

export function matrixRunOf(pack: object, text: unknown, options?: api.TextOptions): Result<api.MatrixRun> {
  const opened = behind(pack);
  if (!opened.ok) return opened;
  const source = sourceOf("matrix", text, options, MATRIX_BYTES);
  if (!source.ok) return source;
  const { evaluator } = opened.value;
  const matrix: Result<Matrix & { readonly notes?: readonly string[] }> = isSpreadsheet(source.value.name)
    ? readSheetMatrix(source.value, evaluator.pack)
    : readMatrix(source.value);
  if (!matrix.ok) return matrix;
  const run = runMatrices(ok(evaluator), [matrix.value]);
  if (!run.ok) return run;
  const { summary, rows, coverage = [] } = run.value;
  return ok({
    summary,
    rows: rows.map(publicRow),
    coverage: coverage.map(({ probe, status, detail }) => ({ probe, status, detail })),
    notes: matrix.value.notes ?? [],
  });
}
