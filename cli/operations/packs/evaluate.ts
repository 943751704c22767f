import * as v from "valibot";
import { EXIT, refuse } from "../../diagnostic/result.ts";
import { DOCUMENT_BYTES } from "../../json/limits.ts";
import { isOversized } from "../../project/read-file.ts";
import { configField, supportedExtensionsField } from "../common-fields.ts";
import { documentsFault, isStdin, readDocument } from "../documents.ts";
import { document, flag, required, text } from "../field.ts";
import { answer, defineOperation } from "../operation.ts";
import { citesField, readCitations } from "../records/citations.ts";
import { openDecider } from "../records/decider.ts";
import { choosePack, packChoiceFault } from "./chosen-pack.ts";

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
  input: {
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
  },
  async run(input, context) {
    if (input.quantifiers)
      return refuse("CAPABILITY-UNSUPPORTED", EXIT.unsupported, "--rfc0008-quantifiers is not supported");
    const fault = packChoiceFault(input, context) ?? documentsFault([input.pack, input.facts, input.evidence]);
    if (fault) return fault;
    if (isStdin(input.evidence))
      return refuse("INVOCATION-STDIN", EXIT.malformed, "the evidence cannot come from stdin");
    const cites = readCitations(context, input.cites);
    if (!cites.ok) return cites;
    const chosen = choosePack(input, context);
    if (!chosen.ok) return chosen;
    const facts = readDocument(context, input.facts, DOCUMENT_BYTES);
    if (!facts.ok && !isOversized(facts)) return facts;
    const evidence = input.evidence && readDocument(context, input.evidence, DOCUMENT_BYTES);
    if (evidence && !evidence.ok && !isOversized(evidence)) return evidence;

    const decider = await openDecider(context, chosen.value, { ...input, cites: cites.value });
    if (!decider.ok) return decider;
    const decided = decider.value.decide(facts, evidence);
    if (!decided.ok) return decided;
    const { report, record } = decided.value;
    // Record first: a decision that cannot be recorded is not given.
    const stored = decider.value.store(record === undefined ? [] : [record]);
    return stored.ok ? answer(report) : stored;
  },
});
