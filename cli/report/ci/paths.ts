import { existsSync } from "node:fs";
import { dirname, join, relative, resolve, sep } from "node:path";

/** Turns a path as the user would type it into the path by which a CI service knows the file. */
export type PathOf = (file: string) => string;

function repositoryOf(folder: string): string | undefined {
  if (existsSync(join(folder, ".git"))) return folder;
  return dirname(folder) === folder ? undefined : repositoryOf(dirname(folder));
}

/** Services place annotations from the repository's root, whichever folder the command ran in. */
export function pathsFrom(cwd: string): PathOf {
  const repository = repositoryOf(cwd) ?? cwd;
  const known = new Map<string, string>();
  return (file) => {
    let path = known.get(file);
    if (path === undefined) {
      const below = relative(repository, resolve(cwd, file)).replaceAll(sep, "/");
      path = below.startsWith("../") ? resolve(cwd, file) : below;
      known.set(file, path);
    }
    return path;
  };
}
