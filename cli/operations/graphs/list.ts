import { normalize } from "node:path";
import * as v from "valibot";
import { EXIT, ok, type Result, refuse } from "../../core/diagnostic/result.ts";
import { describeSize } from "../../core/diagnostic/text.ts";
import { GRAPH_BYTES } from "../../core/graph/graph.ts";
import { MIB } from "../../core/json/limits.ts";
import { byteLength } from "../../core/json/source.ts";
import { isArray, isObject, member } from "../../core/json/value.ts";
import type { GraphEntry, Project, StrayFile } from "../../workspace/project.ts";
import { configField } from "../common-fields.ts";
import { type ProjectMembers, projectMembers } from "../envelope.ts";
import { type NoProject, projectToList } from "../listing.ts";
import { answer, defineOperation } from "../operation.ts";
import { type Claims, type Glance, glanceAt } from "./identity.ts";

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

export const operation = defineOperation({
  summary: "List the project's graphs.",
  example: "jpack list-graphs",
  tool: {
    name: "experimental_list_graphs",
    description:
      "Lists the project's graphs. A graph runs several packs in order, and feeds one's outcome to the next as a fact or as evidence. Give an entry's `id` to the other graph tools as `graph_id`. It does not validate the graphs.",
    output: { graphs: v.array(v.looseObject({ id: v.string() })) },
  },
  input: { config: configField },
  run(input, context) {
    const project = projectToList(context, input.config);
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
  },
});
