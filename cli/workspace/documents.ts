import { statSync } from "node:fs";
import { resolve } from "node:path";
import type { RefusalCode } from "../core/diagnostic/codes.ts";
import { EXIT, type Failure, ok, type Result, refuse, withHint } from "../core/diagnostic/result.ts";
import { quotePath } from "../core/diagnostic/text.ts";
import type { Offered } from "../core/evaluate/admit.ts";
import { DOCUMENT_BYTES } from "../core/json/limits.ts";
import { ID } from "../core/json/shape.ts";
import { displayText, type Source, sourceFromText } from "../core/json/source.ts";
import { stringify } from "../core/json/stringify.ts";
import { sha256Hex } from "../host/digest.ts";
import { isOversized, oversized, readRegularFile } from "../host/read-file.ts";
import { writeNewFile } from "../host/write-file.ts";
import { isNetworkShare, isRemote } from "./open.ts";
import type { Workspace } from "./workspace.ts";

/** A document that has not been read yet: a path (`-` for stdin) on argv, text over MCP. */
export type DocumentRef = { readonly path: string } | { readonly name: string; readonly text: string };

export function pathOf(reference: DocumentRef | undefined): string | undefined {
  return reference && "path" in reference ? reference.path : undefined;
}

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
export function readDocument(workspace: Workspace, reference: DocumentRef, limit: number): Result<Source> {
  if ("text" in reference) {
    const source = sourceFromText(reference.name, reference.text);
    return source.bytes.length > limit ? oversized(source.name, limit) : ok(source);
  }
  if (isStdin(reference)) return workspace.readStdin(limit);
  const { path } = reference;
  if (path === "") return refuse("INPUT-READ", EXIT.io, "the file's name is empty");
  const source = documentsFault([reference]) ?? readRegularFile(resolve(workspace.cwd, path), path, limit);
  return source.ok || isOversized(source) ? source : withHint(source, stdinHint(path));
}

/** A case's facts or evidence. If it is too large it is still offered, to be refused in its turn as an evaluation error. */
export function offerDocument(workspace: Workspace, reference: DocumentRef): Result<Offered> {
  const source = readDocument(workspace, reference, DOCUMENT_BYTES);
  return source.ok || isOversized(source) ? ok(source) : source;
}

/** Reads an input that cannot come from stdin. `role` says what it is. */
export function readNamedFile(workspace: Workspace, path: string, limit: number, role: string): Result<Source> {
  if (path === "-") return refuse("INVOCATION-STDIN", EXIT.malformed, `${role} cannot come from stdin`);
  return readDocument(workspace, { path }, limit);
}

export interface Delivery {
  /** For the report. */
  readonly writtenTo?: string;
  /** For the answer. */
  readonly document?: string;
}

/** Carries out `--write`: a new file, or with `-` the document in place of the report. */
export function deliver(
  workspace: Workspace<"new-file">,
  path: string | undefined,
  text: string | Uint8Array,
  code: RefusalCode,
): Result<Delivery> {
  if (path === "-") return ok({ document: typeof text === "string" ? text : displayText(text) });
  if (path === undefined) return ok({});
  if (isRemote(path)) {
    const message = `--write must be a local file, not ${quotePath(path)}`;
    return isNetworkShare(path) ? refuse("INVOCATION-OUTPUT", EXIT.malformed, message) : refuse(code, EXIT.io, message);
  }
  const written = writeNewFile(workspace.permit, { cwd: workspace.cwd, path, text, code });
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
export function idArgument(given: DocumentRef | undefined, { cwd }: Workspace): string | undefined {
  return given && "path" in given && ID.test(given.path) && !isFile(resolve(cwd, given.path)) ? given.path : undefined;
}

export interface PrintedMembers {
  readonly bytes: number;
  readonly sha256: string;
  /** The document, unless it went to a file. Some MCP clients show a model nothing but these members. */
  readonly text?: string | undefined;
  readonly writtenTo?: string | undefined;
}

export interface Printed {
  readonly members: PrintedMembers;
  readonly document: string | undefined;
}

/** Writes a JSON document to a new file, or hands it to the reader if no file is named. */
export function printDocument(
  workspace: Workspace<"new-file">,
  value: unknown,
  path: string | undefined,
  code: RefusalCode,
): Result<Printed> {
  const text = `${stringify(value, { indent: true })}\n`;
  const delivery = deliver(workspace, path ?? "-", text, code);
  if (!delivery.ok) return delivery;
  const { bytes } = sourceFromText("", text);
  const { writtenTo, document } = delivery.value;
  return ok({ members: { bytes: bytes.length, sha256: sha256Hex(bytes), writtenTo, text: document }, document });
}
