import * as v from "valibot";
import { count, sanitize } from "../../core/diagnostic/text.ts";
import { defineCommand } from "../../door/command.ts";
import { document, required } from "../../door/field.ts";
import { page } from "../../report/layout.ts";
import { validateMatrix } from "../../workspace/draft-checks.ts";
import { evaluatedVersionField } from "../fields.ts";

export const command = defineCommand({
  summary: "Check the form of every row of a JSON matrix, without running any.",
  example: "jpack validate-matrix matrices/refunds.matrix.json",
  tool: {
    name: "experimental_validate_test_matrix",
    description:
      "Checks the form of a JSON matrix, row by row, and runs nothing. With `pack`, a valid matrix also gets `factChecks`: the facts whose type the pack can never match.",
    output: { findings: v.array(v.looseObject({})), results: v.array(v.looseObject({})) },
  },
  input: {
    matrix: required(document({ argv: "<matrix>", tool: "matrix", help: "The matrix" })),
    pack: document({ argv: "--pack <file>", tool: "pack", help: "The pack to check the rows' facts against" }),
    version: evaluatedVersionField,
  },
  run: validateMatrix,
  formats: {
    human({ status, findings, results, factChecks = [] }, view) {
      const faults = [...findings, ...results.flatMap((row) => row.findings)];
      const warnings = factChecks.flatMap(({ id, findings: found, message }) =>
        [...found.map((each) => each.message), ...(message ? [message] : [])].map((text) => `${id}: ${text}`),
      );
      return page(
        faults.map(({ path, message }) => `${view.bad("error:")} ${sanitize(`${path} ${message}`.trim())}`),
        warnings.map((text) => `${view.warn("warning:")} ${sanitize(text)}`),
        [`${status}: ${count(results.length, "row")}`],
      );
    },
  },
});
