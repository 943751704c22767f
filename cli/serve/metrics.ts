import type { Disposition } from "../core/evaluate/disposition.ts";
import type { Policy } from "../workspace/service.ts";
import type { Live } from "./reload.ts";

const BUCKETS_MS = [0.1, 0.25, 0.5, 1, 2.5, 5, 10, 25, 50, 100, 250, 1000, 5000];

function family(name: string, type: string, help: string, samples: Iterable<readonly [string, number]>): string[] {
  const lines = Array.from(samples, ([suffix, value]) => `${name}${suffix} ${value}`);
  return [`# HELP ${name} ${help}`, `# TYPE ${name} ${type}`, ...lines];
}

/** Every label is an id, a digest or a status: none needs escaping, and none comes from a request. */
export class Metrics {
  private readonly responses = new Map<number, number>();
  private readonly decisions = new Map<string, number>();
  private readonly buckets = BUCKETS_MS.map(() => 0);
  private timed = 0;
  private totalMs = 0;

  countResponse(status: number): void {
    this.responses.set(status, (this.responses.get(status) ?? 0) + 1);
  }

  countDecision(policy: Policy, { kind, outcomeId = "" }: Disposition, isRehearsal: boolean): void {
    const labels = `{${policy.kind}="${policy.id}",kind="${kind}",outcome="${outcomeId}",rehearsal="${isRehearsal}"}`;
    this.decisions.set(labels, (this.decisions.get(labels) ?? 0) + 1);
  }

  time(milliseconds: number): void {
    this.timed++;
    this.totalMs += milliseconds;
    const index = BUCKETS_MS.findIndex((bound) => milliseconds <= bound);
    if (index >= 0) this.buckets[index] = (this.buckets[index] ?? 0) + 1;
  }

  private *histogram(): Generator<[string, number]> {
    let below = 0;
    for (const [index, bound] of BUCKETS_MS.entries()) {
      below += this.buckets[index] ?? 0;
      yield [`_bucket{le="${bound / 1000}"}`, below];
    }
    yield ['_bucket{le="+Inf"}', this.timed];
    yield ["_sum", this.totalMs / 1000];
    yield ["_count", this.timed];
  }

  /** In Prometheus's text format. */
  text({ service, reloads, failure }: Live): string {
    const responses = Array.from(this.responses, ([status, count]) => [`{status="${status}"}`, count] as const);
    const results = Object.entries(reloads).map(([result, count]) => [`{result="${result}"}`, count] as const);
    const policies = [...service.packs.values(), ...service.graphs.values()].map(
      ({ kind, id, identity }) => [`{${kind}="${id}",digest="${identity.digest}"}`, 1] as const,
    );
    const lines = [
      ...family("jpack_decisions_total", "counter", "Decisions that were given.", this.decisions),
      ...family("jpack_http_responses_total", "counter", "Responses, by status.", responses),
      ...family("jpack_decide_duration_seconds", "histogram", "From a whole request to its answer.", this.histogram()),
      ...family("jpack_reloads_total", "counter", "Reloads of the project.", results),
      ...family("jpack_project_stale", "gauge", "1 while the files on disk cannot be served.", [["", failure ? 1 : 0]]),
      ...family("jpack_policy_info", "gauge", "What is served.", policies),
      ...family("process_resident_memory_bytes", "gauge", "Resident memory.", [["", process.memoryUsage.rss()]]),
    ];
    return `${lines.join("\n")}\n`;
  }
}
