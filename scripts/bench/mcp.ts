// Sequential round trips to `jpack mcp`: bun scripts/bench/mcp.ts [EXECUTABLE [PACK MATRIX]]
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { execa } from "execa";

const [ROUNDS, CALLS] = [7, 2000];
const REPOSITORY = join(import.meta.dirname, "../..");

interface Row {
  readonly facts: unknown;
  readonly evidenceAvailability?: unknown;
  readonly expectedDisposition?: { readonly kind: string; readonly outcomeId?: string };
}

const [
  executable = "dist/jpack",
  packFile = join(REPOSITORY, "packs/refunds.pack.json"),
  matrixFile = join(REPOSITORY, "matrices/refunds.matrix.json"),
] = process.argv.slice(2);

const project = mkdtempSync(join(tmpdir(), "jpack-bench-mcp-"));
const packPath = join(project, "packs/bench.pack.json");
mkdirSync(dirname(packPath));
writeFileSync(packPath, readFileSync(packFile));
const config = { configVersion: "1", packs: { bench: { path: "packs/bench.pack.json" } } };
writeFileSync(join(project, "jpack.json"), JSON.stringify(config));
const matrix: { cases: Row[] } = JSON.parse(readFileSync(matrixFile, "utf8"));
const rows = matrix.cases.filter((row) => row.expectedDisposition);

const server = execa(resolve(executable), ["mcp"], {
  cwd: project,
  env: { JPACK_CONFIG: "" },
  buffer: false,
  stderr: "inherit",
});
let [id, unread] = [0, ""];
let receive = (_line: string): void => {};
server.stdout.setEncoding("utf8").on("data", (chunk: string) => {
  unread += chunk;
  if (!unread.endsWith("\n")) return;
  receive(unread);
  unread = "";
});

function ask(method: string, params: string): Promise<string> {
  return new Promise((answered) => {
    receive = answered;
    server.stdin.write(`{"jsonrpc":"2.0","id":${++id},"method":"${method}","params":${params}}\n`);
  });
}

const rehearsals = rows.map(({ facts, evidenceAvailability = {}, expectedDisposition }) => {
  const given = { facts: JSON.stringify(facts), evidence: JSON.stringify(evidenceAvailability) };
  const call = { name: "experimental_evaluate", arguments: { pack_id: "bench", ...given, rehearsal: true } };
  const { kind, outcomeId } = expectedDisposition ?? {};
  return {
    params: JSON.stringify(call),
    expected: JSON.stringify({ kind, outcomeId }).slice(1, -1),
  };
});

async function rehearse(turn: number): Promise<string> {
  const { params = "", expected = "" } = rehearsals[turn % rehearsals.length] ?? {};
  const reply = await ask("tools/call", params);
  if (!reply.includes(expected)) throw new Error(`expected ${expected}, got ${reply}`);
  return reply;
}

async function perSecond(call: (turn: number) => Promise<string>): Promise<number> {
  const start = performance.now();
  for (let turn = 0; turn < CALLS; turn++) await call(turn);
  return (1000 * CALLS) / (performance.now() - start);
}

/** The edit keeps the file's size, which is the hardest kind for a cache to see. */
async function proveEditIsLive(round: number): Promise<void> {
  const version = `1.0.${round + 1}`;
  writeFileSync(packPath, readFileSync(packPath, "utf8").replace(/("version":\s*")[^"]*/, `$1${version}`));
  if (!(await rehearse(0)).includes(`"packVersion":"${version}"`)) throw new Error("an edit was not live at once");
}

try {
  const clientInfo = { name: "bench", version: "1" };
  await ask("initialize", JSON.stringify({ protocolVersion: "2025-11-25", capabilities: {}, clientInfo }));
  let [pings, decisions] = [0, 0];
  for (let round = 0; round < ROUNDS; round++) {
    pings = Math.max(pings, await perSecond(() => ask("ping", "{}")));
    decisions = Math.max(decisions, await perSecond(rehearse));
    await proveEditIsLive(round);
  }
  console.log(`MCP over stdio, one call at a time, best of ${ROUNDS} rounds of ${CALLS}`);
  console.log(`ping                   ${pings.toFixed(0).padStart(6)} a second`);
  console.log(`experimental_evaluate  ${decisions.toFixed(0).padStart(6)} a second, as rehearsals by pack_id`);
  console.log(
    `A rehearsal takes as long as ${(pings / decisions).toFixed(1)} pings. Every edit was live at the next call.`,
  );
} finally {
  server.stdin.end();
  await server;
  rmSync(project, { recursive: true });
}
