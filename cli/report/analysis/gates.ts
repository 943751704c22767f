import type { Strength, VariantResult } from "../../core/analysis/strength/strength.ts";
import { describeLocation } from "../../core/diagnostic/diagnostic.ts";
import { abbreviate, count, sanitize } from "../../core/diagnostic/text.ts";
import type { PackTest } from "../../workspace/test-packs.ts";
import { indent } from "../layout.ts";
import { problemLines } from "../problem.ts";
import type { View } from "../view.ts";
import { detailLines, exampleDetails } from "./witness.ts";

const MOST_SURVIVORS = 10;

function survivorLines(owner: string, variant: VariantResult, view: View): string[] {
  const { id, change, location, detail } = variant;
  const title = `${view.strong(view.warn("SURVIVED"))} ${view.strong(sanitize(`${owner} > ${abbreviate(id, 200)}`))}`;
  const place = location ? `  ${view.accent(sanitize(describeLocation(location)))}` : "";
  const advice = `no row notices if ${change}; ${detail ?? "a row with this input would"}`;
  return [title + place, ...indent([sanitize(advice), ...detailLines(exampleDetails(variant, change), view)])];
}

/** A pack's or a graph's surviving variants, and the requirements that it misses. */
export function gateBlocks(
  { id, strength, unmetRequirements, detail }: Pick<PackTest, "id" | "strength" | "unmetRequirements" | "detail">,
  view: View,
): string[][] {
  const survivors = strength?.variants.filter(({ status }) => status === "survived") ?? [];
  const rest = survivors.length - MOST_SURVIVORS;
  const hint = `\`jpack packs suggest --id ${id} --write -\` gives inputs for the rows that it lacks`;
  return [
    ...survivors.slice(0, MOST_SURVIVORS).map((variant) => survivorLines(id, variant, view)),
    rest > 0 ? [`and ${count(rest, "more survivor")} in ${sanitize(id)}; see all with --format json`] : [],
    unmetRequirements ? problemLines({ message: `${id}: ${detail}`, hint }, view) : [],
  ];
}

export function describeStrength(strength: Strength | undefined): string {
  if (!strength) return "";
  if (strength.status === "skipped") return `no variants ran: ${strength.detail}`;
  const { noticed, derived, equivalent } = strength.counts;
  return `${noticed} of ${count(derived, "variant")} noticed${equivalent > 0 ? `, ${equivalent} more proven equivalent` : ""}`;
}
