import * as v from "valibot";
import { EXIT, type Failure, refuse } from "../core/diagnostic/result.ts";
import { byDoor, type Context, defineCommand } from "../door/command.ts";
import { document, documents, flag, type InputOf, text } from "../door/field.ts";
import type { Formats } from "../report/formats.ts";
import { type ComparisonReport, compareVersions } from "../workspace/compare/compare.ts";
import { documentsFault, isStdin } from "../workspace/documents.ts";
import { configField, supportedExtensionsField } from "./fields.ts";

const fields = {
  old: document({
    argv: "[old]",
    tool: "old_pack",
    help: "The pack before the change: a file or a decision id",
    toolHelp: "The pack before the change",
  }),
  new: document({ argv: "[new]", tool: "new_pack", help: "The pack after the change" }),
  oldId: text({ tool: "old_pack_id", help: "In place of `old_pack`: the decision id of one of the project's packs" }),
  newId: text({ tool: "new_pack_id", help: "In place of `new_pack`: the decision id of one of the project's packs" }),
  since: text({ argv: "--since <git-ref>", help: "Compare every pack of the project with this commit" }),
  id: text({ argv: "--id <id>", help: "With --since: only the pack, or the graph and its packs, with this id" }),
  inputs: documents({
    argv: "--inputs <file>",
    tool: "inputs",
    help: "Real cases to count: a matrix, candidates, a spreadsheet or an audit trail. Repeat it for more",
    toolHelp: "Real cases to count: a matrix, or a candidates document",
  }),
  failOnChange: flag({ argv: "--fail-on-change", help: "Exit 1 unless the packs are proven equivalent" }),
  structural: flag({ argv: "--structural", help: "Add the edits to the JSON report, in the format of `packs diff`" }),
  supportedExtensions: supportedExtensionsField,
  config: configField,
};

type Input = InputOf<typeof fields>;

function misuse(message: string, hint?: string): Failure {
  return refuse("INVOCATION-COMPARE", EXIT.malformed, message, { hint });
}

function invocationFault(input: Input, context: Context): Failure | undefined {
  const given = [input.old, input.new, ...input.inputs];
  if (given.some(isStdin)) return refuse("INVOCATION-STDIN", EXIT.malformed, "compare reads files, not stdin");
  if (input.since !== undefined) {
    return input.old || input.new
      ? misuse("give either two packs or --since, not both", "choose one pack with --id")
      : documentsFault(given);
  }
  if (input.id !== undefined) return misuse("--id goes with --since");
  if (!input.old !== !input.oldId && !input.new !== !input.newId) return documentsFault(given);
  return byDoor(context, {
    argv: misuse("give an old and a new pack, or --since", "for example: jpack compare --since main"),
    mcp: misuse("give either `old_pack` or `old_pack_id`, and either `new_pack` or `new_pack_id`"),
  });
}

const formats: Formats<ComparisonReport> = {
  human: async (report, view) => (await import("../report/review/text.ts")).text(report, view),
  others: {
    markdown: async (report) => (await import("../report/review/markdown.ts")).markdown(report),
    html: async (report) => (await import("../report/html/review.ts")).reviewPage(report),
  },
};

export const command = defineCommand({
  summary: "Prove that a change to a pack changes nothing, or show who moves, from what to what.",
  example: "jpack compare --since main --format markdown",
  tool: {
    name: "experimental_compare",
    description:
      "Compares two versions of a pack over all inputs, and writes nothing. Give each side by decision id or as text, such as `old_pack_id` with a draft in `new_pack`. `edits` say what was edited. `equivalent` is true only when proven. Each transition is a change of disposition, with the rules behind it, its region in words and a `witness` ({facts, evidence}).",
    output: { equivalent: v.boolean(), exact: v.boolean(), transitions: v.array(v.looseObject({})) },
  },
  input: fields,
  run: (input, context) => invocationFault(input, context) ?? compareVersions(input, context),
  formats,
});
