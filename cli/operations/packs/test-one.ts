import type { Shortfall } from "../../core/analysis/gates.ts";
import type { Strength } from "../../core/analysis/strength/strength.ts";
import { describeProblem, ok, type Refusal, type Result } from "../../core/diagnostic/result.ts";
import type { LoadedPack } from "../../core/evaluate/admit.ts";
import type { Matrix } from "../../core/matrix/matrix.ts";
import { type MatrixRun, matrixSteps, type RunOptions } from "../../core/matrix/run.ts";
import { evaluatorVersionFor } from "../../core/pack/versions.ts";
import { loadDeclaredPack, loadMatrix } from "../../workspace/load.ts";
import type { PackEntry, Project } from "../../workspace/project.ts";
import { type Problem, problemsOf } from "../problems.ts";
import { identityOf, type MatrixPaths, matrixPathsOf, type PackIdentity } from "./identity.ts";
import { type Proceed, stepThrough } from "./steps.ts";

export interface PackTest extends PackIdentity, MatrixPaths, MatrixRun {
  readonly evaluatorSpecVersion?: string | undefined;
  readonly status: "passed" | "mismatch" | "skipped";
  readonly detail?: string | undefined;
  /** What is wrong with the pack or its matrices, each with its place. */
  readonly problems?: readonly Problem[] | undefined;
  /** Under a coverage or strength flag: whether the analysis settled every probe and variant. */
  readonly exact?: boolean | undefined;
  readonly strength?: Strength | undefined;
  readonly unmetRequirements?: readonly Shortfall["requirement"][];
}

export interface TestedPack {
  readonly result: PackTest;
  readonly notes: readonly string[];
  /** What the rows ran against, for gates that go further. */
  readonly loaded?: LoadedPack;
  readonly matrices: readonly Matrix[];
}

export interface TestOptions extends RunOptions {
  readonly requireMatrix?: boolean;
  readonly proceed?: Proceed;
}

const NO_ROWS: MatrixRun = { summary: { total: 0, passed: 0, mismatched: 0 }, rows: [] };

function untested(entry: PackEntry, { requireMatrix }: TestOptions): TestedPack {
  const status = requireMatrix ? "mismatch" : "skipped";
  return {
    result: { ...identityOf(entry), status, ...NO_ROWS, detail: "the pack has no matrix" },
    notes: [],
    matrices: [],
  };
}

function unreadable(name: PackIdentity & MatrixPaths, refusal: Refusal): TestedPack {
  const why = { detail: describeProblem(refusal), problems: problemsOf(refusal) };
  return { result: { ...name, status: "mismatch", ...NO_ROWS, ...why }, notes: [], matrices: [] };
}

/** A file that will not load makes the pack a mismatch. Only a limit on the whole run is a failure. */
export async function testPack(
  project: Project,
  entry: PackEntry,
  options: TestOptions = {},
): Promise<Result<TestedPack>> {
  if (entry.matrices.length === 0) return ok(untested(entry, options));
  const loaded = loadDeclaredPack(project, entry);
  const name = { ...identityOf(entry, loaded), ...matrixPathsOf(entry) };
  if (!loaded.ok) return ok(unreadable(name, loaded.refusal));
  const { document, evaluator, specVersion } = loaded.value;
  // No row runs against a file that is no JSON object: one that expects `pack-not-conformant` would pass.
  if (!document && !evaluator.ok) return ok(unreadable(name, evaluator.refusal));
  const read = await Promise.all(entry.matrices.map((path) => loadMatrix(project, path, loaded.value)));
  const matrices = read.flatMap((matrix) => (matrix.ok ? matrix.value : []));
  const unloaded = read.flatMap((matrix) => (matrix.ok ? [] : matrix.refusal));
  const run = await stepThrough(matrixSteps(evaluator, matrices, options), options.proceed);
  if (!run.ok) return { ok: false, refusal: { ...run.refusal, message: `${entry.id}: ${run.refusal.message}` } };
  const { total, mismatched } = run.value.summary;
  const failed = unloaded.length > 0 || mismatched > 0;
  const problems = [...(failed && !evaluator.ok ? [evaluator.refusal] : []), ...unloaded].flatMap(problemsOf);
  const result: PackTest = {
    ...name,
    evaluatorSpecVersion: evaluatorVersionFor([specVersion]),
    status: failed ? "mismatch" : total > 0 ? "passed" : "skipped",
    ...run.value,
    detail: unloaded.map(describeProblem).join("; ") || (total === 0 ? "no row was selected" : undefined),
    problems: problems.length > 0 ? problems : undefined,
  };
  return ok({ result, notes: matrices.flatMap(({ notes }) => notes ?? []), loaded: loaded.value, matrices });
}
