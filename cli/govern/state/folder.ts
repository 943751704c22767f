import { chmodSync, existsSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { attempt } from "../../audit/fault.ts";
import type { Signing } from "../../audit/sidecar.ts";
import type { TrailFile } from "../../audit/trail-file.ts";
import { ok, type Result, recode } from "../../core/diagnostic/result.ts";
import { quotePath } from "../../core/diagnostic/text.ts";
import { withinFolder } from "../../host/confine.ts";
import type { Folder } from "../../host/files.ts";
import type { Permit } from "../../host/permit.ts";
import { makeFolder } from "../../host/write-file.ts";

export const STATE_FOLDER = ".jpack/govern";

/** A project's folder, with the right to keep the governor's state in it. */
export interface State {
  readonly folder: Folder;
  readonly permit: Permit<"govern-state">;
  /** Present if the log is to be signed. `warn` is told why a record was not. */
  readonly signing?: (Signing & { readonly warn: (message: string) => void }) | undefined;
}

function reach<T>(
  folder: Folder,
  name: string,
  use: (file: TrailFile) => Result<T>,
  create?: typeof makeFolder,
): Result<T> {
  const path = `${STATE_FOLDER}/${name}`;
  const reached = withinFolder(
    folder.root,
    path,
    (system) => ok(use({ path: system, name: folder.display(path) })),
    create,
  );
  return reached.ok ? reached.value : recode(reached, "GOVERN-STATE");
}

/** Calls `use` with the entry `name` of the state folder. Where there is none, the answer is `absent`. */
export function readingState<T>(
  folder: Folder,
  name: string,
  absent: T,
  use: (file: TrailFile) => Result<T>,
): Result<T> {
  return existsSync(join(folder.root, STATE_FOLDER, name)) ? reach(folder, name, use) : ok(absent);
}

/** Runs file work on an entry, and turns a system error into a refusal that names it. */
export function onFile<T>({ name }: TrailFile, work: () => T): Result<T> {
  return attempt("GOVERN-STATE", `cannot use ${quotePath(name)}`, work);
}

function keepPrivate(path: string): void {
  const { mode } = statSync(path);
  if (mode & 0o077) chmodSync(path, mode & 0o700);
  if (!existsSync(join(path, ".gitignore"))) writeFileSync(join(path, ".gitignore"), "*\n", { mode: 0o600 });
}

/** The same for a writer. The folder is made if need be, for its owner alone and hidden from git. */
export function writingState<T>(
  { folder, permit }: State,
  name: string,
  use: (file: TrailFile) => Result<T>,
): Result<T> {
  permit.demand("govern-state");
  const guarded = (file: TrailFile): Result<T> => {
    const kept = onFile(file, () => keepPrivate(dirname(file.path)));
    return kept.ok ? use(file) : kept;
  };
  return reach(folder, name, guarded, makeFolder);
}
