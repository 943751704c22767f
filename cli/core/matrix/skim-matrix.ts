import * as v from "valibot";
import { EXIT, type Result } from "../diagnostic/result.ts";
import { canonicalText, type Decision } from "../evaluate/disposition.ts";
import type { Evaluator } from "../evaluate/evaluator.ts";
import { type SkimmingEvaluator, skimmingEvaluator } from "../evaluate/skimming.ts";

import { placesInBytes } from "../json/lines.ts";
import { LONGEST_SKIMMED, Skimmer } from "../json/skim.ts";
import { Plan } from "../json/skim-plan.ts";
import { valueIn } from "../json/skim-scalar.ts";
import { asUtf8, type Source } from "../json/source.ts";
import { SpanSet } from "../json/span-set.ts";
import type { Json } from "../json/value.ts";
import { decodeExpectation, isWrittenAs } from "./expectation.ts";
import { MATRIX_ROWS, type Matrix, type Miss, type Row, type SkimmedMatrix } from "./matrix.ts";
import { MatrixVersion, readMatrix, readRow } from "./read-matrix.ts";

const QUOTE = 0x22;
const BACKSLASH = 0x5c;

interface Expectation {
  readonly written: Json;
  metBy: Decision | undefined;
  readonly misses: Map<Decision, Miss>;
}

function meets(decision: Decision, expectation: Expectation): boolean {
  const decoded = isWrittenAs(expectation.written, decision.disposition)
    ? undefined
    : decodeExpectation(expectation.written);
  if (decoded && !(decoded.ok && canonicalText(decoded.value) === decision.canonical)) return false;
  expectation.metBy = decision;
  return true;
}

class RowSkimmer {
  readonly root = new Plan();
  readonly repeats: (Decision | Miss | undefined)[] = [];
  /** Four for each row: where it starts and ends, and where its id does. */
  readonly offsets: number[] = [];
  /** The rows whose shape the skim has not proven valid. */
  readonly unchecked: number[] = [];

  readonly skimmer = new Skimmer();
  private readonly row = new Plan();
  private readonly id = this.row.part("id");
  private readonly focus = this.row.part("focus");
  private readonly expected = this.row.part("expectedDisposition");
  private readonly unusual = new Plan();
  private readonly evaluator: SkimmingEvaluator;
  private readonly ids: SpanSet;
  private readonly covered = new Map<Decision, Set<string>>();
  private readonly expectations = this.expected.interpret(
    (written): Expectation => ({ written, metBy: undefined, misses: new Map() }),
  );

  constructor(evaluator: SkimmingEvaluator, bytes: Uint8Array) {
    this.ids = new SpanSet(bytes);
    this.evaluator = evaluator;
    this.row.part("facts", evaluator.facts);
    this.row.part("evidenceAvailability", evaluator.evidence);
    this.row.others = this.unusual;
    this.row.onItem = () => this.take();
    this.root.part("cases").others = this.row;
    this.root.part("matrixVersion");
    this.root.others = new Plan();
  }

  private take(): boolean {
    const { row, id, skimmer } = this;
    const { bytes } = skimmer;
    if (row.end - row.start > LONGEST_SKIMMED || this.repeats.length === MATRIX_ROWS) return false;
    if (id.start < row.start || bytes[id.start] !== QUOTE || id.end - id.start === 2) return false;
    // With escapes, one id has many spellings.
    for (let at = id.start; at < id.end; at++) if (bytes[at] === BACKSLASH) return false;
    if (!this.ids.add(id.start, id.end)) return false;
    this.offsets.push(row.start, row.end, id.start, id.end);
    const decision = this.decideUsualRow();
    if (decision === undefined) this.unchecked.push(this.repeats.length);
    this.repeats.push(decision && this.repeatOf(decision));
    return true;
  }

  private decideUsualRow(): Decision | undefined {
    const { row, focus, expected, unusual, evaluator } = this;
    const { bytes } = this.skimmer;
    if (unusual.start > row.start || expected.start < row.start) return undefined;
    if (focus.start > row.start && bytes[focus.start] !== QUOTE) return undefined;
    return this.expectations.last && evaluator.decide(bytes, row.start);
  }

  /** What stands for the row, if an earlier one had the same expectation and decision, at the same thresholds. */
  private repeatOf(decision: Decision): Decision | Miss | undefined {
    const expectation = this.expectations.last as Expectation;
    const { thresholdsMet } = this.evaluator;
    const { misses } = expectation;
    if (expectation.metBy === decision || (!misses.has(decision) && meets(decision, expectation))) {
      const thresholds = this.covered.get(decision);
      if (thresholds?.has(thresholdsMet)) return decision;
      this.covered.set(decision, (thresholds ?? new Set<string>()).add(thresholdsMet));
      return undefined;
    }
    const miss = misses.get(decision) ?? { thresholdsMet: new Set<string>() };
    if (miss.thresholdsMet.has(thresholdsMet)) return miss;
    misses.set(decision, miss);
    miss.thresholdsMet.add(thresholdsMet);
    return undefined;
  }
}

function skimRows(source: Source, evaluator: Evaluator): (SkimmedMatrix & Pick<Matrix, "locate">) | undefined {
  const skimming = skimmingEvaluator(evaluator);
  if (skimming === undefined) return undefined;
  const { bytes } = asUtf8(source);
  const { root, skimmer, repeats, offsets, unchecked } = new RowSkimmer(skimming, bytes);
  if (!skimmer.skim(root, bytes, 0, bytes.length) || repeats.length === 0) return undefined;
  if (root.others?.start !== -1) return undefined;
  const { start, end } = root.part("matrixVersion");
  const version = v.safeParse(MatrixVersion, start < 0 ? null : (valueIn(bytes.subarray(start, end)) ?? ""));
  if (!version.success) return undefined;
  const span = (at: number): Uint8Array => bytes.subarray(offsets[at], offsets[at + 1]);
  const blame = {
    source: { name: "", bytes: new Uint8Array(0) },
    code: "MATRIX-SHAPE",
    exit: EXIT.failed,
    base: "",
  } as const;
  const read = (index: number): Result<Row> =>
    readRow(valueIn(span(4 * index)) ?? null, Number(version.output ?? 1), blame);
  const rows: (Row | Decision | Miss | undefined)[] = repeats;
  for (const index of unchecked) {
    const row = read(index);
    if (!row.ok) return undefined;
    rows[index] = row.value;
  }
  const place = placesInBytes(source.name, bytes);
  return {
    evaluator,
    rows,
    rowAt(index) {
      const row = read(index);
      if (!row.ok) throw new Error(`a skimmed row would not load: ${row.refusal.message}`);
      return row.value;
    },
    idAt: (index) => String(valueIn(span(4 * index + 2))),
    placeAt: (index) => place(offsets[4 * index + 2] ?? 0),
    locate: (index) => place(offsets[4 * index + 2] ?? 0, offsets[4 * index + 3] ?? 0),
  };
}

/**
 * What `readMatrix` would give, with most rows judged straight from the bytes. Undefined if anything about the file is
 * in doubt: `readMatrix` then gives the matrix, or the error.
 */
export function skimMatrix(source: Source, evaluator: Evaluator): Matrix | undefined {
  const skimmed = skimRows(source, evaluator);
  if (skimmed === undefined) return undefined;
  let whole: Result<Matrix> | undefined;
  return {
    skimmed,
    locate: skimmed.locate,
    get rows() {
      whole ??= readMatrix(source);
      if (!whole.ok) throw new Error(`a skimmed matrix would not load: ${whole.refusal.message}`);
      return whole.value.rows;
    },
  };
}
