import { abbreviate, quote } from "../diagnostic/text.ts";
import { Thresholds } from "../evaluate/thresholds.ts";
import { describePath } from "../evaluate/words.ts";
import { groupBy } from "../json/group-by.ts";
import { selectTokens, tokensOf } from "../json/pointer.ts";
import type { Json } from "../json/value.ts";
import type { Stage } from "../pack/sites.ts";
import type { Boundary } from "./boundaries.ts";
import type { OpenExpectation } from "./expectation.ts";
import type { Probe } from "./probes.ts";

export interface ProbeResult {
  readonly probe: string;
  readonly status: "covered" | "missing";
  readonly detail: string;
  /** Present once analysis has proven that no input can witness the probe. */
  readonly reachable?: false;
}

const DEPTH: Readonly<Record<Stage, number>> = { applicability: 0, exception: 1, rule: 2 };

/** The last stage that an evaluation with this result must have reached. */
export function stageReached({ kind, reasons }: OpenExpectation): Stage {
  if (kind === "outcome") return "rule";
  if (kind === "not-applicable" || reasons?.includes("not-applicable")) return "applicability";
  const stoppedEarly =
    !reasons || reasons.includes("missing-required-evidence") || reasons.includes("exception-escalation");
  return stoppedEarly ? "exception" : "rule";
}

/** The stage that a row must reach to cover a boundary. */
export function stageNeeded({ stages }: Boundary): Stage {
  return stages.has("rule") ? "rule" : stages.has("exception") ? "exception" : "applicability";
}

export function witnesses(witness: OpenExpectation, probe: Probe): boolean {
  if (probe.kind !== "reason") return probe.kind === "outcome" && witness.outcomeId === probe.outcomeId;
  return probe.reason === "not-applicable"
    ? witness.kind === probe.reason
    : witness.reasons?.includes(probe.reason) === true;
}

interface Watch {
  readonly tokens: readonly string[];
  readonly thresholds: Thresholds;
  /** The boundaries not yet covered, by rank. */
  readonly open: Map<number, { readonly probe: Probe; readonly depth: number }>;
}

function watchesFor(probes: readonly Probe[]): Watch[] {
  const boundaries = probes.filter((probe) => probe.kind === "boundary");
  const byPath = groupBy(boundaries, ({ boundary }) => boundary.path);
  return Array.from(byPath, ([path, group]) => {
    const thresholds = new Thresholds(group.map(({ boundary }) => boundary.literal));
    const open = new Map(
      group.map((probe) => [
        thresholds.rank(probe.boundary.literal),
        { probe, depth: DEPTH[stageNeeded(probe.boundary)] },
      ]),
    );
    return { tokens: tokensOf(path), thresholds, open };
  });
}

function wish(probe: Probe): string {
  if (probe.kind === "outcome") return `expects the outcome ${quote(probe.outcomeId)}`;
  if (probe.kind === "reason") return `expects the reason \`${probe.reason}\``;
  return `reaches the comparison with ${describePath(probe.boundary.path)} at exactly ${abbreviate(probe.boundary.literal)}`;
}

/** Which probes the rows' expectations witness. Results play no part. */
export class Coverage {
  private readonly probes: readonly Probe[];
  private readonly watches: readonly Watch[];
  private readonly coveredBy = new Map<Probe, string>();
  private open: readonly Probe[];
  private readonly seen = new WeakSet<OpenExpectation>();

  constructor(probes: readonly Probe[]) {
    this.probes = probes;
    this.watches = watchesFor(probes);
    this.open = probes.filter(({ kind }) => kind !== "boundary");
  }

  /** Whether a row's facts can still cover anything. */
  get wantsFacts(): boolean {
    return this.watches.some(({ open }) => open.size > 0);
  }

  add(rowId: string, facts: Json, witness: OpenExpectation): void {
    if (this.open.length > 0 && !this.seen.has(witness)) {
      this.seen.add(witness);
      for (const probe of this.open) if (witnesses(witness, probe)) this.coveredBy.set(probe, rowId);
      this.open = this.open.filter((probe) => !this.coveredBy.has(probe));
    }
    for (const { tokens, thresholds, open } of this.watches) {
      const value = open.size > 0 ? selectTokens(facts, tokens) : undefined;
      const rank = typeof value === "string" ? thresholds.rank(value) : 0;
      const hit = rank % 2 === 1 ? open.get(rank) : undefined;
      if (!hit || DEPTH[stageReached(witness)] < hit.depth) continue;
      this.coveredBy.set(hit.probe, rowId);
      open.delete(rank);
    }
  }

  results(): ProbeResult[] {
    return this.probes.map((probe) => {
      const rowId = this.coveredBy.get(probe);
      return rowId === undefined
        ? { probe: probe.name, status: "missing", detail: `no row ${wish(probe)}` }
        : { probe: probe.name, status: "covered", detail: `row ${quote(rowId)} ${wish(probe)}` };
    });
  }
}
