import type { Evaluator } from "../evaluate/evaluator.ts";
import type { Pack } from "../pack/pack.ts";
import { type AnalysisContext, contextOf } from "./context.ts";
import { type AnalysisFinding, FINDING_KINDS, type FindingKind, type Findings } from "./finding.ts";
import { conflicts } from "./findings/conflicts.ts";
import { gaps } from "./findings/gaps.ts";
import { deadClauses, redundantRules } from "./findings/idle.ts";
import { mixedTypes } from "./findings/mixed-types.ts";
import { type Reachable, reachable, unreachableOutcomes } from "./findings/reachable.ts";
import { TableSearch, tablesOf } from "./findings/tables.ts";
import { unknownFormulas } from "./findings/unknown-formulas.ts";
import { attempt, Budget } from "./logic/budget.ts";
import { Replay } from "./replay.ts";
import type { Witness } from "./space/witness.ts";

/** Whatever it lists is so, unless its witness has `assumes`. Only if it is exact is nothing left out. */
export interface PackAnalysis extends Findings {
  readonly dispositions: readonly Reachable[];
}

export interface AnalysisOptions {
  /** Real cases, such as the project's rows, near which to look for inputs that give a formula some value. */
  readonly cases?: readonly Witness[] | undefined;
  /** The pack's own, if it is at hand. */
  readonly evaluator?: Evaluator | undefined;
  readonly budget?: Budget;
}

interface Search {
  readonly kinds: readonly FindingKind[];
  readonly run: () => Iterable<AnalysisFinding>[];
}

const UNSEARCHED: readonly FindingKind[] = ["mixed-types", "unread-edge", "impossible-value", "refused-value"];
const PACK_KINDS = FINDING_KINDS.filter((kind) => !UNSEARCHED.includes(kind));

/** They share one budget, so the advice comes last. */
function searchesIn(context: AnalysisContext, dispositions: Reachable[]): Search[] {
  const { pack, conditions } = context.model;
  const formulas = conditions.prepared?.formulas;
  const tables = formulas ? tablesOf(pack).map((table) => new TableSearch(context, formulas, table)) : [];
  // Rules that were made from a table are spoken of as its rows.
  const ofRules = (search: typeof gaps) => (pack.tables?.decision || pack.tables?.onlyComputes ? [] : search(context));
  const outcomes = (): Iterable<AnalysisFinding> => {
    for (const each of reachable(context)) dispositions.push(each);
    return unreachableOutcomes(pack, dispositions);
  };
  return [
    { kinds: ["unreachable-outcome"], run: () => [outcomes()] },
    {
      kinds: ["dead-rule", "dead-exception"],
      run: () => [...tables.map((each) => each.deadRows()), ofRules(deadClauses)],
    },
    { kinds: ["gap"], run: () => [...tables.map((each) => each.gaps()), ofRules(gaps)] },
    { kinds: ["conflict", "overlap"], run: () => [...tables.map((each) => each.pairs()), ofRules(conflicts)] },
    { kinds: ["unknown-formula"], run: () => (formulas ? [unknownFormulas(context, formulas)] : []) },
    { kinds: ["redundant-rule"], run: () => [ofRules(redundantRules)] },
  ];
}

/** Everything that a pack can do, over all inputs. */
export function analyzePack(
  pack: Pack,
  { cases, evaluator, budget = new Budget() }: AnalysisOptions = {},
): PackAnalysis {
  const open = (): AnalysisContext => ({
    ...contextOf(pack, budget, [], { cases }),
    replay: new Replay(pack, evaluator),
  });
  return searchFor(PACK_KINDS, open, (context) => mixedTypes(pack, context));
}

/** The findings of some kinds, in the context that `open` makes. `more` is given that context if the searches ended. */
export function searchFor(
  wanted: readonly FindingKind[],
  open: () => AnalysisContext,
  more?: (context: AnalysisContext | undefined) => Iterable<AnalysisFinding>,
): PackAnalysis {
  const dispositions: Reachable[] = [];
  const findings: AnalysisFinding[] = [];
  const unfinished = new Set(wanted);
  let context: AnalysisContext | undefined;
  const tried = attempt(() => {
    context = open();
    for (const { kinds, run } of searchesIn(context, dispositions)) {
      if (!kinds.some((kind) => wanted.includes(kind))) continue;
      for (const found of run()) for (const finding of found) findings.push(worded(finding));
      for (const kind of kinds) unfinished.delete(kind);
    }
  });
  for (const finding of more?.(tried.exact ? context : undefined) ?? []) findings.push(finding);
  findings.sort((a, b) => FINDING_KINDS.indexOf(a.kind) - FINDING_KINDS.indexOf(b.kind));

  const doubts = new Map(context?.doubts);
  const assumed = dispositions.filter(({ witness }) => witness.assumes);
  if (assumed.some(({ disposition }) => disposition.kind === "outcome")) {
    doubts.set("unreachable-outcome", "no real input was found for an outcome that seems possible");
  }
  for (const { kind, witness } of findings) {
    // A formula that guards itself often only seems to fail. That is a note, and no proof rests on it.
    if (witness?.assumes && kind !== "unknown-formula")
      doubts.set(kind, `no real input was found for a possible ${kind.replace("-", " ")}`);
  }
  const [doubt = assumed.length > 0 ? "no real input was found for a disposition that seems possible" : undefined] =
    doubts.values();
  const reason = tried.exact ? doubt : tried.reason;
  if (reason === undefined) return { exact: true, dispositions, findings };
  const inexactKinds = FINDING_KINDS.filter((kind) => unfinished.has(kind) || doubts.has(kind));
  return { exact: false, reason, inexactKinds, dispositions, findings };
}

function worded(finding: AnalysisFinding): AnalysisFinding {
  return finding.witness?.assumes ? { ...finding, message: `possible, but not shown: ${finding.message}` } : finding;
}
