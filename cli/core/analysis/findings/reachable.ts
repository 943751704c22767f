import { quote } from "../../diagnostic/text.ts";
import type { Decision, Disposition } from "../../evaluate/disposition.ts";
import type { Pack, Target } from "../../pack/pack.ts";
import type { AnalysisContext } from "../context.ts";
import type { AnalysisFinding } from "../finding.ts";
import type { Claim, Point } from "../logic/logic.ts";
import type { Ending } from "../model.ts";
import type { Witness } from "../space/witness.ts";

export interface Reachable {
  readonly disposition: Disposition;
  readonly handoffTarget?: Target;
  readonly witness: Witness;
}

/** Up to this many rules, the solver is quick to find the simplest witness of all. */
const FEW_RULES = 64;

/**
 * The ways for the rules to end like this, each as some claims and others to avoid. Each involves a few neighbouring
 * rules, where the ending's own claim involves them all.
 */
function* waysToEnd({ model, actingRules }: AnalysisContext, decision: Decision): Generator<[Claim[], Claim[]]> {
  const { outcomeId, reasons } = decision.disposition;
  const { rules, reachesRules } = model;
  const isFallback = outcomeId === undefined ? reasons.includes("no-match") : outcomeId === model.pack.fallbackOutcome;
  for (const rule of rules.filter(({ clause }) => clause.outcome === outcomeId)) {
    const near = actingRules.within([rule.fires]);
    yield [
      [reachesRules, rule.fires],
      near.map((each) => (each.clause.outcome === outcomeId ? each.doubts : each.acts)),
    ];
  }
  if (isFallback) yield [[reachesRules], rules.map(({ acts }) => acts)];
  if (reasons.join() === "unknown") {
    for (const { doubts } of rules) yield [[reachesRules, doubts], [model.rulesConflict]];
  }
  if (reasons.join() !== "conflict" && reasons.join() !== "conflict,unknown") return;
  for (const one of rules) {
    for (const other of actingRules.within([one.fires])) {
      if (other.clause.outcome <= one.clause.outcome) continue;
      const both = [reachesRules, one.fires, other.fires];
      const doubts = actingRules.within(both).flatMap((each) => (each === one || each === other ? [] : each.doubts));
      if (reasons.length === 1) yield [both, doubts];
      else for (const third of doubts) yield [[...both, third], []];
    }
  }
}

function pointWhere(context: AnalysisContext, { decision, apartFromRules }: Ending): Point | undefined {
  for (const [claims, avoided] of waysToEnd(context, decision)) {
    const point = context.finder.outside(claims, avoided);
    if (point) return point;
  }
  return context.finder.outside([apartFromRules], []);
}

export function* reachable(context: AnalysisContext): Generator<Reachable> {
  const { model, finder, replay, fewFire } = context;
  const isSmall = model.rules.length <= FEW_RULES;
  for (const ending of model.endings.values()) {
    const point = isSmall ? undefined : pointWhere(context, ending);
    const found = isSmall ? finder.find([ending.claim], fewFire) : point && finder.at(point);
    if (!found) continue;
    const { disposition, handoffTarget } = ending.decision;
    const witness = replay.confirmEnding(found.witness, ending.decision);
    yield { disposition, ...(handoffTarget && { handoffTarget }), witness };
  }
}

export function* unreachableOutcomes(pack: Pack, dispositions: readonly Reachable[]): Generator<AnalysisFinding> {
  const produced = new Set(dispositions.map(({ disposition }) => disposition.outcomeId));
  for (const [index, { id }] of pack.outcomes.entries()) {
    if (produced.has(id)) continue;
    const message = `the outcome ${quote(id)} is declared, and no input produces it`;
    yield { kind: "unreachable-outcome", severity: "warning", pointer: `/outcomes/${index}`, message };
  }
}
