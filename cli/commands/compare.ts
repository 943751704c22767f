import * as v from "valibot";
import { EXIT, type Failure, refuse } from "../core/diagnostic/result.ts";
import { count, sanitize } from "../core/diagnostic/text.ts";
import { describeDisposition } from "../core/evaluate/words.ts";
import { byDoor, type Context, defineCommand } from "../door/command.ts";
import { document, flag, type InputOf, text } from "../door/field.ts";
import {
  byWeight,
  type Compared,
  causesOf,
  cautionsOf,
  comparedIn,
  describeCases,
  describeExamples,
  graphsIn,
  MOST_TRANSITIONS,
  otherMoves,
  verdictOf,
} from "../report/analysis/change-words.ts";
import { markdown } from "../report/analysis/markdown.ts";
import { type Detail, detailLines, witnessDetails } from "../report/analysis/witness.ts";
import type { Formats } from "../report/formats.ts";
import { columns, indent, page } from "../report/layout.ts";
import { problemLines } from "../report/problem.ts";
import type { View } from "../report/view.ts";
import type { CountedTransition } from "../workspace/compare/change.ts";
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

function invocationFault(input: Input, context: Context): Failure | undefined {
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
  return byDoor(context, {
    argv: misuse("give an old and a new pack, or --since", "for example: jpack compare --since main"),
    mcp: misuse("give either `old_pack` or `old_pack_id`, and either `new_pack` or `new_pack_id`"),
  });
}

function moveLines({ id }: Compared, from: string, to: string, details: readonly Detail[], view: View): string[] {
  const title = `${id ? `${id}: ` : ""}${view.strong(from)} ${view.accent("->")} ${view.strong(to)}`;
  return [title, ...indent(detailLines(details, view))];
}

function transitionLines(pack: Compared, transition: CountedTransition, view: View): string[] {
  const { from, fromTarget, to, toTarget, when, witness, count: cases, examples = [] } = transition;
  const details: Detail[] = [
    ["through", causesOf(transition, String)],
    ["when", when],
    ["cases", cases === undefined ? undefined : describeExamples(cases, examples, String)],
    ...witnessDetails(witness, when),
  ];
  return moveLines(pack, describeDisposition(from, fromTarget), describeDisposition(to, toTarget), details, view);
}

function packBlocks(pack: Compared, view: View): string[][] {
  const rest = pack.transitions.length - MOST_TRANSITIONS;
  return [
    ...byWeight(pack)
      .slice(0, MOST_TRANSITIONS)
      .map((transition) => transitionLines(pack, transition, view)),
    rest > 0 ? [`and ${count(rest, "more transition")}; see all with --format json`] : [],
    ...otherMoves(pack).map(({ from, to, ids }) =>
      moveLines(pack, from, to, [["cases", describeExamples(ids.length, ids, String)]], view),
    ),
    cautionsOf(pack).flatMap((message) =>
      problemLines({ message: pack.id ? `${pack.id}: ${message}` : message }, view, "warning"),
    ),
  ];
}

function overviewRow(pack: Compared, differs: string, view: View): string[] {
  const mark = pack.equivalent ? view.good("same") : differs;
  return [mark, sanitize(pack.name), [verdictOf(pack), describeCases(pack)].filter(Boolean).join("; ")];
}

const formats: Formats<ComparisonReport> = {
  human(report, view) {
    const packs = comparedIn(report);
    const differs = report.failOnChange ? view.bad("FAIL") : view.warn("diff");
    return page(
      ...packs.flatMap((pack) => packBlocks(pack, view)),
      columns([
        ...packs.map((pack) => overviewRow(pack, differs, view)),
        ...graphsIn(report).map(({ id, verdict }) => [differs, sanitize(id), verdict]),
      ]),
      packs.length === 0 ? ["The project has no packs, and had none."] : [],
    );
  },
  others: { markdown },
};

export const command = defineCommand({
  summary: "Prove that a change to a pack changes nothing, or show who moves, from what to what.",
  example: "jpack compare --since main --format markdown",
  tool: {
    name: "experimental_compare",
    description:
      "Compares two versions of a pack over all inputs, and writes nothing. Give each side by decision id or as text, such as `old_pack_id` with a draft in `new_pack`. `equivalent` is true only when proven. Each transition is a change of disposition, with the rules behind it, its region in words and a `witness` ({facts, evidence}).",
    output: { equivalent: v.boolean(), exact: v.boolean(), transitions: v.array(v.looseObject({})) },
  },
  input: fields,
  run: (input, context) => invocationFault(input, context) ?? compareVersions(input, context),
  formats,
});
