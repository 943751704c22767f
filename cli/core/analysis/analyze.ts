import { quote } from "../diagnostic/text.ts";
import type { Disposition } from "../evaluate/disposition.ts";
import type { Pack, Target } from "../pack/pack.ts";
import { type AnalysisContext, contextOf } from "./context.ts";
import { type AnalysisFinding, FINDING_KINDS } from "./finding.ts";
import { conflicts } from "./findings/conflicts.ts";
import { gaps } from "./findings/gaps.ts";
import { deadClauses, redundantRules } from "./findings/idle.ts";
import { mixedTypes } from "./findings/mixed-types.ts";
import { attempt, Budget, type Exactness, exactness } from "./logic/budget.ts";
import type { Witness } from "./space/witness.ts";

export interface Reachable {
  readonly disposition: Disposition;
  readonly handoffTarget?: Target;
  readonly witness: Witness;
}

/** Whatever it lists is so. Only if it is exact is nothing left out. */
export interface PackAnalysis extends Exactness {
  readonly dispositions: readonly Reachable[];
  readonly findings: readonly AnalysisFinding[];
}

function* reachable({ model, finder, replay, fewFire }: AnalysisContext): Generator<Reachable> {
  for (const { decision, claim } of model.endings.values()) {
    const found = finder.find([claim], fewFire);
    if (!found) continue;
    const { disposition, handoffTarget } = decision;
    const witness = replay.confirmEnding(found.witness, decision);
    yield { disposition, ...(handoffTarget && { handoffTarget }), witness };
  }
}

function* unreachableOutcomes(pack: Pack, dispositions: readonly Reachable[]): Generator<AnalysisFinding> {
  const produced = new Set(dispositions.map(({ disposition }) => disposition.outcomeId));
  for (const [index, { id }] of pack.outcomes.entries()) {
    if (produced.has(id)) continue;
    const message = `the outcome ${quote(id)} is declared, and no input produces it`;
    yield { kind: "unreachable-outcome", severity: "warning", pointer: `/outcomes/${index}`, message };
  }
}

/** Everything that a pack can do, over all inputs. */
export function analyzePack(pack: Pack, budget: Budget = new Budget()): PackAnalysis {
  const dispositions: Reachable[] = [];
  const findings: AnalysisFinding[] = [];
  const tried = attempt(() => {
    const context = contextOf(pack, budget);
    for (const each of reachable(context)) dispositions.push(each);
    for (const finding of unreachableOutcomes(pack, dispositions)) findings.push(finding);
    for (const search of [gaps, deadClauses, conflicts, redundantRules]) {
      for (const finding of search(context)) findings.push(finding);
    }
    return context;
  });
  for (const finding of mixedTypes(pack, tried.exact ? tried.value : undefined)) findings.push(finding);
  findings.sort((a, b) => FINDING_KINDS.indexOf(a.kind) - FINDING_KINDS.indexOf(b.kind));
  return { ...exactness(tried), dispositions, findings };
}
