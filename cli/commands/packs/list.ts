import * as v from "valibot";
import { abbreviate, sanitize } from "../../core/diagnostic/text.ts";
import { describePath } from "../../core/evaluate/words.ts";
import { showValue } from "../../core/json/stringify.ts";
import type { FactUse } from "../../core/pack/fact-uses.ts";
import { byDoor, defineCommand } from "../../door/command.ts";
import type { Formats } from "../../report/formats.ts";
import { columns, indent, page } from "../../report/layout.ts";
import { strayFileBlocks } from "../../report/rows.ts";
import type { View } from "../../report/view.ts";
import { type ListedPack, listPacks, type PackList } from "../../workspace/list-packs.ts";
import { configField } from "../fields.ts";

function describeUse({ types, values, thresholds }: FactUse): string {
  const comparedWith =
    types.length === 1 && types[0] === "boolean" ? [] : [...thresholds, ...values.slice(0, 20).map(showValue)];
  return abbreviate(
    [types.join(" or ").replace("decimal-string", "decimal string"), comparedWith.join(", ")]
      .filter(Boolean)
      .join(": "),
  );
}

function packLines(pack: ListedPack, view: View): string[] {
  const { id, packVersion, path, question, description, outcomes, consultedFacts, detail } = pack;
  const labelled = (label: string, texts: readonly string[]): string[][] =>
    texts.map((text, index) => [index === 0 ? view.faint(label) : "", text]);
  const joined = (names: readonly string[] | undefined): string[] =>
    names?.length ? [sanitize(names.join(", "))] : [];
  const about = description ?? question;
  const facts: (readonly [string, string])[] = pack.inputs
    ? Object.entries(pack.inputs).map(([name, declaration]) => [name, sanitize(abbreviate(declaration))])
    : (consultedFacts ?? []).map((use) => [use.path, describeUse(use)]);
  const rows = [
    ...labelled("outcomes", joined(outcomes)),
    ...labelled("outputs", joined(pack.outputs)),
    ...labelled("facts", columns(facts.map(([name, type]) => [describePath(name), view.faint(type)]))),
    ...labelled("evidence", joined(pack.evidenceRequirements)),
    ...labelled("tests", joined(pack.matrixPaths ?? [pack.matrixPath ?? "none"])),
  ];
  const warnings = [
    ...(outcomes ? [] : [detail ?? `the pack is not valid; run jpack validate ${path}`]),
    ...(pack.expectedVersionStatus === "differs" ? [`the project expects version ${pack.expectedVersion}`] : []),
  ];
  return [
    `${view.strong(sanitize(id))} ${sanitize(packVersion)}  ${view.accent(sanitize(path))}`,
    ...indent([
      ...(about ? [sanitize(about)] : []),
      ...warnings.map((warning) => view.warn(sanitize(warning))),
      ...columns(rows),
    ]),
  ];
}

const formats: Formats<PackList> = {
  human: ({ packs, strayFiles }, view) =>
    page(
      ...strayFileBlocks(strayFiles, view),
      ...packs.map((pack) => packLines(pack, view)),
      packs.length === 0 ? ["The project has no packs."] : [],
    ),
};

export const command = defineCommand({
  summary: "List the project's packs, with the facts and evidence that each one reads.",
  example: "jpack list-packs",
  tool: {
    name: "list_packs",
    description:
      'Lists the decisions that this project can make. Start here. For each pack, `consultedFacts` gives every fact it reads (a JSON Pointer) with the types, values and thresholds it is compared with, which is enough to build `facts`; type `decimal-string` means a number written as a string, such as "42.50". If a pack has `inputs`, supply exactly those, by dotted path, where `[]` marks a list.',
    output: { packs: v.array(v.looseObject({})) },
  },
  input: { config: configField },
  run: (_input, context) => listPacks({ allowNoProject: byDoor(context, { argv: false, mcp: true }) }, context),
  formats,
});
