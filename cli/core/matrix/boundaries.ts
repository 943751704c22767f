import { formatDecimal, parseDecimal } from "../json/decimal.ts";
import { isOrdered, type Pack } from "../pack/pack.ts";
import { type Stage, sitesOf } from "../pack/sites.ts";

/** The ordered comparisons of one pointer with one value. */
export interface Boundary {
  readonly path: string;
  /** As first spelled. */
  readonly literal: string;
  readonly stages: ReadonlySet<Stage>;
}

export function boundariesOf(pack: Pack): Boundary[] {
  const boundaries = new Map<string, Boundary & { stages: Set<Stage> }>();
  for (const { stage, comparison } of sitesOf(pack)) {
    if (!isOrdered(comparison)) continue;
    const key = `${formatDecimal(parseDecimal(comparison.value))}${comparison.path}`;
    const boundary = boundaries.get(key) ?? { path: comparison.path, literal: comparison.value, stages: new Set() };
    boundary.stages.add(stage);
    boundaries.set(key, boundary);
  }
  return [...boundaries.values()];
}
