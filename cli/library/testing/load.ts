import { unwrap } from "../../diagnostic/testing/unwrap.ts";
import { fact, packWith, rule } from "../../evaluate/testing/packs.ts";
import { loadPack } from "../../index.ts";
import { stringify } from "../../json/stringify.ts";

export function packOf(members = {}, options = undefined) {
  return unwrap(loadPack(stringify(packWith(members)), options));
}

/** It says `yes` if the comparison holds. An unknown is ignored, so a misread fact shows as a confident `no`. */
export const asking = (path, operator, value) =>
  packOf({ rules: [rule("asks", fact(path, operator, value), "yes")], fallbackOutcome: "no" });

export const said = (answer) => (answer.ok ? answer.value.disposition.outcomeId : answer.refusal.message);
