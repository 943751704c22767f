import { abbreviate, sanitize } from "../../core/diagnostic/text.ts";
import { describePath } from "../../core/evaluate/words.ts";
import { showValue } from "../../core/json/stringify.ts";
import type { FactUse } from "../../core/pack/fact-uses.ts";
import type { ListedPack, PackList } from "../../operations/packs/list.ts";
import type { Formats } from "../formats.ts";
import { columns, indent, page } from "../layout.ts";
import { strayFileBlocks } from "../rows.ts";
import type { View } from "../view.ts";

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
  const rows = [
    ...labelled("outcomes", joined(outcomes)),
    ...labelled(
      "facts",
      columns((consultedFacts ?? []).map((use) => [describePath(use.path), view.faint(describeUse(use))])),
    ),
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

export const formats: Formats<PackList> = {
  human: ({ packs, strayFiles }, view) =>
    page(
      ...strayFileBlocks(strayFiles, view),
      ...packs.map((pack) => packLines(pack, view)),
      packs.length === 0 ? ["The project has no packs."] : [],
    ),
};
