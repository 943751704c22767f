// What a sealed call adds over calling the server directly, and what a hook call takes:
// bun scripts/bench/govern.ts [EXECUTABLE] [hook]
import {
  appendFileSync,
  closeSync,
  cpSync,
  fsyncSync,
  mkdirSync,
  mkdtempSync,
  openSync,
  readFileSync,
  rmSync,
  truncateSync,
  writeFileSync,
  writeSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { DatabaseSync } from "node:sqlite";
import { execa } from "execa";
import { type Runner, race } from "./race.ts";

// A caller may make 600 calls a minute, so each round has a new governor.
const ROUNDS = 7;
const WARM_UP = 200;
const CALLS = 390;
const MILLION = 1_000_000;
const HOUR_MS = 3_600_000;
const PAGE_BYTES = 4096;
const REPOSITORY = join(import.meta.dirname, "../..");
const LOG = ".jpack/govern/log.jsonl";

const SERVER = `
const properties = { path: { type: "string" }, content: { type: "string" } };
const results = {
  initialize: { protocolVersion: "2025-11-25", capabilities: { tools: {} }, serverInfo: { name: "bench", version: "1" } },
  "tools/list": { tools: [{ name: "write_file", inputSchema: { type: "object", properties } }] },
  "tools/call": { content: [{ type: "text", text: "written" }] },
};
require("node:readline").createInterface({ input: process.stdin }).on("line", (line) => {
  const { id, method } = JSON.parse(line);
  const answer = results[method] ? { result: results[method] } : { error: { code: -32601, message: "no such method" } };
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: "2.0", id, ...answer }));
});`;

const executable = resolve(process.argv[2] ?? "dist/jpack");
const scratch = mkdtempSync(join(tmpdir(), "jpack-bench-govern-"));
const env = { JPACK_CONFIG: "" };

function median(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1] ?? Number.NaN;
}

/** The median time of one call in milliseconds, over a new connection. */
async function timeCalls(cwd: string, program: string, args: readonly string[]): Promise<number> {
  const server = execa(program, args, { cwd, env, buffer: false, stderr: "inherit" });
  const lines = createInterface({ input: server.stdout })[Symbol.asyncIterator]();
  const ask = async (id: number, method: string, params: object): Promise<string> => {
    server.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", id, method, params })}\n`);
    return (await lines.next()).value ?? "";
  };
  await ask(0, "initialize", {
    protocolVersion: "2025-11-25",
    capabilities: {},
    clientInfo: { name: "bench", version: "1" },
  });
  const times: number[] = [];
  for (let id = 1; id <= WARM_UP + CALLS; id++) {
    const start = performance.now();
    const reply = await ask(id, "tools/call", {
      name: "write_file",
      arguments: { path: `notes/${id}.md`, content: "Hello" },
    });
    times.push(performance.now() - start);
    if (!reply.includes('"written"')) throw new Error(`the call did not run: ${reply}`);
  }
  server.stdin.end();
  await server;
  return median(times.slice(WARM_UP));
}

/** The syncs alone for one call, on the same disk: two records that are appended, and a page that is overwritten. */
function timeSyncs(records: readonly string[], counts: boolean): number {
  const log = openSync(join(scratch, "log-probe"), "a");
  const pages = openSync(join(scratch, "page-probe"), "w");
  function synced(file: number, text: string, position?: number): number {
    writeSync(file, text, position);
    const start = performance.now();
    fsyncSync(file);
    return performance.now() - start;
  }
  const times = Array.from({ length: CALLS }, () => {
    const counting = counts ? synced(pages, "x".repeat(PAGE_BYTES), 0) : 0;
    return records.reduce((total, record) => total + synced(log, `${record}\n`), counting);
  });
  closeSync(log);
  closeSync(pages);
  return median(times);
}

interface Variant {
  readonly name: string;
  readonly cwd: string;
  readonly counts: boolean;
  /** Those of one call. */
  readonly records: readonly string[];
}

async function variant(name: string, counts: boolean): Promise<Variant> {
  const cwd = mkdtempSync(join(scratch, "project-"));
  const config = {
    governVersion: "1",
    mcpServers: { bench: { command: process.execPath, args: ["server.cjs"] } },
    tools: { write_file: { server: "bench", pack: "tool-calls", allow: ["run"], paths: ["path"] } },
    ...(counts && { history: { writes: { tools: ["write_file"], window: "24h" } } }),
  };
  mkdirSync(join(cwd, "packs"));
  cpSync(join(REPOSITORY, "packs/tool-calls.pack.json"), join(cwd, "packs/tool-calls.pack.json"));
  writeFileSync(join(cwd, "server.cjs"), SERVER);
  writeFileSync(join(cwd, "jpack.govern.json"), JSON.stringify(config));
  await execa(executable, ["govern", "pin"], { cwd, env });
  await timeCalls(cwd, executable, ["govern"]);
  return { name, cwd, counts, records: readFileSync(join(cwd, LOG), "utf8").split("\n", 2) };
}

/** A million calls inside the counter's window. The log gets their size, as a hole before its last line. */
function addMillionCalls({ cwd, records }: Variant): void {
  const last = readFileSync(join(cwd, LOG), "utf8").trimEnd().split("\n").at(-1);
  truncateSync(join(cwd, LOG), MILLION * records.join("\n").length);
  appendFileSync(join(cwd, LOG), `\n${last}\n`);
  const history = new DatabaseSync(join(cwd, ".jpack/govern/history.db"));
  history.exec(`
    DELETE FROM totals_v1;
    WITH RECURSIVE calls(n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM calls WHERE n + 1 < ${MILLION})
    INSERT INTO totals_v1 SELECT 'writes', '{"subject":null}', ${Date.now() - HOUR_MS} + n, n, n + 1 FROM calls`);
  history.close();
}

function spread(values: readonly number[]): string {
  const [middle, least, most] = [median(values), Math.min(...values), Math.max(...values)].map((ms) => ms.toFixed(2));
  return `${middle} (${least} to ${most})`.padEnd(24);
}

async function sealedCalls(): Promise<void> {
  const aged = await variant("and a million earlier calls", true);
  addMillionCalls(aged);
  const variants = [await variant("a sealed call", false), await variant("with a counter", true), aged];
  const rounds: { of: Variant; syncs: number; rest: number }[] = [];
  for (let round = 0; round < ROUNDS; round++) {
    const direct = await timeCalls(aged.cwd, process.execPath, ["server.cjs"]);
    for (const of of variants) {
      const governed = await timeCalls(of.cwd, executable, ["govern"]);
      const syncs = timeSyncs(of.records, of.counts);
      rounds.push({ of, syncs, rest: governed - direct - syncs });
    }
  }
  console.log(`Milliseconds added to a call: the median of ${ROUNDS} rounds of ${CALLS} calls, with their range`);
  console.log(`${"".padEnd(30)}${"syncs".padEnd(24)}everything else`);
  for (const one of variants) {
    const own = rounds.filter(({ of }) => of === one);
    console.log(one.name.padEnd(30) + spread(own.map(({ syncs }) => syncs)) + spread(own.map(({ rest }) => rest)));
  }
}

async function hookCalls(): Promise<void> {
  const cwd = join(scratch, "example");
  for (const name of ["packs", "graphs", "matrices", "jpack.govern.json"])
    cpSync(join(REPOSITORY, name), join(cwd, name), { recursive: true });
  function hook(name: string, tool_name: string, tool_input: object): Runner {
    const stdin = join(mkdtempSync(join(scratch, "event-")), "event.json");
    const event = { hook_event_name: "PreToolUse", session_id: "bench", cwd, tool_name, tool_input };
    writeFileSync(stdin, JSON.stringify(event));
    return { name, argv: [executable, "govern", "hook"], cwd, stdin };
  }
  await race("A whole process, on the example project", 30, [
    { name: "test-packs", argv: [executable, "test-packs"], cwd },
    hook("govern hook, a line of shell", "Bash", { command: "git status && ls" }),
    hook("govern hook, a read that counts", "Read", { file_path: "confidential/plan.md" }),
  ]);
}

try {
  if (process.argv[3] !== "hook") await sealedCalls();
  await hookCalls();
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
