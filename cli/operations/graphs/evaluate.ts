import * as v from "valibot";
import { ok } from "../../core/diagnostic/result.ts";
import { INPUTS_BYTES, readInputs } from "../../core/graph/inputs.ts";
import { runGraph } from "../../core/graph/run.ts";
import { configField, supportedExtensionsField } from "../common-fields.ts";
import { documentsFault, readDocument } from "../documents.ts";
import { document, flag, text } from "../field.ts";
import { answer, defineOperation } from "../operation.ts";
import { citesField, readCitations } from "../records/citations.ts";
import { beginDeciding } from "../records/deciding.ts";
import { chooseGraph, graphChoiceFault, graphField } from "./chosen-graph.ts";
import { type GraphEvaluationReport, runMembers } from "./evaluation-report.ts";
import { packLoader, planIn, withSizeCode } from "./files.ts";

export const operation = defineOperation({
  summary: "Decide one case with a graph, and say what each node decided and why.",
  example: "jpack evaluate-graph vendor-expense --inputs claim.json",
  writes: ["audit"],
  tool: {
    name: "experimental_rehearse_graph",
    description:
      "Rehearses one case with a project graph (`graph_id`) or a draft given as JSON (`graph`). Nothing is recorded, so the answer is not a decision. The disposition is the result node's; `handoffs` lists every node that asks for one, and each node's `explanation.needs` says what to fetch next. Leave out of `inputs` the facts and evidence that edges feed.",
    preset: { rehearsal: true },
    output: {
      disposition: v.looseObject({ kind: v.string() }),
      handoffs: v.array(v.looseObject({})),
      nodes: v.array(v.looseObject({})),
    },
  },
  input: {
    graph: graphField({
      argv: "<graph>",
      tool: "graph",
      toolHelp: "A draft graph, if it is not one of the project's",
    }),
    id: text({ tool: "graph_id", help: "The id of one of the project's graphs" }),
    inputs: document({
      argv: "--inputs <file>",
      tool: "inputs",
      help: 'What is known for each node, as JSON: {"<node>": {"facts": {…}, "evidence": {…}}}',
    }),
    supportedExtensions: supportedExtensionsField,
    rehearsal: flag({ argv: "--rehearsal", help: "Decide without recording, and without checking the lock" }),
    cites: { ...citesField, tool: undefined },
    config: configField,
  },
  async run(input, context) {
    const fault = graphChoiceFault(input, context) ?? documentsFault([input.graph, input.inputs]);
    if (fault) return fault;
    const cites = readCitations(context, input.cites);
    if (!cites.ok) return cites;
    const chosen = chooseGraph(input, context);
    if (!chosen.ok) return chosen;
    const { project, graph, entry } = chosen.value;
    const read = input.inputs && readDocument(context, input.inputs, INPUTS_BYTES);
    const source = read && withSizeCode(read, "RESOURCE-GRAPH-INPUTS-BYTE-LIMIT");
    if (source && !source.ok) return source;

    const subject = { kind: "graph", entry, source: graph.source } as const;
    const deciding = await beginDeciding(context, { project, subject, rehearsal: input.rehearsal, cites: cites.value });
    if (!deciding.ok) return deciding;
    const { members, checkPack, admit, recorder } = deciding.value;
    const plan = planIn(project, graph);
    if (!plan.ok) return plan;
    const inputs = source ? readInputs(graph, source.value) : ok({ nodes: new Map() });
    if (!inputs.ok) return inputs;
    const load = packLoader(project, checkPack);
    const run = runGraph(plan.value, inputs.value, { load, admit, supportedExtensions: input.supportedExtensions });
    if (!run.ok) return run;
    const report: GraphEvaluationReport = {
      status: "evaluated",
      experimental: true,
      rehearsal: input.rehearsal || undefined,
      ...members,
      ...runMembers(chosen.value, run.value),
    };
    // Record first: a decision that cannot be recorded is not given.
    const stored = recorder?.append(recorder.graphRecords(graph, run.value));
    return stored && !stored.ok ? stored : answer(report);
  },
});
