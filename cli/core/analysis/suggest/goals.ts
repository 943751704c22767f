import { abbreviate } from "../../diagnostic/text.ts";
import { type Decision, decisionKey } from "../../evaluate/disposition.ts";
import type { Evaluator } from "../../evaluate/evaluator.ts";
import { describePath } from "../../evaluate/words.ts";
import { compareDecimals, formatDecimal, isDecimal, parseDecimal } from "../../json/decimal.ts";
import { select } from "../../json/pointer.ts";
import { boundariesOf } from "../../matrix/boundaries.ts";
import { Coverage } from "../../matrix/coverage.ts";
import { factsAsRead, witnessOf } from "../../matrix/judge.ts";
import type { Row } from "../../matrix/matrix.ts";
import { type Probe, probesOf } from "../../matrix/probes.ts";
import type { Comparison, Pack } from "../../pack/pack.ts";
import { sitesOf } from "../../pack/sites.ts";
import { type AnalysisContext, contextOf } from "../context.ts";
import { Budget, Unproven } from "../logic/budget.ts";
import { counts, covering } from "../probes.ts";
import { Replay } from "../replay.ts";
import { casesOf, type Witness } from "../space/witness.ts";
import { distinguish, VARIANT_BUDGET } from "../strength/distinguish.ts";
import { FINEST_PLACES, precisionIn } from "../strength/edits.ts";
import { firstFailing } from "../strength/rows.ts";
import { VariantFilter } from "../strength/variant-filter.ts";
import { variantsOf } from "../strength/variants.ts";
import { moved } from "../values/steps.ts";

/** An input, and what the pack makes of it. */
export interface Trial {
  readonly witness: Witness;
  readonly decision: Decision;
}

/** Something that some input should do. */
export interface Goal {
  /** It never names a result, which a person is to supply unprompted. */
  readonly purpose: { readonly placed: string } | { readonly changed: string } | "result";
  readonly isMetBy: (trial: Trial) => boolean;
  readonly isMetByRows: () => boolean;
  /** Undefined if no input can meet it. */
  readonly find: () => Witness | undefined;
}

export interface SuggestOptions {
  /** The pack's present rows. */
  readonly rows: readonly Row[];
  /** An input for the candidates to stay close to. */
  readonly base?: Witness | undefined;
  /** Also asks for values a hundredth of a unit to each side of each threshold. */
  readonly hugs?: boolean | undefined;
}

function hugsOf(pack: Pack): Extract<Probe, { kind: "boundary" }>[] {
  const precision = precisionIn(pack);
  return boundariesOf(pack).flatMap((boundary) => {
    const places = Math.min(FINEST_PLACES, precision(boundary.path, boundary.literal) + 2);
    return ([-1, 1] as const).map((direction) => {
      const literal = formatDecimal(moved(parseDecimal(boundary.literal), places, direction));
      return { name: `${literal}${boundary.path}`, kind: "boundary", boundary: { ...boundary, literal } };
    });
  });
}

function coveredBy(rows: readonly Row[], probes: readonly Probe[], evaluator: Evaluator): Set<string> {
  const coverage = new Coverage(probes);
  for (const row of rows) {
    const expected = witnessOf(row);
    if (expected) coverage.add(row.id, factsAsRead(row, evaluator), expected);
  }
  return new Set(coverage.results().flatMap(({ probe, status }) => (status === "covered" ? probe : [])));
}

function probeGoal(context: AnalysisContext, probe: Probe, covered: ReadonlySet<string>): Goal {
  const boundary = probe.kind === "boundary" ? probe.boundary : undefined;
  const isPlaced = ({ facts, evidence }: Witness): boolean => {
    const row = {
      id: "",
      facts,
      evidenceAvailability: evidence,
      supportedExtensions: context.model.pack.requiredExtensions,
    };
    const fact = boundary && select(factsAsRead(row, context.replay.evaluator), boundary.path);
    return !boundary || (isDecimal(fact) && compareDecimals(parseDecimal(fact), parseDecimal(boundary.literal)) === 0);
  };
  return {
    purpose: boundary ? { placed: `${describePath(boundary.path)} at ${abbreviate(boundary.literal)}` } : "result",
    isMetBy: ({ witness, decision }) => counts(decision.disposition, probe) && isPlaced(witness),
    isMetByRows: () => covered.has(probe.name),
    find() {
      const found = context.finder.find(covering(context, probe), [context.model.reachesRules, ...context.fewFire]);
      if (found?.witness.assumes) throw new Unproven(`no real input was found for ${abbreviate(probe.name)}`);
      return found?.witness;
    },
  };
}

/** Each probe, then each variant. Calling the result starts the list anew, so that no variant need be kept. */
export function goalsOf(pack: Pack, { rows, base, hugs }: SuggestOptions, budget: Budget): () => Generator<Goal> {
  const known = { base, cases: casesOf(rows) };
  const near = hugs ? hugsOf(pack) : [];
  const extra = near.map(
    ({ boundary }): Comparison => ({ op: "fact", path: boundary.path, operator: "less-than", value: boundary.literal }),
  );
  const context = contextOf(pack, budget, extra, known);
  const passing = rows.filter((row) => !firstFailing([row], context.replay.evaluator));
  const probes = [...probesOf(pack), ...near];
  const covered = coveredBy(rows, probes, context.replay.evaluator);
  const decisionSteps = 20 + sitesOf(pack).length;
  const filter = new VariantFilter(pack, budget);
  return function* () {
    for (const probe of probes) yield probeGoal(context, probe, covered);
    for (const { make, declaration } of variantsOf(pack)) {
      if (!make) continue;
      budget.spend(100 * decisionSteps);
      const changed = make();
      const mayDiffer = filter.mayDiffer(changed);
      const variant = new Replay(changed);
      yield {
        purpose: { changed: declaration },
        isMetBy({ witness, decision }) {
          if (!mayDiffer(witness)) return false;
          budget.spend(decisionSteps);
          const answer = variant.answer(witness);
          return !answer.ok || decisionKey(answer.value) !== decisionKey(decision);
        },
        isMetByRows: () => firstFailing(passing, variant.evaluator) !== undefined,
        find: () => distinguish(context.replay, variant, new Budget(VARIANT_BUDGET, budget), known),
      };
    }
  };
}
