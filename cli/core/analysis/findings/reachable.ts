import { quote } from "../../diagnostic/text.ts";
import type { Decision, Disposition } from "../../evaluate/disposition.ts";
import { isFirstHit } from "../../formula/table.ts";
import type { Pack, Target } from "../../pack/pack.ts";
import type { AnalysisContext } from "../context.ts";
import type { AnalysisFinding } from "../finding.ts";
import type { Claim } from "../logic/logic.ts";
import type { Ending } from "../model.ts";
import type { Found } from "../space/finder.ts";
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

function findAmongMany(context: AnalysisContext, { decision, apartFromRules }: Ending): Found | undefined {
  const { finder, model } = context;
  const stands = decision.disposition.kind === "outcome" ? [model.hasOutputs] : [];
  let possible: Found | undefined;
  for (const [claims, avoided] of waysToEnd(context, decision)) {
    const found = finder.findOutside([...claims, ...stands], avoided);
    if (found && !found.witness.assumes) return found;
    possible ??= found;
  }
  return finder.findOutside([apartFromRules], []) ?? possible;
}

export function* reachable(context: AnalysisContext): Generator<Reachable> {
  const { model, finder, replay, fewFire } = context;
  const isSmall = model.rules.length <= FEW_RULES;
  const { decision: table } = model.pack.tables ?? {};
  for (const ending of model.endings.values()) {
    const { disposition, handoffTarget } = ending.decision;
    // Each rule of such a table rules out the rows before it, which would take a proof for every pair of them.
    if (table && isFirstHit(table.hitPolicy) && disposition.reasons.includes("conflict")) continue;
    const found = isSmall ? finder.find([ending.claim], fewFire) : findAmongMany(context, ending);
    if (!found) continue;
    const witness = replay.confirmEnding(found.witness, ending.decision);
    yield { disposition, ...(handoffTarget && { handoffTarget }), witness };
  }
}

export function* unreachableOutcomes(pack: Pack, dispositions: readonly Reachable[]): Generator<AnalysisFinding> {
  const produced = new Set(dispositions.map(({ disposition }) => disposition.outcomeId));
  for (const [index, { id }] of pack.outcomes.entries()) {
    if (produced.has(id) || id === pack.tables?.paddedOutcome) continue;
    const message = `the outcome ${quote(id)} is declared, and no input produces it`;
    yield { kind: "unreachable-outcome", severity: "warning", pointer: `/outcomes/${index}`, message };
  }
}
