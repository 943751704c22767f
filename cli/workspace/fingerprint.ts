import { statSync } from "node:fs";
import { join, resolve } from "node:path";
import type { Surroundings } from "../host/terminal.ts";
import { lockPlaceOf } from "./lock.ts";
import { CONFIG_NAME, chosenConfig, findProject } from "./open.ts";
import type { Project } from "./project.ts";

function stamp(path: string): string {
  try {
    const { dev, ino, size, mtimeMs, ctimeMs } = statSync(path);
    return `${path} ${dev} ${ino} ${size} ${mtimeMs} ${ctimeMs}`;
  } catch {
    return `${path} missing`;
  }
}

export interface Watched {
  readonly config: string | undefined;
  /** The project's own paths that count, beside its configuration and its lock. */
  readonly declared: (project: Project) => readonly string[];
  /** Other files, as seen from the working folder. */
  readonly others?: readonly string[];
}

/**
 * Text that changes whenever a watched file does. Polling it sees editors that save by renaming, and swapped folders
 * and links, on any file system.
 */
export function fingerprint(around: Surroundings, { config, declared, others = [] }: Watched): string {
  const named = [chosenConfig(around, config) ?? CONFIG_NAME, ...others].map((path) => resolve(around.cwd, path));
  const found = findProject(around, config);
  if (!found.ok || !found.value) return JSON.stringify([named.map(stamp), found]);
  const project = found.value;
  const lock = lockPlaceOf(project);
  const paths = [CONFIG_NAME, ...(lock.ok ? [lock.value.name] : []), ...declared(project)];
  return [...named, ...paths.map((path) => join(project.folder.root, path))].map(stamp).join("\n");
}
