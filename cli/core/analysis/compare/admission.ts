import { quote } from "../../diagnostic/text.ts";
import { FACTS_EXTENSION, type Pack } from "../../pack/pack.ts";

function refusedBy(side: "old" | "new", pack: Pack, other: Pack, supported: readonly string[]): string[] {
  const declared = new Set(pack.evidenceRequirements.map(({ id }) => id));
  const evidence = other.evidenceRequirements.filter(({ id }) => !declared.has(id));
  const assumed = new Set([FACTS_EXTENSION, ...other.requiredExtensions, ...supported]);
  const extensions = pack.requiredExtensions.filter((name) => !assumed.has(name));
  return [
    ...evidence.map(
      ({ id }) => `only the ${side} pack refuses evidence that names ${quote(id)}, which it does not declare`,
    ),
    ...extensions.map((name) => `only the ${side} pack refuses a caller that lacks the extension ${quote(name)}`),
  ];
}

/** The calls that one pack refuses and the other answers. A refusal is no disposition, so they make no transition. */
export function refusalsBetween(old: Pack, next: Pack, supported: readonly string[]): string[] {
  return [...refusedBy("new", next, old, supported), ...refusedBy("old", old, next, supported)];
}
