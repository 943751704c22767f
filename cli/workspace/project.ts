import { choiceHint } from "../core/diagnostic/nearest.ts";
import { EXIT, ok, type Result, refuse } from "../core/diagnostic/result.ts";
import { quote } from "../core/diagnostic/text.ts";
import type { Source } from "../core/json/source.ts";
import type { Files, Folder } from "../host/files.ts";

export interface Hint {
  readonly key: string;
  readonly source?: string | undefined;
  readonly hint?: string | undefined;
}

export interface PackEntry {
  /** The decision id, which has nothing to do with the pack's own `id`. */
  readonly id: string;
  readonly path: string;
  /** A configuration declares at most one; discovery may find several. */
  readonly matrices: readonly string[];
  readonly description?: string | undefined;
  readonly expectedVersion?: string | undefined;
  readonly facts: readonly Hint[];
  readonly evidence: readonly Hint[];
}

export interface GraphEntry {
  readonly id: string;
  readonly path: string;
  readonly rows?: string | undefined;
  /** A discovered graph may have rows in several formats. `rows` is then the first file. */
  readonly moreRows?: readonly string[] | undefined;
  readonly description?: string | undefined;
}

export function rowFilesOf({ rows, moreRows = [] }: GraphEntry): string[] {
  return rows === undefined ? [] : [rows, ...moreRows];
}

/** A file of a discovered project that looks meant for it and would be left out. It is an error. */
export interface StrayFile {
  readonly path: string;
  readonly detail: string;
}

export interface AuditEntry {
  readonly dir: string;
  readonly chain: boolean;
  /** The path of the seed. */
  readonly signingKey?: string | undefined;
  readonly signingPublicKey?: string | undefined;
  readonly requireSigning?: boolean | undefined;
}

/** What a project declares. Entries and hints are sorted. */
export interface Declarations {
  readonly configVersion: string;
  readonly packs: readonly PackEntry[];
  readonly graphs: readonly GraphEntry[];
  readonly audit?: AuditEntry | undefined;
  readonly requireReviewed: boolean;
  readonly requireComparableFacts: boolean;
  readonly strayFiles: readonly StrayFile[];
}

/** A project that can be read, whether from the disk, a git commit or memory. */
export interface ReadableProject extends Declarations {
  readonly folder: Files;
  /** As the caller spelled it. This and `configVersion` are empty for a discovered project. */
  readonly configPath: string;
  /** The bytes that the declarations were read from. */
  readonly config: Source | undefined;
}

/** A project on disk, which can also be locked and keep a trail. */
export interface Project extends ReadableProject {
  readonly folder: Folder;
}

function find<E extends { readonly id: string }>(entries: readonly E[], id: string, noun: "pack" | "graph"): Result<E> {
  const entry = entries.find((candidate) => candidate.id === id);
  if (entry) return ok(entry);
  const ids = entries.map((candidate) => candidate.id);
  const hint = choiceHint(id, ids);
  return refuse(
    noun === "pack" ? "PROJECT-UNKNOWN-PACK" : "PROJECT-UNKNOWN-GRAPH",
    EXIT.unsupported,
    `the project has no ${noun} ${quote(id)}`,
    {
      hint,
    },
  );
}

export function findPack(project: Declarations, id: string): Result<PackEntry> {
  return find(project.packs, id, "pack");
}

export function findGraph(project: Declarations, id: string): Result<GraphEntry> {
  return find(project.graphs, id, "graph");
}

/** The one pack that `id` names, or all of them. */
export function selectPacks(project: Declarations, id: string | undefined): Result<readonly PackEntry[]> {
  const entry = id === undefined ? undefined : findPack(project, id);
  if (entry === undefined) return ok(project.packs);
  return entry.ok ? ok([entry.value]) : entry;
}

/** The packs, matrices, graphs and rows files, as they are declared. */
export function declaredPaths({ packs, graphs }: Declarations): string[] {
  return [
    ...packs.flatMap(({ path, matrices }) => [path, ...matrices]),
    ...graphs.flatMap((graph) => [graph.path, ...rowFilesOf(graph)]),
  ];
}
