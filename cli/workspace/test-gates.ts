import { coverageShortfalls, markUnreachable, strengthShortfalls } from "../core/analysis/gates.ts";
import { firstFailing } from "../core/analysis/strength/rows.ts";
import {
  judgeVariants,
  planVariants,
  type Strength,
  type StrengthCounts,
  skippedStrength,
  tally,
  type VariantResult,
} from "../core/analysis/strength/strength.ts";
import { ok, type Result } from "../core/diagnostic/result.ts";
import { MOST_VARIANTS, mostVariantsOf, type PackTest, type TestedPack, type TestGates } from "./test-packs.ts";
import { type Proceed, stepThrough } from "./workspace.ts";

export interface GateMembers {
  readonly minCoverage?: number | undefined;
  readonly requireBoundaries?: true | undefined;
  readonly strength?:
    | {
        readonly label: string;
        readonly maxVariants: number;
        readonly failOnSurvivor?: true | undefined;
        readonly summary: StrengthCounts;
      }
    | undefined;
}

/** It takes in the whole matrix, even where only some rows were selected to run. */
function* strengthOf(
  { result, loaded, matrices }: TestedPack,
  { maxVariants }: TestGates,
): Generator<number, Result<Strength>> {
  if (result.matrixPath === undefined) return ok(skippedStrength("the pack has no matrix"));
  if (!loaded?.evaluator.ok) return ok(skippedStrength("the pack cannot be evaluated"));
  const evaluator = loaded.evaluator.value;
  const rows = matrices.flatMap((matrix) => matrix.rows);
  if (result.status === "mismatch" || firstFailing(rows, evaluator))
    return ok(skippedStrength("its rows must all pass first"));
  const variants = planVariants(result.id, evaluator.pack, maxVariants ?? mostVariantsOf(evaluator.pack));
  if (!variants.ok) return variants;
  const results: VariantResult[] = [];
  for (const each of judgeVariants(evaluator.pack, variants.value, rows, loaded.locate)) {
    if (results.push(each) < variants.value.length) yield results.length / variants.value.length;
  }
  return ok({ status: "ran", counts: tally(results), variants: results });
}

/** A pack's result, with its unreachable probes marked, its strength, and the requirements that it misses. */
export async function applyGates(tested: TestedPack, input: TestGates, proceed: Proceed): Promise<Result<PackTest>> {
  const { result, loaded } = tested;
  const strength = input.strength ? await stepThrough(strengthOf(tested, input), proceed) : undefined;
  if (strength && !strength.ok) return strength;
  if (result.matrixPath === undefined) return ok({ ...result, strength: strength?.value });
  const proven =
    loaded?.evaluator.ok && result.coverage ? markUnreachable(loaded.evaluator.value.pack, result.coverage) : undefined;
  return ok(underGates({ ...result, coverage: undefined }, input, proven, strength?.value));
}

/** The result of a pack or a graph, failed if it falls short of a gate. */
export function underGates<R extends Pick<PackTest, "status" | "detail" | "coverage">>(
  result: R,
  gates: TestGates,
  proven: ReturnType<typeof markUnreachable> | undefined,
  strength: Strength | undefined,
): R {
  const shortfalls = [...coverageShortfalls(gates, proven), ...(strength ? strengthShortfalls(gates, strength) : [])];
  const exact = proven?.exact && !strength?.variants.some((variant) => variant.exact === false);
  const gated = { ...result, coverage: proven?.coverage ?? result.coverage, exact, strength };
  if (shortfalls.length === 0) return gated;
  const detail = [result.detail, ...shortfalls.map((shortfall) => shortfall.detail)].filter(Boolean).join("; ");
  return { ...gated, status: "mismatch", detail, unmetRequirements: shortfalls.map(({ requirement }) => requirement) };
}

export function gateMembers(input: TestGates, packs: readonly Pick<PackTest, "strength">[]): GateMembers {
  const { minCoverage, requireBoundaries, failOnSurvivor, maxVariants = MOST_VARIANTS } = input;
  const label = "Small changes to each pack, run against its own rows. It measures the rows, not the policy.";
  const summary = tally(packs.flatMap(({ strength }) => strength?.variants ?? []));
  const strength = input.strength
    ? { label, maxVariants, failOnSurvivor: failOnSurvivor || undefined, summary }
    : undefined;
  return { minCoverage, requireBoundaries: requireBoundaries || undefined, strength };
}
