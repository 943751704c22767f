import * as v from "valibot";
import { FINDING_KINDS, type FindingKind } from "../core/analysis/finding.ts";
import { listed } from "../core/diagnostic/text.ts";
import { type Field, field } from "../door/field.ts";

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
