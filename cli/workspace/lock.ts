import { lstatSync, statSync } from "node:fs";
import { basename, dirname, join, normalize } from "node:path";
import * as v from "valibot";
import { describeProblem, EXIT, type Failure, ok, type Result, recode, refuse } from "../core/diagnostic/result.ts";
import { describeSize, quote, quotePath } from "../core/diagnostic/text.ts";
import { GRAPH_BYTES } from "../core/graph/graph.ts";
import { DOCUMENT_BYTES, MIB } from "../core/json/limits.ts";
import { locator } from "../core/json/locate.ts";
import { sortedEntries } from "../core/json/order.ts";
import { readSavedJson } from "../core/json/read.ts";
import { closed, Digest, keyed, readShape, Text } from "../core/json/shape.ts";
import { byteLength, displayText, type Source } from "../core/json/source.ts";
import { stringify } from "../core/json/stringify.ts";
import { isObject, member } from "../core/json/value.ts";
import { cleanPath, withinFolder } from "../host/confine.ts";
import { digestOf } from "../host/digest.ts";
import type { Permit } from "../host/permit.ts";
import { describeSystemError } from "../host/system-error.ts";
import { replaceFile } from "../host/write-file.ts";
import { declaredPaths, type Project } from "./project.ts";
import { remembering } from "./remember.ts";

export const LOCK_VERSION = "1";
export const LOCK_BYTES = MIB;

export type PinKind = "pack" | "graph";

export interface Pin {
  readonly path: string;
  readonly digest: string;
}

/** The reviewed set: the digests of a configuration and of the documents that it declares. */
export interface Lock {
  /** Of the lock file itself. */
  readonly digest: string;
  readonly configDigest: string;
  readonly pins: Readonly<Record<PinKind, ReadonlyMap<string, Pin>>>;
}

/** Where a project's lock belongs, and the configuration that it pins. */
export interface LockPlace {
  /** In the project's folder. */
  readonly name: string;
  /** As seen from the working folder. */
  readonly path: string;
  readonly config: Source;
}

const Pins = v.nullish(keyed(v.string(), closed({ path: Text, digest: Digest })));
const LockShape = closed({ lockVersion: v.string(), config: closed({ digest: Digest }), packs: Pins, graphs: Pins });

const REWRITE = "review the project, then write the lock again with `jpack packs lock`";

export function parseLock(source: Source): Result<Lock> {
  const parsed = readSavedJson(source);
  if (!parsed.ok) {
    const { message, location } = parsed.refusal;
    return refuse("LOCK-JSON", EXIT.failed, `the lock is not JSON: ${message}`, { hint: REWRITE, location });
  }
  const version = member(parsed.value, "lockVersion");
  if (version !== LOCK_VERSION) {
    const advice = { hint: REWRITE, location: locator(source)("/lockVersion") };
    if (!isObject(parsed.value)) return refuse("LOCK-SHAPE", EXIT.failed, "the lock must be an object", advice);
    return typeof version === "string"
      ? refuse("LOCK-VERSION", EXIT.unsupported, `lockVersion ${quote(version)} is not supported`, advice)
      : refuse("LOCK-VERSION", EXIT.failed, "`lockVersion` must be given, as a string", advice);
  }
  const read = readShape(LockShape, parsed.value, { source, code: "LOCK-SHAPE", exit: EXIT.failed });
  if (!read.ok) return read;
  const { config, packs, graphs } = read.value;
  const pins = { pack: packs ?? new Map(), graph: graphs ?? new Map() };
  return ok({ digest: digestOf(source.bytes), configDigest: config.digest, pins });
}

const parseLockOnce = remembering(parseLock);

export function lockPlaceOf({ config, configPath }: Project): Result<LockPlace> {
  // The name is that of the file that was read: `jpack.json/` and `jpack.json/.` open jpack.json too.
  const file = normalize(configPath);
  const stem = /^(.+)\.json$/s.exec(basename(file))?.[1];
  if (config && stem !== undefined) {
    const name = `${stem}.lock.json`;
    const path = configPath.endsWith(".json") ? configPath.replace(/json$/, "lock.json") : join(dirname(file), name);
    return ok({ name, path, config });
  }
  const [message, hint] = config
    ? [`a lock is named after its configuration, and ${quotePath(configPath)} is not <name>.json`, "rename it"]
    : ["a lock needs a jpack.json, and this project has none", "write one that declares the packs"];
  return refuse("LOCK-CONFIG-NAME", EXIT.malformed, message, { hint });
}

/** Whatever cannot be ruled out counts as a lock, so that a check is never skipped. */
export function hasLock(project: Project): boolean {
  const place = lockPlaceOf(project);
  return place.ok && project.folder.exists(place.value.name);
}

/** Undefined if the project has no lock. */
export function readLock(project: Project): Result<Lock | undefined> {
  const place = lockPlaceOf(project);
  if (!place.ok || !hasLock(project)) return ok(undefined);
  const source = project.folder.read(place.value.name, LOCK_BYTES);
  return source.ok ? parseLockOnce(source.value) : recode(source, "LOCK-READ");
}

/** A document that the configuration declares. */
export interface Declared {
  readonly kind: PinKind;
  readonly id: string;
  readonly path: string;
}

export interface Drift extends Partial<Declared> {
  readonly name:
    | "config-drift"
    | "lock-entry-missing"
    | "document-missing"
    | "path-mismatch"
    | "document-drift"
    | "locked-but-undeclared";
  readonly detail: string;
  /** Present if locking again is not the cure. */
  readonly hint?: string | undefined;
}

/** Packs, then graphs, each sorted by id. */
export function declaredDocuments({ packs, graphs }: Project): Declared[] {
  return [
    ...packs.map(({ id, path }): Declared => ({ kind: "pack", id, path })),
    ...graphs.map(({ id, path }): Declared => ({ kind: "graph", id, path })),
  ];
}

export function mostBytesOf(kind: PinKind): number {
  return kind === "pack" ? DOCUMENT_BYTES : GRAPH_BYTES;
}

function readDeclared({ folder }: Project, { kind, path }: Declared): Result<Source> {
  return folder.read(path, mostBytesOf(kind));
}

const LINE_ENDINGS_HINT =
  "git's core.autocrlf has probably converted it: put `* text=auto eol=lf` in .gitattributes, check the file out again, and lock only such files, since a lock of converted ones fails in other checkouts";

/** Git on Windows converts line endings at checkout, which changes a digest and nothing that a person can see. */
function changed({ bytes }: Source, pinned: string): [what: string, hint?: string] {
  const text = displayText(bytes);
  const converted = text.includes("\r\n") ? text.replaceAll("\r\n", "\n") : text.replaceAll("\n", "\r\n");
  const what = "has changed since it was locked";
  const onlyEndings = digestOf(new TextEncoder().encode(converted)) === pinned;
  return onlyEndings ? [`${what}, in its line endings only`, LINE_ENDINGS_HINT] : [what];
}

export function configDrift({ configDigest }: Lock, config: Source): Drift[] {
  if (digestOf(config.bytes) === configDigest) return [];
  const [what, hint] = changed(config, configDigest);
  return [
    { name: "config-drift", path: config.name, detail: `the configuration ${quotePath(config.name)} ${what}`, hint },
  ];
}

/** Judges the bytes that it is given, so that a caller can check exactly what it will evaluate. */
export function documentDrift({ pins }: Lock, { kind, id, path }: Declared, source: Result<Source>): Drift[] {
  const pin = pins[kind].get(id);
  const drifts: Drift[] = [];
  const add = (name: Drift["name"], what: string, hint?: string): void =>
    void drifts.push({ name, kind, id, path, detail: `the ${kind} ${quote(id)} ${what}`, hint });
  if (!pin) add("lock-entry-missing", "is not in the lock");
  if (!source.ok) add("document-missing", `is missing: ${describeProblem(source.refusal)}`);
  if (!pin || !source.ok) return drifts;
  if (cleanPath(pin.path) !== cleanPath(path)) add("path-mismatch", `was locked at ${quotePath(pin.path)}`);
  if (digestOf(source.value.bytes) !== pin.digest) add("document-drift", ...changed(source.value, pin.digest));
  return drifts;
}

export function undeclaredDrift({ kind, id, path }: Declared): Drift {
  const detail = `the ${kind} ${quote(id)} is locked, but no longer declared`;
  return { name: "locked-but-undeclared", kind, id, path, detail };
}

export interface LockComparison {
  readonly summary: { readonly total: number; readonly passed: number; readonly failed: number };
  readonly staleEntries: number;
  readonly findings: readonly Drift[];
}

/** Every way in which the project differs from its lock. */
export function compareWithLock(project: Project, lock: Lock): LockComparison {
  const documents = declaredDocuments(project);
  const findings = project.config ? configDrift(lock, project.config) : [];
  let [failed, staleEntries] = [0, 0];
  for (const kind of ["pack", "graph"] as const) {
    const unmatched = new Map(lock.pins[kind]);
    for (const declared of documents.filter((document) => document.kind === kind)) {
      const drifts = documentDrift(lock, declared, readDeclared(project, declared));
      findings.push(...drifts);
      if (drifts.length > 0) failed++;
      unmatched.delete(declared.id);
    }
    for (const [id, { path }] of sortedEntries(unmatched)) findings.push(undeclaredDrift({ kind, id, path }));
    staleEntries += unmatched.size;
  }
  return { summary: { total: documents.length, passed: documents.length - failed, failed }, staleEntries, findings };
}

export type LockEntry = Declared & Pin;

/** Whether `path` is the lock or passes through it, in any case and through linked folders. */
function meetsLock({ folder: { root } }: Project, { name }: LockPlace, path: string): boolean {
  const parts = cleanPath(path)?.split("/") ?? [];
  return parts.some((part, index) => {
    if (part.toLowerCase() !== name.toLowerCase()) return false;
    const inRoot = withinFolder(root, parts.slice(0, index + 1).join("/"), (systemPath) => {
      const [here, top] = [statSync(dirname(systemPath), { bigint: true }), statSync(root, { bigint: true })];
      return ok(here.dev === top.dev && here.ino === top.ino);
    });
    return inRoot.ok && inRoot.value;
  });
}

function placeFault(project: Project, place: LockPlace): Failure | undefined {
  const taken = [...declaredPaths(project), project.audit?.dir].find(
    (path) => path !== undefined && meetsLock(project, place, path),
  );
  if (taken === undefined) return undefined;
  const message = `the lock ${quotePath(place.path)} would land on ${quotePath(taken)}, which the project declares`;
  return refuse("LOCK-PATH", EXIT.failed, message, { hint: "declare it under another name" });
}

function lockText({ config }: LockPlace, entries: readonly LockEntry[]): string {
  const pins = (wanted: PinKind): Record<string, Pin> =>
    Object.fromEntries(
      entries.filter(({ kind }) => kind === wanted).map(({ id, path, digest }) => [id, { path, digest }]),
    );
  const graphs = entries.some(({ kind }) => kind === "graph") ? pins("graph") : undefined;
  const lock = { lockVersion: LOCK_VERSION, config: { digest: digestOf(config.bytes) }, packs: pins("pack"), graphs };
  return `${stringify(lock, { indent: true })}\n`;
}

function obstacle(target: string): string | undefined {
  const stats = lstatSync(target, { throwIfNoEntry: false });
  if (stats === undefined) return undefined;
  if (stats.isSymbolicLink()) return "it is a symbolic link";
  if (!stats.isFile()) return "it is not a regular file";
  return stats.nlink > 1 ? "it has more than one hard link" : undefined;
}

/** Pins the declared documents as they are now. They are hashed, not validated. */
export function writeLock(permit: Permit<"lock">, project: Project, place: LockPlace): Result<LockEntry[]> {
  permit.demand("lock");
  const fault = placeFault(project, place);
  if (fault) return fault;
  const entries: LockEntry[] = [];
  for (const declared of declaredDocuments(project)) {
    const source = readDeclared(project, declared);
    if (!source.ok) return recode(source, "LOCK-READ");
    entries.push({ ...declared, digest: digestOf(source.value.bytes) });
  }
  const text = lockText(place, entries);
  if (byteLength(text) > LOCK_BYTES) {
    return refuse("RESOURCE-LOCK-BYTE-LIMIT", EXIT.io, `the lock would be larger than ${describeSize(LOCK_BYTES)}`);
  }
  const unwritable = (cause: string): Failure =>
    refuse("LOCK-WRITE", EXIT.io, `cannot write ${quotePath(place.path)}: ${cause}`);
  try {
    const target = join(project.folder.root, place.name);
    const cause = obstacle(target);
    if (cause) return unwritable(cause);
    replaceFile(target, text);
    return ok(entries);
  } catch (error) {
    return unwritable(describeSystemError(error));
  }
}
