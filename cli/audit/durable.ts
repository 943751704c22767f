import {
  closeSync,
  constants,
  fchmodSync,
  fstatSync,
  fsync,
  fsyncSync,
  ftruncateSync,
  openSync,
  writeSync,
} from "node:fs";
import { dirname } from "node:path";
import { promisify } from "node:util";
import type { Failure } from "../core/diagnostic/result.ts";
import { AuditFault, writeFailure } from "./fault.ts";
import { type Extent, fileExtent, openFile, type TrailFile } from "./trail-file.ts";

const { O_RDWR, O_APPEND, O_CREAT } = constants;
const OWNER_ONLY = 0o600;

/** A file open for appending. It needs its path no more, which may be good only for the length of a call. */
export interface Appendable extends Extent {
  readonly name: string;
  readonly fd: number;
  /** Descriptors of the folders in which a name is new, and on disk only once they are synced too. */
  readonly folders: readonly number[];
}

/** The descriptors of one turn at the trail, closed together. */
export class OpenFiles {
  private readonly descriptors: number[] = [];

  open({ path, name }: TrailFile, create: boolean): Appendable {
    const { fd, stats } = openFile(path, O_RDWR | O_APPEND | (create ? O_CREAT : 0));
    this.descriptors.push(fd);
    if (stats.nlink > 1) throw new AuditFault("it has more than one hard link", "remove its other names");
    if ((stats.mode & 0o777) !== OWNER_ONLY) fchmodSync(fd, OWNER_ONLY);
    return { ...fileExtent(fd, stats.size), name, fd, folders: stats.size === 0 ? this.folder(dirname(path)) : [] };
  }

  /** None on Windows, which neither needs nor allows a folder to be synced. */
  folder(path: string): number[] {
    if (process.platform === "win32") return [];
    const fd = openSync(path, "r");
    this.descriptors.push(fd);
    return [fd];
  }

  close(): void {
    for (const fd of this.descriptors.splice(0)) closeSync(fd);
  }
}

/** Bytes for the end of a file: one write and one sync, or nothing. */
export interface Addition {
  readonly file: Appendable;
  readonly bytes: Uint8Array;
}

/** Removes what an addition left, unless a writer that ignores our lock has added to the file since. */
export function takeBack({ file: { fd, size, fill }, bytes }: Addition): void {
  try {
    const ours = bytes.subarray(0, Math.max(0, fstatSync(fd).size - size));
    const found = fill(Buffer.allocUnsafe(ours.length), size);
    if (found.equals(ours) && fstatSync(fd).size === size + ours.length) ftruncateSync(fd, size);
  } catch {
    // The line stays torn, and the next append refuses until it is repaired.
  }
}

/** A short write is not retried: at a size limit that would raise SIGXFSZ. */
function checkWritten(written: number, bytes: Uint8Array): void {
  if (written < bytes.length) throw new AuditFault("the disk is full, or the file has reached a limit on its size");
}

/** Work that yields each addition that it needs, and is told if that failed. So it can be run blocking or not. */
export type Writing<T> = Generator<Addition, T, Failure | undefined>;

export function writeBlocking<T>(work: Writing<T>): T {
  let step = work.next();
  while (!step.done) {
    const { file, bytes } = step.value;
    let failure: Failure | undefined;
    try {
      checkWritten(writeSync(file.fd, bytes), bytes);
      for (const fd of [file.fd, ...file.folders]) fsyncSync(fd);
    } catch (thrown) {
      takeBack(step.value);
      failure = writeFailure(file.name, thrown);
    }
    step = work.next(failure);
  }
  return step.value;
}

/** The work runs up to its first addition before this returns, so it can open files by a path that will not last. */
export async function writeInBackground<T>(work: Writing<T>): Promise<T> {
  let step = work.next();
  while (!step.done) {
    const { file, bytes } = step.value;
    let failure: Failure | undefined;
    try {
      // A write only fills the system's cache, which is quicker than handing it to another thread. The sync waits.
      checkWritten(writeSync(file.fd, bytes), bytes);
      for (const fd of [file.fd, ...file.folders]) await promisify(fsync)(fd);
    } catch (thrown) {
      takeBack(step.value);
      failure = writeFailure(file.name, thrown);
    }
    step = work.next(failure);
  }
  return step.value;
}
