import type { FactsExtension, FormulaLanguage, RuleRead } from "../formula/extension.ts";
import { tokensOf } from "../json/pointer.ts";
import { type Json, member } from "../json/value.ts";
import { child, type LayerFaults, type Path } from "./layer-faults.ts";
import { FACTS_EXTENSION, isOrdered, type Pack } from "./pack.ts";
import { requiredExtensionPath } from "./references.ts";
import { type Site, sitesOf } from "./sites.ts";

/** The extension's value in a pack that may be invalid. Loading such a pack takes the formula language. */
export function factsExtensionIn(document: Json | undefined): Json | undefined {
  return member(member(document, "extensions"), FACTS_EXTENSION);
}

function pathOf(pointer: string): Path {
  return tokensOf(pointer).reduce<Path>(child, undefined);
}

function ruleRead({ pointer, comparison }: Site): RuleRead {
  const read = { pointer, path: comparison.path, isOrdered: isOrdered(comparison) };
  if (comparison.operator !== "in")
    return { ...read, operands: [{ pointer: `${pointer}/value`, value: comparison.value }] };
  const placeOf = (index: number): string =>
    comparison.valueSet ? `${pointer}/valueSet` : `${pointer}/value/${index}`;
  return { ...read, operands: comparison.value.map((value, index) => ({ pointer: placeOf(index), value })) };
}

/** Undefined if the pack does not use the extension, if there is no `language`, or if `faults` has grown. */
export function readFactsExtension(
  document: Json,
  pack: Pack,
  language: FormulaLanguage | undefined,
  faults: LayerFaults,
): FactsExtension | undefined {
  const value = factsExtensionIn(document);
  const requirement = pack.requiredExtensions.indexOf(FACTS_EXTENSION);
  if (value === undefined && requirement >= 0) {
    faults.add("FACTS-SHAPE", requiredExtensionPath(requirement), () => ({
      message: "`jpack.facts` belongs in the `extensions` of the pack itself",
    }));
  }
  if (value !== undefined && requirement < 0) {
    faults.add("FACTS-NOT-REQUIRED", pathOf(`/extensions/${FACTS_EXTENSION}`), () => ({
      message: "`jpack.facts` must be required, or a runtime that lacks it would decide on raw facts",
      hint: 'add "metadata": {"requiredExtensions": ["jpack.facts"]}',
      part: "name",
    }));
  }
  if (value === undefined || language === undefined) return undefined;
  const evidence = pack.evidenceRequirements.map(({ id }) => id);
  const read = language.read(value, sitesOf(pack).map(ruleRead), evidence);
  if ("language" in read) return faults.isEmpty ? read : undefined;
  for (const { code, pointer, ...wording } of read) faults.add(`FACTS-${code}`, pathOf(pointer), () => wording);
  return undefined;
}

export function tablesIn({ formulas }: FactsExtension): Pick<Pack, "tables"> {
  const tables = formulas.flatMap(({ body, isCondition }) => (body.kind === "table" && !isCondition ? body.table : []));
  return tables.length > 0 ? { tables: { formulas: tables, unread: [] } } : {};
}
