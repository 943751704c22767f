import * as v from "valibot";
import { defineCommand } from "../../door/command.ts";
import { matrixContract } from "../../workspace/draft-checks.ts";
import { evaluatedVersionField } from "../fields.ts";

export const command = defineCommand({
  summary: "Describe the members of a JSON matrix, for an editor.",
  example: "jpack matrix-contract --pretty",
  tool: {
    name: "experimental_get_test_matrix_contract",
    description: "Describes the form of a JSON matrix of test rows: its members, which are required, and its limits.",
    output: { contract: v.looseObject({}) },
  },
  input: { version: evaluatedVersionField },
  run: ({ version }) => matrixContract(version),
});
