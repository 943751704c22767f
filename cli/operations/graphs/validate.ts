import { type Diagnostic, diagnostic } from "../../core/diagnostic/diagnostic.ts";
import { EXIT, type Result } from "../../core/diagnostic/result.ts";
import { quotePath } from "../../core/diagnostic/text.ts";
import { validateGraph } from "../../core/graph/check.ts";
import type { PackLoader } from "../../core/graph/graph.ts";
import { openProject } from "../../workspace/open.ts";
import type { GraphEntry, Project, StrayFile } from "../../workspace/project.ts";
import { configField } from "../common-fields.ts";
import { type Answer, answer, type Context, defineOperation } from "../operation.ts";
import {
  chooseGraph,
  type GraphChoice,
  graphChoiceFault,
  graphField,
  graphIdField,
  selectGraphs,
} from "./chosen-graph.ts";
import { decisionIds, loadDeclaredGraph, packLoader } from "./files.ts";
import {
  type EntryIdentity,
  entryIdentityOf,
  type FormatMembers,
  formatMembers,
  type GraphIdentity,
  identityOf,
} from "./identity.ts";

interface Verdict {
  readonly status: "valid" | "invalid";
  readonly diagnostics: readonly Diagnostic[];
}

export interface ValidatedGraph extends EntryIdentity, Verdict {}

interface OneValidation extends FormatMembers, GraphIdentity, Verdict {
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

export function validateDeclaredGraph(project: Project, entry: GraphEntry, load: PackLoader): ValidatedGraph {
  const diagnostics: Diagnostic[] = [];
  if (entry.rows !== undefined && project.folder.escapes(entry.rows)) {
    const message = `the rows path ${quotePath(entry.rows)} leaves the project`;
    diagnostics.push(diagnostic("graph", "GRAPH-ENTRY-ROWS-PATH", "", message));
  }
  const graph = loadDeclaredGraph(project, entry);
  if (graph.ok) diagnostics.push(...validateGraph(graph.value, decisionIds(project), load));
  else diagnostics.push(diagnostic("graph", "GRAPH-ENTRY-READ", "", graph.refusal.message, graph.refusal));
  return { ...entryIdentityOf(entry, graph), status: diagnostics.length > 0 ? "invalid" : "valid", diagnostics };
}

function validateOne(choice: GraphChoice, context: Context): Result<Answer<GraphValidation>> {
  const chosen = chooseGraph(choice, context);
  if (!chosen.ok) return chosen;
  const { project, graph, path } = chosen.value;
  const diagnostics = validateGraph(graph, decisionIds(project), packLoader(project));
  const status = diagnostics.length > 0 ? "invalid" : "valid";
  const report: OneValidation = {
    status,
    ...formatMembers(project),
    graphPath: path,
    ...identityOf(graph),
    diagnostics,
  };
  return answer(report, status === "valid" ? EXIT.ok : EXIT.failed);
}

function validateAll({ id, config }: GraphChoice, context: Context): Result<Answer<GraphValidation>> {
  const project = openProject(context, config);
  if (!project.ok) return project;
  const entries = selectGraphs(project.value, id);
  if (!entries.ok) return entries;
  const load = packLoader(project.value);
  const graphs = entries.value.map((entry) => validateDeclaredGraph(project.value, entry, load));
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

export const operation = defineOperation({
  summary: "Check the nodes and edges of a graph, or of all the project's graphs.",
  example: "jpack experimental graph validate vendor-expense",
  input: { graph: graphField({ argv: "[graph]" }), id: graphIdField, config: configField },
  run: (input, context) =>
    graphChoiceFault(input, context) ?? (input.graph ? validateOne : validateAll)(input, context),
});
