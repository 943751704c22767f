// The one place that starts a program. It loads execa, which needs Node 22, so import it lazily.

import { accessSync, constants, statSync } from "node:fs";
import { posix, win32 } from "node:path";
import { execa, execaSync, type Options, type ResultPromise, type SyncOptions, type SyncResult } from "execa";
import type { Environment } from "./terminal.ts";

const POSIX_PATH = "/usr/bin:/bin";
const WINDOWS_EXTENSIONS = ".COM;.EXE;.BAT;.CMD";
/** Unless this is set, Windows and `cmd.exe` look in the working folder before the PATH. */
const SKIP_WORKING_FOLDER = { NoDefaultCurrentDirectoryInExePath: "1" };
/** With a drive or a share. `C:tools` and `\tools` both depend on the working folder. */
const WINDOWS_ABSOLUTE = /^(?:[a-z]:[\\/]|[\\/]{2})/i;

export interface System {
  readonly windows: boolean;
  isProgram(path: string): boolean;
}

const THIS_SYSTEM: System = {
  windows: process.platform === "win32",
  isProgram(path) {
    try {
      accessSync(path, constants.X_OK);
      return statSync(path).isFile();
    } catch {
      return false;
    }
  },
};

/** Windows ignores the case of a variable's name. */
function isNamed(key: string, name: string, { windows }: System): boolean {
  return (windows ? key.toUpperCase() : key) === name;
}

function variable(env: Environment, name: string, system: System): string | undefined {
  return Object.entries(env).findLast(([key, value]) => value !== undefined && isNamed(key, name, system))?.[1];
}

/** An empty or relative entry of the PATH stands for the working folder, which is often the project. */
function searchedFolders(env: Environment, system: System): string[] {
  const path = variable(env, "PATH", system);
  if (!system.windows) return (path ?? POSIX_PATH).split(":").filter(posix.isAbsolute);
  const unquoted = (path ?? "").split(";").map((folder) => folder.replace(/^"(.*)"$/, "$1"));
  return unquoted.filter((folder) => WINDOWS_ABSOLUTE.test(folder));
}

/** A name with a folder in it, such as `./tool`, is its author's own choice. Any other is looked for on the PATH. */
export function findProgram(name: string, env: Environment, system: System = THIS_SYSTEM): string | undefined {
  if ((system.windows ? /[\\/:]/ : /\//).test(name)) return name;
  const folders = searchedFolders(env, system);
  if (!system.windows) return folders.map((folder) => `${folder}/${name}`).find(system.isProgram);
  const extensions = (variable(env, "PATHEXT", system) || WINDOWS_EXTENSIONS).split(";").filter(Boolean);
  const names = [...(win32.extname(name) ? [name] : []), ...extensions.map((extension) => name + extension)];
  return folders.flatMap((folder) => names.map((file) => win32.join(folder, file))).find(system.isProgram);
}

/** A program looks for others in its turn, as `#!/usr/bin/env node` and npm's `.cmd` files do. */
export function childEnvironment(env: Environment, system: System = THIS_SYSTEM): Environment {
  const others = Object.fromEntries(Object.entries(env).filter(([key]) => !isNamed(key, "PATH", system)));
  const folders = searchedFolders(env, system);
  if (system.windows) return { ...others, ...SKIP_WORKING_FOLDER, PATH: folders.join(";") };
  return { ...others, PATH: folders.join(":") || POSIX_PATH };
}

function confined<Given extends { readonly env: Environment }>(options: Given): Given {
  // For `cmd.exe` itself, which execa starts by name if COMSPEC is not set.
  if (THIS_SYSTEM.windows) Object.assign(process.env, SKIP_WORKING_FOLDER);
  return { ...options, env: childEnvironment(options.env), extendEnv: false };
}

/** Starts a program without a shell, with `env` as its whole environment. Undefined if it is not on the PATH. */
export function startProgram<const Given extends Options & { readonly env: Environment }>(
  name: string,
  args: readonly string[],
  options: Given,
): ResultPromise<Given> | undefined {
  const program = findProgram(name, options.env);
  if (program === undefined) return undefined;
  return execa(program, args, confined(options)) as unknown as ResultPromise<Given>;
}

/** As `startProgram`, and waits for it to end. */
export function runProgram<const Given extends SyncOptions & { readonly env: Environment }>(
  name: string,
  args: readonly string[],
  options: Given,
): SyncResult<Given> | undefined {
  const program = findProgram(name, options.env);
  if (program === undefined) return undefined;
  return execaSync(program, args, confined(options)) as unknown as SyncResult<Given>;
}
