import { ok, type Result } from "../core/diagnostic/result.ts";
import { INPUTS_BYTES, readInputs } from "../core/graph/inputs.ts";
import { chooseGraph, type GraphChoice } from "./choose.ts";
import { type CaseOptions, openGraphDecider } from "./decide.ts";
import { type GraphEvaluationReport, runMembers } from "./decision-report.ts";
import { type DocumentRef, documentsFault, readDocument } from "./documents.ts";
import { readCitations, recordedAnswer } from "./evaluate.ts";
import { withSizeCode } from "./load.ts";
import type { Answer, Workspace } from "./workspace.ts";

export interface EvaluateGraphOptions extends GraphChoice, CaseOptions {
  readonly inputs: DocumentRef | undefined;
  readonly cites: DocumentRef | undefined;
  readonly rehearsal: boolean;
  readonly supportedExtensions: readonly string[];
}

export async function evaluateGraph(
  input: EvaluateGraphOptions,
  workspace: Workspace<"audit">,
): Promise<Result<Answer<GraphEvaluationReport>>> {
  const fault = documentsFault([input.graph, input.inputs]);
  if (fault) return fault;
  const cites = readCitations(workspace, input.cites);
  if (!cites.ok) return cites;
  const chosen = chooseGraph(input, workspace);
  if (!chosen.ok) return chosen;
  const { graph } = chosen.value;
  const read = input.inputs && readDocument(workspace, input.inputs, INPUTS_BYTES);
  const source = read && withSizeCode(read, "RESOURCE-GRAPH-INPUTS-BYTE-LIMIT");
  if (source && !source.ok) return source;

  const decider = await openGraphDecider(workspace, chosen.value, { ...input, cites: cites.value });
  if (!decider.ok) return decider;
  const inputs = source ? readInputs(graph, source.value) : ok({ nodes: new Map() });
  if (!inputs.ok) return inputs;
  const run = decider.value.decide(inputs.value, input);
  if (!run.ok) return run;
  const report: GraphEvaluationReport = {
    status: "evaluated",
    experimental: true,
    rehearsal: input.rehearsal || undefined,
    ...decider.value.review,
    ...runMembers(chosen.value, run.value),
  };
  return recordedAnswer(report, decider.value, run.value.records, input);
}
