import { statSync } from "node:fs";
import { resolve } from "node:path";
import { EXIT, type Failure, ok, type Result, refuse, withHint } from "../core/diagnostic/result.ts";
import { quotePath } from "../core/diagnostic/text.ts";
import { ID } from "../core/json/shape.ts";
import { type Source, sourceFromText } from "../core/json/source.ts";
import { isOversized, oversized, readRegularFile } from "../host/read-file.ts";
import { writeNewFile } from "../host/write-file.ts";
import { isNetworkShare, isRemote } from "../workspace/open.ts";
import type { DocumentRef } from "./field.ts";
import type { Context } from "./operation.ts";

export function isStdin(reference: DocumentRef | undefined): boolean {
  return reference !== undefined && "path" in reference && reference.path === "-";
}

/** What is wrong with a call's documents before any is read: a URL, or two on stdin. */
export function documentsFault(references: readonly (DocumentRef | undefined)[]): Failure | undefined {
  if (references.filter(isStdin).length > 1)
    return refuse("INVOCATION-STDIN", EXIT.malformed, "only one input can come from stdin");
  for (const reference of references) {
    if (reference === undefined || !("path" in reference) || !isRemote(reference.path)) continue;
    return refuse("INVOCATION-INPUT", EXIT.malformed, `${quotePath(reference.path)} is not a local file`, {
      hint: "download it first",
    });
  }
  return undefined;
}

function stdinHint(path: string): string | undefined {
  if (/^\s*[{[]/.test(path)) return "this takes a file's name; to pipe the JSON in, write - in its place";
  return /^\/(?:dev\/(?:stdin$|fd\/)|proc\/self\/fd\/)/.test(path) ? "to read a pipe, write - for stdin" : undefined;
}

/** Fails with `INVOCATION-INPUT`, `INPUT-READ` or `RESOURCE-INPUT-BYTE-LIMIT`. */
export function readDocument(context: Context, reference: DocumentRef, limit: number): Result<Source> {
  if ("text" in reference) {
    const source = sourceFromText(reference.name, reference.text);
    return source.bytes.length > limit ? oversized(source.name, limit) : ok(source);
  }
  if (isStdin(reference)) return context.readStdin(limit);
  const { path } = reference;
  if (path === "") return refuse("INPUT-READ", EXIT.io, "the file's name is empty");
  const source = documentsFault([reference]) ?? readRegularFile(resolve(context.cwd, path), path, limit);
  return source.ok || isOversized(source) ? source : withHint(source, stdinHint(path));
}

export interface Delivery {
  /** For the report. */
  readonly writtenTo?: string;
  /** For the answer. */
  readonly document?: string;
}

/** Carries out `--write`: a new file, or with `-` the document in place of the report. MCP always gets the document. */
export function deliver(
  context: Context<"new-file">,
  path: string | undefined,
  text: string,
  code: string,
): Result<Delivery> {
  if (path === "-" || context.door === "mcp") return ok({ document: text });
  if (path === undefined) return ok({});
  if (isRemote(path)) {
    const message = `--write must be a local file, not ${quotePath(path)}`;
    return isNetworkShare(path) ? refuse("INVOCATION-OUTPUT", EXIT.malformed, message) : refuse(code, EXIT.io, message);
  }
  const written = writeNewFile(context.permit, { cwd: context.cwd, path, text, code });
  return written.ok ? ok({ writtenTo: path }) : written;
}

function isFile(path: string): boolean {
  try {
    return !statSync(path).isDirectory();
  } catch {
    return false;
  }
}

/** An argument is an id if it is spelled like one and no file has that name. */
export function idArgument(given: DocumentRef | undefined, { cwd }: Context): string | undefined {
  return given && "path" in given && ID.test(given.path) && !isFile(resolve(cwd, given.path)) ? given.path : undefined;
}
