import { resolve } from "node:path";
import { badArguments, EXIT, type Failure, ok, type Result, refuse } from "../../core/diagnostic/result.ts";
import { GRAPH_BYTES, type Graph } from "../../core/graph/graph.ts";
import { openProject } from "../../workspace/open.ts";
import { findGraph, type GraphEntry, type Project } from "../../workspace/project.ts";
import { idArgument, isStdin, readDocument } from "../documents.ts";
import { type Declaration, type DocumentRef, document, type Field, text } from "../field.ts";
import type { Context } from "../operation.ts";
import { graphFrom, loadDeclaredGraph } from "./files.ts";

/** An empty argument is kept: an unset shell variable must not turn one graph into all of them. */
export function graphField(declaration: Omit<Declaration, "help">): Field<DocumentRef | undefined> {
  return document({ ...declaration, help: "The id of one of the project's graphs, or a graph file" }, "kept");
}

export const graphIdField = text({ argv: "--id <id>", tool: "graph_id", help: "Only the graph with this id" });

export interface GraphChoice {
  readonly graph: DocumentRef | undefined;
  readonly id?: string | undefined;
  readonly config: string | undefined;
}

export interface ChosenGraph {
  readonly project: Project;
  readonly graph: Graph;
  /** As the caller or the project spelled it. */
  readonly path: string;
  /** Present if the project declares this very file. */
  readonly entry: GraphEntry | undefined;
}

export function declaredAt({ graphs, folder }: Project, path: string, { cwd }: Context): GraphEntry | undefined {
  return graphs.find((entry) => resolve(folder.root, entry.path) === resolve(cwd, path));
}

export function graphChoiceFault({ graph, id }: GraphChoice, { door }: Context): Failure | undefined {
  if (graph === undefined || id === undefined) return undefined;
  const ways = door === "argv" ? "a graph or --id" : "`graph` or `graph_id`";
  return refuse("INVOCATION-GRAPH-ID", EXIT.malformed, `give either ${ways}, not both`);
}

function chooseDeclared(id: string, config: string | undefined, context: Context): Result<ChosenGraph> {
  const project = openProject(context, config);
  if (!project.ok) return project;
  const entry = findGraph(project.value, id);
  if (!entry.ok) return entry;
  const graph = loadDeclaredGraph(project.value, entry.value);
  return graph.ok
    ? ok({ project: project.value, graph: graph.value, path: entry.value.path, entry: entry.value })
    : graph;
}

/** A graph given as a file or as text is loaded before the project. */
export function chooseGraph({ graph: given, id, config }: GraphChoice, context: Context): Result<ChosenGraph> {
  const named = id ?? idArgument(given, context);
  if (named !== undefined) return chooseDeclared(named, config, context);
  if (given === undefined) {
    const ways = context.door === "argv" ? "a graph's id or file" : "`graph_id` or `graph`";
    return badArguments(`give ${ways}`);
  }
  const graph = graphFrom(readDocument(context, given, GRAPH_BYTES));
  if (!graph.ok) return graph;
  const project = openProject(context, config);
  if (!project.ok) return project;
  const path = "path" in given ? given.path : "";
  const entry = path === "" || isStdin(given) ? undefined : declaredAt(project.value, path, context);
  return ok({ project: project.value, graph: graph.value, path, entry });
}

/** The one graph that `id` names, or all of them. */
export function selectGraphs(project: Project, id: string | undefined): Result<readonly GraphEntry[]> {
  if (id === undefined) return ok(project.graphs);
  const entry = findGraph(project, id);
  return entry.ok ? ok([entry.value]) : entry;
}
