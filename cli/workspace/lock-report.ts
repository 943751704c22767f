import { EXIT, ok, type Result, refuse } from "../core/diagnostic/result.ts";
import { quotePath } from "../core/diagnostic/text.ts";
import { digestOf } from "../host/digest.ts";
import {
  compareWithLock,
  LOCK_VERSION,
  type LockComparison,
  type LockEntry,
  lockPlaceOf,
  readLock,
  writeLock,
} from "./lock.ts";
import { KIND } from "./members.ts";
import type { Project } from "./project.ts";
import { type Answer, answer, type Workspace } from "./workspace.ts";

export interface LockWritten {
  readonly status: "valid";
  readonly kind: typeof KIND;
  readonly configPath: string;
  readonly lockPath: string;
  readonly lockVersion: string;
  readonly configDigest: string;
  readonly summary: LockComparison["summary"];
  readonly entries: readonly LockEntry[];
  readonly writtenTo: string;
}

export function lockProject(workspace: Workspace<"lock">): Result<Answer<LockWritten>> {
  const project = workspace.project();
  if (!project.ok) return project;
  const place = lockPlaceOf(project.value);
  if (!place.ok) return place;
  const entries = writeLock(workspace.permit, project.value, place.value);
  if (!entries.ok) return entries;
  const total = entries.value.length;
  return answer({
    status: "valid",
    kind: KIND,
    configPath: project.value.configPath,
    lockPath: place.value.path,
    lockVersion: LOCK_VERSION,
    configDigest: digestOf(place.value.config.bytes),
    summary: { total, passed: total, failed: 0 },
    entries: entries.value,
    writtenTo: place.value.path,
  });
}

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

export function verifyProjectLock(workspace: Workspace): Result<Answer<LockReport>> {
  const project = workspace.project();
  if (!project.ok) return project;
  const place = lockPlaceOf(project.value);
  if (!place.ok) return place;
  const hint = "review the project, then run `jpack packs lock`";
  const report =
    verifyLock(project.value) ??
    refuse("LOCK-ABSENT", EXIT.io, `there is no lock at ${quotePath(place.value.path)}`, { hint });
  return report.ok ? answer(report.value, report.value.status === "valid" ? EXIT.ok : EXIT.failed) : report;
}
