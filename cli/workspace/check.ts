import {
  type AnalysisFinding,
  FINDING_KINDS,
  type FindingKind,
  isExactFor,
  withoutEchoes,
} from "../core/analysis/finding.ts";
import { markUnreachable } from "../core/analysis/gates.ts";
import { markUnreachableIn } from "../core/analysis/graph/probes.ts";
import type { Exactness } from "../core/analysis/logic/budget.ts";
import type { Location } from "../core/diagnostic/diagnostic.ts";
import { distinctCauses, type Problem, severities } from "../core/diagnostic/finding.ts";
import { EXIT, ok, type Result } from "../core/diagnostic/result.ts";
import { count, listed, quote } from "../core/diagnostic/text.ts";
import { evaluatorForAnalysis, type LoadedPack } from "../core/evaluate/admit.ts";
import type { GraphRowResult } from "../core/graph/judge.ts";
import { PackCoverage } from "../core/graph/pack-coverage.ts";
import { ExplanationBudget } from "../core/matrix/brief.ts";
import type { ProbeResult } from "../core/matrix/coverage.ts";
import type { RowResult } from "../core/matrix/judge.ts";
import { type Summary, summarize } from "../core/matrix/run.ts";
import { type GraphFindings, gatedPart, graphFindings, packFindings } from "./analyze.ts";
import { analysedGraph, withGraphReach } from "./analyze-graphs.ts";
import { alwaysTrueFindings, valueSetChecker, wildcardFindings } from "./check-habits.ts";
import { type DocumentRef, documentsFault } from "./documents.ts";
import { type CheckFinding, errorOf, problemsOf, startOf, strayFindings } from "./finding.ts";
import { lintPacks } from "./lint.ts";
import { loadDeclaredPack, loadNodePacks, planDeclaredGraph, validatePackFrom } from "./load.ts";
import type { Declared, PinKind } from "./lock.ts";
import { verifyLock } from "./lock-report.ts";
import { type ProjectMembers, projectMembers } from "./members.ts";
import { CONFIG_NAME } from "./open.ts";
import type { Check } from "./pack-checks.ts";
import type { GraphEntry, PackEntry, Project } from "./project.ts";
import { scenarioPaths } from "./scenario-files.ts";
import { type GraphTest, type GraphTestOptions, testDeclaredGraphs } from "./test-graphs.ts";
import { testPack } from "./test-packs.ts";
import { validateDeclaredGraph } from "./validate-graphs.ts";
import { auditCheck, checkPack, type EntryLocator, entryLocator } from "./validate-packs.ts";
import { type Answer, answer, cancelled, type Workspace } from "./workspace.ts";

/** What the parts of one run share. */
export interface Checking {
  readonly project: Project;
  readonly failOn: readonly FindingKind[];
  readonly wholeGraphs?: boolean | undefined;
  readonly supportedExtensions: readonly string[];
  readonly omitPassedRows: boolean;
  readonly mostFailingRows: number | undefined;
  readonly explanations: ExplanationBudget;
  readonly locate: EntryLocator;
  readonly differingSets: ReturnType<typeof valueSetChecker>;
  /** The packs and graphs that a scenario of the governor has put to the test. */
  readonly inScenarios: readonly Declared[];
  readonly byGraphs: PackCoverage;
  /** Remarks for stderr, which any part may add to. */
  readonly notes: string[];
}

export interface Step {
  readonly name: "validation" | "pack-tests" | "graph-tests" | "govern-tests" | "lock" | "lint" | "analysis";
  readonly status: "passed" | "failed" | "skipped";
  readonly detail: string;
}

/** All that the steps found in one pack or graph. */
export interface Checked<Row> {
  readonly id: string;
  readonly path: string;
  readonly status: "passed" | "failed";
  readonly summary: Summary;
  readonly rows: readonly Row[];
  readonly coverage?: readonly ProbeResult[] | undefined;
  /** For a pack: the graphs whose rows run through it. What they expect of it counts in `coverage`. */
  readonly testedByGraphs?: readonly string[] | undefined;
  /** Left out if it could not be analysed. */
  readonly analysis?: Exactness | undefined;
  readonly findings: readonly CheckFinding[];
}

export interface CheckReport extends ProjectMembers {
  readonly status: "passed" | "failed";
  /** Rows, and findings by severity. */
  readonly summary: Summary & { readonly errors: number; readonly warnings: number; readonly notes: number };
  readonly steps: readonly Step[];
  /** Those that belong to no pack or graph. */
  readonly findings: readonly CheckFinding[];
  readonly packs: readonly Checked<RowResult>[];
  readonly graphs: readonly Checked<GraphRowResult>[];
}

/** Several steps read the same file, and a fault that they all meet is told once. */
export function concluded<Row>(
  { id, path }: Pick<Checked<Row>, "id" | "path">,
  found: Omit<Checked<Row>, "id" | "path" | "status">,
): Checked<Row> {
  const findings = distinctCauses(found.findings);
  const failed = found.summary.mismatched > 0 || findings.some(({ severity }) => severity === "error");
  return { id, path, status: failed ? "failed" : "passed", ...found, findings };
}

/** A join that does not carry what its two ends expect gives wrong decisions in silence, so it is always an error. */
const BROKEN_JOINS: readonly FindingKind[] = ["unread-edge", "impossible-value"];

function severityOf({ kind, severity }: AnalysisFinding, failOn: readonly FindingKind[]): CheckFinding["severity"] {
  if (failOn.includes(kind) || BROKEN_JOINS.includes(kind)) return "error";
  return kind === "gap" ? "warning" : severity;
}

/** The analysis of a pack or a graph, with each finding as grave as `check` takes it to be. */
export function gradeAnalysis(
  analysis: Omit<GraphFindings, "dispositions">,
  location: Location,
  failOn: readonly FindingKind[],
  wholeGraphs?: boolean,
): { readonly analysis: Exactness; readonly findings: readonly CheckFinding[] } {
  const { id, exact, reason } = analysis;
  // What a pack has alone is told of the pack, and not again of each node.
  const findings = analysis.findings.filter(({ alsoInPack }) => !alsoInPack);
  const told = failOn.includes("redundant-rule") ? findings : withoutEchoes(findings);
  const graded = told.map((finding): CheckFinding => {
    const isGated = wholeGraphs || finding.node === undefined;
    return { ...finding, severity: severityOf(finding, isGated ? failOn : []) };
  });
  if (exact) return { analysis: { exact }, findings: graded };
  const gated = !isExactFor(failOn, gatedPart(analysis, wholeGraphs));
  const doubt: CheckFinding = {
    kind: "not-exact",
    severity: gated ? "error" : "warning",
    message: `the analysis of ${quote(id)} is not exact: ${reason}`,
    hint: gated
      ? `it cannot prove that there is no ${listed([...new Set(failOn)], "or")}`
      : "there may be more to find",
    location,
  };
  return { analysis: { exact, ...(reason !== undefined && { reason }) }, findings: [doubt, ...graded] };
}

async function validation(entry: PackEntry, loaded: Result<LoadedPack>, checking: Checking): Promise<Problem[]> {
  const { project, locate, supportedExtensions } = checking;
  // The tests load the matrices and report what is wrong with them, so validation need not load them too.
  const checks = await checkPack(project, { ...entry, matrices: [] }, locate);
  const again =
    loaded.ok &&
    loaded.value.evaluator.ok &&
    supportedExtensions.length > 0 &&
    (await validatePackFrom(loaded.value.source, { supportedExtensions }));
  return checks.flatMap(({ name, problems = [] }): readonly Problem[] =>
    name === "document-validation" && again && again.ok ? again.value.diagnostics : problems,
  );
}

function isInScenario(kind: PinKind, { id }: PackEntry | GraphEntry, { inScenarios }: Checking): boolean {
  return inScenarios.some((document) => document.kind === kind && document.id === id);
}

function untestedPack({ id, path }: PackEntry, { project }: Checking): CheckFinding {
  const hint = project.config
    ? "write a matrix, and name it as `matrix` in the pack's entry in the configuration"
    : `write its rows in matrices/${id}.matrix.json, or in a spreadsheet, matrices/${id}.matrix.csv`;
  return errorOf("untested", { message: `the pack ${quote(id)} has no tests`, hint }, startOf(project, path));
}

/** `lint` is what the producer lint found in this pack. */
async function checkOnePack(
  entry: PackEntry,
  lint: readonly CheckFinding[],
  checking: Checking,
): Promise<Checked<RowResult>> {
  const { project, omitPassedRows, mostFailingRows, explanations, notes } = checking;
  const tested = await testPack(project, entry, { omitPassedRows, mostFailingRows, explanations });
  const run = tested.ok ? tested.value : undefined;
  notes.push(...(run?.notes ?? []));
  const { summary = summarize([]), rows = [], coverage: own } = run?.result ?? {};
  const coverage = checking.byGraphs.addedTo(entry.id, own);
  const graphIds = checking.byGraphs.graphsTesting(entry.id);
  const isTested = entry.matrices.length > 0 || graphIds.length > 0 || isInScenario("pack", entry, checking);
  const problems = tested.ok ? (tested.value.result.problems ?? []) : problemsOf(tested.refusal);
  const loaded = run?.loaded ? ok(run.loaded) : await loadDeclaredPack(project, entry);
  const evaluator = loaded.ok ? loaded.value.evaluator : loaded;
  const invalid = [
    ...(await validation(entry, loaded, checking)),
    // A valid pack may be of a version that cannot be evaluated.
    ...(loaded.ok && !evaluator.ok ? problemsOf(evaluator.refusal) : []),
    ...(loaded.ok ? problems : []),
  ];
  const start = startOf(project, entry.path);
  const known = evaluator.ok && evaluator.value.pack.facts ? run?.matrices.flatMap((matrix) => matrix.rows) : undefined;
  const analysis = loaded.ok && evaluatorForAnalysis(loaded.value).ok && packFindings(entry, loaded, known);
  const reached = analysis && { ...analysis, findings: await withGraphReach(project, entry.id, analysis.findings) };
  const analysed = reached ? gradeAnalysis(reached, start, checking.failOn) : undefined;
  const findings = [
    ...invalid.map((problem) => errorOf("invalid", problem, start)),
    ...(isTested ? [] : [untestedPack(entry, checking)]),
    ...(loaded.ok && loaded.value.document ? lint : []),
    ...(loaded.ok
      ? [
          ...wildcardFindings(loaded.value),
          ...alwaysTrueFindings(loaded.value),
          ...checking.differingSets(entry.id, loaded.value),
        ]
      : []),
    ...(analysed?.findings ?? []),
  ];
  const proven = evaluator.ok && coverage ? markUnreachable(evaluator.value.pack, coverage).coverage : coverage;
  const testedByGraphs = graphIds.length > 0 ? graphIds : undefined;
  return concluded(entry, { summary, rows, testedByGraphs, coverage: proven, analysis: analysed?.analysis, findings });
}

function untestedGraph({ id, path }: GraphEntry, { project }: Checking): CheckFinding {
  const hint = project.config
    ? "write its rows, and name them as `rows` in the graph's entry in the configuration"
    : `write its rows in matrices/${id}.rows.json, or in a spreadsheet, matrices/${id}.rows.csv`;
  const message = `the graph ${quote(id)} has no tests`;
  return { kind: "untested", severity: "warning", message, hint, location: startOf(project, path) };
}

async function checkOneGraph(
  entry: GraphEntry,
  { summary, rows = [], coverage, problems = [] }: GraphTest,
  checking: Checking,
): Promise<Checked<GraphRowResult>> {
  const { project, failOn } = checking;
  const start = startOf(project, entry.path);
  const plan = planDeclaredGraph(project, entry);
  const load = plan.ok ? await loadNodePacks(project, plan.value.graph) : undefined;
  const broken = (plan.ok ? [...new Set(plan.value.steps.map(({ pack }) => pack))] : []).filter((id) => {
    const loaded = load?.(id);
    return !(loaded?.ok && loaded.value.evaluator.ok);
  });
  const invalid = [
    ...(await validateDeclaredGraph(project, entry)).diagnostics.filter(
      ({ code }) => code !== "JPS-GRAPH-NODE-PACK-READ",
    ),
    // Once rows have run, their problems are those of the packs, which are reported there.
    ...(plan.ok && summary.total === 0 ? problems : []),
    ...broken.map((id) => ({ message: `the graph ${quote(entry.id)} cannot run until the pack ${quote(id)} does` })),
  ];
  const sound = plan.ok && broken.length === 0;
  const analysed = sound
    ? gradeAnalysis(await graphFindings(project, entry), start, failOn, checking.wholeGraphs)
    : undefined;
  const findings = [
    ...invalid.map((problem) => errorOf("invalid", problem, start)),
    ...(entry.rows === undefined && !isInScenario("graph", entry, checking) ? [untestedGraph(entry, checking)] : []),
    ...(analysed?.findings ?? []),
  ];
  const whole = sound ? await analysedGraph(project, entry) : undefined;
  const proven = whole?.ok && coverage ? markUnreachableIn(whole.value.graph, coverage).coverage : coverage;
  return concluded(entry, { summary, rows, coverage: proven, analysis: analysed?.analysis, findings });
}

export interface StepResult {
  readonly step: Step;
  /** Those that belong to no pack. */
  readonly findings: readonly CheckFinding[];
  readonly byPack?: ReadonlyMap<string, readonly CheckFinding[]>;
}

function configStart({ config }: Project): CheckFinding["location"] {
  return config && { file: config.name, line: 1, column: 1 };
}

function stepOf(name: Step["name"], faults: number, passed: string): Step {
  return { name, status: faults > 0 ? "failed" : "passed", detail: faults > 0 ? count(faults, "error") : passed };
}

/** What is wrong with the project as a whole. */
function layoutFindings(project: Project): CheckFinding[] {
  const { audit, packs, config } = project;
  const hint = config ? `declare one in ${CONFIG_NAME}` : "add packs/<id>.pack.json, or run `jpack init`";
  const empty = errorOf("untested", { message: "the project has no pack to check", hint }, configStart(project));
  return [
    ...strayFindings(project),
    ...(packs.length === 0 ? [empty] : []),
    ...((audit && auditCheck(project, audit.dir).problems) ?? []).map((problem) => errorOf("invalid", problem)),
  ];
}

function lockStep(project: Project): StepResult {
  const lock = verifyLock(project);
  if (!lock && !project.requireReviewed) {
    return { step: { name: "lock", status: "skipped", detail: "there is no lock" }, findings: [] };
  }
  const hint = "review the change, then run `jpack packs lock`";
  const absent = { message: "the project has `requireReviewed` and no lock, so it can decide nothing", hint };
  const drifts = lock?.ok ? lock.value.findings : [];
  const findings = [
    ...(lock ? [] : [errorOf("lock-drift", absent, configStart(project))]),
    ...(lock?.ok === false ? problemsOf(lock.refusal) : []).map((problem) =>
      errorOf("lock-drift", problem, configStart(project)),
    ),
    ...drifts.map(({ name, kind, path, detail, hint: own = hint }) => {
      const present = kind && path !== undefined && name !== "locked-but-undeclared" && name !== "document-missing";
      return errorOf(
        "lock-drift",
        { message: detail, hint: own },
        present ? startOf(project, path) : configStart(project),
      );
    }),
  ];
  return { step: stepOf("lock", findings.length, "no drift"), findings };
}

async function lintStep(
  input: Pick<CheckProjectOptions, "producers">,
  project: Project,
  workspace: Workspace,
): Promise<StepResult> {
  if (!input.producers)
    return { step: { name: "lint", status: "skipped", detail: "no producers given" }, findings: [] };
  const linted = await lintPacks({ ...input, id: undefined }, workspace);
  if (!linted.ok) {
    const findings = problemsOf(linted.refusal).map((problem) => errorOf("lint", problem));
    return { step: stepOf("lint", findings.length, ""), findings };
  }
  const { status, checks = [], packs } = linted.value.report;
  const errorsOf = (failed: readonly Check[], path?: string): CheckFinding[] =>
    failed
      .flatMap(({ problems = [] }) => problems)
      .map((problem) => errorOf("lint", problem, path === undefined ? undefined : startOf(project, path)));
  const byPack = new Map(packs.map((pack) => [pack.id, errorsOf(pack.checks, pack.path)]));
  const findings = errorsOf(checks);
  const step = stepOf("lint", findings.length + [...byPack.values()].flat().length, "everything has a producer");
  return { step: status === "skipped" ? { ...step, status, detail: "nothing to lint" } : step, findings, byPack };
}

type Entries = readonly Checked<unknown>[];

const ANALYSIS_KINDS: readonly string[] = [...FINDING_KINDS, "not-exact"];

function counted(amount: number, noun: string): string[] {
  return amount > 0 ? [count(amount, noun)] : [];
}

function validationStep(packs: Entries, graphs: Entries, findings: readonly CheckFinding[]): Step {
  const errors = findings.filter(({ kind }) => kind === "invalid" || kind === "stray-file").length;
  const detail =
    errors > 0 ? count(errors, "error") : listed([count(packs.length, "pack"), ...counted(graphs.length, "graph")]);
  return { name: "validation", status: errors > 0 ? "failed" : "passed", detail };
}

function testStep(noun: "pack" | "graph", entries: Entries): Step {
  const name = `${noun}-tests` as const;
  if (entries.length === 0)
    return { name, status: noun === "pack" ? "failed" : "skipped", detail: `there is no ${noun}` };
  const { total, mismatched } = summarize(entries.map(({ summary }) => summary));
  const idle = entries.filter(({ summary }) => summary.total === 0);
  const rows = mismatched > 0 ? `${mismatched} of ${count(total, "row")} failed` : count(total, "row");
  const untested = idle.filter(({ findings }) =>
    findings.some(({ kind }) => kind === "untested" || kind === "invalid"),
  );
  const inGraphs = idle.filter(({ testedByGraphs }) => testedByGraphs).length;
  const elsewhere = counted(inGraphs, noun).map((packs) => `${packs} tested only by graphs`);
  const detail = [rows, ...elsewhere, ...counted(untested.length, `untested ${noun}`)].join(", ");
  const faulty = idle.some(({ findings }) =>
    findings.some(({ kind, severity }) => severity === "error" && (kind === "untested" || kind === "invalid")),
  );
  return { name, status: mismatched > 0 || faulty ? "failed" : total + inGraphs > 0 ? "passed" : "skipped", detail };
}

function analysisStep(entries: Entries, findings: readonly CheckFinding[]): Step {
  const left = entries.filter(({ analysis }) => !analysis).length;
  if (left === entries.length)
    return { name: "analysis", status: "skipped", detail: "there is nothing valid to analyse" };
  const { errors, warnings, notes } = severities(findings.filter(({ kind }) => ANALYSIS_KINDS.includes(kind)));
  const found = [...counted(errors, "error"), ...counted(warnings, "warning"), ...counted(notes, "note")];
  const gaps = counted(left, "invalid file").map((files) => `${files} left out`);
  const clean = left > 0 ? "nothing found" : "proven: no conflict, gap or dead rule";
  const detail = [...(found.length > 0 ? found : [clean]), ...gaps].join(", ");
  return { name: "analysis", status: errors > 0 ? "failed" : "passed", detail };
}

export interface ScenarioStep extends StepResult {
  readonly tested: readonly Declared[];
  readonly notes: readonly string[];
}

export interface CheckProjectOptions {
  /** Runs the governor's scenarios. It is called only if the project has some. */
  readonly scenarioStep: (project: Project) => Promise<ScenarioStep>;
  readonly failOn: readonly FindingKind[];
  readonly wholeGraphs?: boolean | undefined;
  readonly producers: DocumentRef | undefined;
  readonly supportedExtensions: readonly string[];
}

export async function checkProject(
  input: CheckProjectOptions,
  workspace: Workspace,
): Promise<Result<Answer<CheckReport>>> {
  const opened = documentsFault([input.producers]) ?? workspace.project();
  if (!opened.ok) return opened;
  const project = opened.value;
  const { omitPassedRows, mostFailingRows } = workspace;
  const scenarioFiles = scenarioPaths(project.folder);
  const scenarios = scenarioFiles.ok && scenarioFiles.value.length > 0 ? await input.scenarioStep(project) : undefined;
  const checking: Checking = {
    ...input,
    project,
    omitPassedRows,
    mostFailingRows,
    explanations: new ExplanationBudget(),
    locate: entryLocator(project),
    differingSets: valueSetChecker(),
    byGraphs: new PackCoverage(),
    inScenarios: scenarios?.tested ?? [],
    notes: [...(scenarios?.notes ?? [])],
  };
  const [lock, lint] = [lockStep(project), await lintStep(input, project, workspace)];

  // The graphs' rows run first, since they also test packs. Progress only ever rises, and they are its first step.
  const before = Math.min(project.graphs.length, 1);
  const total = before + project.packs.length;
  const runs = project.graphs.map((entry) => ({ entry, select: undefined }));
  const options: GraphTestOptions = {
    supportedExtensions: input.supportedExtensions,
    onRun: (plan, row, nodes) => checking.byGraphs.add(plan, row, nodes),
    note: (notes) => checking.notes.push(...notes),
  };
  const tested = await testDeclaredGraphs(project, runs, options, {
    ...workspace,
    proceed: (_done, _rows, label) => workspace.proceed(0, total, label),
  });
  if (!tested.ok) return tested;
  const packs: Checked<RowResult>[] = [];
  for (const entry of project.packs) {
    if (!(await workspace.proceed(before + packs.length, total, entry.id))) return cancelled();
    packs.push(await checkOnePack(entry, lint.byPack?.get(entry.id) ?? [], checking));
  }
  const graphs: Checked<GraphRowResult>[] = [];
  for (const [index, entry] of project.graphs.entries()) {
    const test = tested.value[index];
    if (test) graphs.push(await checkOneGraph(entry, test, checking));
  }

  const entries = [...packs, ...graphs];
  const findings = [...layoutFindings(project), ...(scenarios?.findings ?? []), ...lock.findings, ...lint.findings];
  const all = [...findings, ...entries.flatMap((entry) => entry.findings)];
  const summary = { ...summarize(entries.map((entry) => entry.summary)), ...severities(all) };
  const passed = summary.errors + summary.mismatched === 0;
  const steps = [
    validationStep(packs, graphs, all),
    testStep("pack", packs),
    testStep("graph", graphs),
    ...(scenarios ? [scenarios.step] : []),
    lock.step,
    lint.step,
    analysisStep(entries, all),
  ];
  const status = passed ? "passed" : "failed";
  const report: CheckReport = { status, ...projectMembers(project), summary, steps, findings, packs, graphs };
  return answer(report, passed ? EXIT.ok : EXIT.failed, { notes: checking.notes, subjects: () => project });
}
