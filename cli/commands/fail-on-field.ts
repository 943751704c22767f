import * as v from "valibot";
import { FINDING_KINDS, type FindingKind } from "../core/analysis/finding.ts";
import { listed } from "../core/diagnostic/text.ts";
import { type Field, field, flag } from "../door/field.ts";

const RULE = `must list some of ${listed(FINDING_KINDS)}`;
const Kinds = v.array(v.picklist(FINDING_KINDS));

const CommaLists = v.pipe(
  v.array(v.string()),
  v.transform((lists) => lists.flatMap((list) => list.split(",").map((kind) => kind.trim()))),
  v.check((kinds) => v.is(Kinds, kinds), RULE),
  Kinds,
);

/** It accumulates, so that a second `--fail-on` never drops the gate that the first one set. */
export const failOnField: Field<readonly FindingKind[]> = {
  ...field<readonly FindingKind[]>(
    {
      argv: "--fail-on <kinds>",
      tool: "fail_on",
      toolHelp: "Report the status `failed` on these findings, or if the analysis is not exact",
      help: `Fail on these findings, or if the analysis is not exact: ${FINDING_KINDS.join(",")}`,
    },
    CommaLists,
    Kinds,
    [],
  ),
  repeats: true,
};

export const wholeGraphsField = flag({
  argv: "--whole-graphs",
  tool: "whole_graphs",
  help: "Let --fail-on also fail on what a whole graph can do, or if its analysis is not exact",
  toolHelp: "Let `fail_on` also fail on what a whole graph can do, or if its analysis is not exact",
});
