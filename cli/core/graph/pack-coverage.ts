import { Coverage, type ProbeResult } from "../matrix/coverage.ts";
import { probesOf } from "../matrix/probes.ts";
import { expectationsOf } from "./expectations.ts";
import type { Plan } from "./plan.ts";
import type { GraphRow } from "./rows.ts";
import type { NodeRun } from "./run.ts";

interface Tested {
  readonly graphIds: Set<string>;
  readonly coverage: Coverage;
}

/** What the rows of graphs do for the packs that they run through. */
export class PackCoverage {
  /** By decision id. */
  private readonly tested = new Map<string, Tested>();

  add({ graph }: Plan, row: GraphRow, nodes: readonly NodeRun[]): void {
    for (const { node, pack, observation, facts, skippedBy } of nodes) {
      if (skippedBy) continue;
      const tested = this.tested.get(pack) ?? {
        graphIds: new Set(),
        coverage: new Coverage(probesOf(observation.pack)),
      };
      this.tested.set(pack, tested);
      tested.graphIds.add(graph.id);
      for (const { disposition } of expectationsOf(graph, row, node)) {
        const asRead = (tested.coverage.wantsFacts && observation.computation?.prepared()) || facts;
        tested.coverage.add(`${graph.id}/${row.id}`, asRead, disposition);
      }
    }
  }

  /** The graphs of which some row had the pack decide. */
  graphsTesting(decisionId: string): readonly string[] {
    return [...(this.tested.get(decisionId)?.graphIds ?? [])];
  }

  /** The coverage of a pack's own rows, if it has any, with what the graphs' rows add. */
  addedTo(decisionId: string, own: readonly ProbeResult[] | undefined): readonly ProbeResult[] | undefined {
    const results = this.tested.get(decisionId)?.coverage.results();
    if (!own || !results) return own ?? results;
    const covered = new Map(
      results.filter(({ status }) => status === "covered").map((result) => [result.probe, result]),
    );
    return own.map((result) => (result.status === "covered" ? result : (covered.get(result.probe) ?? result)));
  }
}
