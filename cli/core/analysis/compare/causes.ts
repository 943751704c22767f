import type { Condition } from "../../pack/pack.ts";
import { ALWAYS, type Claim, type Logic, NEVER } from "../logic/logic.ts";
import { type Action, type Ending, type Model, outcomeOf } from "../model.ts";

/** The members of a pack, other than rules and exceptions, that bear on a disposition. */
export type Setting = "applicability" | "evidenceRequirements" | "fallbackOutcome" | "escalation";

/** A part that is not the same in two packs, and where that shows. */
export type Cause = { readonly shows: Claim } & (
  | { readonly rule: string; readonly conditions: readonly Condition[] }
  | { readonly setting: Setting }
);

function effectOf(action: Action | undefined): string | undefined {
  if (!action) return undefined;
  const { clause } = action;
  return `${"effect" in clause ? clause.effect : ""} ${"targetRule" in clause ? clause.targetRule : outcomeOf(action)}`;
}

function clauseCauses(logic: Logic, old: readonly Action[], next: readonly Action[], reached: Claim): Cause[] {
  const [before, after] = [old, next].map((actions) => new Map(actions.map((action) => [action.clause.id, action])));
  return [...new Set([...old, ...next].map(({ clause }) => clause.id))].map((rule) => {
    const one = before?.get(rule);
    const other = after?.get(rule);
    const fired = one?.fires ?? NEVER;
    const fires = other?.fires ?? NEVER;
    const acts = effectOf(one) === effectOf(other) ? logic.differ(fired, fires) : logic.any([fired, fires]);
    const doubts = logic.differ(one?.doubts ?? NEVER, other?.doubts ?? NEVER);
    const conditions = [other, one].flatMap((action) => action?.clause.when ?? []);
    return { rule, conditions, shows: logic.all([reached, logic.any([acts, doubts])]) };
  });
}

export function causesBetween(logic: Logic, old: Model, next: Model): Cause[] {
  const differs = (part: "applies" | "isOutOfScope" | "lacksEvidence" | "isUnsureOfEvidence"): Claim =>
    logic.differ(old[part], next[part]);
  const applies = logic.any([old.applies, next.applies]);
  const newFallback = old.pack.fallbackOutcome === next.pack.fallbackOutcome ? NEVER : ALWAYS;
  const causes: Cause[] = [
    ...clauseCauses(logic, old.rules, next.rules, logic.any([old.reachesRules, next.reachesRules])),
    ...clauseCauses(logic, old.exceptions, next.exceptions, applies),
    { setting: "applicability", shows: logic.any([differs("applies"), differs("isOutOfScope")]) },
    {
      setting: "evidenceRequirements",
      shows: logic.all([applies, logic.any([differs("lacksEvidence"), differs("isUnsureOfEvidence")])]),
    },
    {
      setting: "fallbackOutcome",
      shows: logic.all([newFallback, logic.any([old.usesFallback, next.usesFallback])]),
    },
  ];
  return causes.filter(({ shows }) => shows !== NEVER);
}

/** Whether the result stays as it is, and only the way in which it is handed off changes. */
export function isHandoffOnly({ decision: from }: Ending, { decision: to }: Ending): boolean {
  const one = from.disposition;
  const other = to.disposition;
  return one.outcomeId === other.outcomeId && one.reasons.join() === other.reasons.join();
}
