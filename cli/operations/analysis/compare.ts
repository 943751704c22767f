import * as v from "valibot";
import { EXIT, type Failure, type Result, refuse } from "../../core/diagnostic/result.ts";
import { openProject } from "../../workspace/open.ts";
import { configField, supportedExtensionsField } from "../common-fields.ts";
import { documentsFault, isStdin } from "../documents.ts";
import { CLAIM } from "../envelope.ts";
import { type DocumentRef, document, flag, type InputOf, text } from "../field.ts";
import { answer, type Context, defineOperation } from "../operation.ts";
import { type NamedPack, packById, packFrom } from "../packs/named-pack.ts";
import { type Change, type ChangeOptions, changeBetween } from "./change.ts";
import { isTrail, openCases } from "./real-cases.ts";
import { changesSince, type ProjectChange } from "./since.ts";

export type ComparisonReport = (Change | ProjectChange) & {
  readonly status: "compared";
  readonly experimental: true;
  readonly rehearsal: true;
  readonly conformanceClaimReference: string;
  readonly label: string;
  readonly failOnChange?: true | undefined;
};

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
  id: text({ argv: "--id <id>", help: "With --since: only the pack with this decision id" }),
  inputs: document({
    argv: "--inputs <file>",
    tool: "inputs",
    help: "Real cases to count: a matrix, candidates, a spreadsheet or an audit trail",
    toolHelp: "Real cases to count: a matrix, or a candidates document",
  }),
  failOnChange: flag({ argv: "--fail-on-change", help: "Exit 1 unless the packs are proven equivalent" }),
  structural: flag({ argv: "--structural", help: "Not supported: use git diff for the text of a change" }),
  supportedExtensions: supportedExtensionsField,
  config: configField,
};

type Input = InputOf<typeof fields>;

function misuse(message: string, hint?: string): Failure {
  return refuse("INVOCATION-COMPARE", EXIT.malformed, message, { hint });
}

function invocationFault(input: Input, { door }: Context): Failure | undefined {
  const documents = [input.old, input.new, input.inputs];
  if (input.structural)
    return refuse("CAPABILITY-UNSUPPORTED", EXIT.unsupported, "--structural is not supported", {
      hint: "`git diff` shows the text of a change",
    });
  if (documents.some(isStdin)) return refuse("INVOCATION-STDIN", EXIT.malformed, "compare reads files, not stdin");
  if (input.since !== undefined) {
    return input.old || input.new
      ? misuse("give either two packs or --since, not both", "choose one pack with --id")
      : documentsFault(documents);
  }
  if (input.id !== undefined) return misuse("--id goes with --since");
  if (!input.old !== !input.oldId && !input.new !== !input.newId) return documentsFault(documents);
  return door === "argv"
    ? misuse("give an old and a new pack, or --since", "for example: jpack compare --since main")
    : misuse("give either `old_pack` or `old_pack_id`, and either `new_pack` or `new_pack_id`");
}

async function compare(
  input: Input,
  options: ChangeOptions,
  context: Context,
): Promise<Result<Change | ProjectChange>> {
  const { since, id, inputs, config } = input;
  if (since !== undefined) {
    const project = openProject(context, config);
    const casesNameTheirPack = inputs !== undefined && isTrail(inputs, context);
    return project.ok ? changesSince(project.value, { ...options, since, id, casesNameTheirPack }, context) : project;
  }
  const load = (reference: DocumentRef | undefined, decisionId = ""): Result<NamedPack> =>
    reference ? packFrom(reference, config, context) : packById(decisionId, config, context);
  const [old, next] = [load(input.old, input.oldId), load(input.new, input.newId)];
  if (!old.ok) return old;
  return next.ok ? changeBetween(old.value, next.value, options) : next;
}

export const operation = defineOperation({
  summary: "Prove that a change to a pack changes nothing, or show who moves, from what to what.",
  example: "jpack compare --since main --format markdown",
  tool: {
    name: "experimental_compare",
    description:
      "Compares two versions of a pack over all inputs, and writes nothing. Give each side by decision id or as text, such as `old_pack_id` with a draft in `new_pack`. `equivalent` is true only when proven. Each transition is a change of disposition, with the rules behind it, its region in words and a `witness` ({facts, evidence}).",
    output: { equivalent: v.boolean(), exact: v.boolean(), transitions: v.array(v.looseObject({})) },
  },
  input: fields,
  async run(input, context) {
    const cases = invocationFault(input, context) ?? (input.inputs && openCases(input.inputs, context));
    if (cases && !cases.ok) return cases;
    const notes = new Set<string>();
    const change = await compare(
      input,
      { cases: cases?.value, supportedExtensions: input.supportedExtensions, notes },
      context,
    );
    if (!change.ok) return change;
    const report: ComparisonReport = {
      status: "compared",
      experimental: true,
      rehearsal: true,
      conformanceClaimReference: CLAIM,
      label: "A comparison of what two packs would decide. It records nothing and authorizes nothing.",
      failOnChange: input.failOnChange || undefined,
      ...change.value,
    };
    return answer(report, input.failOnChange && !report.equivalent ? EXIT.failed : EXIT.ok, { notes: [...notes] });
  },
});
