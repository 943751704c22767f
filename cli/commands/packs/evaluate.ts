import * as v from "valibot";
import { present, presentRefusal } from "../../argv/present.ts";
import { printableJson } from "../../core/diagnostic/escape.ts";
import { badArguments, EXIT, type ExitCode, type Failure, type Result, refuse } from "../../core/diagnostic/result.ts";
import { stringify } from "../../core/json/stringify.ts";
import { type Context, defineCommand, type Invocation } from "../../door/command.ts";
import { document, flag, type InputOf, text } from "../../door/field.ts";
import { decisionHeadline, explanationLines } from "../../report/explanation.ts";
import type { Formats } from "../../report/formats.ts";
import { indent, page } from "../../report/layout.ts";
import type { EvaluationReport } from "../../workspace/decision-report.ts";
import { evaluateCase, prepareFacts } from "../../workspace/evaluate.ts";
import type { Answer } from "../../workspace/workspace.ts";
import { configField, packChoiceFault, supportedExtensionsField } from "../fields.ts";
import { bindingField, citesField, refField } from "../record-fields.ts";
import type { Evaluation } from "../stream.ts";
import { streamFields, wantsStream } from "../stream-fields.ts";

const fields = {
  pack: document({ argv: "[pack]", tool: "pack", help: "The pack, if it is not one of the project's" }),
  packId: text({ argv: "--pack-id <id>", tool: "pack_id", help: "The decision id of one of the project's packs" }),
  facts: {
    ...document({ argv: "--facts <file>", tool: "facts", help: "The facts, as JSON", code: "INVOCATION-FACTS" }),
    required: "tool" as const,
  },
  evidence: document({
    argv: "--evidence <file>",
    tool: "evidence",
    help: 'A JSON object that gives evidence requirements as "present", "absent" or "unknown"',
  }),
  supportedExtensions: supportedExtensionsField,
  rehearsal: flag({
    argv: "--rehearsal",
    tool: "rehearsal",
    help: "Decide without recording, and without checking the lock",
  }),
  ref: refField,
  cites: citesField,
  binding: bindingField,
  prepare: flag({ argv: "--prepare", help: "Print the facts as the rules read them, and decide nothing" }),
  quantifiers: flag({ argv: "--rfc0008-quantifiers", help: "Not supported" }),
  config: configField,
  ...streamFields,
};

type EvaluateInput = InputOf<typeof fields>;

const EXAMPLE = "jpack evaluate --pack-id refunds --facts order.json --evidence evidence.json";

/** What is wrong with a call before anything is read. */
function evaluateFault(input: EvaluateInput, context: Context): Failure | undefined {
  if (!input.quantifiers) return packChoiceFault(input, context);
  return refuse("CAPABILITY-UNSUPPORTED", EXIT.unsupported, "--rfc0008-quantifiers is not supported");
}

async function evaluateOne(
  input: EvaluateInput,
  context: Context<"audit">,
  inspect?: Parameters<typeof evaluateCase>[2],
): Promise<Result<Answer<EvaluationReport>>> {
  const { facts } = input;
  if (facts) return evaluateFault(input, context) ?? evaluateCase({ ...input, facts }, context, inspect);
  const hint = `for example: ${EXAMPLE}`;
  const missing = refuse("INVOCATION-FACTS", EXIT.malformed, "--facts is required, or else --batch", { hint });
  return packChoiceFault(input, context) ?? missing;
}

/** In every format the output is the facts document itself, so that another runtime can be given it. */
async function printPrepared(
  input: EvaluateInput,
  context: Context,
  invocation: Invocation,
  isPlain: boolean,
): Promise<ExitCode> {
  const { facts } = input;
  if (!facts || !isPlain) {
    return presentRefusal(invocation, badArguments("--prepare takes one case, from --facts, and no gate").refusal);
  }
  const prepared = evaluateFault(input, context) ?? (await prepareFacts({ ...input, facts }, context));
  if (!prepared.ok) return presentRefusal(invocation, prepared.refusal);
  invocation.terminal.stdout.write(`${printableJson(stringify(prepared.value))}\n`);
  return EXIT.ok;
}

export const formats: Formats<EvaluationReport> = {
  human: (report, view) =>
    page([
      decisionHeadline(report, view) + (report.rehearsal ? view.faint("  (rehearsal)") : ""),
      ...indent(explanationLines(report, view)),
    ]),
};

function packEvaluation(input: EvaluateInput, context: Context<"audit">): Evaluation<EvaluationReport> {
  const { facts, evidence, cites, binding } = input;
  return {
    policy: input.pack,
    documents: { facts, evidence, cites, binding },
    fault: evaluateFault(input, context),
    formats,
    decideOne: (inspect) =>
      evaluateOne(input, context, (chosen, offeredFacts, offeredEvidence) =>
        inspect({ facts: offeredFacts, evidence: offeredEvidence }, (gate) => gate.admitPack(chosen, input)),
      ),
    openBatch: async (terms) => (await import("../../workspace/batch/pack.ts")).openPackBatch(input, terms, context),
  };
}

export const command = defineCommand({
  summary: "Decide one case with a pack, and say why.",
  example: EXAMPLE,
  writes: ["audit", "new-file"],
  tool: {
    name: "experimental_evaluate",
    description:
      "Decides one case with a project pack (`pack_id`) or a pack given as JSON (`pack`). The disposition is an `outcome`, `not-applicable` or `unresolved`; only an outcome is a decision, and comes with the pack's `outputs`; for reason `unknown` `explanation.needs` says what to fetch next. If the project keeps an audit trail the decision is recorded there, unless `rehearsal` is true.",
    output: { disposition: v.looseObject({ kind: v.string() }), trace: v.array(v.looseObject({})) },
  },
  input: fields,
  run: (input, context) => evaluateOne(input, context),
  formats,
  ownFormats: ["csv"],
  async execute(input, context, invocation) {
    const isPlain = !wantsStream(input, invocation);
    if (input.prepare) return printPrepared(input, context, invocation, isPlain);
    if (isPlain) return present(invocation, await evaluateOne(input, context), formats);
    const { stream } = await import("../stream.ts");
    return stream(input, packEvaluation(input, context), context, invocation);
  },
});
