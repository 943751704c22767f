import { EXIT, ok, type Result, refuse } from "../../core/diagnostic/result.ts";
import { quotePath } from "../../core/diagnostic/text.ts";
import { compareWithLock, LOCK_VERSION, type LockComparison, lockPlaceOf, readLock } from "../../workspace/lock.ts";
import { openProject } from "../../workspace/open.ts";
import type { Project } from "../../workspace/project.ts";
import { configField } from "../common-fields.ts";
import { KIND } from "../envelope.ts";
import { answer, defineOperation } from "../operation.ts";

export interface LockReport extends LockComparison {
  readonly status: "valid" | "invalid";
  readonly kind: typeof KIND;
  readonly configPath: string;
  readonly lockPath: string;
  readonly lockVersion: string;
  readonly checks: readonly { name: "config-drift"; status: "passed" | "failed"; detail?: string | undefined }[];
}

/** Undefined if the project has no lock. */
export function verifyLock(project: Project): Result<LockReport> | undefined {
  const place = lockPlaceOf(project);
  const lock = readLock(project);
  if (!lock.ok) return lock;
  if (!place.ok || lock.value === undefined) return undefined;
  const { summary, staleEntries, findings } = compareWithLock(project, lock.value);
  const drift = findings.find(({ name }) => name === "config-drift");
  return ok({
    status: findings.length > 0 ? "invalid" : "valid",
    kind: KIND,
    configPath: project.configPath,
    lockPath: place.value.path,
    lockVersion: LOCK_VERSION,
    summary,
    staleEntries,
    checks: [{ name: "config-drift", status: drift ? "failed" : "passed", detail: drift?.detail }],
    findings,
  });
}

export const operation = defineOperation({
  summary: "Check that the configuration, packs and graphs are the ones in the lock.",
  example: "jpack packs verify",
  input: { config: configField },
  run({ config }, context) {
    const project = openProject(context, config);
    if (!project.ok) return project;
    const place = lockPlaceOf(project.value);
    if (!place.ok) return place;
    const hint = "review the project, then run `jpack packs lock`";
    const report =
      verifyLock(project.value) ??
      refuse("LOCK-ABSENT", EXIT.io, `there is no lock at ${quotePath(place.value.path)}`, { hint });
    return report.ok ? answer(report.value, report.value.status === "valid" ? EXIT.ok : EXIT.failed) : report;
  },
});
