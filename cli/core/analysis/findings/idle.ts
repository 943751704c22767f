import { listed, quote } from "../../diagnostic/text.ts";
import type { Decision } from "../../evaluate/disposition.ts";
import { describeDisposition } from "../../evaluate/words.ts";
import type { Rule } from "../../pack/pack.ts";
import type { AnalysisContext } from "../context.ts";
import type { AnalysisFinding } from "../finding.ts";
import type { Claim } from "../logic/logic.ts";
import type { Action } from "../model.ts";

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
    const claims = [action.fires, reached];
    if (finder.guess(claims) || finder.possible(claims)) continue;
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
function illustration(context: AnalysisContext, rule: Action<Rule>): Pick<AnalysisFinding, "witness" | "message"> {
  const { space, model, finder, replay, actingRules } = context;
  const message = `removing the rule ${quote(rule.clause.id)} changes no disposition`;
  const claims = [rule.fires, model.reachesRules];
  const near = actingRules.within(claims).filter((each) => each !== rule);
  const rivals = near.filter(({ clause }) => clause.outcome !== rule.clause.outcome).map(({ fires }) => fires);
  const point = finder.outside(claims, rivals) ?? finder.outside(claims, []);
  if (!point) return { message };
  const { witness } = finder.at(point);
  const holds = space.logic.truthsAt(point);
  const names = near.filter(({ fires }) => holds(fires)).map(({ clause }) => quote(clause.id));
  const isDecided = replay.decide(witness).disposition.kind === "outcome";
  const cover = isDecided
    ? `${listed(names.slice(0, 3)) || "the fallback"} would give the same outcome`
    : "nothing is decided either way";
  return { witness, message: `${message}; on the witness, ${cover}` };
}

/** Core §8 leaves a rule three ways to change a disposition. Each is some claims, and others to avoid. */
function* waysToMatter({ model, actingRules }: AnalysisContext, rule: Action<Rule>): Generator<[Claim[], Claim[]]> {
  const { outcome } = rule.clause;
  const fires = [rule.fires, model.reachesRules];
  const near = actingRules.within(fires).filter((each) => each !== rule);
  // It alone acts, and the fallback would not do as well.
  if (outcome !== model.pack.fallbackOutcome) yield [fires, near.map(({ acts }) => acts)];
  // It makes a conflict with just one other outcome.
  for (const rival of near.filter(({ clause }) => clause.outcome !== outcome)) {
    const others = near.filter(({ clause }) => clause.outcome !== rival.clause.outcome);
    yield [[...fires, rival.fires], others.map((each) => each.fires)];
  }
  // It alone doubts. If another rule always doubts with it, that is most likely one that overlaps it.
  const doubts = [rule.doubts, model.reachesRules];
  const others = [...new Set([...near, ...actingRules.within(doubts)])].filter((each) => each !== rule);
  yield [doubts, others.map((each) => each.doubts)];
}

function matters(context: AnalysisContext, rule: Action<Rule>): boolean {
  for (const [claims, avoided] of waysToMatter(context, rule)) {
    if (context.finder.outside(claims, avoided)) return true;
  }
  return false;
}

export function* redundantRules(context: AnalysisContext): Generator<AnalysisFinding> {
  for (const rule of context.model.rules) {
    if (matters(context, rule)) continue;
    const { pointer, clause } = rule;
    yield { kind: "redundant-rule", severity: "note", pointer, rules: [clause.id], ...illustration(context, rule) };
  }
}
