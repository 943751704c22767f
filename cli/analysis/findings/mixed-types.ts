import { listed } from "../../diagnostic/text.ts";
import { operandTypes } from "../../evaluate/comparable.ts";
import { describePath } from "../../evaluate/words.ts";
import { describeType, type JsonType } from "../../json/value.ts";
import type { Pack } from "../../pack/pack.ts";
import { sitesOf } from "../../pack/sites.ts";
import type { Finding } from "../finding.ts";
import { groupBy } from "../group-by.ts";

export function* mixedTypes(pack: Pack): Generator<Finding> {
  for (const [path, sites] of groupBy(sitesOf(pack), ({ comparison }) => comparison.path)) {
    const firstUses = new Map<JsonType, string>();
    for (const { comparison, pointer } of sites) {
      for (const type of operandTypes(comparison)) if (!firstUses.has(type)) firstUses.set(type, pointer);
    }
    const [, pointer] = firstUses.values();
    if (pointer === undefined) continue;
    const uses = Array.from(firstUses, ([type, place]) => `${describeType(type)} (at ${place})`);
    yield {
      kind: "mixed-types",
      // Comparing with null as well is how a pack allows for an empty value.
      severity: firstUses.size === 2 && firstUses.has("null") ? "note" : "warning",
      pointer,
      message: `${describePath(path)} is compared with ${listed(uses)}, and values of different types are never equal`,
    };
  }
}
