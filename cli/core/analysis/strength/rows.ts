import { ok } from "../../diagnostic/result.ts";
import type { Evaluator } from "../../evaluate/evaluator.ts";
import { judgeRow } from "../../matrix/judge.ts";
import type { Row } from "../../matrix/matrix.ts";

export function firstFailing(rows: readonly Row[], evaluator: Evaluator): Row | undefined {
  const compiled = ok(evaluator);
  return rows.find((row) => judgeRow(row, compiled).result.status === "mismatch");
}
