import { equalityKey } from "../json/stringify.ts";
import { type Json, type JsonType, typeOf } from "../json/value.ts";
import { isOrdered, operandsOf, type Pack } from "./pack.ts";
import { sitesOf } from "./sites.ts";

export type FactType = JsonType | "decimal-string";

/** What a pack compares one fact with. Each list holds distinct items, as first met. */
export interface FactUse {
  readonly path: string;
  readonly types: readonly FactType[];
  /** Operands of `equals`, `not-equals` and `in`. */
  readonly values: readonly Json[];
  /** Operands of ordered comparisons. */
  readonly thresholds: readonly string[];
}

/** One entry for each pointer that the pack reads, as first met. */
export function factUses(pack: Pack): FactUse[] {
  const uses = new Map<string, { types: Set<FactType>; values: Map<string, Json>; thresholds: Set<string> }>();
  for (const { comparison } of sitesOf(pack)) {
    const use = uses.get(comparison.path) ?? { types: new Set(), values: new Map(), thresholds: new Set() };
    uses.set(comparison.path, use);
    if (isOrdered(comparison)) {
      use.types.add("decimal-string");
      use.thresholds.add(comparison.value);
      continue;
    }
    for (const value of operandsOf(comparison)) {
      use.types.add(typeOf(value));
      const key = equalityKey(value);
      if (!use.values.has(key)) use.values.set(key, value);
    }
  }
  return [...uses].map(([path, { types, values, thresholds }]) => ({
    path,
    types: [...types],
    values: [...values.values()],
    thresholds: [...thresholds],
  }));
}
