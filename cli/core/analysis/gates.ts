import { abbreviate, count } from "../diagnostic/text.ts";
import type { ProbeResult } from "../matrix/coverage.ts";
import type { Pack } from "../pack/pack.ts";
import type { Exactness } from "./logic/budget.ts";
import { unreachableProbes } from "./probes.ts";
import type { Strength } from "./strength/strength.ts";

export interface Requirements {
  readonly minCoverage?: number | undefined;
  readonly requireBoundaries?: boolean | undefined;
  readonly failOnSurvivor?: boolean | undefined;
}

export interface Shortfall {
  readonly requirement: "min-coverage" | "require-boundaries" | "fail-on-survivor";
  readonly detail: string;
}

export interface ProvenCoverage extends Exactness {
  readonly coverage: readonly ProbeResult[];
}

/** Marks the missing probes that no input can witness. A probe stays in play unless that is proven. */
export function markUnreachable(pack: Pack, coverage: readonly ProbeResult[]): ProvenCoverage {
  const missing = new Set(coverage.filter(({ status }) => status === "missing").map(({ probe }) => probe));
  const { unreachable, ...proof } = unreachableProbes(pack, missing);
  const mark = (result: ProbeResult): ProbeResult =>
    unreachable.has(result.probe) ? { ...result, detail: "no input can witness it", reachable: false } : result;
  return { ...proof, coverage: coverage.map(mark) };
}

function names(probes: readonly ProbeResult[]): string {
  return abbreviate(probes.map(({ probe }) => probe).join(", "), 300);
}

export function coverageShortfalls(wanted: Requirements, proven: ProvenCoverage | undefined): Shortfall[] {
  const { minCoverage, requireBoundaries } = wanted;
  const probes = proven?.coverage.filter(({ reachable }) => reachable !== false) ?? [];
  const missing = probes.filter(({ status }) => status === "missing");
  const boundaries = missing.filter(({ probe }) => /^(?:node:[^:]+:)?boundary:/.test(probe));
  const covered = probes.length - missing.length;
  const doubt = proven?.reason ? ` (some may be out of reach, but ${proven.reason})` : "";
  const shortfalls: Shortfall[] = [];
  if (minCoverage !== undefined && (!proven || covered * 100 < minCoverage * probes.length)) {
    const detail = proven
      ? `${covered} of ${count(probes.length, "probe")} covered is below ${minCoverage}%; missing: ${names(missing)}${doubt}`
      : "coverage is required, and none could be derived";
    shortfalls.push({ requirement: "min-coverage", detail });
  }
  if (requireBoundaries && boundaries.length > 0) {
    const detail = `no row is on ${count(boundaries.length, "boundary", "boundaries")}: ${names(boundaries)}${doubt}`;
    shortfalls.push({ requirement: "require-boundaries", detail });
  }
  return shortfalls;
}

export function strengthShortfalls({ failOnSurvivor }: Requirements, { counts, detail }: Strength): Shortfall[] {
  const requirement = "fail-on-survivor";
  if (!failOnSurvivor) return [];
  if (counts.survived > 0) return [{ requirement, detail: `${count(counts.survived, "variant")} survived` }];
  const ran = counts.derived + counts.equivalent;
  return ran > 0 ? [] : [{ requirement, detail: `no variant could run${detail ? `: ${detail}` : ""}` }];
}
