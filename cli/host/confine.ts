import { closeSync, constants, existsSync, lstatSync, openSync, readlinkSync, realpathSync } from "node:fs";
import { dirname, isAbsolute, join, posix, relative, sep } from "node:path";
import { EXIT, type Failure, type Result, refuse } from "../core/diagnostic/result.ts";
import { quotePath } from "../core/diagnostic/text.ts";
import { describeSystemError, errorCode } from "./system-error.ts";

export const MOST_LINKS = 40;
const WINDOWS = process.platform === "win32";
let anchoring: boolean | undefined;

/** Whether a folder can be held open and named as `/proc/self/fd/N`, which no rename can redirect. */
export function hasAnchoredPaths(): boolean {
  try {
    anchoring ??= process.platform === "linux" && existsSync("/proc/self/fd/.");
  } catch {
    anchoring = false;
  }
  return anchoring;
}

/** A declared path with `.` and `..` folded and `/` between its parts; undefined if it escapes as written. */
export function cleanPath(path: string): string | undefined {
  if (path === "" || path.includes("\0") || /^[/\\]/.test(path) || (WINDOWS && path.includes(":"))) return undefined;
  const clean = posix.normalize(WINDOWS ? path.replaceAll("\\", "/") : path).replace(/\/$/, "");
  return clean === ".." || clean.startsWith("../") ? undefined : clean;
}

function escapes(path: string, hint: string): Failure {
  return refuse("PROJECT-PATH", EXIT.io, `${quotePath(path)} is not a path inside the project`, { hint });
}

export function escapesAsWritten(path: string): Failure {
  return escapes(path, "paths are relative to the folder of the configuration, and stay below it");
}

export function escapesByLink(path: string): Failure {
  return escapes(path, "a symbolic link on the way is absolute, leads out of the project, or loops");
}

export function isEscape(result: Result<unknown>): boolean {
  return !result.ok && result.refusal.code === "JPS-PROJECT-PATH";
}

interface Held {
  readonly path: string;
  readonly descriptor?: number;
}

function hold(path: string, flags: number): Held {
  if (!hasAnchoredPaths()) return { path };
  const descriptor = openSync(path, constants.O_RDONLY | constants.O_DIRECTORY | flags);
  return { path: `/proc/self/fd/${descriptor}`, descriptor };
}

function release(held: Held | undefined): void {
  if (held?.descriptor !== undefined) closeSync(held.descriptor);
}

/** Holds the folder at `path`, or gives the target of the link that is there. */
function enter(path: string, create: ((path: string) => void) | undefined): Held | string {
  try {
    if (!hasAnchoredPaths() && lstatSync(path).isSymbolicLink()) return readlinkSync(path);
    return hold(path, constants.O_NOFOLLOW);
  } catch (error) {
    if (errorCode(error) === "ENOENT" && create) {
      create(path);
      return enter(path, undefined);
    }
    if (lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink()) return readlinkSync(path);
    throw error;
  }
}

/** Walks `names` down from the last of `chain`. False if a link leads out, or is absolute. */
function descend(chain: Held[], names: string[], create: ((path: string) => void) | undefined): boolean {
  let links = 0;
  for (let name = names.shift(); name !== undefined; name = names.shift()) {
    if (name === "..") {
      if (chain.length === 1) return false;
      release(chain.pop());
    } else if (name !== "." && name !== "") {
      const next = enter(join(chain.at(-1)?.path ?? "", name), create);
      if (typeof next !== "string") chain.push(next);
      else if (isAbsolute(next) || ++links > MOST_LINKS) return false;
      else names.unshift(...next.split(WINDOWS ? /[/\\]/ : "/"));
    }
  }
  return true;
}

/** Without anchors a folder can be swapped after the walk. Looking again narrows that race without closing it. */
function stillInside(root: string, path: string): boolean {
  if (hasAnchoredPaths()) return true;
  const route = relative(realpathSync.native(root), realpathSync.native(dirname(path)));
  return route.split(sep)[0] !== ".." && !isAbsolute(route);
}

/** Enters the folders of `names`, and calls `use` with the system path of `last` in the innermost. */
function walk<T>(
  root: string,
  { path, names, last }: { readonly path: string; readonly names: string[]; readonly last: string },
  use: (systemPath: string) => Result<T>,
  create?: (systemPath: string) => void,
): Result<T> {
  const chain: Held[] = [];
  try {
    chain.push(hold(root, 0));
    if (!descend(chain, names, create)) return escapesByLink(path);
    const systemPath = `${chain.at(-1)?.path}${sep}${last}`;
    const result = use(systemPath);
    return stillInside(root, systemPath) ? result : escapesByLink(path);
  } catch (error) {
    if (errorCode(error) === "") throw error;
    return refuse("INPUT-READ", EXIT.io, `cannot open ${quotePath(path)}: ${describeSystemError(error)}`);
  } finally {
    chain.forEach(release);
  }
}

/**
 * Calls `use` with a system path for `path` whose folders all lie inside `root`. That path is good only during the
 * call, and its last part may be a link. A missing folder on the way is passed to `create`, if given.
 */
export function withinFolder<T>(
  root: string,
  path: string,
  use: (systemPath: string) => Result<T>,
  create?: (systemPath: string) => void,
): Result<T> {
  const names = cleanPath(path)?.split("/");
  const last = names?.pop();
  if (names === undefined || last === undefined) return escapesAsWritten(path);
  return walk(root, { path, names, last }, use, create);
}

/** As `withinFolder`, for a `path` that is itself a folder. */
export function insideFolder<T>(root: string, path: string, use: (systemPath: string) => Result<T>): Result<T> {
  const names = cleanPath(path)?.split("/");
  if (names === undefined) return escapesAsWritten(path);
  return walk(root, { path, names, last: "." }, use);
}
