import type { Failure, Result } from "../../core/diagnostic/result.ts";
import type { Inputs } from "../../core/evaluate/admit.ts";
import type { TypeWarning } from "../../core/evaluate/comparable.ts";
import type { Decision } from "../../core/evaluate/disposition.ts";
import type { Documents } from "../decide.ts";
import type { EvaluationReport } from "../decision-report.ts";

/** One line of JSON Lines, or one row of a spreadsheet. */
export interface Item {
  readonly line: number;
  readonly id: string | undefined;
  /** A line that was decided straight from its bytes has its decision here. */
  readonly inputs: Result<Inputs | Documents | Decision>;
  /** A row's cells, one for each of the batch's `columns`. */
  readonly cells?: readonly string[];
}

/** Turns a batch's bytes into items as they arrive. A refusal of the call itself stops the batch. */
export interface ItemReader {
  push(chunk: Uint8Array, last: boolean): Result<Iterable<Item>>;
  /** A spreadsheet's own columns, without `id`. They are known by the first item. */
  columns(): readonly string[];
  /** What there is to tell the user since the last call. */
  takeNotes(): readonly string[];
}

export interface ItemResult {
  readonly item: Item;
  readonly decision: Result<Omit<Decision, "canonical"> | EvaluationReport>;
  readonly warnings?: readonly TypeWarning[] | undefined;
  /** The payload of evaluating the item alone, if that was asked for. */
  readonly report?: EvaluationReport;
}

/** The same refusal, placed at its item. */
export function onLine({ refusal }: Failure, file: string, line: number): Failure {
  return { ok: false, refusal: { ...refusal, location: { file, line, column: 1 } } };
}
