// What a sealed call adds over calling the server directly: bun scripts/bench/govern.ts [EXECUTABLE]
import {
  closeSync,
  fsyncSync,
  mkdirSync,
  mkdtempSync,
  openSync,
  readFileSync,
  rmSync,
  writeFileSync,
  writeSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { execa } from "execa";

// A caller may make 600 calls a minute, so each round has a new governor.
const [ROUNDS, WARM_UP, CALLS] = [7, 200, 390];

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
const cwd = mkdtempSync(join(tmpdir(), "jpack-bench-govern-"));
const options = { cwd, env: { JPACK_CONFIG: "" } };

function median(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1] ?? Number.NaN;
}

/** The median time of one call in milliseconds, over a new connection. */
async function timeCalls(program: string, args: readonly string[]): Promise<number> {
  const server = execa(program, args, { ...options, buffer: false, stderr: "inherit" });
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

/** The syncs alone for one call's two records, on the same disk. */
function timeSyncs(): number {
  const records = readFileSync(join(cwd, ".jpack/govern/log.jsonl"), "utf8").split("\n", 2);
  const file = openSync(join(cwd, ".jpack/govern/probe"), "a");
  const synced = (total: number, record: string): number => {
    writeSync(file, `${record}\n`);
    const start = performance.now();
    fsyncSync(file);
    return total + performance.now() - start;
  };
  const times = Array.from({ length: CALLS }, () => records.reduce(synced, 0));
  closeSync(file);
  return median(times);
}

try {
  const tool = { server: "bench", pack: "tool-calls", allow: ["run"], paths: ["path"] };
  const mcpServers = { bench: { command: process.execPath, args: ["server.cjs"] } };
  mkdirSync(join(cwd, "packs"));
  writeFileSync(
    join(cwd, "packs/tool-calls.pack.json"),
    readFileSync(join(import.meta.dirname, "../../packs/tool-calls.pack.json")),
  );
  writeFileSync(join(cwd, "server.cjs"), SERVER);
  writeFileSync(
    join(cwd, "jpack.govern.json"),
    JSON.stringify({ governVersion: "1", mcpServers, tools: { write_file: tool } }),
  );
  await execa(executable, ["govern", "pin"], options);

  const rounds: { direct: number; governed: number; sync: number }[] = [];
  for (let round = 0; round < ROUNDS; round++) {
    const direct = await timeCalls(process.execPath, ["server.cjs"]);
    rounds.push({ direct, governed: await timeCalls(executable, ["govern"]), sync: timeSyncs() });
  }
  const rows: [string, number[]][] = [
    ["the server, called directly", rounds.map(({ direct }) => direct)],
    ["a sealed call", rounds.map(({ governed }) => governed)],
    ["added: the log's two syncs", rounds.map(({ sync }) => sync)],
    ["added: everything else", rounds.map(({ direct, governed, sync }) => governed - direct - sync)],
  ];
  console.log(`Milliseconds a call: the median of ${ROUNDS} rounds of ${CALLS} calls, with their range`);
  for (const [label, values] of rows) {
    const [middle, least, most] = [median(values), Math.min(...values), Math.max(...values)].map((value) =>
      value.toFixed(3),
    );
    console.log(`${label.padEnd(30)}${middle}  (${least} to ${most})`);
  }
} finally {
  rmSync(cwd, { recursive: true, force: true });
}
