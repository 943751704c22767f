import { readdirSync } from "node:fs";
import { join } from "node:path";
import { ok, type Result } from "../diagnostic/result.ts";
import { sorted } from "../json/order.ts";
import type { Source } from "../json/source.ts";
import { isEscape, withinFolder } from "./confine.ts";
import { readRegularFile } from "./read-file.ts";

/** A project's folder, with no means to write to it or to read outside it. */
export interface Folder {
  /** Absolute. */
  readonly root: string;
  /** A declared path as seen from the working folder. */
  display(path: string): string;
  /** Fails with `PROJECT-PATH` for an escape, `RESOURCE-INPUT-BYTE-LIMIT` or `INPUT-READ`. */
  read(path: string, limit: number): Result<Source>;
  /** The sorted names in a folder. */
  list(path: string): Result<string[]>;
  escapes(path: string): boolean;
}

export function folderAt(root: string, shownAs: string): Folder {
  const display = (path: string): string => (shownAs === "." ? path : join(shownAs, path));
  return {
    root,
    display,
    read: (path, limit) => withinFolder(root, path, (systemPath) => readRegularFile(systemPath, display(path), limit)),
    // Naming an entry of the folder makes the walk enter the folder itself.
    list: (path) => withinFolder(root, `${path}/_`, (entry) => ok(sorted(readdirSync(entry.slice(0, -1))))),
    escapes: (path) => isEscape(withinFolder(root, path, ok)),
  };
}
