import { existsSync } from "node:fs";
import { dirname, join, posix, resolve } from "node:path";
import type { RefusalCode } from "../core/diagnostic/codes.ts";
import { ok, type Result, recode } from "../core/diagnostic/result.ts";
import { cleanPath, withinFolder } from "../host/confine.ts";
import type { Folder } from "../host/files.ts";
import type { Permit } from "../host/permit.ts";
import { makeFolder } from "../host/write-file.ts";
import { type WritableTrail, writable } from "./append.ts";
import { attemptWrite } from "./fault.ts";
import type { TrailFile } from "./trail-file.ts";

const TRAIL_NAME = "evaluations.jsonl";

function within<T>(
  folder: Folder,
  dir: string,
  code: RefusalCode,
  use: (file: TrailFile) => Result<T>,
  create?: typeof makeFolder,
): Result<T> {
  const path = cleanPath(dir) === undefined ? `${dir}/${TRAIL_NAME}` : posix.join(dir, TRAIL_NAME);
  const name = folder.display(path);
  const reached = withinFolder(folder.root, path, (systemPath) => ok(use({ path: systemPath, name })), create);
  return reached.ok ? reached.value : recode(reached, code);
}

/** Calls `use` with the trail in the audit folder `dir`, which must lie inside the project. */
export function withProjectTrail<T>(folder: Folder, dir: string, use: (file: TrailFile) => Result<T>): Result<T> {
  return within(folder, dir, "AUDIT-READ", use);
}

/** Calls `use` with the trail. The path that it is given is good only during the call. */
export type TrailPlace = <T>(use: (file: WritableTrail) => Result<T>) => Result<T>;

/** The same for a writer. Missing folders are made, for their owner alone. */
export function projectTrail(permit: Permit<"audit">, folder: Folder, dir: string): TrailPlace {
  return (use) => {
    permit.demand("audit");
    return within(folder, dir, "AUDIT-WRITE", (file) => use(writable(file, permit, "audit")), makeFolder);
  };
}

/** The trail in a folder that the operator named, which may lie anywhere. */
export function trailIn(cwd: string, dir: string): TrailFile {
  return { path: resolve(cwd, dir, TRAIL_NAME), name: join(dir, TRAIL_NAME) };
}

/** The same for a writer. */
export function outsideTrail(permit: Permit<"audit">, cwd: string, dir: string): TrailPlace {
  const file = writable(trailIn(cwd, dir), permit, "audit");
  return (use) => {
    const made = attemptWrite(file.name, () => makeFolders(resolve(cwd, dir)));
    return made.ok ? use(file) : made;
  };
}

function makeFolders(path: string): void {
  if (existsSync(path) || dirname(path) === path) return;
  makeFolders(dirname(path));
  makeFolder(path);
}
