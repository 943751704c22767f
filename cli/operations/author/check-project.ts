import { count } from "../../core/diagnostic/text.ts";
import { CONFIG_NAME } from "../../workspace/open.ts";
import type { Project } from "../../workspace/project.ts";
import type { DocumentRef } from "../field.ts";
import type { Context } from "../operation.ts";
import type { Check } from "../packs/checks.ts";
import { operation as lint } from "../packs/lint.ts";
import { auditCheck } from "../packs/validate.ts";
import { problemsOf } from "../problems.ts";
import { verifyLock } from "../records/verify-lock.ts";
import type { Step } from "./check-report.ts";
import { type CheckFinding, errorOf, startOf, strayFindings } from "./finding.ts";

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
export function layoutFindings(project: Project): CheckFinding[] {
  const { audit, packs, config } = project;
  const hint = config ? `declare one in ${CONFIG_NAME}` : "add packs/<id>.pack.json, or run `jpack init`";
  const empty = errorOf("untested", { message: "the project has no pack to check", hint }, configStart(project));
  return [
    ...strayFindings(project),
    ...(packs.length === 0 ? [empty] : []),
    ...((audit && auditCheck(project, audit.dir).problems) ?? []).map((problem) => errorOf("invalid", problem)),
  ];
}

export function lockStep(project: Project): StepResult {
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
    ...drifts.map(({ name, kind, path, detail }) => {
      const present = kind && path !== undefined && name !== "locked-but-undeclared" && name !== "document-missing";
      return errorOf("lock-drift", { message: detail, hint }, present ? startOf(project, path) : configStart(project));
    }),
  ];
  return { step: stepOf("lock", findings.length, "no drift"), findings };
}

export async function lintStep(
  input: { readonly producers: DocumentRef | undefined; readonly config: string | undefined },
  project: Project,
  context: Context,
): Promise<StepResult> {
  if (!input.producers)
    return { step: { name: "lint", status: "skipped", detail: "no producers given" }, findings: [] };
  const linted = await lint.run({ ...input, id: undefined }, context);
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
