import { normalize } from "node:path";
import { describeProblem, EXIT, ok, type Result, refuse } from "../core/diagnostic/result.ts";
import { describeSize } from "../core/diagnostic/text.ts";
import { GRAPH_BYTES } from "../core/graph/graph.ts";
import { type OutlineStep, outlineOf } from "../core/graph/outline.ts";
import { MIB } from "../core/json/limits.ts";
import { readSavedJson } from "../core/json/read.ts";
import { asUtf8, byteLength, decodeUtf8, type Source } from "../core/json/source.ts";
import { isArray, isObject, type JsonObject, member, textMember } from "../core/json/value.ts";
import { sha256Hex } from "../host/digest.ts";
import { unreadable } from "../host/read-file.ts";
import { chooseGraph, declaredAt, type GraphChoice } from "./choose.ts";
import { type NoProject, projectToList } from "./listing.ts";
import { loadNodePacks, planIn, whyUnreadable, withSizeCode } from "./load.ts";
import { type FormatMembers, formatMembers, KIND, type ProjectMembers, projectMembers } from "./members.ts";
import { findGraph, type GraphEntry, type Project, type StrayFile } from "./project.ts";
import { type Answer, answer, type Workspace } from "./workspace.ts";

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

function glanceAt(source: Result<Source>): Glance {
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

export interface ListedGraph extends Claims {
  readonly id: string;
  readonly path: string;
  readonly rowsPath?: string | undefined;
  readonly rowsDeclared: boolean;
  readonly description?: string | undefined;
  readonly nodeCount?: number | undefined;
  readonly edgeCount?: number | undefined;
  readonly detail?: string | undefined;
}

export type GraphList = ((ProjectMembers & { readonly status: "resolved" }) | NoProject) & {
  readonly experimental: true;
  readonly graphs: readonly ListedGraph[];
  readonly strayFiles?: readonly StrayFile[] | undefined;
};

const INVENTORY_BYTES = 8 * MIB;

function describeGraph({ id, path, rows, description }: GraphEntry, { claims, document, detail }: Glance): ListedGraph {
  const [nodes, edges] = [member(document, "nodes"), member(document, "edges")];
  return {
    id,
    ...claims,
    path,
    rowsPath: rows,
    rowsDeclared: rows !== undefined,
    description,
    nodeCount: isObject(nodes) ? Object.keys(nodes).length : undefined,
    edgeCount: isArray(edges) ? edges.length : undefined,
    detail,
  };
}

function inventory({ graphs, folder }: Project): Result<ListedGraph[]> {
  const glances = new Map<string, Glance>();
  const listed: ListedGraph[] = [];
  let spent = 0;
  for (const entry of graphs) {
    let glance = glances.get(normalize(entry.path));
    if (glance === undefined) {
      const source = folder.read(entry.path, GRAPH_BYTES);
      spent += source.ok ? source.value.bytes.length : 0;
      glance = glanceAt(source);
      glances.set(normalize(entry.path), glance);
    }
    spent += byteLength(Object.values(glance.claims).join(""));
    if (spent > INVENTORY_BYTES) {
      const message = `the project's graphs come to more than ${describeSize(INVENTORY_BYTES)}`;
      return refuse("GRAPH-INVENTORY-BUDGET", EXIT.unsupported, message, { hint: "get them one at a time, by id" });
    }
    listed.push(describeGraph(entry, glance));
  }
  return ok(listed);
}

export interface ListGraphsOptions {
  readonly allowNoProject: boolean;
}

export function listGraphs(input: ListGraphsOptions, workspace: Workspace): Result<Answer<GraphList>> {
  const project = projectToList(workspace, input.allowNoProject);
  if (!project.ok) return project;
  if ("note" in project.value) return answer<GraphList>({ ...project.value, experimental: true, graphs: [] });
  const graphs = inventory(project.value);
  if (!graphs.ok) return graphs;
  const { strayFiles } = project.value;
  return answer<GraphList>({
    status: "resolved",
    experimental: true,
    ...projectMembers(project.value),
    graphs: graphs.value,
    strayFiles: strayFiles.length > 0 ? strayFiles : undefined,
  });
}

export interface GetGraphOptions {
  readonly id: string;
}

export function getGraph(input: GetGraphOptions, workspace: Workspace): Result<Answer> {
  const project = workspace.project();
  if (!project.ok) return project;
  const byId = findGraph(project.value, input.id);
  const byPath = !byId.ok && !workspace.isConfined && declaredAt(project.value, input.id, workspace);
  const entry = byPath ? ok(byPath) : byId;
  if (!entry.ok) return entry;
  const { id, path, rows, description } = entry.value;
  const source = withSizeCode(project.value.folder.read(path, GRAPH_BYTES), "RESOURCE-GRAPH-BYTE-LIMIT");
  if (!source.ok) return source;
  const { name, bytes } = source.value;
  const document = decodeUtf8(bytes) ?? decodeUtf8(asUtf8(source.value).bytes);
  if (document === undefined) return unreadable(name, "it is not UTF-8");
  const { claims, detail } = glanceAt(source);
  const report = {
    status: detail === undefined ? "valid" : "undecodable",
    experimental: true,
    kind: KIND,
    configPath: project.value.configPath,
    ...{ id, ...claims, path, rowsPath: rows, description },
    bytes: bytes.length,
    sha256: sha256Hex(bytes),
    detail,
    text: document,
  };
  return answer(report, EXIT.ok, { document });
}

export interface ExplainedStep extends OutlineStep {
  readonly order: number;
  readonly path: string;
  readonly packId: string;
  readonly packVersion: string;
  readonly detail?: string | undefined;
}

export interface GraphExplanation extends FormatMembers {
  readonly status: "planned";
  readonly graphPath: string;
  readonly graphId: string;
  readonly graphVersion: string;
  readonly resultNode: string;
  readonly steps: readonly ExplainedStep[];
}

export async function explainGraph(
  input: GraphChoice,
  workspace: Workspace,
): Promise<Result<Answer<GraphExplanation>>> {
  const chosen = chooseGraph(input, workspace);
  if (!chosen.ok) return chosen;
  const { project, graph, path } = chosen.value;
  const plan = planIn(project, graph);
  if (!plan.ok) return plan;
  const load = await loadNodePacks(project, graph);
  const steps = outlineOf(plan.value).steps.map(({ node, pack, feeds }, index): ExplainedStep => {
    const loaded = load(pack);
    const { packId = "", packVersion = "" } = loaded.ok ? loaded.value : {};
    const path = project.packs.find(({ id }) => id === pack)?.path ?? "";
    return { order: index + 1, node, pack, path, packId, packVersion, detail: whyUnreadable(loaded), feeds };
  });
  return answer<GraphExplanation>({
    status: "planned",
    ...formatMembers(project),
    graphPath: path,
    graphId: graph.id,
    graphVersion: graph.version,
    resultNode: graph.result,
    steps,
  });
}
