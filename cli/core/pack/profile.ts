export const PROFILES = ["base", "extended"] as const;
export type Profile = (typeof PROFILES)[number];

const BASE_MAXIMA = {
  routes: 8,
  annotationKeys: 16,
  annotationStrings: 16,
  annotationKeyLength: 64,
  annotationStringLength: 256,
  valueSets: 64,
  valueSetEntries: 512,
} as const;

export type Maximum = keyof typeof BASE_MAXIMA;

/** Core §4.1: a profile chooses maxima and nothing else. */
export function maximum(name: Maximum, profile: Profile): number {
  return BASE_MAXIMA[name] * (profile === "extended" ? 2 : 1);
}
