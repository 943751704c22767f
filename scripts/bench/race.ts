import { closeSync, openSync } from "node:fs";
import { devNull } from "node:os";
import { columns, indent } from "../../cli/report/layout.ts";

export interface Runner {
  readonly name: string;
  readonly argv: readonly string[];
  readonly cwd: string;
  /** For a slow one: it runs in the first round only. */
  readonly once?: boolean;
  /** A command whose output is piped in. */
  readonly feed?: readonly string[];
  /** A file to read as its input. */
  readonly stdin?: string;
  /** The status that it must end with, if not 0. */
  readonly exit?: number;
}

interface Cost {
  readonly ms: number;
  readonly cpuMs: number;
  readonly mebibytes: number;
}

async function measure({ name, argv, cwd, feed, stdin, exit: expected = 0 }: Runner): Promise<Cost> {
  const sink = openSync(devNull, "w");
  const command = feed ? ["sh", "-c", `${feed.map(Bun.$.escape).join(" ")} | "$@"`, "sh", ...argv] : [...argv];
  const started = performance.now();
  const child = Bun.spawn(command, {
    cwd,
    stdin: stdin === undefined ? "ignore" : Bun.file(stdin),
    stdout: sink,
    stderr: "inherit",
  });
  const exit = await child.exited;
  const ms = performance.now() - started;
  closeSync(sink);
  const usage = child.resourceUsage();
  if (exit !== expected || !usage) throw new Error(`${name} exited ${exit}`);
  return { ms, cpuMs: Number(usage.cpuTime.total) / 1000, mebibytes: usage.maxRSS / 2 ** 20 };
}

/** Runs them in turn, round after round, and prints each one's best time as a ratio to the first's. */
export async function race(title: string, rounds: number, runners: readonly Runner[]): Promise<void> {
  const best = new Map<Runner, Cost>();
  for (let round = 0; round < rounds; round++) {
    for (const runner of runners.filter(({ once }) => !once || round === 0)) {
      const cost = await measure(runner);
      if (cost.ms < (best.get(runner)?.ms ?? Number.POSITIVE_INFINITY)) best.set(runner, cost);
    }
  }
  const [yardstick] = best.values();
  const rows = Array.from(best, ([{ name }, { ms, cpuMs, mebibytes }]) => [
    name,
    `${(ms / (yardstick?.ms ?? ms)).toFixed(2)}x`,
    `${ms.toFixed(1)} ms`,
    `${cpuMs.toFixed(0)} ms CPU`,
    `${mebibytes.toFixed(0)} MiB`,
  ]);
  console.log([`\n${title}`, ...indent(columns(rows))].join("\n"));
}
