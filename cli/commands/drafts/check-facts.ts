import * as v from "valibot";
import { sanitize } from "../../core/diagnostic/text.ts";
import { defineCommand } from "../../door/command.ts";
import { document, required } from "../../door/field.ts";
import { page } from "../../report/layout.ts";
import { problemLines } from "../../report/problem.ts";
import { checkFactTypes } from "../../workspace/draft-checks.ts";
import { supportedExtensionsField } from "../fields.ts";

export const command = defineCommand({
  summary: "Find facts whose type a pack can never match, without deciding.",
  example: "jpack check-facts packs/refunds.pack.json --facts order.json",
  tool: {
    name: "experimental_check_fact_types",
    description:
      "Finds the facts whose JSON type cannot match a comparison of the pack, such as a number where it needs a decimal string. It decides nothing. The status is `unavailable`, with a `message`, if the pack or the facts would be refused.",
    output: { findings: v.array(v.looseObject({})) },
  },
  input: {
    pack: required(document({ argv: "<pack>", tool: "pack", help: "The pack" })),
    facts: required(document({ argv: "--facts <file>", tool: "facts", help: "The facts, as JSON" })),
    supportedExtensions: supportedExtensionsField,
  },
  run: checkFactTypes,
  formats: {
    human({ findings, message }, view) {
      if (message) return page([`${view.bad("not checked:")} ${sanitize(message)}`]);
      if (findings.length === 0) return page(["Every fact has a type that the pack can compare."]);
      return page(...findings.map((finding) => problemLines(finding, view, "warning")));
    },
  },
});
