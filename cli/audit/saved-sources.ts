import { readdirSync } from "node:fs";
import { join } from "node:path";
import { DOCUMENT_BYTES } from "../core/json/limits.ts";
import type { Source } from "../core/json/source.ts";
import { digestOf, sha256Hex } from "../host/digest.ts";
import { readRegularFile } from "../host/read-file.ts";
import { attempt } from "./fault.ts";
import { beside, type TrailFile } from "./trail-file.ts";

/** With the digest before them, they fill a file name of 255 bytes. */
const MOST_NAME_BYTES = 190;

/** Holds each pack and graph that has decided, as it was written. */
export function sourcesFolderOf(trail: TrailFile): TrailFile {
  return beside(trail, "sources");
}

/** `<digest>-<file name>`. The file name says how the bytes are to be read: as JSON, Markdown, a workbook or DMN. */
export function savedName({ name, bytes }: Source): string {
  let fileName = name.replace(/^.*[/\\]/s, "");
  while (Buffer.byteLength(fileName) > MOST_NAME_BYTES) fileName = fileName.slice(1);
  return `${sha256Hex(bytes)}-${fileName.replace(/[<>:"|?*\p{Cc}\p{Cs}]/gu, "_")}`;
}

/** The saved files that really have this digest, each under the file name that it had. */
export function savedSources(trail: TrailFile, digest: string): Source[] {
  const folder = sourcesFolderOf(trail);
  const prefix = `${digest.replace("sha256:", "")}-`;
  const names = attempt("AUDIT-READ", folder.name, () => readdirSync(folder.path));
  return (names.ok ? names.value : [])
    .filter((name) => name.startsWith(prefix))
    .flatMap((name) => {
      const source = readRegularFile(join(folder.path, name), name.slice(prefix.length), DOCUMENT_BYTES);
      return source.ok && digestOf(source.value.bytes) === digest ? [source.value] : [];
    });
}
