import { listed } from "../../diagnostic/text.ts";
import { operandTypes } from "../../evaluate/comparable.ts";
import { describeDisposition, describePath } from "../../evaluate/words.ts";
import { groupBy } from "../../json/group-by.ts";
import { describeType, type JsonType, typeOf } from "../../json/value.ts";
import type { Pack } from "../../pack/pack.ts";
import { type Site, sitesOf } from "../../pack/sites.ts";
import type { AnalysisContext } from "../context.ts";
import type { AnalysisFinding } from "../finding.ts";
import { attempt } from "../logic/budget.ts";
import { runsWhere } from "../logic/runs.ts";
import type { Witness } from "../space/witness.ts";

/** An input whose fact suits one comparison, in a type that another can never match. One mixed list alone has none. */
function illustration(context: AnalysisContext, path: string, sites: readonly Site[]): [Witness, string] | undefined {
  const { space, model, finder, replay, fewFire } = context;
  const dimension = space.facts.get(path);
  if (!dimension) return undefined;
  const { list } = dimension.classes;
  const reached = { applicability: [], exception: [model.applies], rule: [model.applies, model.reachesRules] };
  for (const { comparison, pointer, stage } of sites.toReversed()) {
    space.budget.spend(list.length);
    const types = operandTypes(comparison);
    const misfits = runsWhere(
      list,
      ({ kind, value }) => value !== undefined && kind !== "other" && !types.includes(typeOf(value)),
    );
    const found = finder.find([space.logic.among(dimension.choice, misfits)], [...reached[stage], ...fewFire]);
    if (!found) continue;
    const type = typeOf(list[found.point(dimension.choice)]?.value ?? null);
    const { disposition, handoffTarget } = replay.decide(found.witness);
    const ending = describeDisposition(disposition, handoffTarget);
    return [
      found.witness,
      `the witness has ${describeType(type)}, which ${pointer} does not expect, and ends in ${ending}`,
    ];
  }
  return undefined;
}

/** These need no search, so they are all found even without a context. Only their witnesses take one. */
export function* mixedTypes(pack: Pack, context: AnalysisContext | undefined): Generator<AnalysisFinding> {
  // Declared inputs have one type each, and a rule that expects another makes the pack invalid.
  if (pack.facts) return;
  for (const [path, sites] of groupBy(sitesOf(pack), ({ comparison }) => comparison.path)) {
    const firstUses = new Map<JsonType, string>();
    for (const { comparison, pointer } of sites) {
      for (const type of operandTypes(comparison)) if (!firstUses.has(type)) firstUses.set(type, pointer);
    }
    const [, pointer] = firstUses.values();
    if (pointer === undefined) continue;
    const uses = Array.from(firstUses, ([type, place]) => `${describeType(type)} (at ${place})`);
    const tried = attempt(() => context && illustration(context, path, sites));
    const [witness, remark] = (tried.exact && tried.value) || [];
    const message = `${describePath(path)} is compared with ${listed(uses)}, and values of different types are never equal`;
    yield {
      kind: "mixed-types",
      // Comparing with null as well is how a pack allows for an empty value.
      severity: firstUses.size === 2 && firstUses.has("null") ? "note" : "warning",
      pointer,
      ...(witness && { witness }),
      message: remark ? `${message}; ${remark}` : message,
    };
  }
}
