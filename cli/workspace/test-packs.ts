import type { Shortfall } from "../core/analysis/gates.ts";
import type { Strength } from "../core/analysis/strength/strength.ts";
import type { Problem } from "../core/diagnostic/finding.ts";
import {
  describeProblem,
  EXIT,
  type Failure,
  ok,
  type Refusal,
  type Result,
  refuse,
} from "../core/diagnostic/result.ts";
import { describeSize, quote } from "../core/diagnostic/text.ts";
import type { LoadedPack } from "../core/evaluate/admit.ts";
import { MIB } from "../core/json/limits.ts";
import { byteLength } from "../core/json/source.ts";
import { ExplanationBudget } from "../core/matrix/brief.ts";
import type { Matrix } from "../core/matrix/matrix.ts";
import { type MatrixRun, matrixSteps, type RunOptions, type Summary, summarize } from "../core/matrix/run.ts";
import type { Pack } from "../core/pack/pack.ts";
import { evaluatorVersionFor } from "../core/pack/versions.ts";
import { problemsOf } from "./finding.ts";
import { loadDeclaredPack, loadMatrix } from "./load.ts";
import {
  CLAIM,
  identityOf,
  type MatrixPaths,
  matrixPathsOf,
  type PackIdentity,
  type ProjectMembers,
  projectMembers,
  TEST_LABEL,
} from "./members.ts";
import { type PackEntry, type ReadableProject, type StrayFile, selectPacks } from "./project.ts";
import { type Selection, selectRuns, withoutSuccesses } from "./selection.ts";
import type { GateMembers } from "./test-gates.ts";
import { type Answer, answer, cancelled, type Proceed, stepThrough, type Workspace } from "./workspace.ts";

export const MOST_VARIANTS = 1000;
const VARIANTS_A_ROW = 100;

/** A table of a few dozen rows has more variants than any pack of rules that a person writes. */
export function mostVariantsOf({ tables }: Pack): number {
  const rows = [tables?.decision ?? [], tables?.formulas ?? []]
    .flat()
    .reduce((sum, table) => sum + table.rows.length, 0);
  return MOST_VARIANTS + rows * VARIANTS_A_ROW;
}

/** What a pack's rows must show, beyond passing. */
export interface TestGates {
  readonly minCoverage: number | undefined;
  readonly requireBoundaries: boolean;
  readonly strength: boolean;
  readonly failOnSurvivor: boolean;
  readonly maxVariants: number | undefined;
}

export function hasGates({ minCoverage, requireBoundaries, strength }: TestGates): boolean {
  return minCoverage !== undefined || requireBoundaries || strength;
}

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
  project: ReadableProject,
  entry: PackEntry,
  options: TestOptions = {},
): Promise<Result<TestedPack>> {
  if (entry.matrices.length === 0) return ok(untested(entry, options));
  const loaded = await loadDeclaredPack(project, entry);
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

export interface PackTestReport extends ProjectMembers, GateMembers {
  readonly status: "passed" | "mismatch" | "skipped";
  readonly experimental: true;
  readonly evaluatorSpecVersion: string;
  readonly conformanceClaimReference: string;
  readonly label: string;
  readonly requireMatrix?: true | undefined;
  readonly summary: Summary;
  readonly packs: readonly PackTest[];
  readonly strayFiles?: readonly StrayFile[] | undefined;
  readonly detail?: string | undefined;
}

const HANDOFF_TARGET_BYTES = 4 * MIB;

function targetBudgetFault(bytes: number): Failure | undefined {
  const message = `the rows' handoff targets come to more than ${describeSize(HANDOFF_TARGET_BYTES)}`;
  const hint = "test fewer packs at once, with --id or --shard";
  return bytes > HANDOFF_TARGET_BYTES
    ? refuse("RESOURCE-MATRIX-HANDOFF-TARGETS", EXIT.io, message, { hint })
    : undefined;
}

function whyNothingRan(entries: readonly PackEntry[], { row, shard }: Selection): string {
  const [only] = entries;
  if (only === undefined) return "the project has no packs";
  if (entries.every(({ matrices }) => matrices.length === 0))
    return entries.length === 1 ? `${quote(only.id)} has no matrix` : "no pack has a matrix";
  const part = shard ? ` in shard ${shard.index}/${shard.count}` : "";
  return row === undefined ? `there is no row${part}` : `no row matches ${quote(row)}${part}`;
}

export interface TestPacksOptions extends Selection, TestGates {
  readonly id: string | undefined;
  readonly requireMatrix: boolean;
  readonly failuresOnly?: boolean;
}

export async function testPacks(
  input: TestPacksOptions,
  workspace: Workspace,
): Promise<Result<Answer<PackTestReport>>> {
  const project = workspace.project();
  if (!project.ok) return project;
  const tested = await testProject(project.value, input, workspace);
  return tested.ok ? ok({ ...tested.value, subjects: () => project.value }) : tested;
}

export async function testProject(
  project: ReadableProject,
  input: TestPacksOptions,
  workspace: Workspace,
): Promise<Result<Answer<PackTestReport>>> {
  const entries = selectPacks(project, input.id);
  if (!entries.ok) return entries;
  const runs = selectRuns(entries.value, ({ matrices }) => matrices.length > 0, input);
  const gates = hasGates(input) ? await import("./test-gates.ts") : undefined;
  const packs: PackTest[] = [];
  const notes: string[] = [];
  const explanations = new ExplanationBudget();
  let targetBytes = 0;
  const onTargets = (text: string): void => {
    targetBytes += byteLength(text);
  };
  for (const { entry, select } of runs) {
    // Under --strength, running the rows is the first half of a pack's work.
    const parts = input.strength ? 2 : 1;
    const proceed = (share: number): Promise<boolean> =>
      workspace.proceed(packs.length + share / parts, runs.length, entry.id);
    if (!(await proceed(0))) return cancelled();
    const options = {
      select,
      proceed,
      onTargets,
      omitPassedRows: workspace.omitPassedRows || input.failuresOnly === true,
      mostFailingRows: workspace.mostFailingRows,
      explanations,
    };
    const tested = await testPack(project, entry, { ...options, requireMatrix: input.requireMatrix });
    if (!tested.ok) return tested;
    const overspent = targetBudgetFault(targetBytes);
    if (overspent) return overspent;
    const gated = await gates?.applyGates(tested.value, input, (share) => proceed(1 + share));
    if (gated && !gated.ok) return gated;
    packs.push(gated?.value ?? tested.value.result);
    notes.push(...tested.value.notes);
  }
  const { strayFiles } = project;
  const summary = summarize(packs.map((pack) => pack.summary));
  const failed = strayFiles.length > 0 || packs.some(({ status }) => status === "mismatch");
  const status = failed ? "mismatch" : summary.total > 0 ? "passed" : "skipped";
  const report: PackTestReport = {
    status,
    experimental: true,
    evaluatorSpecVersion: evaluatorVersionFor(packs.map((pack) => pack.evaluatorSpecVersion)),
    conformanceClaimReference: CLAIM,
    label: TEST_LABEL,
    ...projectMembers(project),
    requireMatrix: input.requireMatrix || undefined,
    ...gates?.gateMembers(input, packs),
    summary,
    packs: input.failuresOnly ? packs.map(withoutSuccesses) : packs,
    strayFiles: strayFiles.length > 0 ? strayFiles : undefined,
    detail: status === "skipped" ? whyNothingRan(entries.value, input) : undefined,
  };
  return answer(report, status === "passed" ? EXIT.ok : EXIT.failed, { notes });
}
