import { unwrap } from "../../core/diagnostic/testing/unwrap.ts";
import { fact, packWith, rule } from "../../core/evaluate/testing/packs.ts";
import { stringify } from "../../core/json/stringify.ts";
import { loadPack } from "../../index.ts";

export function packOf(members = {}, options = undefined) {
  return unwrap(loadPack(stringify(packWith(members)), options));
}

/** It says `yes` if the comparison holds. An unknown is ignored, so a misread fact shows as a confident `no`. */
export const asking = (path, operator, value) =>
  packOf({ rules: [rule("asks", fact(path, operator, value), "yes")], fallbackOutcome: "no" });

export const said = (answer) => (answer.ok ? answer.value.disposition.outcomeId : answer.refusal.message);
