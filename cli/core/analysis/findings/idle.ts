import { listed, quote } from "../../diagnostic/text.ts";
import type { Decision } from "../../evaluate/disposition.ts";
import { describeDisposition } from "../../evaluate/words.ts";
import type { Rule } from "../../pack/pack.ts";
import type { AnalysisContext } from "../context.ts";
import type { AnalysisFinding, FindingKind } from "../finding.ts";
import { ALWAYS, type Claim, NEVER, not } from "../logic/logic.ts";
import type { Action } from "../model.ts";

function obstacle(
  { model, finder }: AnalysisContext,
  action: Action,
  isTrue: Claim,
  decision: Decision | undefined,
): string {
  if (!finder.possible([isTrue, model.applies])) return "is true only where the pack does not apply";
  if (!finder.possible([action.fires, model.applies])) return "is suppressed wherever it is true";
  const instead =
    decision && `; the witness ends in ${describeDisposition(decision.disposition, decision.handoffTarget)}`;
  return `is true only where an exception or lacking evidence comes first${instead ?? ""}`;
}

/** Whether some input may lie inside the claims and outside the others. If none is found that really does, that is noted. */
export function isAlive(
  context: AnalysisContext,
  kind: FindingKind,
  id: string,
  claims: Claim[],
  avoided: Claim[],
): boolean {
  const { finder, doubts } = context;
  const point = finder.outside(claims, avoided);
  if (point && !doubts.has(kind) && !finder.isReal(point, [...claims, ...avoided.map(not)])) {
    doubts.set(kind, `no real input was found on which ${quote(id)} acts`);
  }
  return point !== undefined;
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
    if (isAlive(context, `dead-${noun}`, action.clause.id, claims, [])) continue;
    const { isTrue } = conditions.of(action.clause.when);
    const found = finder.find([isTrue], [model.applies, ...fewFire])?.witness;
    const witness = found?.assumes ? undefined : found;
    const why = found
      ? obstacle(context, action, isTrue, witness && replay.decide(witness))
      : "is true for no input at all";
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
  const found = finder.findOutside(claims, rivals) ?? finder.findOutside(claims, []);
  if (!found || found.witness.assumes) return { message };
  const { witness, point } = found;
  const holds = space.logic.truthsAt(point);
  const names = near.filter(({ fires }) => holds(fires)).map(({ clause }) => quote(clause.id));
  const isDecided = replay.decide(witness).disposition.kind === "outcome";
  const cover = isDecided
    ? `${listed(names.slice(0, 3)) || "the fallback"} would give the same outcome`
    : "nothing is decided either way";
  return { witness, message: `${message}; on the witness, ${cover}` };
}

/** Core §8 leaves a rule three ways to change a disposition. Each is some claims, and others to avoid. */
function* waysToMatter(
  { space, model, actingRules }: AnalysisContext,
  rule: Action<Rule>,
): Generator<[Claim[], Claim[]]> {
  const { outcome } = rule.clause;
  const { fallbackOutcome } = model.pack;
  const fires = [rule.fires, model.reachesRules];
  const near = actingRules.within(fires).filter((each) => each !== rule);
  // It alone acts, and the fallback would not do as well.
  if (outcome !== fallbackOutcome)
    yield [fallbackOutcome === undefined ? fires : [...fires, model.hasOutputs], near.map(({ acts }) => acts)];
  // It makes a conflict with just one other outcome.
  for (const rival of near.filter(({ clause }) => clause.outcome !== outcome)) {
    const others = near.filter(({ clause }) => clause.outcome !== rival.clause.outcome);
    yield [[...fires, rival.fires], others.map((each) => each.fires)];
  }
  // It alone doubts. If another rule always doubts with it, that is most likely one that overlaps it.
  const doubts = [rule.doubts, model.reachesRules];
  if (model.hasOutputs !== ALWAYS) {
    const noneFires =
      fallbackOutcome === undefined ? space.logic.all(model.rules.map((each) => not(each.fires))) : NEVER;
    doubts.push(space.logic.any([model.hasOutputs, model.rulesConflict, noneFires]));
  }
  const others = [...new Set([...near, ...actingRules.within(doubts)])].filter((each) => each !== rule);
  yield [doubts, others.map((each) => each.doubts)];
}

function matters(context: AnalysisContext, rule: Action<Rule>): boolean {
  const { finder, doubts } = context;
  let mayMatter = false;
  for (const [claims, avoided] of waysToMatter(context, rule)) {
    const point = finder.outside(claims, avoided);
    if (!point) continue;
    if (doubts.has("redundant-rule") || finder.isReal(point, [...claims, ...avoided.map(not)])) return true;
    mayMatter = true;
  }
  if (mayMatter) doubts.set("redundant-rule", `no real input was found on which ${quote(rule.clause.id)} matters`);
  return mayMatter;
}

export function* redundantRules(context: AnalysisContext): Generator<AnalysisFinding> {
  for (const rule of context.model.rules) {
    if (matters(context, rule)) continue;
    const { pointer, clause } = rule;
    yield { kind: "redundant-rule", severity: "note", pointer, rules: [clause.id], ...illustration(context, rule) };
  }
}
