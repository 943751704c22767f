import { EXIT, ok, type Result, refuse } from "../diagnostic/result.ts";

/** Unwinds work on a trail, past its lock and descriptors. It never leaves `attempt`. */
export class AuditFault {
  readonly message: string;
  readonly hint: string | undefined;

  constructor(message: string, hint?: string) {
    this.message = message;
    this.hint = hint;
  }
}

const CAUSES: Readonly<Record<string, string>> = {
  ENOENT: "it does not exist",
  ELOOP: "it is a symbolic link",
  EISDIR: "it is a folder",
  ENOTDIR: "a part of its path is not a folder",
  ENXIO: "it is not a regular file",
  EACCES: "permission is denied",
  EPERM: "permission is denied",
  EROFS: "the file system is read-only",
  ENOSPC: "the disk is full",
  EDQUOT: "the disk quota is used up",
  EFBIG: "it has reached the limit on file size",
};

function systemCause(thrown: unknown): string | undefined {
  const { code, message = "" } = (thrown ?? {}) as Partial<NodeJS.ErrnoException>;
  if (typeof code === "string" && /^E[A-Z0-9]+$/.test(code)) return CAUSES[code] ?? `the system reports ${code}`;
  // Deno gives some errors no code.
  return /^(.*) \(os error \d+\)/.exec(message)?.[1]?.toLowerCase();
}

/** Runs file work. A fault or a system error becomes the refusal `<subject>: <cause>`, with exit 4. */
export function attempt<T>(code: string, subject: string, work: () => T): Result<T> {
  try {
    return ok(work());
  } catch (thrown) {
    if (thrown instanceof AuditFault)
      return refuse(code, EXIT.io, `${subject}: ${thrown.message}`, { hint: thrown.hint });
    const cause = systemCause(thrown);
    if (cause === undefined) throw thrown;
    return refuse(code, EXIT.io, `${subject}: ${cause}`);
  }
}
