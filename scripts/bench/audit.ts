// bun scripts/bench/audit.ts [RECORDS]: what an append costs on a long trail, and what verifying one takes.
// It needs dist/jpack, and about 0.7 GB of temporary space for the default million records.
import { closeSync, fsyncSync, mkdtempSync, openSync, rmSync, statSync, writeSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { append as appendRecords, type WritableTrail, writable } from "../../cli/audit/append.ts";
import { permitFor } from "../../cli/host/permit.ts";

const RECORDS = Number(process.argv[2] ?? 1_000_000);
const SAMPLES = 500;
const GROUP = 256;
const EXECUTABLE = join(import.meta.dir, "../../dist/jpack");

const RECORD = JSON.stringify({
  run: "0123456789abcdef",
  at: "2026-01-01T00:00:00Z",
  kind: "evaluation",
  surface: "experimental evaluate",
  tool: { name: "jpack", version: "0.0.0" },
  evaluatorSpecVersion: "0.6.0",
  pack: {
    id: "https://example.com/refunds",
    version: "1.0.0",
    specVersion: "0.6.0",
    digest: `sha256:${"0".repeat(64)}`,
  },
  inputs: { facts: { order: { amount: "120.50", ageDays: "12" } }, evidence: null, evidenceSupplied: false },
  artifact: { specVersion: "0.6.0" },
  disposition: { handoff: { state: "none" }, kind: "outcome", outcomeId: "refund", reasons: [] },
});

function append(trail: WritableTrail, records: number): void {
  const stored = appendRecords(trail, Array(records).fill(RECORD));
  if (!stored.ok) throw new Error(stored.refusal.message);
}

/** Median milliseconds of each action. They take turns, so that a slow moment falls on all alike. */
function medians(actions: readonly (() => void)[]): number[] {
  const times = actions.map((): number[] => []);
  for (let sample = 0; sample < SAMPLES; sample++) {
    for (const [index, action] of actions.entries()) {
      const start = performance.now();
      action();
      times[index]?.push(performance.now() - start);
    }
  }
  return times.map((all) => all.sort((a, b) => a - b)[SAMPLES >> 1] ?? 0);
}

async function verify({ path }: WritableTrail): Promise<string> {
  // A child's peak memory starts at its parent's, so the figure is an upper bound.
  const child = Bun.spawn([EXECUTABLE, "audit", "verify", "--trail", path, "--format", "json"]);
  const { status, lines } = JSON.parse(await new Response(child.stdout).text());
  await child.exited;
  const usage = child.resourceUsage();
  if (status !== "valid" || !usage) throw new Error(`the trail is ${status}`);
  const [fileMegabytes, seconds] = [statSync(path).size / 1e6, Number(usage.cpuTime.total) / 1e6];
  const memory = usage.maxRSS / 1e6;
  return `verify ${lines} records (${fileMegabytes.toFixed(0)} MB): ${seconds.toFixed(2)} s of CPU, at most ${memory.toFixed(0)} MB of memory`;
}

const folder = mkdtempSync(join(tmpdir(), "jpack-bench-"));
const trailNamed = (name: string): WritableTrail =>
  writable({ path: join(folder, name), name }, permitFor(["audit"]), "audit");
try {
  const [short, long] = [trailNamed("short.jsonl"), trailNamed("long.jsonl")];
  for (let written = 0; written < RECORDS; written += GROUP) append(long, Math.min(GROUP, RECORDS - written));
  const plain = openSync(join(folder, "plain"), "a");
  const bare = (): void => {
    writeSync(plain, RECORD);
    fsyncSync(plain);
  };
  const [floor = 0, onShort = 0, onLong = 0] = medians([bare, () => append(short, 1), () => append(long, 1)]);
  closeSync(plain);
  console.log(`a bare write and sync: ${floor.toFixed(3)} ms`);
  console.log(`append to a new trail: ${onShort.toFixed(3)} ms`);
  console.log(
    `append after ${RECORDS} records: ${onLong.toFixed(3)} ms, ${(onLong / onShort).toFixed(2)} times as long`,
  );
  console.log(await verify(short));
  console.log(await verify(long));
} finally {
  rmSync(folder, { recursive: true, force: true });
}
