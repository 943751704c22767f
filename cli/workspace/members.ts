import manifest from "../../package.json" with { type: "json" };
import { type Diagnostic, diagnostic } from "../core/diagnostic/diagnostic.ts";
import { type EvaluationError, EXIT, type Refusal, type Result } from "../core/diagnostic/result.ts";
import type { LoadedPack } from "../core/evaluate/admit.ts";
import { FORMAT_VERSION, type Graph } from "../core/graph/graph.ts";
import { sha256Hex } from "../host/digest.ts";
import { type GraphEntry, type PackEntry, type Project, type ReadableProject, rowFilesOf } from "./project.ts";
import type { Report } from "./workspace.ts";

export const TOOL = { name: "jpack", version: manifest.version } as const;

/** The values of the payload members `kind` and `conformanceClaimReference`. */
export const KIND = "non-normative-runtime-convention";

export const CLAIM = "CONFORMANCE.md";

export const TEST_LABEL = "A rehearsal of the project's own expectations. It records nothing and authorizes nothing.";

export interface RefusalReport extends Report {
  readonly evaluationError?: EvaluationError | undefined;
  readonly diagnostics: readonly [Diagnostic];
  readonly causes?: readonly Diagnostic[] | undefined;
}

export function refusalReport(refusal: Refusal): RefusalReport {
  const pointer = refusal.factPointer ?? "";
  return {
    status: refusal.exit === EXIT.unsupported ? "unsupported" : "error",
    evaluationError: refusal.evaluationError,
    diagnostics: [{ ...diagnostic("operation", "", pointer, refusal.message, refusal), code: refusal.code }],
    causes: refusal.causes,
  };
}

export interface ProjectMembers {
  readonly kind: typeof KIND;
  readonly configPath: string;
  readonly configVersion: string;
}

export function projectMembers({ configPath, configVersion }: ReadableProject): ProjectMembers {
  return { kind: KIND, configPath, configVersion };
}

export interface PackIdentity {
  readonly id: string;
  readonly packId: string;
  readonly packVersion: string;
  readonly path: string;
}

export function identityOf({ id, path }: PackEntry, loaded?: Result<LoadedPack>): PackIdentity {
  const { packId = "", packVersion = "" } = loaded?.ok ? loaded.value : {};
  return { id, packId, packVersion, path };
}

export interface MatrixPaths {
  readonly matrixPath?: string | undefined;
  /** Present if a discovered pack has several matrices. `matrixPath` is the first. */
  readonly matrixPaths?: readonly string[] | undefined;
}

export function matrixPathsOf({ matrices }: PackEntry): MatrixPaths {
  return { matrixPath: matrices[0], matrixPaths: matrices.length > 1 ? matrices : undefined };
}

export interface FormatMembers {
  readonly kind: typeof KIND;
  readonly formatVersion: typeof FORMAT_VERSION;
  readonly configPath: string;
}

export function formatMembers({ configPath }: Project): FormatMembers {
  return { kind: KIND, formatVersion: FORMAT_VERSION, configPath };
}

export interface GraphIdentity {
  readonly graphId: string;
  readonly graphVersion: string;
  readonly graphSha256: string;
}

export function graphIdentityOf({ id, version, source }: Graph): GraphIdentity {
  return { graphId: id, graphVersion: version, graphSha256: sha256Hex(source.bytes) };
}

/** A declared graph in a report on many. It has an identity if it loaded. */
export interface EntryIdentity extends Partial<GraphIdentity> {
  readonly id: string;
  readonly path: string;
  readonly rowsPath?: string | undefined;
  /** Present if a discovered graph has several files of rows. `rowsPath` is the first. */
  readonly rowsPaths?: readonly string[] | undefined;
}

export function entryIdentityOf(entry: GraphEntry, graph?: Result<Graph>): EntryIdentity {
  const { id, path, rows, moreRows } = entry;
  const rowsPaths = moreRows?.length ? rowFilesOf(entry) : undefined;
  return { id, path, rowsPath: rows, rowsPaths, ...(graph?.ok && graphIdentityOf(graph.value)) };
}
