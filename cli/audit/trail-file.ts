import { closeSync, constants, fstatSync, lstatSync, openSync, readSync, type Stats } from "node:fs";
import { dirname, join } from "node:path";
import type { Result } from "../core/diagnostic/result.ts";
import { quotePath } from "../core/diagnostic/text.ts";
import { AuditFault, attempt } from "./fault.ts";
import { withProcessLock } from "./process-lock.ts";

/** A JSON Lines file whose folder exists. */
export interface TrailFile {
  readonly path: string;
  /** What messages call it. */
  readonly name: string;
}

/** The first `size` bytes of an open trail. Writers only add bytes after them. */
export interface Extent {
  readonly size: number;
  /** Fills the whole buffer from that position, and returns it. */
  readonly fill: (buffer: Buffer, position: number) => Buffer;
}

export interface Snapshot extends Extent {
  /** False if a writer may have been in the middle of an append when the size was taken. */
  readonly betweenWrites: boolean;
}

const { O_RDONLY, O_NOFOLLOW = 0, O_NONBLOCK = 0 } = constants;

export function lockPathOf({ path }: TrailFile): string {
  return `${path}.lock`;
}

/** A file in the same folder. */
export function beside({ path, name }: TrailFile, sibling: string): TrailFile {
  return { path: join(dirname(path), sibling), name: join(dirname(name), sibling) };
}

export interface OpenFile {
  readonly fd: number;
  readonly stats: Stats;
}

/** Opens a regular file, never through a link. The caller closes it. */
export function openFile(path: string, flags: number): OpenFile {
  // Windows has no O_NOFOLLOW, and Deno ignores it under narrowed permissions.
  const named = lstatSync(path, { throwIfNoEntry: false });
  if (named?.isSymbolicLink()) throw new AuditFault("it is a symbolic link");
  const fd = openSync(path, flags | O_NOFOLLOW | O_NONBLOCK, 0o600);
  try {
    const stats = fstatSync(fd);
    if (!stats.isFile()) throw new AuditFault(stats.isDirectory() ? "it is a folder" : "it is not a regular file");
    if (named && named.ino !== stats.ino) throw new AuditFault("it was replaced while it was being opened");
    return { fd, stats };
  } catch (thrown) {
    closeSync(fd);
    throw thrown;
  }
}

function fill(fd: number, buffer: Buffer, position: number): Buffer {
  for (let filled = 0; filled < buffer.length; ) {
    const read = readSync(fd, buffer, filled, buffer.length - filled, position + filled);
    if (read === 0) throw new AuditFault("it was cut short while it was being read");
    filled += read;
  }
  return buffer;
}

export function fileExtent(fd: number, size: number): Extent {
  return { size, fill: (buffer, position) => fill(fd, buffer, position) };
}

export function bytesExtent(bytes: Uint8Array): Extent {
  return {
    size: bytes.length,
    fill(buffer, position) {
      buffer.set(bytes.subarray(position, position + buffer.length));
      return buffer;
    },
  };
}

/** Whatever cannot be ruled out counts as there, so that reading it reports the cause. */
export function exists({ path }: TrailFile): boolean {
  try {
    return lstatSync(path, { throwIfNoEntry: false }) !== undefined;
  } catch {
    return true;
  }
}

/** A reader creates nothing: without a lock file, no writer has begun. */
function snapshotOf(file: TrailFile, fd: number, size: number): Snapshot {
  const lock = lockPathOf(file);
  if (!lstatSync(lock, { throwIfNoEntry: false })) return { ...fileExtent(fd, size), betweenWrites: true };
  const locked = attempt("AUDIT-READ", file.name, () => withProcessLock(lock, () => fstatSync(fd).size));
  return { ...fileExtent(fd, locked.ok ? locked.value : size), betweenWrites: locked.ok };
}

/** Reads the trail as it is now, without keeping writers waiting. */
export function readTrail<T>(file: TrailFile, read: (snapshot: Snapshot) => T): Result<T> {
  return attempt("AUDIT-READ", `cannot read ${quotePath(file.name)}`, () => {
    const { fd, stats } = openFile(file.path, O_RDONLY);
    try {
      return read(snapshotOf(file, fd, stats.size));
    } finally {
      closeSync(fd);
    }
  });
}
