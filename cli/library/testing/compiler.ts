import { join } from "node:path";
import { execa } from "execa";
import { folderWith, REPOSITORY } from "../../argv/testing/run.ts";

/** What tsc says of these files, under the repository's own strict settings. */
export async function compilerErrors(files) {
  const cwd = folderWith({
    ...files,
    "package.json": { type: "module" },
    "tsconfig.json": {
      extends: join(REPOSITORY, "tsconfig.json"),
      compilerOptions: { typeRoots: [join(REPOSITORY, "node_modules/@types")] },
      include: [join(REPOSITORY, "cli/**/*.d.ts")],
      files: Object.keys(files),
    },
  });
  const { all, exitCode } = await execa(join(REPOSITORY, "node_modules/.bin/tsc"), { cwd, all: true, reject: false });
  return exitCode === 0 ? all : all || `tsc exited ${exitCode}`;
}
