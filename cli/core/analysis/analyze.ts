import type { Pack } from "../pack/pack.ts";
import { type AnalysisContext, contextOf } from "./context.ts";
import { type AnalysisFinding, FINDING_KINDS, type FindingKind, type Findings } from "./finding.ts";
import { conflicts } from "./findings/conflicts.ts";
import { gaps } from "./findings/gaps.ts";
import { deadClauses, redundantRules } from "./findings/idle.ts";
import { mixedTypes } from "./findings/mixed-types.ts";
import { type Reachable, reachable, unreachableOutcomes } from "./findings/reachable.ts";
import { attempt, Budget, exactness } from "./logic/budget.ts";

/** Whatever it lists is so. Only if it is exact is nothing left out. */
export interface PackAnalysis extends Findings {
  readonly dispositions: readonly Reachable[];
}

interface Search {
  readonly kinds: readonly FindingKind[];
  readonly run: (context: AnalysisContext) => Iterable<AnalysisFinding>;
}

/** Everything that a pack can do, over all inputs. */
export function analyzePack(pack: Pack, budget: Budget = new Budget()): PackAnalysis {
  const dispositions: Reachable[] = [];
  const findings: AnalysisFinding[] = [];
  const outcomes = (context: AnalysisContext): Iterable<AnalysisFinding> => {
    for (const each of reachable(context)) dispositions.push(each);
    return unreachableOutcomes(pack, dispositions);
  };
  // They share one budget, so the advice comes last.
  const left: Search[] = [
    { kinds: ["unreachable-outcome"], run: outcomes },
    { kinds: ["gap"], run: gaps },
    { kinds: ["dead-rule", "dead-exception"], run: deadClauses },
    { kinds: ["conflict"], run: conflicts },
    { kinds: ["redundant-rule"], run: redundantRules },
  ];
  const tried = attempt(() => {
    const context = contextOf(pack, budget);
    for (let [search] = left; search; left.shift(), [search] = left) {
      for (const finding of search.run(context)) findings.push(finding);
    }
    return context;
  });
  for (const finding of mixedTypes(pack, tried.exact ? tried.value : undefined)) findings.push(finding);
  findings.sort((a, b) => FINDING_KINDS.indexOf(a.kind) - FINDING_KINDS.indexOf(b.kind));
  const inexactKinds = FINDING_KINDS.filter((kind) => left.some(({ kinds }) => kinds.includes(kind)));
  return { ...exactness(tried), ...(!tried.exact && { inexactKinds }), dispositions, findings };
}
