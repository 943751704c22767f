import { type OutlineStep, outlineOf } from "../../core/graph/outline.ts";
import { configField } from "../common-fields.ts";
import { answer, defineOperation } from "../operation.ts";
import { whyUnreadable } from "../packs/readable.ts";
import { chooseGraph, graphField } from "./chosen-graph.ts";
import { packLoader, planIn } from "./files.ts";
import { type FormatMembers, formatMembers } from "./identity.ts";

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

export const operation = defineOperation({
  summary: "Show the order in which a graph runs and what each node is fed, without deciding anything.",
  example: "jpack experimental graph explain vendor-expense --format mermaid",
  input: { graph: graphField({ argv: "<graph>" }), config: configField },
  run(input, context) {
    const chosen = chooseGraph(input, context);
    if (!chosen.ok) return chosen;
    const { project, graph, path } = chosen.value;
    const plan = planIn(project, graph);
    if (!plan.ok) return plan;
    const load = packLoader(project);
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
  },
});
