import { didYouMean } from "../diagnostic/nearest.ts";
import { abbreviate, listed, quote, sanitize } from "../diagnostic/text.ts";
import { REASONS } from "../evaluate/disposition.ts";
import type { OpenExpectation } from "../matrix/expectation.ts";
import type { Pack } from "../pack/pack.ts";
import { Misfit } from "./cells.ts";
import { nameKey } from "./names.ts";

function readReasons(text: string): OpenExpectation | Misfit {
  const given = text.split(/[+,]/).map((word) => word.trim());
  const stray = given.find((word) => !REASONS.some((reason) => nameKey(reason) === nameKey(word)));
  if (stray === undefined) {
    const keys = given.map(nameKey);
    return { kind: "unresolved", reasons: REASONS.filter((reason) => keys.includes(nameKey(reason))) };
  }
  const hint = didYouMean(stray, REASONS) ?? `the reasons are ${listed(REASONS)}; join several with +`;
  return new Misfit(stray === "" ? "lacks a reason" : `names ${quote(stray)}, which is not a reason`, hint);
}

/** Reads the text of an `expect` cell. */
export function readExpectation({ outcomes }: Pack, text: string): OpenExpectation | Misfit {
  const key = nameKey(text);
  const exact = outcomes.filter(({ id }) => id === text);
  const named = exact.length > 0 ? exact : outcomes.filter(({ id, label }) => [id, label].map(nameKey).includes(key));
  const meanings: OpenExpectation[] = named.map(({ id }) => ({ kind: "outcome", outcomeId: id }));
  if (key === "unresolved") meanings.push({ kind: "unresolved" });
  if (key === "notapplicable") meanings.push({ kind: "not-applicable" });
  if (meanings.length > 1) {
    const options = meanings.map(({ kind, outcomeId }) => (outcomeId ? `the outcome ${quote(outcomeId)}` : kind));
    return new Misfit(`may mean ${listed(options, "or")}`, "name the outcome by an id or label that is its alone");
  }
  if (meanings[0]) return meanings[0];
  const reasons = /^unresolved\s*:(.*)$/is.exec(text)?.[1];
  if (reasons !== undefined) return readReasons(reasons);
  const choices = [...outcomes.map(({ id }) => id), "not-applicable", "unresolved"];
  const hint = didYouMean(text, choices) ?? `write ${sanitize(abbreviate(listed(choices, "or"), 200))}`;
  return new Misfit("is not an outcome of the pack", hint);
}
