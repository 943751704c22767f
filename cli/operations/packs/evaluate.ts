import * as v from "valibot";
import { EXIT, type Failure, type Result, refuse } from "../../core/diagnostic/result.ts";
import type { Offered } from "../../core/evaluate/admit.ts";
import { DOCUMENT_BYTES } from "../../core/json/limits.ts";
import { isOversized } from "../../host/read-file.ts";
import { configField, supportedExtensionsField } from "../common-fields.ts";
import { documentsFault, isStdin, readDocument } from "../documents.ts";
import { type DocumentRef, document, flag, type InputOf, required, text } from "../field.ts";
import { type Answer, answer, type Context, defineOperation } from "../operation.ts";
import { citesField, readCitations } from "../records/citations.ts";
import { openDecider } from "../records/decider.ts";
import { type ChosenPack, choosePack, type PackChoice, packChoiceFault } from "./chosen-pack.ts";
import type { EvaluationReport } from "./evaluation-report.ts";

export const evaluateFields = {
  pack: document({ argv: "[pack]", tool: "pack", help: "The pack, if it is not one of the project's" }),
  packId: text({ argv: "--pack-id <id>", tool: "pack_id", help: "The decision id of one of the project's packs" }),
  facts: required(
    document({ argv: "--facts <file>", tool: "facts", help: "The facts, as JSON", code: "INVOCATION-FACTS" }),
  ),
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
  cites: citesField,
  quantifiers: flag({ argv: "--rfc0008-quantifiers", help: "Not supported" }),
  config: configField,
};

/** What is wrong with a call before anything is read. */
export function evaluateFault(
  input: PackChoice & { readonly quantifiers: boolean },
  context: Context,
  documents: readonly (DocumentRef | undefined)[],
): Failure | undefined {
  if (input.quantifiers)
    return refuse("CAPABILITY-UNSUPPORTED", EXIT.unsupported, "--rfc0008-quantifiers is not supported");
  return packChoiceFault(input, context) ?? documentsFault(documents);
}

/** `inspect` sees the documents once they are read, and may stop the call before anything is decided. */
export async function evaluateCase(
  input: InputOf<typeof evaluateFields>,
  context: Context<"audit">,
  inspect?: (chosen: ChosenPack, facts: Offered, evidence: Offered | undefined) => Failure | undefined,
): Promise<Result<Answer<EvaluationReport>>> {
  const fault = evaluateFault(input, context, [input.pack, input.facts, input.evidence]);
  if (fault) return fault;
  if (isStdin(input.evidence)) return refuse("INVOCATION-STDIN", EXIT.malformed, "the evidence cannot come from stdin");
  const cites = readCitations(context, input.cites);
  if (!cites.ok) return cites;
  const chosen = choosePack(input, context);
  if (!chosen.ok) return chosen;
  const facts = readDocument(context, input.facts, DOCUMENT_BYTES);
  if (!facts.ok && !isOversized(facts)) return facts;
  const evidence = input.evidence && readDocument(context, input.evidence, DOCUMENT_BYTES);
  if (evidence && !evidence.ok && !isOversized(evidence)) return evidence;
  const objection = inspect?.(chosen.value, facts, evidence);
  if (objection) return objection;

  const decider = await openDecider(context, chosen.value, { ...input, cites: cites.value });
  if (!decider.ok) return decider;
  const decided = decider.value.decide(facts, evidence);
  if (!decided.ok) return decided;
  const { report, record } = decided.value;
  // Record first: a decision that cannot be recorded is not given.
  const stored = decider.value.store(record === undefined ? [] : [record]);
  return stored.ok ? answer(report) : stored;
}

export const operation = defineOperation({
  summary: "Decide one case with a pack, and say why.",
  example: "jpack evaluate --pack-id refunds --facts order.json --evidence evidence.json",
  writes: ["audit"],
  tool: {
    name: "experimental_evaluate",
    description:
      "Decides one case with a project pack (`pack_id`) or a pack given as JSON (`pack`). The disposition is an `outcome`, `not-applicable` or `unresolved`; only an outcome is a decision, and for reason `unknown` `explanation.needs` says what to fetch next. If the project keeps an audit trail the decision is recorded there, unless `rehearsal` is true.",
    output: { disposition: v.looseObject({ kind: v.string() }), trace: v.array(v.looseObject({})) },
  },
  input: evaluateFields,
  run: (input, context) => evaluateCase(input, context),
});
