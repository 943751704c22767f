// bun scripts/bench/audit.ts [RECORDS]: what recording and signing cost, and what reading a long trail takes.
// It needs dist/jpack, and about 0.8 GB of temporary space for the default million records.
import {
  closeSync,
  fsyncSync,
  mkdirSync,
  mkdtempSync,
  openSync,
  readFileSync,
  realpathSync,
  rmSync,
  statSync,
  writeFileSync,
  writeSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { append, type WritableTrail, writable } from "../../cli/audit/append.ts";
import { Appender } from "../../cli/audit/appender.ts";
import { readSigningKey } from "../../cli/audit/keys.ts";
import type { Signing } from "../../cli/audit/sidecar.ts";
import { permitFor } from "../../cli/host/permit.ts";

const RECORDS = Number(process.argv[2] ?? 1_000_000);
const APPEND_SAMPLES = 500;
const PROCESS_SAMPLES = 40;
const MCP_CALLS = 1000;
const SHARED_RECORDS = 50_000;
const GROUP = 256;
const ROOT = join(import.meta.dir, "../..");
const EXECUTABLE = join(ROOT, "dist/jpack");
const FACTS = { order: { amount: "120.50", ageDays: "12" } };

const folder = realpathSync(mkdtempSync(join(tmpdir(), "jpack-bench-")));
const seed = join(folder, "seed");

function run(cwd: string, args: readonly string[], stdin = ""): { stdout: string; seconds: number; megabytes: number } {
  const { success, stdout, stderr, resourceUsage } = Bun.spawnSync([EXECUTABLE, ...args], {
    cwd,
    stdin: Buffer.from(stdin),
  });
  if (!success) throw new Error(`jpack ${args.join(" ")} failed: ${stdout}${stderr}`);
  // A child's peak memory starts at its parent's, so the figure is an upper bound.
  return {
    stdout: stdout.toString(),
    seconds: Number(resourceUsage.cpuTime.total) / 1e6,
    megabytes: resourceUsage.maxRSS / 1e6,
  };
}

function project(name: string, signing: object = {}): string {
  const root = join(folder, name);
  mkdirSync(root);
  const config = {
    configVersion: "8",
    packs: { refunds: { path: "refunds.json" } },
    audit: { dir: "audit", ...signing },
  };
  writeFileSync(join(root, "jpack.json"), JSON.stringify(config));
  writeFileSync(join(root, "refunds.json"), readFileSync(join(ROOT, "packs/refunds.pack.json")));
  return root;
}

function decide(root: string): void {
  run(root, ["evaluate", "--pack-id", "refunds", "--facts", "-", "--ref", "first"], JSON.stringify(FACTS));
}

function decideOverMcp(root: string): void {
  const params = { name: "experimental_evaluate", arguments: { pack_id: "refunds", facts: FACTS } };
  const calls = Array.from({ length: MCP_CALLS }, (_, id) =>
    JSON.stringify({ jsonrpc: "2.0", id, method: "tools/call", params }),
  );
  const { stdout } = run(root, ["mcp"], `${calls.join("\n")}\n`);
  if (stdout.split('"record":{').length <= MCP_CALLS) throw new Error("not every call was recorded");
}

/** Median milliseconds of each action. They take turns, so that a slow moment falls on all alike. */
function medians(samples: number, actions: readonly (() => void)[]): number[] {
  const times = actions.map((): number[] => []);
  for (let sample = 0; sample < samples; sample++) {
    for (const [index, action] of actions.entries()) {
      const start = performance.now();
      action();
      times[index]?.push(performance.now() - start);
    }
  }
  return times.map((all) => all.sort((a, b) => a - b)[samples >> 1] ?? 0);
}

function compare(what: string, other: string, [first = 0, second = 0]: readonly number[]): void {
  console.log(
    `${what}: ${first.toFixed(2)} ms; ${other}: ${second.toFixed(2)} ms, ${(second / first).toFixed(2)} times as long`,
  );
}

function trailNamed(name: string): WritableTrail {
  mkdirSync(join(folder, name));
  return writable({ path: join(folder, name, "evaluations.jsonl"), name }, permitFor(["audit"]), "audit");
}

function store(trail: WritableTrail, records: readonly string[]): void {
  const stored = append(trail, records);
  if (!stored.ok) throw new Error(stored.refusal.message);
}

/** Records a second, for callers that each wait for their record before they send the next. */
async function sharedRate(record: string, callers: number, signing?: Signing): Promise<string> {
  const trail = trailNamed(`shared-${callers}-${signing ? "signed" : "plain"}`);
  const appender = new Appender((use) => use(trail), { signing, repairer: {} });
  let left = SHARED_RECORDS;
  async function call(): Promise<void> {
    while (left-- > 0) {
      const stored = await appender.append([record]);
      if (!stored.ok || stored.value.warnings.length > 0) throw new Error("a record was not stored as it should be");
    }
  }
  const start = performance.now();
  await Promise.all(Array.from({ length: callers }, call));
  return ((SHARED_RECORDS * 1000) / (performance.now() - start)).toFixed(0);
}

try {
  run(folder, ["audit", "key", "generate", seed]);
  const plain = project("plain");
  const signed = project("signed", { signingKey: seed, requireSigning: true });
  compare("a recorded decision", "signed", medians(PROCESS_SAMPLES, [() => decide(plain), () => decide(signed)]));
  const [firstLine = ""] = readFileSync(join(plain, "audit/evaluations.jsonl"), "utf8").split("\n");
  const overMcp = medians(3, [() => decideOverMcp(plain), () => decideOverMcp(signed)]);
  compare(
    "the same over MCP",
    "signed",
    overMcp.map((time) => time / MCP_CALLS),
  );

  const record = `{${firstLine.slice(firstLine.indexOf('"run"'))}`;
  const signing = { key: readSigningKey(seed), required: true };
  for (const callers of [32, 256]) {
    const rates = [await sharedRate(record, callers), await sharedRate(record, callers, signing)];
    console.log(`${callers} callers that share their appends: ${rates[0]} records a second; signed: ${rates[1]}`);
  }

  const short = trailNamed("short");
  const long = trailNamed("long");
  for (let written = 0; written < RECORDS; written += GROUP) {
    const length = Math.min(GROUP, RECORDS - written);
    store(
      long,
      Array.from({ length }, (_, index) => record.replace('"ref":"first"', `"ref":"case-${written + index}"`)),
    );
  }
  const bare = openSync(join(folder, "bare"), "a");
  const writeAndSync = (): void => {
    writeSync(bare, record);
    fsyncSync(bare);
  };
  const [floor = 0, ...appends] = medians(APPEND_SAMPLES, [
    writeAndSync,
    () => store(short, [record]),
    () => store(long, [record]),
  ]);
  closeSync(bare);
  console.log(`a bare write and sync: ${floor.toFixed(2)} ms`);
  compare("an append to a new trail", `after ${RECORDS} records`, appends);

  console.log(`a trail of ${RECORDS} records, ${(statSync(long.path).size / 1e6).toFixed(0)} MB:`);
  for (const command of [["verify"], ["show", "--ref", `case-${RECORDS - 1}`], ["show", "--line", String(RECORDS)]]) {
    const { seconds, megabytes } = run(plain, ["audit", ...command, "--trail", long.path]);
    console.log(
      `  audit ${command.join(" ")}: ${seconds.toFixed(2)} s of CPU, at most ${megabytes.toFixed(0)} MB of memory`,
    );
  }
} finally {
  rmSync(folder, { recursive: true, force: true });
}
