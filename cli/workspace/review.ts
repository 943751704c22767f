import { EXIT, type Failure, ok, type Result, refuse } from "../core/diagnostic/result.ts";
import { quotePath } from "../core/diagnostic/text.ts";
import type { Source } from "../core/json/source.ts";
import {
  configDrift,
  type Drift,
  documentDrift,
  hasLock,
  LOCK_VERSION,
  type Lock,
  type PinKind,
  readLock,
} from "./lock.ts";
import type { Project } from "./project.ts";

interface Entry {
  readonly id: string;
  readonly path: string;
}

/** What is about to decide. `entry` is absent for a draft: a document that the project does not declare. */
export interface Subject {
  readonly kind: PinKind;
  readonly entry: Entry | undefined;
  readonly source: Source;
}

/** For the payload and the record. Both are absent where there is no lock. */
export interface ReviewMembers {
  readonly reviewed?: boolean | undefined;
  readonly reviewedSet?:
    | { readonly lockDigest: string; readonly lockVersion: string; readonly configDigest: string }
    | undefined;
}

export interface Review {
  readonly members: ReviewMembers;
  /** Checks the pack of a graph's node, by the very bytes that will be evaluated. */
  readonly checkPack: (entry: Entry, source: Source) => Failure | undefined;
}

export const UNCHECKED: Review = { members: {}, checkPack: () => undefined };

function driftFault([drift]: readonly Drift[]): Failure | undefined {
  const hint = "review the change and run `jpack packs lock`, or try it as a rehearsal";
  return drift && refuse("LOCK-VERIFY", EXIT.failed, drift.detail, { hint: drift.hint ?? hint });
}

function reviewRequired({ configPath }: Project, { kind, entry }: Subject): Failure {
  const [cause, remedy] = entry
    ? ["the project has no lock", "review the project and run `jpack packs lock`"]
    : [`this ${kind} was not chosen from the project`, `name the ${kind} by its id`];
  const message = `${quotePath(configPath)} sets requireReviewed, and ${cause}`;
  return refuse("LOCK-REVIEW-REQUIRED", EXIT.failed, message, { hint: `${remedy}, or decide as a rehearsal` });
}

function against(lock: Lock, members: ReviewMembers): Review {
  return {
    members,
    checkPack: (entry, source) => driftFault(documentDrift(lock, { ...entry, kind: "pack" }, ok(source))),
  };
}

/** Holds a real decision to the project's lock, if it has one. */
export function reviewOf(project: Project, subject: Subject): Result<Review> {
  const { kind, entry, source } = subject;
  if (!entry && project.requireReviewed) return reviewRequired(project, subject);
  if (!entry && kind === "pack")
    return ok(hasLock(project) ? { ...UNCHECKED, members: { reviewed: false } } : UNCHECKED);
  const read = readLock(project);
  if (!read.ok) return read;
  const lock = read.value;
  if (!lock || !project.config) return project.requireReviewed ? reviewRequired(project, subject) : ok(UNCHECKED);
  if (!entry) return ok(against(lock, { reviewed: false }));
  const drifts = [...configDrift(lock, project.config), ...documentDrift(lock, { ...entry, kind }, ok(source))];
  const reviewedSet = { lockDigest: lock.digest, lockVersion: LOCK_VERSION, configDigest: lock.configDigest };
  return driftFault(drifts) ?? ok(against(lock, { reviewed: true, reviewedSet }));
}
