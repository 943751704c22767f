import { closeSync, constants, fstatSync, lstatSync, openSync, readSync } from "node:fs";
import { EXIT, type Failure, ok, type Result, refuse } from "../core/diagnostic/result.ts";
import { describeSize, quotePath } from "../core/diagnostic/text.ts";
import { displayText, type Source } from "../core/json/source.ts";
import { hasAnchoredPaths } from "./confine.ts";
import { describeSystemError, errorCode, pause } from "./system-error.ts";

const FLAGS = constants.O_RDONLY | (constants.O_NOFOLLOW ?? 0) | (constants.O_NONBLOCK ?? 0);
const FIRST_CHUNK = 65_536;
const LFS_POINTER = /^version https:\/\/git-lfs\.github\.com\/spec\/v1\r?\n(?:ext-.*\r?\n)*oid sha256:([0-9a-f]{64})\b/;
const LONGEST_LFS_POINTER = 1024;

export function unreadable(name: string, cause: string, hint?: string): Failure {
  return refuse("INPUT-READ", EXIT.io, `cannot read ${quotePath(name)}: ${cause}`, { hint });
}

export function oversized(name: string, limit: number): Failure {
  return refuse("RESOURCE-INPUT-BYTE-LIMIT", EXIT.io, `${quotePath(name)} is larger than ${describeSize(limit)}`);
}

export function isOversized(result: Result<unknown>): boolean {
  return !result.ok && result.refusal.code === "JPS-RESOURCE-INPUT-BYTE-LIMIT";
}

/** One read, which waits for a pipe that has nothing yet. Zero means the end. */
export function readSome(descriptor: number, buffer: Uint8Array, offset = 0): number {
  for (;;) {
    try {
      return readSync(descriptor, buffer, offset, buffer.length - offset, null);
    } catch (error) {
      if (errorCode(error) === "EOF") return 0;
      if (errorCode(error) !== "EAGAIN") throw error;
      pause();
    }
  }
}

/** Reads to the end, and never more than one byte past the limit. */
export function readAll(descriptor: number, name: string, limit: number, expected = FIRST_CHUNK): Result<Source> {
  let buffer = Buffer.allocUnsafe(Math.min(expected, limit) + 1);
  let length = 0;
  try {
    for (let got = -1; got !== 0; length += got) {
      if (length > limit) return oversized(name, limit);
      if (length === buffer.length) buffer = Buffer.concat([buffer], Math.min(2 * length, limit + 1));
      got = readSome(descriptor, buffer, length);
    }
  } catch (error) {
    return unreadable(name, describeSystemError(error));
  }
  return ok({ name, bytes: buffer.subarray(0, length) });
}

/** Where O_NOFOLLOW is missing or ignored, the name must still be the file that was opened. */
function followedLink(path: string, descriptor: number): boolean {
  if (hasAnchoredPaths()) return false;
  const [named, opened] = [lstatSync(path, { bigint: true }), fstatSync(descriptor, { bigint: true })];
  return named.isSymbolicLink() || named.dev !== opened.dev || named.ino !== opened.ino;
}

export interface OpenFile {
  readonly descriptor: number;
  readonly size: number;
}

/** Opens a regular file for reading: never a link, and never blocking on a pipe. The caller closes it. */
export function openRegularFile(path: string, name: string): Result<OpenFile> {
  const link = (): Failure => unreadable(name, "it is a symbolic link", "name the file itself");
  let descriptor: number | undefined;
  let failure: Failure;
  try {
    descriptor = openSync(path, FLAGS);
    const stats = fstatSync(descriptor);
    if (followedLink(path, descriptor)) failure = link();
    else if (stats.isFile()) return ok({ descriptor, size: stats.size });
    else failure = unreadable(name, stats.isDirectory() ? "it is a folder" : "it is not a regular file");
  } catch (error) {
    failure = errorCode(error) === "ELOOP" ? link() : unreadable(name, describeSystemError(error));
  }
  if (descriptor !== undefined) closeSync(descriptor);
  return failure;
}

/** The object that these bytes stand for, if they are the pointer that Git LFS keeps in place of a file. */
export function lfsObjectOf(bytes: Uint8Array): string | undefined {
  return bytes.length > LONGEST_LFS_POINTER ? undefined : LFS_POINTER.exec(displayText(bytes))?.[1];
}

export function lfsFault({ name, bytes }: Source): Failure | undefined {
  const hint = "run `git lfs pull`; in GitHub Actions, check out with `lfs: true`";
  return lfsObjectOf(bytes) ? unreadable(name, "it is a Git LFS pointer, and not the file itself", hint) : undefined;
}

/** Fails with `INPUT-READ` or `RESOURCE-INPUT-BYTE-LIMIT`. */
export function readRegularFile(path: string, name: string, limit: number): Result<Source> {
  const file = openRegularFile(path, name);
  if (!file.ok) return file;
  const { descriptor, size } = file.value;
  const source = size > limit ? oversized(name, limit) : readAll(descriptor, name, limit, size);
  closeSync(descriptor);
  return (source.ok && lfsFault(source.value)) || source;
}
