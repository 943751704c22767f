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

/** SQLite is the one door to the system's file locks that Bun, Deno and Node share. No data is kept in it. */
function sqlite(): typeof import("node:sqlite") {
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

function begin(path: string, key: string): DatabaseSync {
  const known = connections.get(key);
  if (known) {
    known.exec("BEGIN EXCLUSIVE");
    return known;
  }
  for (const other of connections.keys()) if (connections.size >= MOST_OPEN && !held.has(other)) forget(other);
  // SQLite resolves an anchored path for itself. With `mode=rw` it creates nothing, wherever that has come to lead.
  const connection = new (sqlite().DatabaseSync)(hasAnchoredPaths() ? `${pathToFileURL(path).href}?mode=rw` : path);
  connections.set(key, connection);
  connection.exec(`PRAGMA busy_timeout=${WAIT_SECONDS * 1000}; PRAGMA journal_mode=MEMORY; BEGIN EXCLUSIVE`);
  return connection;
}

function explain(thrown: unknown): AuditFault {
  const message = thrown instanceof Error ? thrown.message : String(thrown);
  if (message.includes("locked")) return new AuditFault(`another process has held its lock for ${WAIT_SECONDS} s`);
  const hint = "if no jpack is running, remove the file that ends in .lock; it holds nothing";
  return new AuditFault(`its lock file cannot be used: ${message.replace(/(database file): .*/, "$1")}`, hint);
}

function acquire(path: string): { key: string; connection: DatabaseSync } {
  if (connections.size === 0) sqlite();
  for (let attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
    const key = identify(path);
    if (key === undefined) {
      create(path);
      continue;
    }
    if (held.has(key)) throw new Error("this process already holds the lock");
    try {
      const connection = begin(path, key);
      // A lock on a file that was removed meanwhile excludes nobody.
      if (identify(path) === key) return { key, connection };
    } catch (thrown) {
      forget(key);
      throw thrown instanceof AuditFault ? thrown : explain(thrown);
    }
    forget(key);
  }
  throw new AuditFault("its lock file keeps being replaced");
}

/**
 * Runs `work` while no other process holds the lock at `path`, an empty file that is created if need be. The system
 * frees the lock when its holder dies. Call it inside `attempt`, which turns a failure to lock into a refusal.
 */
export function withProcessLock<T>(path: string, work: () => T): T {
  const { key, connection } = acquire(path);
  held.add(key);
  try {
    return work();
  } finally {
    held.delete(key);
    try {
      connection.exec("ROLLBACK");
    } catch {
      forget(key);
    }
  }
}
