import type { Location } from "../../diagnostic/diagnostic.ts";
import { EXIT, ok, type Result, refuse } from "../../diagnostic/result.ts";
import { count, quote } from "../../diagnostic/text.ts";
import type { Locator } from "../../json/locate.ts";
import { compareText } from "../../json/order.ts";
import type { Row } from "../../matrix/matrix.ts";
import type { Pack } from "../../pack/pack.ts";
import { tablesOf } from "../findings/tables.ts";
import { attempt, Budget, WORK_BUDGET } from "../logic/budget.ts";
import { Replay } from "../replay.ts";
import { casesOf, type Witness } from "../space/witness.ts";
import { distinguish, VARIANT_BUDGET, VARIANTS_BUDGET } from "./distinguish.ts";
import { firstFailing } from "./rows.ts";
import { Slices } from "./slices.ts";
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

/** Up to this many rules and rows, every variant is compiled whole. */
const FEW_CLAUSES = 64;

type Fate = Omit<VariantResult, "id" | "kind" | "declaration" | "change">;

/** Runs the rows, which must all pass, against each variant. */
export function* judgeVariants(
  pack: Pack,
  variants: readonly Variant[],
  rows: readonly Row[],
  locate?: Locator,
): Generator<VariantResult> {
  const original = new Replay(pack);
  const cases = casesOf(rows);
  const isLarge = Math.max(pack.rules.length, ...tablesOf(pack).map((table) => table.rows.length)) > FEW_CLAUSES;
  const sliced = isLarge ? attempt(() => new Slices(pack, rows)) : undefined;
  const slices = sliced?.exact ? sliced.value : undefined;
  // In a large pack, most of what slices leave open is beyond the solver too.
  const budget = new Budget(slices ? WORK_BUDGET : VARIANTS_BUDGET);
  const judge = ({ make, local, pointer, span }: Variant): Fate => {
    if (!make) return { status: "not-derivable", detail: "it would leave an empty list, which is invalid" };
    const survived = (verdict: Omit<Fate, "status">): Fate => ({
      status: "survived",
      ...verdict,
      ...(locate && { location: locate(pointer, span) }),
    });
    const shown = (witness: Witness): Fate => survived({ witness, hint: "add a row with the witness as its input" });
    const near = slices && local && attempt(() => slices.judge(local));
    if (near?.exact && near.value) {
      return "witness" in near.value
        ? shown(near.value.witness)
        : { status: "noticed", noticedBy: near.value.noticedBy.id };
    }
    const whole = near?.exact ? undefined : new Replay(make());
    const failing = whole && firstFailing(rows, whole.evaluator);
    if (failing) return { status: "noticed", noticedBy: failing.id };
    const tried = attempt(() => {
      const own = new Budget(VARIANT_BUDGET, budget);
      own.spend(1);
      return distinguish(original, whole ?? new Replay(make()), own, { cases });
    });
    if (!tried.exact) return survived({ exact: false, detail: `it may be equivalent, but ${tried.reason}` });
    return tried.value ? shown(tried.value) : { status: "equivalent", detail: "no input tells it from the pack" };
  };
  for (const variant of variants) {
    const { id, kind, declaration, change } = variant;
    yield { id, kind, declaration, change: change(), ...judge(variant) };
  }
}
