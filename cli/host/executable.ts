import { createHash } from "node:crypto";
import { closeSync, fstatSync, lstatSync, openSync, readFileSync, readSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { hasAnchoredPaths } from "./confine.ts";
import { errorCode } from "./system-error.ts";
import { replaceFile } from "./write-file.ts";

/** Bun serves the modules of a compiled executable from a folder that is not on disk. */
const IS_COMPILED = /\/(?:\$|%24)bunfs\/|\/(?:~|%7E)BUN\//.test(import.meta.url);
const BLOCK = 1 << 20;

function hashOf(fd: number): string {
  const hash = createHash("sha256");
  const buffer = Buffer.allocUnsafe(BLOCK);
  for (let read = readSync(fd, buffer); read > 0; read = readSync(fd, buffer)) hash.update(buffer.subarray(0, read));
  return `sha256:${hash.digest("hex")}`;
}

function unlessSystemError<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch (error) {
    if (errorCode(error) === "") throw error;
    return undefined;
  }
}

/** The temporary folder is shared, so only a file that nobody else can have written is believed. */
function recall(note: string): string | undefined {
  const stats = lstatSync(note);
  const user = process.geteuid?.();
  const isPrivate = user === undefined || (stats.uid === user && (stats.mode & 0o077) === 0 && stats.nlink === 1);
  return stats.isFile() && isPrivate ? /^sha256:[0-9a-f]{64}$/.exec(readFileSync(note, "utf8"))?.[0] : undefined;
}

/** Hashing an executable takes many times as long as a decision, so the digest is noted until the file changes. */
export function notedDigest(path: string, folder: string): string {
  const fd = openSync(path, "r");
  try {
    const { dev, ino, size, mtimeNs, ctimeNs } = fstatSync(fd, { bigint: true });
    const note = join(folder, ["jpack-digest", process.geteuid?.(), dev, ino, size, mtimeNs, ctimeNs].join("-"));
    const noted = unlessSystemError(() => recall(note));
    if (noted) return noted;
    const digest = hashOf(fd);
    unlessSystemError(() => replaceFile(note, digest, 0o600));
    return digest;
  } finally {
    closeSync(fd);
  }
}

let known: string | undefined;

/** Undefined if it cannot be read, and where the executable is Node, Bun or Deno rather than jpack. */
export function executableDigest(): string | undefined {
  if (!IS_COMPILED) return undefined;
  // After an upgrade the path leads to another file than the one that is running.
  known ??= unlessSystemError(() => notedDigest(hasAnchoredPaths() ? "/proc/self/exe" : process.execPath, tmpdir()));
  return known;
}
