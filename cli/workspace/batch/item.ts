import type { Failure, Result } from "../../core/diagnostic/result.ts";
import type { Inputs } from "../../core/evaluate/admit.ts";
import type { TypeWarning } from "../../core/evaluate/comparable.ts";
import type { Decision } from "../../core/evaluate/disposition.ts";
import type { Json } from "../../core/json/value.ts";
import type { Subject } from "../../core/sheet/facts.ts";
import type { Documents, InputsDocument } from "../decide.ts";
import type { EvaluationReport, GraphEvaluationReport } from "../decision-report.ts";

/** A graph's inputs by node, already read. */
export interface InputsByNode {
  readonly byNode: Json;
}

export type Given = Inputs | Documents | InputsDocument | InputsByNode;

/** What a batch's items are for. */
export interface ItemLayout {
  /** The packs that type a spreadsheet's cells. */
  readonly subjects: readonly Subject[];
  /** Whether a line may have `inputs` by node, in place of `facts` and `evidence`. */
  readonly takesInputs: boolean;
  /** `typed` is a row as each subject reads it. */
  givenBy(typed: readonly Inputs[]): Given;
}

/** One line of JSON Lines, or one row of a spreadsheet. */
export interface Item {
  readonly line: number;
  readonly id: string | undefined;
  /** A line that was decided straight from its bytes has its decision here. */
  readonly inputs: Result<Given | Decision>;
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
  readonly decision: Result<Decision>;
  /** For a graph: the nodes that request a handoff which the decision does not show. */
  readonly otherHandoffs?: readonly string[];
  readonly warnings?: readonly TypeWarning[] | undefined;
  /** The payload of evaluating the item alone, if that was asked for. */
  readonly report?: EvaluationReport | GraphEvaluationReport | undefined;
}

/** The same refusal, placed at its item. */
export function onLine({ refusal }: Failure, file: string, line: number): Failure {
  return { ok: false, refusal: { ...refusal, location: { file, line, column: 1 } } };
}
