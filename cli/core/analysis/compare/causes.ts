import type { Condition } from "../../pack/pack.ts";
import { exclusionsOf } from "../../source/rules.ts";
import { ALWAYS, type Claim, type Logic, NEVER } from "../logic/logic.ts";
import type { Truths } from "../logic/truths.ts";
import { type Action, type Ending, type Model, outcomeOf } from "../model.ts";

/** The members of a pack, other than rules and exceptions, that bear on a disposition. */
export type Setting = "applicability" | "evidenceRequirements" | "fallbackOutcome" | "escalation";

/** A part that is not the same in two packs, and where that shows. */
export type Cause = { readonly shows: Claim } & (
  | { readonly rule: string; readonly conditions: readonly Condition[] }
  | { readonly setting: Setting }
);

type ClauseCause = Extract<Cause, { readonly rule: string }>;

function effectOf(action: Action | undefined): string | undefined {
  if (!action) return undefined;
  const { clause } = action;
  return `${"effect" in clause ? clause.effect : ""} ${"targetRule" in clause ? clause.targetRule : outcomeOf(action)}`;
}

function clauseCauses(logic: Logic, old: readonly Action[], next: readonly Action[], reached: Claim): ClauseCause[] {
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

/** Nobody wrote a table's applicability, so its `not-applicable` rows are the causes. */
function scopeCauses(logic: Logic, old: Model, next: Model): Cause[] {
  const shows = logic.any([logic.differ(old.applies, next.applies), logic.differ(old.isOutOfScope, next.isOutOfScope)]);
  if (!old.pack.tables?.decision || !next.pack.tables?.decision) return [{ setting: "applicability", shows }];
  const before = exclusionsOf(old.pack);
  const after = exclusionsOf(next.pack);
  const truths = ({ conditions }: Model, when: Condition | undefined): Truths =>
    when ? conditions.of(when) : { isTrue: NEVER, isFalse: ALWAYS };
  return [...new Set([...before.keys(), ...after.keys()])].map((rule) => {
    const was = truths(old, before.get(rule));
    const is = truths(next, after.get(rule));
    const differs = logic.any([logic.differ(was.isTrue, is.isTrue), logic.differ(was.isFalse, is.isFalse)]);
    return { rule, conditions: [], shows: logic.all([shows, differs]) };
  });
}

/** A row's name need not be an id, so its clause may be called otherwise. */
function rowNames(models: readonly Model[]): Map<string, string> {
  const names = new Map<string, string>();
  for (const { rows, clauses } of models.flatMap(({ pack }) => pack.tables?.decision ?? [])) {
    for (const [at, clause] of clauses.entries()) if ("id" in clause) names.set(clause.id, rows[at]?.id ?? clause.id);
  }
  return names;
}

export function causesBetween(logic: Logic, old: Model, next: Model): Cause[] {
  const differs = (part: "lacksEvidence" | "isUnsureOfEvidence"): Claim => logic.differ(old[part], next[part]);
  const applies = logic.any([old.applies, next.applies]);
  const newFallback = old.pack.fallbackOutcome === next.pack.fallbackOutcome ? NEVER : ALWAYS;
  const names = rowNames([old, next]);
  const clauses = [
    ...clauseCauses(logic, old.rules, next.rules, logic.any([old.reachesRules, next.reachesRules])),
    ...clauseCauses(logic, old.exceptions, next.exceptions, applies),
  ];
  const causes: Cause[] = [
    ...clauses.map((cause) => ({ ...cause, rule: names.get(cause.rule) ?? cause.rule })),
    ...scopeCauses(logic, old, next),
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
