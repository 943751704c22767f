import type { Input } from "../formula/extension.ts";
import { pointerTo } from "../json/pointer.ts";
import { equalityKey } from "../json/stringify.ts";
import { type Json, type JsonType, typeOf } from "../json/value.ts";
import { FACTS_EXTENSION, isOrdered, operandsOf, type Pack } from "./pack.ts";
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

/** The only texts that an input admits, if its domain lists them. */
export function listedTexts({ type, domain }: Input): string[] | undefined {
  if (type !== "text" || domain.kind === "any" || domain.negated) return undefined;
  const texts = domain.tests.flatMap((test) =>
    test.kind === "compare" && test.operator === "=" && test.value.kind === "literal" ? [String(test.value.value)] : [],
  );
  return texts.length === domain.tests.length ? [...new Set(texts)] : undefined;
}

/** The pointer to an input, or to the outermost list that holds it. */
function suppliedPath({ steps }: Input): string {
  const list = steps.indexOf(null);
  return pointerTo(steps.slice(0, list < 0 ? undefined : list) as string[]);
}

/** The pointers that a caller supplies, each with the first place where the pack names it. A formula is not one. */
export function suppliedFacts(pack: Pack): Map<string, string> {
  const named = pack.facts
    ? pack.facts.inputs.map(
        (input) => [suppliedPath(input), pointerTo(["extensions", FACTS_EXTENSION, "inputs", input.name])] as const,
      )
    : sitesOf(pack).map(({ comparison, pointer }) => [comparison.path, `${pointer}/path`] as const);
  const places = new Map<string, string>();
  for (const [path, place] of named) if (!places.has(path)) places.set(path, place);
  return places;
}

const ADMITTED: Readonly<Record<Input["type"], readonly FactType[]>> = {
  text: ["string"],
  boolean: ["boolean"],
  integer: ["number", "decimal-string"],
  decimal: ["number", "decimal-string"],
  date: ["string"],
  "date-time": ["string"],
};

/** As `factUses`, but of what a caller supplies. */
export function suppliedUses(pack: Pack): FactUse[] {
  if (pack.facts === undefined) return factUses(pack);
  const compared = new Map(factUses(pack).map((use) => [use.path, use]));
  const uses = pack.facts.inputs.map((input): FactUse => {
    const path = suppliedPath(input);
    const { values = [], thresholds = [] } = compared.get(path) ?? {};
    if (input.pointer === undefined) return { path, types: ["array"], values, thresholds };
    return { path, types: ADMITTED[input.type], values: listedTexts(input) ?? values, thresholds };
  });
  return [...new Map(uses.map((use) => [use.path, use])).values()];
}
