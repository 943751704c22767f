import { closeSync, fchmodSync, fsyncSync, mkdirSync, openSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import type { RefusalCode } from "../core/diagnostic/codes.ts";
import { EXIT, ok, type Result, refuse } from "../core/diagnostic/result.ts";
import { quotePath } from "../core/diagnostic/text.ts";
import type { Permit } from "./permit.ts";
import { describeSystemError, errorCode, pause } from "./system-error.ts";

/** A new name is on disk only once its folder is synced. Windows neither needs nor allows that. */
export function syncFolder(path: string): void {
  if (process.platform === "win32") return;
  const descriptor = openSync(path, "r");
  try {
    fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

export function makeFolder(path: string): void {
  try {
    mkdirSync(path, 0o700);
  } catch (error) {
    // Another writer was quicker.
    if (errorCode(error) !== "EEXIST") throw error;
  }
  syncFolder(dirname(path));
}

export interface NewFile {
  readonly cwd: string;
  readonly path: string;
  readonly text: string | Uint8Array;
  /** The code to refuse with. */
  readonly code: RefusalCode;
}

/** Creates a file, whole or not at all. It never replaces one, nor writes through a link. */
export function writeNewFile(permit: Permit<"new-file">, { cwd, path, text, code }: NewFile): Result<string> {
  permit.demand("new-file");
  const target = resolve(cwd, path);
  let descriptor: number | undefined;
  try {
    descriptor = openSync(target, "wx", 0o644);
    writeFileSync(descriptor, text);
    return ok(path);
  } catch (error) {
    if (descriptor !== undefined) rmSync(target, { force: true });
    return refuse(code, EXIT.io, `cannot write ${quotePath(path)}: ${describeSystemError(error)}`);
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}

const RENAME_PATIENCE_MS = 2000;

/** Windows will not replace a file while anything reads it, as a server, an indexer or a virus scanner briefly does. */
function renameOver(from: string, to: string): void {
  const giveUp = performance.now() + RENAME_PATIENCE_MS;
  for (;;) {
    try {
      renameSync(from, to);
      return;
    } catch (error) {
      const mayBeInUse = process.platform === "win32" && ["EPERM", "EACCES", "EBUSY"].includes(errorCode(error));
      if (!mayBeInUse || performance.now() > giveUp) throw error;
      pause();
    }
  }
}

/** A reader sees the old file or the new one, and a failure leaves the old. */
export function replaceFile(target: string, text: string, mode = 0o644): void {
  const draft = join(dirname(target), `.${basename(target)}.${crypto.randomUUID().slice(0, 8)}.tmp`);
  const descriptor = openSync(draft, "wx", mode);
  try {
    try {
      fchmodSync(descriptor, mode);
      writeFileSync(descriptor, text);
      fsyncSync(descriptor);
    } finally {
      closeSync(descriptor);
    }
    renameOver(draft, target);
  } catch (error) {
    rmSync(draft, { force: true });
    throw error;
  }
  syncFolder(dirname(target));
}
