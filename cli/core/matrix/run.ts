import type { Location } from "../diagnostic/diagnostic.ts";
import { didYouMean } from "../diagnostic/nearest.ts";
import { ok, type Result } from "../diagnostic/result.ts";
import { quote } from "../diagnostic/text.ts";
import { uncomparableFacts } from "../evaluate/comparable.ts";
import { type Evaluator, extensionFault } from "../evaluate/evaluator.ts";
import { explain } from "../evaluate/explain.ts";
import { briefFailures, ExplanationBudget } from "./brief.ts";
import { Coverage, type ProbeResult } from "./coverage.ts";
import { factsAsRead, type Judgment, judgeRow, passedRow, type RowResult, witnessOf } from "./judge.ts";
import type { Matrix, Miss, Row, SkimmedMatrix } from "./matrix.ts";
import { probesOf } from "./probes.ts";
import { type HistoricRow, type Profile, profileOf } from "./profile.ts";

export interface Summary {
  readonly total: number;
  readonly passed: number;
  readonly mismatched: number;
}

export interface MatrixRun {
  readonly summary: Summary;
  readonly rows: readonly RowResult[];
  readonly coverage?: readonly ProbeResult[];
  readonly origins?: readonly { readonly origin: string; readonly rows: number }[];
  readonly profile?: Profile;
}

export interface RunOptions {
  /** Rows that it turns down are not run, though their expectations still count as coverage. */
  readonly select?: ((id: string) => boolean) | undefined;
  /** Leaves passing rows out of `rows`, for a reader that will not show them. */
  readonly omitPassedRows?: boolean;
  /** Leaves out the failing rows past this many, for a reader that will only count them. */
  readonly mostFailingRows?: number | undefined;
  /** Shared by the packs of one run. */
  readonly explanations?: ExplanationBudget;
  /** Told the text of the handoff targets that each row reports, whether or not the row is kept. */
  readonly onTargets?: (text: string) => void;
}

const ROWS_IN_A_STEP = 4096;

export function summarize(parts: readonly Summary[]): Summary {
  const sum = (name: keyof Summary): number => parts.reduce((total, part) => total + part[name], 0);
  return { total: sum("total"), passed: sum("passed"), mismatched: sum("mismatched") };
}

function diagnose(row: Row, { result, witness }: Judgment, evaluator: Evaluator): Partial<RowResult> {
  const observed =
    result.actual === "" ? undefined : evaluator.observe(row.facts, row.evidenceAvailability, row.supportedExtensions);
  if (!observed?.ok) return {};
  const warnings = uncomparableFacts(evaluator.pack, row.facts);
  const declared = evaluator.pack.outcomes.map(({ id }) => id);
  const expected = witness?.outcomeId;
  const undeclared = expected !== undefined && !declared.includes(expected);
  const hint = undeclared && (didYouMean(expected, declared) ?? "").replace(/.+/, " ($&)");
  return {
    ...(undeclared && { detail: `${result.detail}; the pack declares no outcome ${quote(expected)}${hint}` }),
    explanation: explain(observed.value, expected, row.facts),
    ...(warnings.length > 0 && { warnings }),
  };
}

function hasCoverage({ pack }: Evaluator, matrices: readonly Matrix[]): boolean {
  if (pack.requiredExtensions.length === 0) return matrices.length > 0;
  return matrices.some(({ rows }) => rows.some((row) => !extensionFault(pack, row.supportedExtensions)));
}

class Run {
  readonly rows: RowResult[] = [];
  readonly history: HistoricRow[] = [];
  total = 0;
  mismatched = 0;
  private readonly evaluator: Result<Evaluator>;
  private readonly coverage: Coverage | undefined;
  private readonly options: RunOptions;
  private readonly explanations: ExplanationBudget;
  private explains = true;
  private readonly brief = briefFailures();
  private readonly misses = new Map<Miss, RowResult>();

  constructor(evaluator: Result<Evaluator>, coverage: Coverage | undefined, options: RunOptions) {
    this.evaluator = evaluator;
    this.coverage = coverage;
    this.options = options;
    this.explanations = options.explanations ?? new ExplanationBudget();
  }

  /** The skim of a matrix, if it was made for this run's evaluator. */
  skimOf({ skimmed }: Matrix): SkimmedMatrix | undefined {
    return this.evaluator.ok && skimmed?.evaluator === this.evaluator.value ? skimmed : undefined;
  }

  add(matrix: Matrix, from: number, to: number): void {
    const { select, omitPassedRows } = this.options;
    const skimmed = this.skimOf(matrix);
    for (let index = from; index < to; index++) {
      const row = skimmed ? (skimmed.rows[index] ?? skimmed.rowAt(index)) : (matrix.rows[index] as Row);
      if ("id" in row) this.addRow(row, matrix, index);
      else if (!skimmed || (select && !select(skimmed.idAt(index)))) continue;
      else if ("thresholdsMet" in row) this.addMiss(row, skimmed, matrix, index);
      else {
        this.total++;
        if (!omitPassedRows) this.rows.push(passedRow({ id: skimmed.idAt(index) }, skimmed.evaluator.pack, row));
      }
    }
  }

  /** The rows of an invalid pack are all kept, so that a reader can tell those that only echo its fault. */
  private keepsFailures(): boolean {
    return !this.evaluator.ok || this.mismatched < (this.options.mostFailingRows ?? Number.POSITIVE_INFINITY);
  }

  private failure(row: Row, judgment: Judgment, location: Location): RowResult {
    const { evaluator } = this;
    this.explains &&= this.explanations.allows(this.mismatched);
    if (!this.explains) return this.brief(judgment.result, location);
    return { ...judgment.result, location, ...(evaluator.ok && diagnose(row, judgment, evaluator.value)) };
  }

  /** Once no more rows are explained, one row of each `Miss` is judged for all. */
  private addMiss(miss: Miss, skimmed: SkimmedMatrix, matrix: Matrix, index: number): void {
    const like = this.misses.get(miss);
    const isKept = this.keepsFailures();
    if (isKept && like === undefined) {
      this.addRow(skimmed.rowAt(index), matrix, index);
      if (!this.explains) this.misses.set(miss, this.rows.at(-1) as RowResult);
      return;
    }
    this.total++;
    this.mismatched++;
    if (isKept && like) this.rows.push({ ...like, id: skimmed.idAt(index), location: skimmed.placeAt(index) });
  }

  private addRow(row: Row, matrix: Matrix, index: number): void {
    const { evaluator, options } = this;
    const judgment = !options.select || options.select(row.id) ? judgeRow(row, evaluator) : undefined;
    const witness = judgment ? judgment.witness : witnessOf(row);
    const facts =
      evaluator.ok && (row.origin || this.coverage?.wantsFacts) ? factsAsRead(row, evaluator.value) : row.facts;
    if (witness) this.coverage?.add(row.id, facts, witness);
    if (!judgment) return;
    this.total++;
    if (row.origin) this.history.push({ ...judgment, facts });
    if (judgment.result.status === "mismatch") {
      if (this.keepsFailures()) this.rows.push(this.failure(row, judgment, matrix.locate(index)));
      this.mismatched++;
    } else if (!options.omitPassedRows) this.rows.push(judgment.result);
    const { expectedHandoffTarget, actualHandoffTarget } = judgment.result;
    if (expectedHandoffTarget) options.onTargets?.(expectedHandoffTarget + actualHandoffTarget);
  }
}

/** Runs the rows of one pack's matrices. Within a long one it pauses, yielding the share of the work that is done. */
export function* matrixSteps(
  evaluator: Result<Evaluator>,
  matrices: readonly Matrix[],
  options: RunOptions = {},
): Generator<number, Result<MatrixRun>> {
  const probes = evaluator.ok && hasCoverage(evaluator.value, matrices) ? probesOf(evaluator.value.pack) : undefined;
  const coverage = probes && new Coverage(probes);
  const run = new Run(evaluator, coverage, options);
  for (const [position, matrix] of matrices.entries()) {
    const length = (run.skimOf(matrix) ?? matrix).rows.length;
    for (let from = 0; from < length; from += ROWS_IN_A_STEP) {
      if (from > 0) yield (position + from / length) / matrices.length;
      run.add(matrix, from, Math.min(length, from + ROWS_IN_A_STEP));
    }
  }
  const { rows, history, total, mismatched } = run;
  const profile = history.length > 0 ? profileOf(history, probes) : undefined;
  if (profile && !profile.ok) return profile;
  return ok({
    summary: { total, passed: total - mismatched, mismatched },
    rows,
    ...(coverage && { coverage: coverage.results() }),
    ...(profile && {
      origins: profile.value.agreement.map(({ origin, rows }) => ({ origin, rows })),
      profile: profile.value,
    }),
  });
}

export function runMatrices(
  evaluator: Result<Evaluator>,
  matrices: readonly Matrix[],
  options?: RunOptions,
): Result<MatrixRun> {
  const steps = matrixSteps(evaluator, matrices, options);
  for (;;) {
    const step = steps.next();
    if (step.done) return step.value;
  }
}
