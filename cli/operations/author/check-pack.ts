import { markUnreachable } from "../../core/analysis/gates.ts";
import { ok, type Result } from "../../core/diagnostic/result.ts";
import { quote } from "../../core/diagnostic/text.ts";
import type { LoadedPack } from "../../core/evaluate/admit.ts";
import type { RowResult } from "../../core/matrix/judge.ts";
import { summarize } from "../../core/matrix/run.ts";
import { validatePack } from "../../core/pack/validate.ts";
import { loadDeclaredPack } from "../../workspace/load.ts";
import type { PackEntry } from "../../workspace/project.ts";
import { packFindings } from "../analysis/project-findings.ts";
import { testPack } from "../packs/test-one.ts";
import { checkPack } from "../packs/validate-pack.ts";
import { type Problem, problemsOf } from "../problems.ts";
import { gradeAnalysis } from "./check-analysis.ts";
import { type Checked, type Checking, concluded } from "./check-report.ts";
import { type CheckFinding, errorOf, startOf } from "./finding.ts";

async function validation(entry: PackEntry, loaded: Result<LoadedPack>, checking: Checking): Promise<Problem[]> {
  const { project, locate, supportedExtensions } = checking;
  // The tests load the matrices and report what is wrong with them, so validation need not load them too.
  const checks = await checkPack(project, { ...entry, matrices: [] }, locate);
  const again =
    loaded.ok && supportedExtensions.length > 0 && validatePack(loaded.value.source, { supportedExtensions });
  return checks.flatMap(({ name, problems = [] }) =>
    name === "document-validation" && again && again.ok ? again.value.diagnostics : problems,
  );
}

function untested({ id, path }: PackEntry, { project }: Checking): CheckFinding {
  const hint = project.config
    ? "write a matrix, and name it as `matrix` in the pack's entry in the configuration"
    : `write its rows in matrices/${id}.matrix.json, or in a spreadsheet, matrices/${id}.matrix.csv`;
  return errorOf("untested", { message: `the pack ${quote(id)} has no tests`, hint }, startOf(project, path));
}

/** `lint` is what the producer lint found in this pack. */
export async function checkOnePack(
  entry: PackEntry,
  lint: readonly CheckFinding[],
  checking: Checking,
): Promise<Checked<RowResult>> {
  const { project, omitPassedRows, notes } = checking;
  const tested = await testPack(project, entry, { omitPassedRows });
  const run = tested.ok ? tested.value : undefined;
  notes.push(...(run?.notes ?? []));
  const { summary = summarize([]), rows = [], coverage } = run?.result ?? {};
  const problems = tested.ok ? (tested.value.result.problems ?? []) : problemsOf(tested.refusal);
  const loaded = run?.loaded ? ok(run.loaded) : loadDeclaredPack(project, entry);
  const evaluator = loaded.ok ? loaded.value.evaluator : loaded;
  const invalid = [
    ...(await validation(entry, loaded, checking)),
    // A valid pack may be of a version that cannot be evaluated.
    ...(loaded.ok && !evaluator.ok ? problemsOf(evaluator.refusal) : []),
    ...(loaded.ok ? problems : []),
  ];
  const start = startOf(project, entry.path);
  const analysed = evaluator.ok ? gradeAnalysis(packFindings(entry, loaded), start, checking.failOn) : undefined;
  const findings = [
    ...invalid.map((problem) => errorOf("invalid", problem, start)),
    ...(entry.matrices.length === 0 ? [untested(entry, checking)] : []),
    ...(loaded.ok && loaded.value.document ? lint : []),
    ...(analysed?.findings ?? []),
  ];
  const proven = evaluator.ok && coverage ? markUnreachable(evaluator.value.pack, coverage).coverage : coverage;
  return concluded(entry, { summary, rows, coverage: proven, analysis: analysed?.analysis, findings });
}
