import { EXIT, ok, type Result, recode, refuse } from "../core/diagnostic/result.ts";
import { quotePath } from "../core/diagnostic/text.ts";
import { digestOf } from "../host/digest.ts";
import { readNamedFile } from "./documents.ts";
import {
  compareWithLock,
  configDrift,
  type Declared,
  type Drift,
  declaredDocuments,
  documentDrift,
  LOCK_BYTES,
  LOCK_VERSION,
  type LockComparison,
  type LockEntry,
  lockPlaceOf,
  mostBytesOf,
  type Pin,
  type PinKind,
  parseLock,
  readLock,
  undeclaredDrift,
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

export interface CoverageReport {
  readonly status: "valid" | "invalid";
  readonly kind: typeof KIND;
  readonly lockPath: string;
  readonly lockDigest: string;
  readonly lockVersion: string;
  /** That of the configuration which the lock pins. */
  readonly configDigest: string;
  readonly configPath: string | undefined;
  readonly documentKind: PinKind;
  readonly id: string;
  readonly path: string;
  readonly digest: string;
  readonly entry: Pin | undefined;
  readonly findings: readonly Drift[];
}

/** Whether a lock pins the bytes of a file, wherever that lies. A project is opened only if the call names one. */
export function lockCoverage(workspace: Workspace, lockPath: string, given: Declared): Result<Answer<CoverageReport>> {
  const { kind, id, path } = given;
  const lockFile = readNamedFile(workspace, lockPath, LOCK_BYTES, "a lock");
  if (!lockFile.ok) return lockFile.refusal.exit === EXIT.io ? recode(lockFile, "LOCK-READ") : lockFile;
  const lock = parseLock(lockFile.value);
  if (!lock.ok) return lock;
  const source = readNamedFile(workspace, path, mostBytesOf(kind), `the ${kind}`);
  if (!source.ok) return source;
  const project = workspace.namesConfig ? workspace.project() : ok(undefined);
  if (!project.ok) return project;

  const entry = lock.value.pins[kind].get(id);
  const declared = project.value && declaredDocuments(project.value).find((one) => one.kind === kind && one.id === id);
  const pinned = { ...given, path: entry?.path ?? path };
  const findings = [
    ...(project.value?.config ? configDrift(lock.value, project.value.config) : []),
    ...documentDrift(lock.value, declared ?? pinned, source),
    ...(project.value && entry && !declared ? [undeclaredDrift(pinned)] : []),
  ];
  const report: CoverageReport = {
    status: findings.length > 0 ? "invalid" : "valid",
    kind: KIND,
    lockPath,
    lockDigest: lock.value.digest,
    lockVersion: LOCK_VERSION,
    configDigest: lock.value.configDigest,
    configPath: project.value?.configPath,
    documentKind: kind,
    id,
    path,
    digest: digestOf(source.value.bytes),
    entry,
    findings,
  };
  return answer(report, findings.length > 0 ? EXIT.failed : EXIT.ok);
}
