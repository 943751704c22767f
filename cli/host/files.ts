import { lstatSync, readdirSync } from "node:fs";
import { join, posix, sep } from "node:path";
import { ok, type Result, withHint } from "../core/diagnostic/result.ts";
import { quote } from "../core/diagnostic/text.ts";
import { sorted } from "../core/json/order.ts";
import type { Source } from "../core/json/source.ts";
import { cleanPath, escapesAsWritten, insideFolder, isEscape, withinFolder } from "./confine.ts";
import { isOversized, oversized, readRegularFile, unreadable } from "./read-file.ts";
import { errorCode } from "./system-error.ts";

/** A project's files, wherever they are held, with no means to write to them or to read outside them. */
export interface Files {
  /** A declared path as messages name it. */
  display(path: string): string;
  /** Fails with `PROJECT-PATH` for an escape, `RESOURCE-INPUT-BYTE-LIMIT` or `INPUT-READ`. */
  read(path: string, limit: number): Result<Source>;
  /** The sorted names in a folder. */
  list(path: string): Result<string[]>;
  /** What cannot be ruled out counts as there, so that a project's rules are never skipped. */
  exists(path: string): boolean;
  escapes(path: string): boolean;
}

/** Files on disk. */
export interface Folder extends Files {
  /** Absolute. */
  readonly root: string;
}

export function existsOnDisk(path: string): boolean {
  try {
    return lstatSync(path, { throwIfNoEntry: false }) !== undefined;
  } catch (error) {
    return errorCode(error) !== "ENOTDIR";
  }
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
    exists: (path) => existsOnDisk(join(root, path)),
    escapes: (path) => isEscape(withinFolder(root, path, ok)),
  };
}

/** `contents` is by clean path. A folder is there if it holds a file. */
export function filesInMemory(contents: ReadonlyMap<string, Uint8Array>, display = (path: string) => path): Files {
  function namesIn(folder: string): string[] {
    const prefix = folder === "." ? "" : `${folder}/`;
    const below = [...contents.keys()].filter((path) => path.startsWith(prefix));
    return sorted(new Set(below.map((path) => path.slice(prefix.length).replace(/\/.*/s, ""))));
  }
  return {
    display,
    read(path, limit) {
      const clean = cleanPath(path);
      if (clean === undefined) return escapesAsWritten(path);
      const name = display(path);
      const bytes = contents.get(clean);
      if (!bytes) return unreadable(name, namesIn(clean).length > 0 ? "it is a folder" : "there is no such file");
      return bytes.length > limit ? oversized(name, limit) : ok({ name, bytes });
    },
    list(path) {
      const clean = cleanPath(path);
      if (clean === undefined) return escapesAsWritten(path);
      const names = namesIn(clean);
      return names.length > 0 || clean === "." ? ok(names) : unreadable(display(path), "there is no such folder");
    },
    exists(path) {
      const clean = cleanPath(path);
      return clean !== undefined && (contents.has(clean) || namesIn(clean).length > 0);
    },
    escapes: (path) => cleanPath(path) === undefined,
  };
}
