import { closeSync, openSync, rmSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { EXIT, ok, type Result, refuse } from "../diagnostic/result.ts";
import { quotePath } from "../diagnostic/text.ts";
import type { Permit } from "./permit.ts";
import { describeSystemError } from "./system-error.ts";

export interface NewFile {
  readonly cwd: string;
  readonly path: string;
  readonly text: string;
  /** The code to refuse with. */
  readonly code: string;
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
