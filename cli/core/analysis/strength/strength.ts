import type { Location } from "../../diagnostic/diagnostic.ts";
import { EXIT, ok, type Result, refuse } from "../../diagnostic/result.ts";
import { count, quote } from "../../diagnostic/text.ts";
import type { Evaluator } from "../../evaluate/evaluator.ts";
import type { Locator } from "../../json/locate.ts";
import { compareText } from "../../json/order.ts";
import { judgeRow } from "../../matrix/judge.ts";
import type { Row } from "../../matrix/matrix.ts";
import type { Pack } from "../../pack/pack.ts";
import { attempt, Budget } from "../logic/budget.ts";
import { Replay } from "../replay.ts";
import type { Witness } from "../space/witness.ts";
import { distinguish, VARIANT_BUDGET, VARIANTS_BUDGET } from "./distinguish.ts";
import { type Variant, variantsOf } from "./variants.ts";

export interface VariantResult extends Pick<Variant, "id" | "kind" | "declaration"> {
  readonly change: string;
  readonly status: "noticed" | "survived" | "equivalent" | "not-derivable";
  readonly noticedBy?: string;
  /** A row with this input would notice the variant. */
  readonly witness?: Witness;
  /** Present on a survivor that was neither proven equivalent nor given a witness. */
  readonly exact?: false;
  readonly hint?: string;
  readonly detail?: string;
  readonly location?: Location;
}

/** `derived` is `noticed` plus `survived`: the variants that some row could notice. */
export type StrengthCounts = Readonly<
  Record<"derived" | "noticed" | "survived" | "equivalent" | "notDerivable", number>
>;

export interface Strength {
  readonly status: "ran" | "skipped";
  readonly counts: StrengthCounts;
  readonly variants: readonly VariantResult[];
  readonly detail?: string;
}

export function tally(variants: readonly VariantResult[]): StrengthCounts {
  const having = (status: VariantResult["status"]): number => variants.filter((each) => each.status === status).length;
  const noticed = having("noticed");
  const survived = having("survived");
  return {
    derived: noticed + survived,
    noticed,
    survived,
    equivalent: having("equivalent"),
    notDerivable: having("not-derivable"),
  };
}

export function skippedStrength(detail: string): Strength {
  return { status: "skipped", counts: tally([]), variants: [], detail };
}

/** A pack's variants, sorted by id, unless there are more than `most`. */
export function planVariants(id: string, pack: Pack, most: number): Result<Variant[]> {
  const variants: Variant[] = [];
  for (const variant of variantsOf(pack)) {
    if (variants.push(variant) <= most) continue;
    const message = `the pack ${quote(id)} has more than ${count(most, "variant")}`;
    return refuse("RESOURCE-STRENGTH-VARIANTS", EXIT.malformed, message, {
      hint: "raise --max-variants (over MCP, `max_variants`)",
    });
  }
  return ok(variants.sort((a, b) => compareText(a.id, b.id)));
}

export function firstFailing(rows: readonly Row[], evaluator: Evaluator): Row | undefined {
  const compiled = ok(evaluator);
  return rows.find((row) => judgeRow(row, compiled).result.status === "mismatch");
}

/** Runs the rows, which must all pass, against each variant. */
export function* judgeVariants(
  pack: Pack,
  variants: readonly Variant[],
  rows: readonly Row[],
  locate?: Locator,
): Generator<VariantResult> {
  const original = new Replay(pack);
  const budget = new Budget(VARIANTS_BUDGET);
  const judge = ({ make, pointer }: Variant): Omit<VariantResult, "id" | "kind" | "declaration" | "change"> => {
    if (!make) return { status: "not-derivable", detail: "it would leave an empty list, which is invalid" };
    const changed = new Replay(make());
    const failing = firstFailing(rows, changed.evaluator);
    if (failing) return { status: "noticed", noticedBy: failing.id };
    const tried = attempt(() => distinguish(original, changed, new Budget(VARIANT_BUDGET, budget)));
    const place = locate && { location: locate(pointer) };
    if (!tried.exact)
      return { status: "survived", exact: false, detail: `it may be equivalent, but ${tried.reason}`, ...place };
    if (!tried.value) return { status: "equivalent", detail: "no input tells it from the pack" };
    return { status: "survived", witness: tried.value, hint: "add a row with the witness as its input", ...place };
  };
  for (const variant of variants) {
    const { id, kind, declaration, change } = variant;
    yield { id, kind, declaration, change: change(), ...judge(variant) };
  }
}
