import * as v from "valibot";
import { badArguments } from "../../core/diagnostic/result.ts";
import { sanitize } from "../../core/diagnostic/text.ts";
import { stringify } from "../../core/json/stringify.ts";
import { defineCommand, spelled } from "../../door/command.ts";
import { document, text } from "../../door/field.ts";
import { page } from "../../report/layout.ts";
import { suggestCases } from "../../workspace/draft-cases.ts";
import { configField, packChoiceFault } from "../fields.ts";

const fields = {
  pack: document({ argv: "[pack]", tool: "pack", help: "A draft pack, as JSON or a Markdown table" }),
  packId: text({ argv: "--pack-id <id>", tool: "pack_id", help: "The decision id of one of the project's packs" }),
  matrix: document({ argv: "--matrix <file>", tool: "matrix", help: "The draft's rows so far, as JSON or CSV" }),
  config: configField,
};

export const command = defineCommand({
  summary: "Show inputs worth testing for one pack or draft.",
  example: "jpack suggest-cases draft.pack.md",
  tool: {
    name: "experimental_suggest_cases",
    description:
      "Suggests a few inputs that together reach every outcome, rule and threshold of a project pack (`pack_id`) or a draft (`pack`), and writes nothing. The first `newCandidates` of them do something that no present row does. They have no expectations: take those from the policy, then run experimental_test_cases.",
    output: { candidates: v.array(v.looseObject({})) },
  },
  input: fields,
  run(input, context) {
    if (input.matrix && !input.pack) return badArguments(`${spelled(context, fields.matrix)} goes with a draft pack`);
    return packChoiceFault(input, context) ?? suggestCases(input, context);
  },
  formats: {
    human: ({ candidates, detail }) =>
      page(
        candidates.map((candidate) => sanitize(stringify(candidate))),
        detail ? [sanitize(detail)] : [],
      ),
  },
});
