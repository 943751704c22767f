import { existsSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { EXIT, type Result, refuse } from "../../core/diagnostic/result.ts";
import { quotePath } from "../../core/diagnostic/text.ts";
import type { Surroundings } from "../../host/terminal.ts";
import { CONFIG_NAME, openProject } from "../../workspace/open.ts";
import type { Project } from "../../workspace/project.ts";
import { GOVERN_NAME } from "./shape.ts";

function unread(message: string, hint: string): Result<never> {
  return refuse("GOVERN-CONFIG-READ", EXIT.io, message, { hint });
}

function shellWord(text: string): string {
  if (process.platform === "win32") return `"${text}"`;
  return /^[\w./-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}

/** The file that opens this project from any folder, as `--config`. */
export function absoluteConfig({ folder, configPath }: Project): string {
  const name = basename(configPath);
  return join(folder.root, name === "" || name === CONFIG_NAME ? GOVERN_NAME : name);
}

/** A command line of the governor that works from any folder. */
export function commandFor(project: Project, ...words: readonly string[]): string {
  return ["jpack govern", ...words, "--config", shellWord(absoluteConfig(project))].join(" ");
}

/** `configPath` may name the governor's own file: a project need have no jpack.json, and a client may set no folder. */
export function openGoverned(around: Surroundings, configPath: string | undefined): Result<Project> {
  const root = configPath && basename(configPath) === GOVERN_NAME ? dirname(resolve(around.cwd, configPath)) : "";
  const missing = (path: string): Result<never> =>
    unread(`cannot read ${quotePath(path)}: there is no such file`, "docs/govern.md has an example");
  if (root && !existsSync(join(root, GOVERN_NAME))) return missing(configPath ?? "");
  const project = root ? openProject({ cwd: root, env: {} }, undefined) : openProject(around, configPath);
  if (!project.ok) return project;
  const { folder } = project.value;
  if (root && resolve(folder.root) !== root)
    return unread(
      `${quotePath(configPath ?? "")} is not in its project's root`,
      `move it to ${quotePath(folder.root)}`,
    );
  return existsSync(join(folder.root, GOVERN_NAME)) ? project : missing(folder.display(GOVERN_NAME));
}
