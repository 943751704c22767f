import { readdirSync } from "node:fs";
import { join, posix, sep } from "node:path";
import { ok, type Result, withHint } from "../core/diagnostic/result.ts";
import { quote } from "../core/diagnostic/text.ts";
import { sorted } from "../core/json/order.ts";
import type { Source } from "../core/json/source.ts";
import { insideFolder, isEscape, withinFolder } from "./confine.ts";
import { isOversized, readRegularFile } from "./read-file.ts";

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

function list(root: string, path: string): Result<string[]> {
  return insideFolder(root, path, (systemPath) => ok(sorted(readdirSync(systemPath))));
}

/** What was probably meant by a path that names nothing. */
function hintFor(root: string, path: string): string | undefined {
  if (sep === "/" && path.includes("\\")) return "write / between the parts of a path";
  const [siblings, name] = [list(root, posix.dirname(path)), posix.basename(path)];
  if (!siblings.ok || siblings.value.includes(name)) return undefined;
  const twin = siblings.value.find((sibling) => sibling.toLowerCase() === name.toLowerCase());
  return twin && `capitals count: did you mean ${quote(twin)}?`;
}

export function folderAt(root: string, shownAs: string): Folder {
  const display = (path: string): string => (shownAs === "." ? path : join(shownAs, path));
  return {
    root,
    display,
    read(path, limit) {
      const source = withinFolder(root, path, (systemPath) => readRegularFile(systemPath, display(path), limit));
      if (source.ok || source.refusal.hint || isOversized(source)) return source;
      return withHint(source, hintFor(root, path));
    },
    list: (path) => list(root, path),
    escapes: (path) => isEscape(withinFolder(root, path, ok)),
  };
}
