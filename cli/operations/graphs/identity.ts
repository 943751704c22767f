import { describeProblem, type Result } from "../../core/diagnostic/result.ts";
import { FORMAT_VERSION, type Graph } from "../../core/graph/graph.ts";
import { readSavedJson } from "../../core/json/read.ts";
import type { Source } from "../../core/json/source.ts";
import { isObject, type JsonObject, textMember } from "../../core/json/value.ts";
import { sha256Hex } from "../../host/digest.ts";
import type { GraphEntry, Project } from "../../workspace/project.ts";
import { KIND } from "../envelope.ts";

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

export function identityOf({ id, version, source }: Graph): GraphIdentity {
  return { graphId: id, graphVersion: version, graphSha256: sha256Hex(source.bytes) };
}

/** A declared graph in a report on many. It has an identity if it loaded. */
export interface EntryIdentity extends Partial<GraphIdentity> {
  readonly id: string;
  readonly path: string;
  readonly rowsPath?: string | undefined;
}

export function entryIdentityOf({ id, path, rows }: GraphEntry, graph?: Result<Graph>): EntryIdentity {
  return { id, path, rowsPath: rows, ...(graph?.ok && identityOf(graph.value)) };
}

/** What a file says of itself, unchecked. Anything that cannot be read is empty. */
export interface Claims {
  readonly graphId: string;
  readonly graphVersion: string;
  readonly formatVersion: string;
  readonly resultNode?: string | undefined;
}

export interface Glance {
  readonly claims: Claims;
  readonly document: JsonObject | undefined;
  /** Why there is no document. */
  readonly detail: string | undefined;
}

export function glanceAt(source: Result<Source>): Glance {
  const parsed = source.ok ? readSavedJson(source.value) : source;
  const document = parsed.ok && isObject(parsed.value) ? parsed.value : undefined;
  const claims = {
    graphId: textMember(document, "id"),
    graphVersion: textMember(document, "version"),
    formatVersion: textMember(document, "formatVersion"),
    resultNode: textMember(document, "result") || undefined,
  };
  const why = parsed.ok ? "the graph is not a JSON object" : describeProblem(parsed.refusal);
  return { claims, document, detail: document ? undefined : why };
}
