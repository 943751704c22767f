import { describeProblem, ok, type Result } from "../../core/diagnostic/result.ts";
import { type TestEdit, testEdits } from "../../core/diff/test-edits.ts";
import type { GraphRow } from "../../core/graph/rows.ts";
import { MATRIX_BYTES, type Row } from "../../core/matrix/matrix.ts";
import type { Files } from "../../host/files.ts";
import { loadMatrix } from "../load.ts";
import { isSameText, type PackVersion } from "./history.ts";

export interface TestChanges {
  /** Left out if the tests of one side are not known. */
  readonly tests?: readonly TestEdit[] | undefined;
  /** Why not, if a file of them would not load. */
  readonly testsNotCompared?: string | undefined;
}

/** The files of tests that a pack or graph has on one side of a change. */
export interface TestFiles {
  readonly folder: Files;
  readonly paths: readonly string[];
  readonly load: (path: string) => Promise<Result<{ readonly rows: readonly (Row | GraphRow)[] }>>;
}

function isKept(old: TestFiles, next: TestFiles, index: number): boolean {
  const [was, is] = [old, next].map(({ folder, paths }) => folder.read(paths[index] ?? "", MATRIX_BYTES));
  return was?.ok === true && is?.ok === true && isSameText(was.value, is.value);
}

async function rowsOf({ paths, load }: TestFiles): Promise<Result<(Row | GraphRow)[]>> {
  const files: (readonly (Row | GraphRow)[])[] = [];
  for (const path of paths) {
    const file = await load(path);
    if (!file.ok) return file;
    files.push(file.value.rows);
  }
  return ok(files.flat());
}

/** Tests that will not load are for `check` to fail. Here they must not hide what the policy's change does. */
export async function testChanges(old: TestFiles, next: TestFiles): Promise<TestChanges> {
  const former = { ...old, paths: old.paths.filter((path) => old.folder.exists(path)) };
  // A spreadsheet's cells are typed by its pack, so the rows of a file that nobody touched could still differ.
  const isUntouched =
    former.paths.length === next.paths.length && next.paths.every((_, index) => isKept(former, next, index));
  if (isUntouched) return { tests: [] };
  const [before, after] = [await rowsOf(former), await rowsOf(next)];
  if (!before.ok) return { testsNotCompared: describeProblem(before.refusal) };
  return after.ok
    ? { tests: testEdits(before.value, after.value) }
    : { testsNotCompared: describeProblem(after.refusal) };
}

export async function packTestChanges(old: PackVersion, next: PackVersion): Promise<TestChanges> {
  const filesOf = ({ project, loaded, matrices = [] }: PackVersion): TestFiles => ({
    folder: project.folder,
    paths: matrices,
    load: (path) => loadMatrix(project, path, loaded),
  });
  return old.matrices ? testChanges(filesOf(old), filesOf(next)) : {};
}
