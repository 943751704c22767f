import { type Diagnostic, diagnostic } from "../core/diagnostic/diagnostic.ts";
import { EXIT, type Result } from "../core/diagnostic/result.ts";
import { quotePath } from "../core/diagnostic/text.ts";
import { validateGraph } from "../core/graph/check.ts";
import { chooseGraph, type GraphChoice, selectGraphs } from "./choose.ts";
import { decisionIds, loadDeclaredGraph, loadNodePacks } from "./load.ts";
import {
  type EntryIdentity,
  entryIdentityOf,
  type FormatMembers,
  formatMembers,
  type GraphIdentity,
  graphIdentityOf,
} from "./members.ts";
import type { GraphEntry, Project, StrayFile } from "./project.ts";
import { type Answer, answer, type Workspace } from "./workspace.ts";

interface Validity {
  readonly status: "valid" | "invalid";
  readonly diagnostics: readonly Diagnostic[];
}

export interface ValidatedGraph extends EntryIdentity, Validity {}

interface OneValidation extends FormatMembers, GraphIdentity, Validity {
  readonly graphPath: string;
}

interface WalkValidation extends FormatMembers {
  readonly status: "valid" | "invalid" | "skipped";
  readonly configVersion: string;
  readonly summary: { readonly total: number; readonly passed: number; readonly failed: number };
  readonly graphs: readonly ValidatedGraph[];
  readonly strayFiles?: readonly StrayFile[] | undefined;
}

export type GraphValidation = OneValidation | WalkValidation;

export async function validateDeclaredGraph(project: Project, entry: GraphEntry): Promise<ValidatedGraph> {
  const diagnostics: Diagnostic[] = [];
  if (entry.rows !== undefined && project.folder.escapes(entry.rows)) {
    const message = `the rows path ${quotePath(entry.rows)} leaves the project`;
    diagnostics.push(diagnostic("graph", "GRAPH-ENTRY-ROWS-PATH", "", message));
  }
  const graph = loadDeclaredGraph(project, entry);
  if (graph.ok)
    diagnostics.push(...validateGraph(graph.value, decisionIds(project), await loadNodePacks(project, graph.value)));
  else diagnostics.push(diagnostic("graph", "GRAPH-ENTRY-READ", "", graph.refusal.message, graph.refusal));
  return { ...entryIdentityOf(entry, graph), status: diagnostics.length > 0 ? "invalid" : "valid", diagnostics };
}

async function validateOne(choice: GraphChoice, workspace: Workspace): Promise<Result<Answer<GraphValidation>>> {
  const chosen = chooseGraph(choice, workspace);
  if (!chosen.ok) return chosen;
  const { project, graph, path } = chosen.value;
  const diagnostics = validateGraph(graph, decisionIds(project), await loadNodePacks(project, graph));
  const status = diagnostics.length > 0 ? "invalid" : "valid";
  const report: OneValidation = {
    status,
    ...formatMembers(project),
    graphPath: path,
    ...graphIdentityOf(graph),
    diagnostics,
  };
  return answer(report, status === "valid" ? EXIT.ok : EXIT.failed);
}

async function validateAll({ id }: GraphChoice, workspace: Workspace): Promise<Result<Answer<GraphValidation>>> {
  const project = workspace.project();
  if (!project.ok) return project;
  const entries = selectGraphs(project.value, id);
  if (!entries.ok) return entries;
  const graphs = await Promise.all(entries.value.map((entry) => validateDeclaredGraph(project.value, entry)));
  const failed = graphs.filter(({ status }) => status === "invalid").length;
  const { strayFiles, configVersion } = project.value;
  const status = failed > 0 || strayFiles.length > 0 ? "invalid" : graphs.length > 0 ? "valid" : "skipped";
  const report: WalkValidation = {
    status,
    ...formatMembers(project.value),
    configVersion,
    summary: { total: graphs.length, passed: graphs.length - failed, failed },
    graphs,
    strayFiles: strayFiles.length > 0 ? strayFiles : undefined,
  };
  return answer(report, status === "invalid" ? EXIT.failed : EXIT.ok);
}

/** The graph that is named, or else all of the project's. */
export function validateGraphs(choice: GraphChoice, workspace: Workspace): Promise<Result<Answer<GraphValidation>>> {
  return choice.graph ? validateOne(choice, workspace) : validateAll(choice, workspace);
}
