import { closeSync, lstatSync, openSync } from "node:fs";
import type { DatabaseSync } from "node:sqlite";
import { pathToFileURL } from "node:url";
import { hasAnchoredPaths } from "../host/confine.ts";
import { errorCode } from "../host/system-error.ts";
import { AuditFault } from "./fault.ts";

const WAIT_SECONDS = 20;
const MOST_OPEN = 16;
const MOST_ATTEMPTS = 8;

/** By device and inode. An open file keeps its inode, so a key never comes to mean another file. */
const connections = new Map<string, DatabaseSync>();
const held = new Set<string>();

/** SQLite is the one door to the system's file locks that Bun, Deno and Node share. A lock file holds no data. */
export function sqlite(): typeof import("node:sqlite") {
  const { emitWarning } = process;
  // Node 22 calls the module experimental on stderr, which must stay empty beside JSON output.
  process.emitWarning = () => {};
  try {
    const module = process.getBuiltinModule?.("node:sqlite");
    if (module) return module;
  } finally {
    process.emitWarning = emitWarning;
  }
  const hint = "use Node 22.16 or later, Bun, Deno or the jpack executable";
  throw new AuditFault(`Node ${process.versions.node} cannot lock a file against other processes`, hint);
}

function identify(path: string): string | undefined {
  const stats = lstatSync(path, { bigint: true, throwIfNoEntry: false });
  if (stats === undefined) return undefined;
  if (stats.isFile()) return `${stats.dev}:${stats.ino}`;
  const kind = stats.isSymbolicLink() ? "a symbolic link" : "not a regular file";
  throw new AuditFault(`its lock file is ${kind}`, "remove the file that ends in .lock; it holds nothing");
}

/** Only a new file is ever opened here: closing a descriptor would drop this process's locks on an existing one. */
function create(path: string): void {
  try {
    closeSync(openSync(path, "wx", 0o600));
  } catch (thrown) {
    if (errorCode(thrown) !== "EEXIST") throw thrown;
  }
}

function forget(key: string): void {
  connections.get(key)?.close();
  connections.delete(key);
}

function isBusy(thrown: unknown): boolean {
  return thrown instanceof Error && thrown.message.includes("locked");
}

function connect(path: string, key: string): DatabaseSync {
  for (const other of connections.keys()) if (connections.size >= MOST_OPEN && !held.has(other)) forget(other);
  // SQLite resolves an anchored path for itself. With `mode=rw` it creates nothing, wherever that has come to lead.
  const connection = new (sqlite().DatabaseSync)(hasAnchoredPaths() ? `${pathToFileURL(path).href}?mode=rw` : path);
  connections.set(key, connection);
  return connection;
}

/** False if another process holds the lock. */
function begin(path: string, key: string): boolean {
  try {
    (connections.get(key) ?? connect(path, key)).exec("PRAGMA journal_mode=MEMORY; BEGIN EXCLUSIVE");
    return true;
  } catch (thrown) {
    if (isBusy(thrown)) return false;
    forget(key);
    if (thrown instanceof AuditFault) throw thrown;
    const cause = (thrown instanceof Error ? thrown.message : String(thrown)).replace(/(database file): .*/, "$1");
    const hint = "if no jpack is running, remove the file that ends in .lock; it holds nothing";
    throw new AuditFault(`its lock file cannot be used: ${cause}`, hint);
  }
}

function release(key: string): void {
  held.delete(key);
  try {
    connections.get(key)?.exec("ROLLBACK");
  } catch {
    forget(key);
  }
}

export type Unlock = () => void;

/**
 * Takes the lock at `path`, an empty file that is created if need be, or says who has it. The system frees a lock
 * when its holder dies. Call it inside `attempt`, which turns a failure to lock into a refusal.
 */
export function tryLock(path: string): Unlock | "this process" | "another process" {
  if (connections.size === 0) sqlite();
  for (let attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
    const key = identify(path);
    if (key === undefined) {
      create(path);
      continue;
    }
    if (held.has(key)) return "this process";
    if (!begin(path, key)) return "another process";
    // A lock on a file that was removed meanwhile excludes nobody.
    if (lstatSync(path, { throwIfNoEntry: false })?.isFile() && identify(path) === key) {
      held.add(key);
      return () => release(key);
    }
    forget(key);
  }
  throw new AuditFault("its lock file keeps being replaced");
}

/** The milliseconds to wait before trying again. They vary, so that two who wait do not keep colliding. */
export function retryDelay(waitingSince: number): number {
  const waited = performance.now() - waitingSince;
  if (waited > WAIT_SECONDS * 1000) throw new AuditFault(`another process has held its lock for ${WAIT_SECONDS} s`);
  return 0.5 + Math.random();
}

/** Blocks until the lock is ours. */
export function waitForLock(path: string): Unlock {
  const since = performance.now();
  for (;;) {
    const lock = tryLock(path);
    if (typeof lock === "function") return lock;
    // The holder is asynchronous, and cannot finish while this thread waits.
    if (lock === "this process") throw new AuditFault("this process is in the middle of writing to it");
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, retryDelay(since));
  }
}

export function withProcessLock<T>(path: string, work: () => T): T {
  const unlock = waitForLock(path);
  try {
    return work();
  } finally {
    unlock();
  }
}
