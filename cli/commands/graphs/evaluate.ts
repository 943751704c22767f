import * as v from "valibot";
import { present } from "../../argv/present.ts";
import { badArguments, type Failure } from "../../core/diagnostic/result.ts";
import { listed, quote } from "../../core/diagnostic/text.ts";
import { describePath } from "../../core/evaluate/words.ts";
import { showValue } from "../../core/json/stringify.ts";
import { byDoor, type Context, defineCommand } from "../../door/command.ts";
import { document, flag, type InputOf, text } from "../../door/field.ts";
import { decisionHeadline, explanationLines } from "../../report/explanation.ts";
import type { Formats } from "../../report/formats.ts";
import { indent, page } from "../../report/layout.ts";
import type { View } from "../../report/view.ts";
import type { GraphEvaluationReport, NodeReport } from "../../workspace/decision-report.ts";
import { evaluateGraph } from "../../workspace/evaluate-graph.ts";
import { configField, graphChoiceFault, graphField, supportedExtensionsField } from "../fields.ts";
import { citesField, refField } from "../record-fields.ts";
import type { Evaluation } from "../stream.ts";
import { streamFields, wantsStream } from "../stream-fields.ts";

function nodeLines(report: NodeReport, view: View): string[] {
  const name = `${view.strong(report.node)} ${view.faint(`(pack ${report.pack})`)}`;
  if (report.skippedBy !== undefined) return [`${name}  not evaluated, because ${report.skippedBy} gave no outcome`];
  const fed = [
    ...report.factFeeds.map(({ from, pointer, value }) =>
      value === undefined
        ? `${describePath(pointer)} is missing, because ${from} gave no outcome`
        : `${describePath(pointer)} is ${showValue(value)}, from ${from}`,
    ),
    ...report.evidenceFeeds.map(({ from, requirement, state }) =>
      state === "present"
        ? `evidence ${requirement} is present, from ${from}`
        : `evidence ${requirement} is ${state}, because ${from} gave no outcome`,
    ),
  ];
  return [
    `${name}  ${decisionHeadline(report, view)}`,
    ...indent([...(fed.length > 0 ? [view.faint("fed"), ...indent(fed)] : []), ...explanationLines(report, view)]),
  ];
}

const formats: Formats<GraphEvaluationReport> = {
  human(report, view) {
    // An outcome at the result must not hide that another node wants a person.
    const others = report.handoffs.filter(({ node }) => node !== report.resultNode).map(({ node }) => quote(node));
    return page(
      [
        decisionHeadline(report, view) + (report.rehearsal ? view.faint("  (rehearsal)") : ""),
        ...(others.length > 0 ? [view.warn(`a handoff is requested by ${listed(others)}`)] : []),
      ],
      ...report.nodes.map((node) => nodeLines(node, view)),
    );
  },
};

const fields = {
  graph: graphField({
    argv: "<graph>",
    tool: "graph",
    toolHelp: "A draft graph, if it is not one of the project's",
  }),
  id: text({ tool: "graph_id", help: "The id of one of the project's graphs" }),
  facts: document({ argv: "--facts <file>", tool: "facts", help: "The facts, as JSON, which every node is given" }),
  evidence: document({
    argv: "--evidence <file>",
    tool: "evidence",
    help: 'A JSON object that gives evidence requirements as "present", "absent" or "unknown"',
  }),
  inputs: document({
    argv: "--inputs <file>",
    tool: "inputs",
    help: 'In place of facts and evidence, what is known for each node: {"<node>": {"facts": {…}, "evidence": {…}}}',
  }),
  supportedExtensions: supportedExtensionsField,
  rehearsal: flag({ argv: "--rehearsal", help: "Decide without recording, and without checking the lock" }),
  ref: { ...refField, tool: undefined },
  cites: { ...citesField, tool: undefined },
  config: configField,
  ...streamFields,
};

type Input = InputOf<typeof fields>;

function callFault(input: Input, context: Context): Failure | undefined {
  if (!input.inputs || !(input.facts || input.evidence)) return graphChoiceFault(input, context, "required");
  const ways = byDoor(context, {
    argv: "--facts and --evidence, or --inputs",
    mcp: "`facts` and `evidence`, or `inputs`",
  });
  return badArguments(`give either ${ways}, not both`);
}

function graphEvaluation(input: Input, context: Context<"audit">): Evaluation<GraphEvaluationReport> {
  const { inputs, facts, evidence, cites } = input;
  const fault = callFault(input, context);
  return {
    policy: input.graph,
    documents: { inputs, facts, evidence, cites },
    fault,
    formats,
    decideOne: async (inspect) =>
      fault ??
      evaluateGraph(input, context, (chosen, decider, documents) =>
        inspect(documents, (gate) => gate.admitGraph(chosen, decider)),
      ),
    openBatch: async (terms) => (await import("../../workspace/batch/graph.ts")).openGraphBatch(input, terms, context),
  };
}

export const command = defineCommand({
  summary: "Decide one case with a graph, and say what each node decided and why.",
  example: "jpack evaluate-graph vendor-expense --facts claim.json",
  writes: ["audit", "new-file"],
  tool: {
    name: "experimental_rehearse_graph",
    description:
      "Rehearses one case with a project graph (`graph_id`) or a draft given as JSON (`graph`). Nothing is recorded, so the answer is not a decision. The disposition is the result node's; `handoffs` lists every node that asks for one, and each node's `explanation.needs` says what to fetch next. Give `facts` and `evidence` for all nodes, or `inputs` by node, and leave out what edges feed.",
    preset: { rehearsal: true },
    output: {
      disposition: v.looseObject({ kind: v.string() }),
      handoffs: v.array(v.looseObject({})),
      nodes: v.array(v.looseObject({})),
    },
  },
  input: fields,
  run: (input, context) => callFault(input, context) ?? evaluateGraph(input, context),
  formats,
  ownFormats: ["csv"],
  async execute(input, context, invocation) {
    if (!wantsStream(input, invocation)) {
      return present(invocation, callFault(input, context) ?? (await evaluateGraph(input, context)), formats);
    }
    const { stream } = await import("../stream.ts");
    return stream(input, graphEvaluation(input, context), context, invocation);
  },
});
