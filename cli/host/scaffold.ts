import { lstatSync, mkdirSync, rmdirSync, rmSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { EXIT, type Failure, ok, type Result, refuse, withHint } from "../core/diagnostic/result.ts";
import { quotePath } from "../core/diagnostic/text.ts";
import type { Permit } from "./permit.ts";
import { describeSystemError } from "./system-error.ts";
import { writeNewFile } from "./write-file.ts";

const CODE = "INIT-WRITE";

/** Each step that was taken, as the way to take it back. */
type Undo = (() => void)[];

/** `folder` is relative to `root`. The user chose `root`, so it may be a link; no folder inside it may. */
function makeFolder(cwd: string, root: string, folder: string, undo: Undo): Failure | undefined {
  const shown = join(root, folder);
  const target = resolve(cwd, shown);
  const inside = folder !== ".";
  const cannot = (why: string): Failure => refuse(CODE, EXIT.io, `cannot make the folder ${quotePath(shown)}: ${why}`);
  const parentFault = inside ? makeFolder(cwd, root, dirname(folder), undo) : undefined;
  if (parentFault) return parentFault;
  try {
    const found = (inside ? lstatSync : statSync)(target, { throwIfNoEntry: false });
    if (found?.isDirectory()) return undefined;
    if (found) return cannot(found.isSymbolicLink() ? "it is a symbolic link" : "a file has that name");
    const fault = inside || dirname(target) === target ? undefined : makeFolder(cwd, dirname(target), ".", undo);
    if (fault) return fault;
    mkdirSync(target);
    undo.push(() => rmdirSync(target));
    return undefined;
  } catch (error) {
    return cannot(describeSystemError(error));
  }
}

function takeBack(undo: Undo): void {
  for (const step of undo.toReversed()) {
    try {
      step();
    } catch {
      // Another process has put something in a folder of ours, so the folder stays.
    }
  }
}

/** Creates all of the files under `root`, with their folders, or none of them. It replaces nothing. */
export function scaffold(
  permit: Permit<"new-file">,
  cwd: string,
  root: string,
  files: readonly { readonly path: string; readonly text: string }[],
): Result<void> {
  permit.demand("new-file");
  const undo: Undo = [];
  for (const { path, text } of files) {
    const written =
      makeFolder(cwd, root, dirname(path), undo) ??
      writeNewFile(permit, { cwd, path: join(root, path), text, code: CODE });
    if (!written.ok) {
      takeBack(undo);
      const hint = "nothing was changed; `jpack init DIR` starts the project in another folder";
      return withHint(written, hint);
    }
    undo.push(() => rmSync(resolve(cwd, written.value)));
  }
  return ok(undefined);
}
