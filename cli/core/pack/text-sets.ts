import type { Pack } from "./pack.ts";

/** The formulas that only list texts, by name. They are what a table has in place of value sets. */
export function textSetsOf({ facts }: Pack): Map<string, readonly string[]> {
  const sets = new Map<string, readonly string[]>();
  for (const { name, body } of facts?.formulas ?? []) {
    if (body.kind !== "list") continue;
    const texts = body.items.flatMap((item) =>
      item.kind === "literal" && typeof item.value === "string" ? item.value : [],
    );
    if (texts.length === body.items.length) sets.set(name, texts);
  }
  return sets;
}
