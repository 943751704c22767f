import { describeProblem, type Result } from "../diagnostic/result.ts";
import { quote, quotePath } from "../diagnostic/text.ts";
import { GRAPH_BYTES } from "../graph/graph.ts";
import { DOCUMENT_BYTES } from "../json/limits.ts";
import { sortedEntries } from "../json/order.ts";
import { displayText, type Source } from "../json/source.ts";
import { cleanPath } from "./confine.ts";
import { digestOf } from "./digest.ts";
import type { Lock, PinKind } from "./lock.ts";
import type { Project } from "./project.ts";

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
}

/** Packs, then graphs, each sorted by id. */
export function declaredDocuments({ packs, graphs }: Project): Declared[] {
  return [
    ...packs.map(({ id, path }): Declared => ({ kind: "pack", id, path })),
    ...graphs.map(({ id, path }): Declared => ({ kind: "graph", id, path })),
  ];
}

export function readDeclared({ folder }: Project, { kind, path }: Declared): Result<Source> {
  return folder.read(path, kind === "pack" ? DOCUMENT_BYTES : GRAPH_BYTES);
}

/** Git on Windows converts line endings at checkout, which changes a digest and nothing that a person can see. */
function changed({ bytes }: Source, pinned: string): string {
  const text = displayText(bytes);
  const converted = text.includes("\r\n") ? text.replaceAll("\r\n", "\n") : text.replaceAll("\n", "\r\n");
  const onlyEndings = digestOf(new TextEncoder().encode(converted)) === pinned;
  return `has changed since it was locked${onlyEndings ? ", in its line endings only" : ""}`;
}

export function configDrift({ configDigest }: Lock, config: Source): Drift[] {
  if (digestOf(config.bytes) === configDigest) return [];
  const detail = `the configuration ${quotePath(config.name)} ${changed(config, configDigest)}`;
  return [{ name: "config-drift", path: config.name, detail }];
}

/** Judges the bytes that it is given, so that a caller can check exactly what it will evaluate. */
export function documentDrift({ pins }: Lock, { kind, id, path }: Declared, source: Result<Source>): Drift[] {
  const pin = pins[kind].get(id);
  const drifts: Drift[] = [];
  const add = (name: Drift["name"], what: string): void =>
    void drifts.push({ name, kind, id, path, detail: `the ${kind} ${quote(id)} ${what}` });
  if (!pin) add("lock-entry-missing", "is not in the lock");
  if (!source.ok) add("document-missing", `is missing: ${describeProblem(source.refusal)}`);
  if (!pin || !source.ok) return drifts;
  if (cleanPath(pin.path) !== cleanPath(path)) add("path-mismatch", `was locked at ${quotePath(pin.path)}`);
  if (digestOf(source.value.bytes) !== pin.digest) add("document-drift", changed(source.value, pin.digest));
  return drifts;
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
    for (const [id, { path }] of sortedEntries(unmatched)) {
      const detail = `the ${kind} ${quote(id)} is locked, but no longer declared`;
      findings.push({ name: "locked-but-undeclared", kind, id, path, detail });
    }
    staleEntries += unmatched.size;
  }
  return { summary: { total: documents.length, passed: documents.length - failed, failed }, staleEntries, findings };
}
