import { listed, quote } from "../../diagnostic/text.ts";
import { type Decision, decided, decisionKey } from "../../evaluate/disposition.ts";
import { describeDisposition } from "../../evaluate/words.ts";
import type { Rule } from "../../pack/pack.ts";
import type { AnalysisContext } from "../context.ts";
import type { AnalysisFinding } from "../finding.ts";
import { type Claim, not } from "../logic/logic.ts";
import { type Action, disagreement, modelOf } from "../model.ts";

function obstacle({ model, finder }: AnalysisContext, action: Action, isTrue: Claim, decision: Decision): string {
  if (!finder.possible([isTrue, model.applies])) return "is true only where the pack does not apply";
  if (!finder.possible([action.fires, model.applies])) return "is suppressed wherever it is true";
  const instead = describeDisposition(decision.disposition, decision.handoffTarget);
  return `is true only where an exception or lacking evidence comes first; the witness ends in ${instead}`;
}

function* dead(
  context: AnalysisContext,
  noun: "rule" | "exception",
  actions: readonly Action[],
  reached: Claim,
): Generator<AnalysisFinding> {
  const { conditions, model, finder, replay, fewFire } = context;
  for (const action of actions) {
    if (finder.possible([action.fires, reached])) continue;
    const { isTrue } = conditions.of(action.clause.when);
    const witness = finder.find([isTrue], [model.applies, ...fewFire])?.witness;
    const why = witness ? obstacle(context, action, isTrue, replay.decide(witness)) : "is true for no input at all";
    yield {
      kind: `dead-${noun}`,
      severity: "warning",
      pointer: action.pointer,
      rules: [action.clause.id],
      ...(witness && { witness }),
      message: `the ${noun} ${quote(action.clause.id)} ${why}`,
    };
  }
}

export function* deadClauses(context: AnalysisContext): Generator<AnalysisFinding> {
  const { rules, reachesRules, exceptions, applies } = context.model;
  yield* dead(context, "rule", rules, reachesRules);
  yield* dead(context, "exception", exceptions, applies);
}

/** An input on which the rule holds, and what else gives the same answer there. */
function illustration(
  { model, finder, replay, fewFire }: AnalysisContext,
  rule: Action<Rule>,
): Pick<AnalysisFinding, "witness" | "message"> {
  const message = `removing the rule ${quote(rule.clause.id)} changes no disposition`;
  const rivals = model.rules.filter(({ clause }) => clause.outcome !== rule.clause.outcome);
  const preferences = [...rivals.map(({ fires }) => not(fires)), ...fewFire];
  const witness = finder.find([rule.fires, model.reachesRules], preferences)?.witness;
  if (!witness) return { message };
  const others = model.rules.filter((each) => each !== rule && finder.search.holds(each.fires));
  const names = others.slice(0, 3).map(({ clause }) => quote(clause.id));
  const isDecided = replay.decide(witness).disposition.kind === "outcome";
  const cover = isDecided
    ? `${listed(names) || "the fallback"} would give the same outcome`
    : "nothing is decided either way";
  return { witness, message: `${message}; on the witness, ${cover}` };
}

/** The usual way for a rule to matter, and the cheap one to show: somewhere it alone gives its outcome. */
function decidesAlone({ model, finder }: AnalysisContext, rule: Action<Rule>): boolean {
  const { outcome } = rule.clause;
  const ending = model.endings.get(decisionKey(decided(outcome, model.pack.escalation)));
  if (!ending || outcome === model.pack.fallbackOutcome) return false;
  const allies = model.rules.filter((each) => each !== rule && each.clause.outcome === outcome);
  return finder.possible([rule.fires, ...allies.map(({ fires }) => not(fires)), model.reachesRules, ending.claim]);
}

export function* redundantRules(context: AnalysisContext): Generator<AnalysisFinding> {
  const { space, conditions, model } = context;
  for (const rule of model.rules) {
    if (decidesAlone(context, rule)) continue;
    const changes = disagreement(space.logic, model, modelOf(conditions, model.pack, rule.clause));
    // A search of its own, so that the conjunctions for one rule do not slow the questions about the next.
    if (space.search().finds([space.logic.any([rule.fires, rule.doubts]), model.reachesRules, changes])) continue;
    const { pointer, clause } = rule;
    yield { kind: "redundant-rule", severity: "note", pointer, rules: [clause.id], ...illustration(context, rule) };
  }
}
