import { constants, fchmodSync, fstatSync, fsyncSync, ftruncateSync, writeSync } from "node:fs";
import { dirname } from "node:path";
import type { Result } from "../core/diagnostic/result.ts";
import { describeSize, quotePath } from "../core/diagnostic/text.ts";
import type { Permit, Write } from "../host/permit.ts";
import { syncFolder } from "../host/write-file.ts";
import { type Link, lineDigest, type Tail, tailOf } from "./chain.ts";
import { AuditFault, attempt } from "./fault.ts";
import { LINE_BYTES, lastLine } from "./lines.ts";
import { withProcessLock } from "./process-lock.ts";
import { type Extent, fill, lockPathOf, type TrailFile, withOpenFile } from "./trail-file.ts";

const RECORD_VERSION = "1";

const { O_RDWR, O_APPEND, O_CREAT } = constants;
const OWNER_ONLY = 0o600;

declare const permitted: unique symbol;
export type WritableTrail = TrailFile & { readonly [permitted]: true };

/** The only way to a trail that the writing functions accept. */
export function writable<W extends Write>(file: TrailFile, permit: Permit<NoInfer<W>>, write: W): WritableTrail {
  permit.demand(write);
  return file as WritableTrail;
}

/** Each record as a line: `recordVersion`, the link if there is one, then the record's own members. */
export function linesFor(records: readonly string[], first: Link | undefined): Buffer {
  let link = first;
  const lines = records.map((record) => {
    if (!record.startsWith('{"') || record.includes("\n")) throw new TypeError("a record is one compact JSON object");
    const head = JSON.stringify({ recordVersion: RECORD_VERSION, ...link });
    const line = Buffer.from(`${head.slice(0, -1)},${record.slice(1)}\n`);
    if (line.length - 1 > LINE_BYTES) throw new AuditFault(`a record is over ${describeSize(LINE_BYTES)}`);
    link &&= { trail: link.trail, sequence: link.sequence + 1, previous: lineDigest(line.subarray(0, -1)) };
    return line;
  });
  return Buffer.concat(lines);
}

/** Removes what a failed append left, unless a writer that ignores our lock has added to the file since. */
function takeBack({ fd, size }: Extent, bytes: Buffer): void {
  try {
    const ours = bytes.subarray(0, Math.max(0, fstatSync(fd).size - size));
    const found = fill(fd, Buffer.allocUnsafe(ours.length), size);
    if (found.equals(ours) && fstatSync(fd).size === size + ours.length) ftruncateSync(fd, size);
  } catch {
    // The line stays torn, and the next append refuses until it is repaired.
  }
}

/** One write and one sync. A short write is not retried: at a size limit that would raise SIGXFSZ. */
export function commit(file: TrailFile, extent: Extent, bytes: Buffer): void {
  try {
    const written = writeSync(extent.fd, bytes);
    if (written < bytes.length) throw new AuditFault("the disk is full, or the file has reached a limit on its size");
    fsyncSync(extent.fd);
    if (extent.size === 0) syncFolder(dirname(file.path));
  } catch (thrown) {
    takeBack(extent, bytes);
    throw thrown;
  }
}

/** Opens the trail for appending, while no other writer can. */
export function withWritable<T>(file: WritableTrail, create: boolean, work: (extent: Extent) => T): Result<T> {
  const flags = O_RDWR | O_APPEND | (create ? O_CREAT : 0);
  return attempt("AUDIT-WRITE", `cannot write to ${quotePath(file.name)}`, () =>
    withProcessLock(lockPathOf(file), () =>
      withOpenFile(file.path, flags, (fd, { size, nlink, mode }) => {
        if (nlink > 1) throw new AuditFault("it has more than one hard link", "remove its other names");
        if ((mode & 0o777) !== OWNER_ONLY) fchmodSync(fd, OWNER_ONLY);
        return work({ fd, size });
      }),
    ),
  );
}

export interface AppendOptions {
  /** True unless given. */
  readonly chain?: boolean;
  /** The command that the refusal names when the last line is torn. */
  readonly repairCommand?: string;
}

function endOf(extent: Extent, chain: boolean): Partial<Tail> {
  if (chain) return tailOf(extent);
  return { state: extent.size === 0 || lastLine(extent).terminated ? "sound" : "torn" };
}

/**
 * Adds one run's records, each the text of a compact JSON object without `recordVersion`, `trail`, `sequence` or
 * `previous`. On success all of them are on disk, side by side; on failure, none has been reported.
 */
export function appendRecords(
  file: WritableTrail,
  records: readonly string[],
  options: AppendOptions = {},
): Result<void> {
  const { chain = true, repairCommand = "jpack audit repair" } = options;
  return withWritable(file, true, (extent) => {
    const { state, begun, next } = endOf(extent, chain);
    // A damaged line from before the chain is only history: the first link seals it as it is.
    if (state === "torn" || (state === "damaged" && begun)) {
      const cause = state === "torn" ? "is incomplete, as after a crash or a full disk" : "is not a record";
      throw new AuditFault(
        `its last line ${cause}`,
        `run \`${repairCommand}\`, which keeps the line and marks the gap`,
      );
    }
    commit(file, extent, linesFor(records, next));
  });
}
