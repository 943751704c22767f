import { EXIT, ok, type Result, refuse } from "../diagnostic/result.ts";
import { count } from "../diagnostic/text.ts";
import { compareDecimals, isDecimal, parseDecimal } from "../json/decimal.ts";
import { groupBy } from "../json/group-by.ts";
import { sortedEntries } from "../json/order.ts";
import { select } from "../json/pointer.ts";
import { shortForm } from "../json/short-form.ts";
import type { Json } from "../json/value.ts";
import type { Boundary } from "./boundaries.ts";
import { Coverage } from "./coverage.ts";
import type { Judgment } from "./judge.ts";
import type { Probe } from "./probes.ts";

/** A row that names its origin, as it was judged. */
export interface HistoricRow extends Judgment {
  readonly facts: Json;
}

interface Side {
  rows: number;
  disagreeing: number;
  nearest?: string;
  nearestDisagreeing?: string;
}

type Sides = Record<"below" | "at" | "above", Side>;
type PerOrigin<T> = readonly ({ readonly origin: string } & T)[];

/** How a pack agrees with past decisions, by where they came from. */
export interface Profile {
  readonly agreement: PerOrigin<{ readonly rows: number; readonly passed: number; readonly mismatched: number }>;
  readonly coverage?: PerOrigin<{ readonly covered: number; readonly probes: number }>;
  readonly thresholds?: readonly {
    readonly pointer: string;
    readonly literal: string;
    readonly origins: PerOrigin<Sides>;
  }[];
}

const PROFILE_WORK = 2 ** 20;

function sidesOf({ path, literal }: Boundary, rows: readonly HistoricRow[]): Sides {
  const threshold = parseDecimal(literal);
  const empty = (): Side => ({ rows: 0, disagreeing: 0 });
  const sides = { below: empty(), at: empty(), above: empty() };
  for (const { facts, result } of rows) {
    const text = select(facts, path);
    if (!isDecimal(text)) continue;
    const value = parseDecimal(text);
    const order = compareDecimals(value, threshold);
    const side = order < 0 ? sides.below : order > 0 ? sides.above : sides.at;
    const nearer = (held: string | undefined): string =>
      held === undefined || compareDecimals(value, parseDecimal(held)) * order < 0 ? text : held;
    side.rows++;
    side.nearest = nearer(side.nearest);
    if (result.status === "passed") continue;
    side.disagreeing++;
    side.nearestDisagreeing = nearer(side.nearestDisagreeing);
  }
  for (const side of Object.values(sides)) {
    if (side.nearest) side.nearest = shortForm(side.nearest);
    if (side.nearestDisagreeing) side.nearestDisagreeing = shortForm(side.nearestDisagreeing);
  }
  return sides;
}

function coveredBy(probes: readonly Probe[], rows: readonly HistoricRow[]): number {
  const coverage = new Coverage(probes);
  for (const { result, facts, witness } of rows) if (witness) coverage.add(result.id, facts, witness);
  return coverage.results().filter(({ status }) => status === "covered").length;
}

/** `probes` is undefined for a pack that has no coverage. */
export function profileOf(history: readonly HistoricRow[], probes: readonly Probe[] | undefined): Result<Profile> {
  const boundaries = (probes ?? []).flatMap((probe) => (probe.kind === "boundary" ? probe.boundary : []));
  const most = Math.floor(PROFILE_WORK / (1 + (probes?.length ?? 0) + boundaries.length));
  if (history.length > most) {
    const message = `${count(history.length, "row")} name an origin, and the history profile can take ${count(most, "row")}`;
    return refuse("RESOURCE-MATRIX-PROFILE", EXIT.io, message, { hint: "remove `origin` from some rows" });
  }
  const byOrigin = groupBy(history, ({ result }) => result.origin);
  const groups = sortedEntries(byOrigin).map(([origin, rows]) => ({ origin: shortForm(origin), rows }));
  const perOrigin = <T>(measure: (rows: readonly HistoricRow[]) => T): PerOrigin<T> =>
    groups.map(({ origin, rows }) => ({ origin, ...measure(rows) }));
  const thresholds = boundaries.map((boundary) => ({
    pointer: shortForm(boundary.path),
    literal: shortForm(boundary.literal),
    origins: perOrigin((rows) => sidesOf(boundary, rows)),
  }));
  return ok({
    agreement: perOrigin((rows) => {
      const passed = rows.filter(({ result }) => result.status === "passed").length;
      return { rows: rows.length, passed, mismatched: rows.length - passed };
    }),
    ...(probes && { coverage: perOrigin((rows) => ({ covered: coveredBy(probes, rows), probes: probes.length })) }),
    ...(thresholds.length > 0 && { thresholds }),
  });
}
