const CAUSES: ReadonlyMap<string, string> = new Map([
  ["ENOENT", "there is no such file"],
  ["ENOTDIR", "part of the path is not a folder"],
  ["ELOOP", "it is a symbolic link"],
  ["EISDIR", "it is a folder"],
  ["ENXIO", "it is not a regular file"],
  ["EACCES", "permission is denied"],
  ["EPERM", "permission is denied"],
  ["EEXIST", "it already exists"],
  ["ENOSPC", "the disk is full"],
  ["EROFS", "the file system is read-only"],
  ["EPIPE", "the reader has closed it"],
  ["ENAMETOOLONG", "the name is too long"],
]);

export function errorCode(error: unknown): string {
  return error instanceof Error && "code" in error ? String(error.code) : "";
}

/** Why a file operation failed, in words that name no internal path. */
export function describeSystemError(error: unknown): string {
  const code = errorCode(error);
  return CAUSES.get(code) ?? (code ? `the system reported ${code}` : String(error));
}

/** Waits a moment before trying again, as for a descriptor that another process left non-blocking. */
export function pause(): void {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 2);
}
