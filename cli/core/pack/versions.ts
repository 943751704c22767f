export const SPEC_VERSIONS = ["0.1.0-draft", "0.2.0-draft", "0.3.0", "0.5.0", "0.6.0"] as const;
export type SpecVersion = (typeof SPEC_VERSIONS)[number];

export const NEWEST_VERSION = "0.6.0";
/** Core 0.1.0-draft defines no evaluator. */
const OLDEST_EVALUATED_VERSION = "0.2.0-draft";

export function isSpecVersion(text: string): text is SpecVersion {
  return SPEC_VERSIONS.some((version) => version === text);
}

export function isAtLeast(version: SpecVersion, since: SpecVersion): boolean {
  return SPEC_VERSIONS.indexOf(version) >= SPEC_VERSIONS.indexOf(since);
}

export const EVALUATED_VERSIONS = SPEC_VERSIONS.filter((version) => isAtLeast(version, OLDEST_EVALUATED_VERSION));

/** The newest evaluated version among `declared`, which may hold anything; the oldest if there is none. */
export function evaluatorVersionFor(declared: readonly (string | undefined)[]): SpecVersion {
  return EVALUATED_VERSIONS.findLast((version) => declared.includes(version)) ?? OLDEST_EVALUATED_VERSION;
}
