import { lstatSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { EXIT, type Failure, ok, type Result, recode, refuse } from "../diagnostic/result.ts";
import { describeSize, quotePath } from "../diagnostic/text.ts";
import { byteLength } from "../json/source.ts";
import { stringify } from "../json/stringify.ts";
import { cleanPath, withinFolder } from "./confine.ts";
import { digestOf } from "./digest.ts";
import { LOCK_BYTES, LOCK_VERSION, type LockPlace, type Pin, type PinKind } from "./lock.ts";
import { type Declared, declaredDocuments, readDeclared } from "./lock-drift.ts";
import type { Permit } from "./permit.ts";
import type { Project } from "./project.ts";
import { declaredPaths } from "./project.ts";
import { replaceFile } from "./replace-file.ts";
import { describeSystemError } from "./system-error.ts";

export type LockEntry = Declared & Pin;

/** Whether `path` is the lock or passes through it, in any case and through linked folders. */
function meetsLock({ folder: { root } }: Project, { name }: LockPlace, path: string): boolean {
  const parts = cleanPath(path)?.split("/") ?? [];
  return parts.some((part, index) => {
    if (part.toLowerCase() !== name.toLowerCase()) return false;
    const inRoot = withinFolder(root, parts.slice(0, index + 1).join("/"), (systemPath) => {
      const [here, top] = [statSync(dirname(systemPath), { bigint: true }), statSync(root, { bigint: true })];
      return ok(here.dev === top.dev && here.ino === top.ino);
    });
    return inRoot.ok && inRoot.value;
  });
}

function placeFault(project: Project, place: LockPlace): Failure | undefined {
  const taken = [...declaredPaths(project), project.audit?.dir].find(
    (path) => path !== undefined && meetsLock(project, place, path),
  );
  if (taken === undefined) return undefined;
  const message = `the lock ${quotePath(place.path)} would land on ${quotePath(taken)}, which the project declares`;
  return refuse("LOCK-PATH", EXIT.failed, message, { hint: "declare it under another name" });
}

function lockText({ config }: LockPlace, entries: readonly LockEntry[]): string {
  const pins = (wanted: PinKind): Record<string, Pin> =>
    Object.fromEntries(
      entries.filter(({ kind }) => kind === wanted).map(({ id, path, digest }) => [id, { path, digest }]),
    );
  const graphs = entries.some(({ kind }) => kind === "graph") ? pins("graph") : undefined;
  const lock = { lockVersion: LOCK_VERSION, config: { digest: digestOf(config.bytes) }, packs: pins("pack"), graphs };
  return `${stringify(lock, { indent: true })}\n`;
}

function obstacle(target: string): string | undefined {
  const stats = lstatSync(target, { throwIfNoEntry: false });
  if (stats === undefined) return undefined;
  if (stats.isSymbolicLink()) return "it is a symbolic link";
  if (!stats.isFile()) return "it is not a regular file";
  return stats.nlink > 1 ? "it has more than one hard link" : undefined;
}

/** Pins the declared documents as they are now. They are hashed, not validated. */
export function writeLock(permit: Permit<"lock">, project: Project, place: LockPlace): Result<LockEntry[]> {
  permit.demand("lock");
  const fault = placeFault(project, place);
  if (fault) return fault;
  const entries: LockEntry[] = [];
  for (const declared of declaredDocuments(project)) {
    const source = readDeclared(project, declared);
    if (!source.ok) return recode(source, "LOCK-READ");
    entries.push({ ...declared, digest: digestOf(source.value.bytes) });
  }
  const text = lockText(place, entries);
  if (byteLength(text) > LOCK_BYTES) {
    return refuse("RESOURCE-LOCK-BYTE-LIMIT", EXIT.io, `the lock would be larger than ${describeSize(LOCK_BYTES)}`);
  }
  const unwritable = (cause: string): Failure =>
    refuse("LOCK-WRITE", EXIT.io, `cannot write ${quotePath(place.path)}: ${cause}`);
  try {
    const target = join(project.folder.root, place.name);
    const cause = obstacle(target);
    if (cause) return unwritable(cause);
    replaceFile(target, text);
    return ok(entries);
  } catch (error) {
    return unwritable(describeSystemError(error));
  }
}
