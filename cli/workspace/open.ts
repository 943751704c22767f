import { dirname, join, relative, resolve, sep } from "node:path";
import { EXIT, ok, type Result, recode, refuse } from "../core/diagnostic/result.ts";
import { quotePath } from "../core/diagnostic/text.ts";
import { MIB } from "../core/json/limits.ts";
import type { Source } from "../core/json/source.ts";
import { existsOnDisk, type Files, folderAt } from "../host/files.ts";
import { isOversized, readRegularFile } from "../host/read-file.ts";
import type { Surroundings } from "../host/terminal.ts";
import { readConfig } from "./config.ts";
import { discover } from "./discover.ts";
import type { Project, ReadableProject } from "./project.ts";
import { remembering } from "./remember.ts";

export const CONFIG_NAME = "jpack.json";
const CONFIG_BYTES = MIB;
const declarationsOf = remembering(readConfig);

export function isNetworkShare(path: string): boolean {
  return process.platform === "win32" && /^[\\/]{2}/.test(path);
}

export function isRemote(path: string): boolean {
  return path.includes("://") || isNetworkShare(path);
}

/** The working folder and then, inside a git repository, its parents up to the repository's root. */
function* places(cwd: string): Generator<string> {
  yield cwd;
  const parents: string[] = [];
  for (let folder = cwd; !existsOnDisk(join(folder, ".git")); folder = dirname(folder)) {
    if (folder === dirname(folder)) return;
    parents.push(dirname(folder));
  }
  yield* parents;
}

function openConfigured(cwd: string, configPath: string): Result<Project> {
  if (isRemote(configPath)) {
    const code = isNetworkShare(configPath) ? "PROJECT-CONFIG-PATH" : "PROJECT-CONFIG-READ";
    return refuse(code, EXIT.io, `${quotePath(configPath)} is not a local file`);
  }
  const path = resolve(cwd, configPath);
  if (existsOnDisk(join(path, CONFIG_NAME)) || existsOnDisk(join(path, "packs"))) return openFolder(cwd, configPath);
  return openFile(cwd, configPath);
}

function openFile(cwd: string, configPath: string): Result<Project> {
  const path = resolve(cwd, configPath);
  const folder = folderAt(dirname(path), dirname(configPath));
  return configuredIn(folder, configPath, readRegularFile(path, configPath, CONFIG_BYTES));
}

function configuredIn<F extends Files>(
  folder: F,
  configPath: string,
  config: Result<Source>,
): Result<ReadableProject & { readonly folder: F }> {
  if (!config.ok) {
    return recode(config, isOversized(config) ? "RESOURCE-PROJECT-CONFIG-BYTE-LIMIT" : "PROJECT-CONFIG-READ");
  }
  const declarations = declarationsOf(config.value);
  return declarations.ok ? ok({ ...declarations.value, folder, configPath, config: config.value }) : declarations;
}

function discoveredIn<F extends Files>(folder: F): Result<ReadableProject & { readonly folder: F }> {
  const declarations = discover(folder);
  if (!declarations.ok) return recode(declarations, "PROJECT-CONFIG-READ");
  return ok({ ...declarations.value, folder, configPath: "", config: undefined });
}

/** The project that `folder` holds: as its configuration declares it, or else as its files are named. */
export function projectIn(folder: Files, configName: string = CONFIG_NAME): Result<ReadableProject> {
  if (!folder.exists(configName)) return discoveredIn(folder);
  return configuredIn(folder, configName, folder.read(configName, CONFIG_BYTES));
}

/** The project that a command would find in this folder, under the names that the caller would use. */
function openFolder(cwd: string, folder: string): Result<Project> {
  const root = resolve(cwd, folder);
  if (existsOnDisk(join(root, CONFIG_NAME))) return openFile(cwd, join(folder, CONFIG_NAME));
  const found = findFrom(cwd, root);
  return found.ok ? ok(found.value as Project) : found;
}

/** Such a packs folder is no project of its own, or working beside it would skip the lock and the audit trail. */
function declaresPacksIn({ folder, packs }: Project, place: string): boolean {
  return packs.some(({ path }) => resolve(folder.root, path).startsWith(join(place, "packs") + sep));
}

/** The configuration that the caller chose, by flag or by environment. */
export function chosenConfig({ env }: Surroundings, config?: string): string | undefined {
  return config?.trim() || env.JPACK_CONFIG?.trim() || undefined;
}

/** The project, or undefined where there is none. `configured` passes over a bare `packs/` folder. */
export function findProject(around: Surroundings, config?: string, only?: "configured"): Result<Project | undefined> {
  const { cwd } = around;
  const chosen = chosenConfig(around, config);
  // A missing --config is always an error; a missing $JPACK_CONFIG only where a project is needed.
  if (chosen)
    return config?.trim() || isRemote(chosen) || existsOnDisk(resolve(cwd, chosen))
      ? openConfigured(cwd, chosen)
      : ok(undefined);
  return findFrom(cwd, cwd, only);
}

function findFrom(cwd: string, start: string, only?: "configured"): Result<Project | undefined> {
  let bare: string | undefined;
  for (const place of places(start)) {
    const path = join(place, CONFIG_NAME);
    if (existsOnDisk(path)) {
      const project = openFile(cwd, place === cwd ? CONFIG_NAME : relative(cwd, path));
      if (bare === undefined || !project.ok || declaresPacksIn(project.value, bare)) return project;
      break;
    }
    if (only === undefined && bare === undefined && existsOnDisk(join(place, "packs"))) bare = place;
  }
  return bare === undefined ? ok(undefined) : discoveredIn(folderAt(bare, relative(cwd, bare) || "."));
}

export function openProject(around: Surroundings, config?: string): Result<Project> {
  const project = findProject(around, config);
  if (!project.ok) return project;
  if (project.value) return ok(project.value);
  const chosen = chosenConfig(around, config);
  if (chosen)
    return refuse(
      "PROJECT-CONFIG-READ",
      EXIT.io,
      `$JPACK_CONFIG names ${quotePath(chosen)}, and there is no such file`,
    );
  const hint = "run `jpack init` to start one, or name a configuration with --config or $JPACK_CONFIG";
  return refuse("PROJECT-CONFIG-READ", EXIT.io, `there is no project here: no ${CONFIG_NAME} and no packs folder`, {
    hint,
  });
}
