// Requests a second to `jpack serve`, by wrk on loopback: bun scripts/bench/serve.ts EXECUTABLE [OPA]
import assert from "node:assert";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { execa, type ResultPromise } from "execa";
import { columns } from "../../cli/report/layout.ts";
import { writeRego } from "./rego.ts";
import { writeProject } from "./workload.ts";

const ROUNDS = 3;
const SECONDS = 2;
const OPA_ADDRESS = "127.0.0.1:18181";

interface Row {
  readonly facts: unknown;
  readonly evidenceAvailability: unknown;
  readonly expectedDisposition: { readonly outcomeId?: string };
}

interface Server {
  readonly name: string;
  readonly url: string;
  readonly bodyOf: (row: Row) => string;
  readonly child: ResultPromise;
  best?: Load;
}

interface Load {
  readonly requests: number;
  readonly perSecond: number;
  readonly median: string;
  readonly p99: string;
}

const [executable = "dist/jpack", opa] = process.argv.slice(2);
const project = mkdtempSync(join(tmpdir(), "jpack-bench-serve-"));
writeProject(project, 1, 500);
const rows: Row[] = JSON.parse(readFileSync(join(project, "matrices/depot-0.matrix.json"), "utf8")).cases;
const servers: Server[] = [];

async function start(name: string, [program = "", ...args]: readonly string[]): Promise<Server> {
  const child = execa(program, args, { cwd: project, reject: false, stderr: "inherit" });
  const line = await new Promise((resolve) => child.stdout.once("data", resolve));
  const url = `${/http:\S+/.exec(String(line))?.[0]}/v1/packs/depot-0/decide`;
  const bodyOf = (row: Row): string => JSON.stringify({ facts: row.facts, evidence: row.evidenceAvailability });
  const server = { name, url, bodyOf, child: child as ResultPromise };
  servers.push(server);
  return server;
}

async function startOpa(program: string): Promise<Server> {
  writeRego(project, join(project, "rego"));
  const args = [
    "run",
    "--server",
    "--addr",
    OPA_ADDRESS,
    "--skip-version-check",
    "--log-level",
    "error",
    "rego/pack0.rego",
  ];
  const child = execa(program, args, { cwd: project, reject: false });
  const bodyOf = (row: Row): string => JSON.stringify({ input: row.facts });
  const server = {
    name: "opa run --server",
    url: `http://${OPA_ADDRESS}/v1/data/pack0/decision`,
    bodyOf,
    child: child as ResultPromise,
  };
  servers.push(server);
  await sleep(2000);
  return server;
}

async function checkAnswers({ name, url, bodyOf }: Server): Promise<void> {
  for (const row of rows) {
    const response = await fetch(url, {
      method: "POST",
      body: bodyOf(row),
      headers: { "content-type": "application/json" },
    });
    const { disposition, result } = (await response.json()) as Record<string, Record<string, string> | undefined>;
    assert.equal(disposition?.outcomeId ?? result?.outcome, row.expectedDisposition.outcomeId, `${name} disagrees`);
  }
}

async function load({ url, bodyOf }: Server): Promise<Load> {
  const script = join(project, "load.lua");
  const lua = `local bodies = { ${rows.map((row) => `[==[${bodyOf(row)}]==]`).join(",")} }
local requests, turn = {}, 0
function init()
  for index, body in ipairs(bodies) do
    requests[index] = wrk.format("POST", nil, { ["Content-Type"] = "application/json" }, body)
  end
end
function request()
  turn = turn % #requests + 1
  return requests[turn]
end`;
  writeFileSync(script, lua);
  const { stdout } = await execa("wrk", ["-t1", "-c32", `-d${SECONDS}s`, "--latency", "-s", script, url]);
  assert(!/Non-2xx|Socket errors/.test(stdout), stdout);
  const read = (pattern: RegExp): string => pattern.exec(stdout)?.[1] ?? "";
  return {
    requests: Number(read(/(\d+) requests in/)),
    perSecond: Number(read(/Requests\/sec:\s+(\S+)/)),
    median: read(/ 50%\s+(\S+)/),
    p99: read(/ 99%\s+(\S+)/),
  };
}

async function residentMiB({ url }: Server): Promise<string> {
  const metrics = await (await fetch(new URL("/metrics", url))).text();
  return (Number(/^process_resident_memory_bytes (\d+)/m.exec(metrics)?.[1]) / 2 ** 20).toFixed(0);
}

try {
  const bare = [process.execPath, join(import.meta.dir, "bare-server.ts")];
  const serve = [resolve(executable), "serve", "--port", "0"];
  const yardstick = await start("bare node:http server", bare);
  await start("bare Bun.serve server", [...bare, "native"]);
  const plain = await start("jpack serve", serve);
  const recorded = await start("jpack serve, with the trail", [...serve, "--audit-dir", "trail"]);
  for (const server of [plain, recorded, ...(opa ? [await startOpa(resolve(opa))] : [])]) await checkAnswers(server);
  for (let round = 0; round < ROUNDS; round++) {
    for (const server of servers) {
      const result = await load(server);
      if (result.perSecond > (server.best?.perSecond ?? 0)) server.best = result;
    }
  }
  console.log(`32 keep-alive connections, a 24-rule pack, best of ${ROUNDS} rounds of ${SECONDS} s`);
  const table = servers.map(({ name, best }) => [
    name,
    `${best?.perSecond.toFixed(0)} a second`,
    `${((best?.perSecond ?? 0) / (yardstick.best?.perSecond ?? 1)).toFixed(2)} of the first`,
    `median ${best?.median}`,
    `99% ${best?.p99}`,
  ]);
  console.log(columns(table).join("\n"));
  const sizes = [await residentMiB(plain)];
  for (let sent = 0, quarter = 1; quarter <= 4; quarter++) {
    while (sent < quarter * 250_000) sent += (await load(plain)).requests;
    sizes.push(await residentMiB(plain));
  }
  console.log(`Resident MiB at each quarter of a further million requests: ${sizes.join(", ")}`);
} finally {
  for (const { child } of servers) child.kill();
  await Promise.all(servers.map(({ child }) => child));
  rmSync(project, { recursive: true });
}
