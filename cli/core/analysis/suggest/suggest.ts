import { abbreviate, listed } from "../../diagnostic/text.ts";
import type { Pack } from "../../pack/pack.ts";
import { attempt, Budget, type Exactness } from "../logic/budget.ts";
import { Replay } from "../replay.ts";
import type { Witness } from "../space/witness.ts";
import { VARIANTS_BUDGET } from "../strength/distinguish.ts";
import { type Goal, goalsOf, type SuggestOptions, type Trial } from "./goals.ts";

export interface Suggestion {
  readonly witness: Witness;
  /** Whether it does something that no present row does. */
  readonly isNew: boolean;
  readonly rationale: string;
}

/** A goal, and the inputs that are known to meet it. */
export interface Need {
  readonly purpose: Goal["purpose"];
  readonly open: boolean;
  metBy: readonly Trial[];
}

function rationaleOf(needs: readonly Need[], isNew: boolean): string {
  const purposes = needs.map(({ purpose }) => purpose);
  const objects = purposes.filter((purpose) => purpose !== "result");
  const few = (items: readonly string[]): string => abbreviate(listed([...new Set(items)]), 200);
  const placed = few(objects.flatMap((purpose) => ("placed" in purpose ? purpose.placed : [])));
  const changed = few(objects.flatMap((purpose) => ("changed" in purpose ? purpose.changed : [])));
  const parts = [
    placed && `has ${placed}`,
    changed && `would notice a change to ${changed}`,
    purposes.includes("result") && "reaches one of the pack's results",
  ].filter((part) => typeof part === "string" && part !== "");
  return `It ${parts.join("; it ")}.${isNew ? "" : " The matrix already does as much."}`;
}

/** Takes the input that meets the most needs, until none is left. What the rows leave open comes first. */
export function choose(needs: readonly Need[]): Suggestion[] {
  const chosen: Suggestion[] = [];
  let left = needs;
  while (left.length > 0) {
    const open = left.filter((need) => need.open);
    const wanted = open.length > 0 ? open : left;
    const scores = new Map<Trial, number>();
    for (const { metBy } of wanted) for (const trial of metBy) scores.set(trial, (scores.get(trial) ?? 0) + 1);
    const [best] = [...scores].reduce((leader, entry) => (entry[1] > leader[1] ? entry : leader));
    const isNew = open.length > 0;
    const met = wanted.filter(({ metBy }) => metBy.includes(best));
    chosen.push({ witness: best.witness, isNew, rationale: rationaleOf(met, isNew) });
    left = left.filter(({ metBy }) => !metBy.includes(best));
  }
  return chosen;
}

/** Few inputs that together witness every reachable probe and notice every variant that is not equivalent. */
export function suggestInputs(
  pack: Pack,
  options: SuggestOptions,
): Exactness & { readonly suggestions: readonly Suggestion[] } {
  const replay = new Replay(pack);
  const trials: Trial[] = [];
  const needs: (Need | undefined)[] = [];
  let reason: string | undefined;

  const trialFor = (goal: Goal): Trial | undefined => {
    const known = trials.findLast(goal.isMetBy);
    if (known) return known;
    const tried = attempt(goal.find);
    if (!tried.exact) reason ??= tried.reason;
    if (!tried.exact || !tried.value) return undefined;
    const witness = tried.value;
    const trial = { witness, decision: replay.decide(witness) };
    replay.confirm(witness, () => goal.isMetBy(trial));
    trials.push(trial);
    return trial;
  };
  const gathered = attempt(() => {
    const goals = goalsOf(pack, options, new Budget(VARIANTS_BUDGET));
    for (const goal of goals()) {
      const trial = trialFor(goal);
      needs.push(trial && { purpose: goal.purpose, open: !goal.isMetByRows(), metBy: [trial] });
    }
    return goals;
  });
  // A later input often meets earlier goals too. Knowing that only makes the set smaller, so it may be cut short.
  attempt(() => {
    let index = 0;
    for (const goal of gathered.exact ? gathered.value() : []) {
      const need = needs[index++];
      if (need) need.metBy = trials.filter(goal.isMetBy);
    }
  });
  if (!gathered.exact) reason ??= gathered.reason;
  const suggestions = choose(needs.filter((need) => need !== undefined));
  return { exact: reason === undefined, ...(reason !== undefined && { reason }), suggestions };
}
