// The counters on disk. A row holds its account's running total before and after one millisecond:
//   at 9:00  before 0    after 100
//   at 9:30  before 100  after 130
// A window's total is the last row's `after` less the `before` of the first row inside the window. That is two
// look-ups, however many calls there were. Totals are decimal text, so SQLite never does arithmetic on them.
import { existsSync, lstatSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import type { DatabaseSync, StatementSync } from "node:sqlite";
import { pathToFileURL } from "node:url";
import { AuditFault } from "../../audit/fault.ts";
import { sqlite, withProcessLock } from "../../audit/process-lock.ts";
import type { Result } from "../../core/diagnostic/result.ts";
import { Decimal } from "../../core/formula/decimal.ts";
import { hasAnchoredPaths } from "../../host/confine.ts";
import type { Folder } from "../../host/files.ts";
import { errorCode } from "../../host/system-error.ts";
import { syncFolder } from "../../host/write-file.ts";
import { causeOf } from "../denial.ts";
import { LIMITS } from "../limits.ts";
import { onFile, readingState, type State, writingState } from "./folder.ts";
import { type Account, type Ledger, ledgerInMemory, type Posting, type Totals } from "./ledger.ts";

const HISTORY_NAME = "history.db";

const SCHEMA = `
  PRAGMA journal_mode = WAL;
  CREATE TABLE totals_v1 (
    counter TEXT, scope TEXT, at INTEGER, before TEXT NOT NULL, after TEXT NOT NULL,
    PRIMARY KEY (counter, scope, at)
  ) WITHOUT ROWID`;
/** A process that starts reads the whole write-ahead log, so it is kept short. */
const SETTINGS = "PRAGMA busy_timeout = 20000; PRAGMA synchronous = FULL; PRAGMA wal_autocheckpoint = 128";

const OF_ACCOUNT = "FROM totals_v1 WHERE counter = ? AND scope = ?";
const LAST = `SELECT at, after ${OF_ACCOUNT} ORDER BY at DESC LIMIT 1`;
const FIRST_AFTER = `SELECT before ${OF_ACCOUNT} AND at > ? ORDER BY at LIMIT 1`;
const ALL_FROM = `SELECT at, before, after ${OF_ACCOUNT} AND at >= ?`;
const PRUNE = `DELETE ${OF_ACCOUNT} AND at < ?`;
const ADD = "INSERT INTO totals_v1 VALUES (?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET after = excluded.after";
const REPLACE = "REPLACE INTO totals_v1 VALUES (?, ?, ?, ?, ?)";

const RESET = "remove it, which sets every counter to 0";

function usingDatabase<T>(work: () => T): T {
  try {
    return work();
  } catch (thrown) {
    if (thrown instanceof AuditFault || /^E[A-Z0-9]+$/.test(errorCode(thrown))) throw thrown;
    const cause = causeOf(thrown).replace(/(database file): .*/, "$1");
    throw new AuditFault(cause, /not a database|malformed|no such table/.test(cause) ? RESET : undefined);
  }
}

function decimalIn(stored: unknown): Decimal {
  const total = typeof stored === "string" ? Decimal.parse(stored) : undefined;
  if (!total) throw new AuditFault("it holds a total that is not a number", RESET);
  return total;
}

class StoredLedger implements Ledger {
  private readonly database: DatabaseSync;
  private readonly isReadOnly: boolean;
  private readonly statements = new Map<string, StatementSync>();

  constructor(path: string, options: "mode=rw" | "mode=ro" | "immutable=1") {
    this.isReadOnly = options !== "mode=rw";
    // Not every system's SQLite takes a URI, and only an anchored path needs one.
    const name = hasAnchoredPaths() ? `${pathToFileURL(path).href}?${options}` : path;
    this.database = usingDatabase(() => new (sqlite().DatabaseSync)(name, { readOnly: this.isReadOnly }));
  }

  /** Runs `work` as one transaction, which is on disk when this returns. */
  transact<T>(work: () => T): T {
    if (this.statements.size === 0) usingDatabase(() => this.database.exec(SETTINGS));
    // IMMEDIATE takes the lock for writing before anything is read. The system frees it if its holder dies.
    this.query(this.isReadOnly ? "BEGIN" : "BEGIN IMMEDIATE");
    const result = work();
    this.query("COMMIT");
    return result;
  }

  total({ counter, scope, windowMs }: Account, now: number): Decimal {
    const [first] = this.query(FIRST_AFTER, counter, scope, windowMs === undefined ? -1 : now - windowMs);
    if (!first) return Decimal.ZERO;
    const [last] = this.query(LAST, counter, scope);
    return decimalIn(last?.after).minus(decimalIn(first.before));
  }

  post({ account, at: now, amount }: Posting): Posting {
    const { counter, scope, windowMs } = account;
    const [last] = this.query(LAST, counter, scope);
    const before = last ? decimalIn(last.after) : Decimal.ZERO;
    // A session needs one row. Other rows must stay in order, even if the clock goes back.
    const at = windowMs === undefined ? 0 : Math.max(now, Number(last?.at ?? now));
    this.query(ADD, counter, scope, at, before.toString(), before.plus(amount).toString());
    if (windowMs !== undefined) this.query(PRUNE, counter, scope, now - Math.max(windowMs, LIMITS.historyMs));
    return { account, at, amount };
  }

  takeBack({ account: { counter, scope }, at, amount }: Posting): void {
    for (const row of this.query(ALL_FROM, counter, scope, at)) {
      const before = decimalIn(row.before).minus(row.at === at ? Decimal.ZERO : amount);
      const after = decimalIn(row.after).minus(amount);
      this.query(REPLACE, counter, scope, Number(row.at), before.toString(), after.toString());
    }
  }

  /** A transaction that is still open is rolled back. */
  close(): void {
    usingDatabase(() => this.database.close());
  }

  private query(sql: string, ...values: (string | number)[]): Record<string, unknown>[] {
    return usingDatabase(() => {
      const statement = this.statements.get(sql) ?? this.database.prepare(sql);
      this.statements.set(sql, statement);
      return statement.all(...values);
    });
  }
}

/** The file appears whole, so one without its table is damaged, and is never taken for a fresh start. */
function create(path: string): void {
  const draft = `${path}.new`;
  for (const stale of [`${path}-wal`, `${path}-shm`, draft, `${draft}-wal`, `${draft}-shm`, `${draft}-journal`])
    rmSync(stale, { force: true });
  writeFileSync(draft, "", { mode: 0o600, flag: "wx" });
  usingDatabase(() => {
    const database = new (sqlite().DatabaseSync)(draft);
    database.exec(SCHEMA);
    database.close();
  });
  renameSync(draft, path);
  syncFolder(dirname(path));
}

/** By device and inode, so that a file which was removed or replaced is not used again. */
function identify(path: string): string | undefined {
  const stats = lstatSync(path, { bigint: true, throwIfNoEntry: false });
  if (stats && !stats.isFile()) throw new AuditFault("it is not a regular file", RESET);
  if (stats?.size === 0n) throw new AuditFault("it is empty", RESET);
  return stats && `${stats.dev}:${stats.ino}`;
}

let open: { readonly identity: string | undefined; readonly ledger: StoredLedger } | undefined;

function closeLedger(): void {
  const ledger = open?.ledger;
  open = undefined;
  ledger?.close();
}

function ledgerAt(path: string): StoredLedger {
  const identity = identify(path);
  if (open && identity !== undefined && open.identity === identity) return open.ledger;
  closeLedger();
  open = withProcessLock(`${path}.lock`, () => {
    if (identify(path) === undefined) create(path);
    return { identity: identify(path), ledger: new StoredLedger(path, "mode=rw") };
  });
  return open.ledger;
}

function withStoredLedger<T>(state: State, work: (ledger: StoredLedger) => T): Result<T> {
  return writingState(state, HISTORY_NAME, (file) =>
    onFile(file, () => {
      try {
        const ledger = ledgerAt(file.path);
        return ledger.transact(() => work(ledger));
      } catch (thrown) {
        closeLedger();
        throw thrown;
      }
    }),
  );
}

/** Runs `work` while no other process can count. On success, what it posted is on disk. */
export function withLedger<T>(state: State, work: (ledger: Ledger) => T): Result<T> {
  return withStoredLedger(state, work);
}

/** For a call that was counted and then certainly not sent. If this fails the call stays counted, which is safe. */
export function takeBack(state: State, postings: readonly Posting[] = []): void {
  if (postings.length === 0) return;
  withStoredLedger(state, (ledger) => {
    for (const posting of postings) ledger.takeBack(posting);
  });
}

/** The counters as they stand, for a rehearsal. */
export function readingTotals<T>(folder: Folder, work: (totals: Totals) => T): Result<T> {
  const read = readingState<{ readonly value: T } | undefined>(folder, HISTORY_NAME, undefined, (file) =>
    onFile(file, () => {
      identify(file.path);
      // Even a reader would make the files of a write-ahead log. Without one, nobody has the database open.
      const ledger = new StoredLedger(file.path, existsSync(`${file.path}-wal`) ? "mode=ro" : "immutable=1");
      try {
        return { value: ledger.transact(() => work(ledger)) };
      } finally {
        ledger.close();
      }
    }),
  );
  return read.ok ? { ok: true, value: read.value ? read.value.value : work(ledgerInMemory()) } : read;
}
