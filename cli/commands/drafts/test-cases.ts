import * as v from "valibot";
import { defineCommand } from "../../door/command.ts";
import { document, required } from "../../door/field.ts";
import { testDraft } from "../../workspace/draft-cases.ts";
import { failuresOnlyField, selectionFields } from "../fields.ts";
import { gateFault, gateFields } from "../gate-fields.ts";
import { testText } from "../packs/test.ts";

export const command = defineCommand({
  summary: "Run rows against a pack, with no project.",
  example: "jpack test-cases draft.pack.md draft.matrix.csv",
  tool: {
    name: "experimental_test_cases",
    description:
      "Runs test rows against a draft pack or table. It reads no project and writes nothing. The report is that of experimental_test_packs: a failing row is a `mismatch`, with an explanation. Set `failures_only` to keep it short.",
    output: { summary: v.looseObject({}), packs: v.array(v.looseObject({})) },
  },
  input: {
    pack: required(document({ argv: "<pack>", tool: "pack", help: "The pack, as JSON or a Markdown table" })),
    matrix: required(document({ argv: "<matrix>", tool: "matrix", help: "The rows, as a JSON matrix or as CSV" })),
    failuresOnly: failuresOnlyField,
    ...selectionFields,
    ...gateFields,
  },
  run: (input, context) => gateFault(input, context) ?? testDraft(input, context),
  formats: { human: testText, hidesPassedRows: true },
});
