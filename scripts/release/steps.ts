// What every form of jpack must be seen to do on its platform. Each step has a copy of the example project to itself.
import { strict as assert } from "node:assert";
import { once } from "node:events";
import { appendFileSync, readdirSync, renameSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { inScratchFolder } from "./folders.ts";
import { assertHolds, Session, type Subject } from "./session.ts";

const TABLE = "packs/means-test-table.pack.md";
const TRAIL = "audit/evaluations.jsonl";
const RELOAD_PATIENCE_MS = 60_000;
const POLL_MS = 200;

export const HOUSEHOLD = {
  filed: "2026-03-01",
  assets: 3000,
  rent: 600,
  members: [{ born: "1990-05-04", income: [{ kind: "wages", monthly: 1000 }] }],
};
/** Net income is 600 less 300 of excess rent, so the benefit is 80 + 220 - 0.3 * 300. */
export const ELIGIBLE = { disposition: { kind: "outcome", outcomeId: "eligible" }, outputs: { benefit: "210" } };
const DECIDE = "evaluate --pack-id benefit --facts -";

interface TestReport {
  readonly summary: { readonly passed: number };
}

const refusal = (code: string): object => ({ diagnostics: [{ code }] });

function decide(session: Session, expected: object = ELIGIBLE, exit = 0): Promise<unknown> {
  return session.ask(DECIDE, expected, { input: HOUSEHOLD, exit });
}

function keepRecords(session: Session, audit: object = {}): void {
  const packs = { benefit: { path: TABLE } };
  session.write("jpack.json", { configVersion: "8", packs, audit: { dir: "audit", ...audit } });
}

/** The minimum benefit goes up to 250. */
function editTable(session: Session): void {
  session.write(TABLE, session.read(TABLE).replace("max(25,", "max(250,"));
}

/** Tests the packs on the command line and over MCP, and returns the rows passed. */
export async function testBothWays(session: Session): Promise<number> {
  const { summary } = await session.ask<TestReport>("test-packs", { status: "passed" });
  assert(summary.passed > 0, "test-packs passed no row");
  const answer = await session.connect("mcp", (client) =>
    client.callTool({ name: "experimental_test_packs", arguments: {} }),
  );
  assertHolds(answer, { structuredContent: { summary } });
  return summary.passed;
}

async function tests(session: Session): Promise<void> {
  const { summary } = await session.ask<TestReport>("test-packs", { status: "passed" });
  await session.ask("test-graphs", { status: "passed" });
  await session.ask("analyze --id refunds", { packs: [{ exact: true }] });
  for (const id of ["means-test", "means-test-table"])
    await session.ask(`evaluate --pack-id ${id} --facts -`, ELIGIBLE, { input: HOUSEHOLD });

  await session.run(`convert ${TABLE} --write packs/means-test-table.pack.xlsx`);
  renameSync(session.path(TABLE), session.path("table.md"));
  await session.ask("test-packs", { summary });

  // As an editor on Windows saves it, with a mistake that the rows must notice.
  session.write("packs/edited.pack.md", session.read("table.md").replace("220 *", "221 *").replaceAll("\n", "\r\n"));
  session.write("matrices/edited.matrix.csv", session.read("matrices/means-test-table.matrix.csv"));
  await session.ask("test-packs --id edited", { summary: { mismatched: 2 } }, { exit: 1 });
}

async function lock(session: Session): Promise<void> {
  keepRecords(session);
  await session.run("packs lock");
  await session.run("packs verify");
  await decide(session, { ...ELIGIBLE, reviewed: true });
  editTable(session);
  await decide(session, refusal("JPS-LOCK-VERIFY"), 1);
  await session.run("packs lock");
  await decide(session, { outputs: { benefit: "250" } });
  await session.ask("audit replay", { status: "mismatch" }, { exit: 1 });
}

/** A path of this machine, as the subject sees it. Wine shows the whole file system as the drive Z. */
function nativePath({ subject }: Session, path: string): string {
  return subject.isWindows && process.platform !== "win32" ? `Z:${path.replaceAll("/", "\\")}` : path;
}

async function signing(session: Session): Promise<void> {
  const seed = nativePath(session, session.path("../trial.seed"));
  session.write("trial.pub", `${await session.run(["audit", "key", "generate", seed])}\n`);
  keepRecords(session, { signingKey: seed, requireSigning: true });
  if (session.subject.isWindows) {
    await decide(session, refusal("JPS-AUDIT-SIGNING-REQUIRED"), 1);
    keepRecords(session, { signingKey: seed });
    await decide(session, { ...ELIGIBLE, ...refusal("JPS-AUDIT-UNSIGNED"), record: { sequence: 1 } });
    await session.ask("audit verify --public-key trial.pub", { coverage: { signed: { status: "none" } } });
    return;
  }
  await decide(session);
  await decide(session);
  const verify = "audit verify --public-key trial.pub --require-signed-through 2";
  await session.ask(verify, { status: "valid", coverage: { signedRecords: 2 } });
  // No link covers the last line, so only its signature can show this edit.
  session.write(TRAIL, session.read(TRAIL).replace(/"210"(.*\n)$/, '"999"$1'));
  await session.ask(verify, { status: "invalid" }, { exit: 1 });
}

async function repair(session: Session): Promise<void> {
  keepRecords(session);
  await Promise.all([decide(session), decide(session), decide(session)]);
  session.write("checkpoints.jsonl", `${await session.run("audit checkpoint")}\n`);
  appendFileSync(session.path(TRAIL), '{"recordVersion":"1","tra');
  await decide(session, refusal("JPS-AUDIT-WRITE"), 4);
  await session.run("audit repair");
  await session.ask(`${DECIDE} --ref after`, { record: { sequence: 6 } }, { input: HOUSEHOLD });
  await session.ask("audit verify --expect checkpoints.jsonl", { status: "segmented", coverage: { damaged: 1 } });
  await session.ask("audit show --ref after", { decisions: [{ line: 6, ...ELIGIBLE }] });
}

async function mcp(session: Session): Promise<void> {
  await testBothWays(session);
  keepRecords(session);
  const call = { name: "experimental_evaluate", arguments: { pack_id: "benefit", facts: JSON.stringify(HOUSEHOLD) } };
  const answer = await session.connect("mcp", (client) => client.callTool(call));
  assertHolds(answer, { structuredContent: { ...ELIGIBLE, record: { sequence: 1 } } });
}

async function serve(session: Session): Promise<void> {
  keepRecords(session);
  const server = session.start(["serve", "--port", "0"]);
  try {
    const ended = server.then(({ stderr }) => [stderr]);
    const [firstWords] = await Promise.race([once(server.stdout, "data"), ended]);
    const origin = /^listening on (\S+)/.exec(String(firstWords))?.[1];
    assert(origin, `serve did not start: ${firstWords}`);

    const post = async (): Promise<{ outputs?: { benefit: string } }> => {
      const headers = { "content-type": "application/json" };
      const body = JSON.stringify({ facts: HOUSEHOLD });
      const response = await fetch(`${origin}/v1/packs/benefit/decide`, { method: "POST", headers, body });
      return JSON.parse(await response.text());
    };
    for (const answer of await Promise.all(Array.from({ length: 20 }, post))) assertHolds(answer, ELIGIBLE);
    // Another process can write and read the trail while the server has it.
    await decide(session, { record: { sequence: 21 } });
    assertHolds(await post(), { record: { sequence: 22 } });

    editTable(session);
    const giveUp = performance.now() + RELOAD_PATIENCE_MS;
    while ((await post()).outputs?.benefit !== "250") {
      assert(performance.now() < giveUp, "serve did not take up an edit");
      await sleep(POLL_MS);
    }
  } finally {
    server.kill("SIGTERM");
    await server;
  }
  // Windows has no signal with which to ask for an orderly end.
  if (!session.subject.isWindows) assert.equal((await server).exitCode, 0, "serve did not end cleanly");
  await session.ask("audit verify", { status: "valid" });
}

const JUDGED = { pack: "tool-calls", allow: ["run"] };
const governed = (verdict: string, code: string): object => ({ _meta: { "jpack/govern": { verdict, code } } });

/** jpack is the one program that every platform is sure to have, so it also plays the server and the commands. */
async function governor(session: Session): Promise<void> {
  const { argv, isWindows } = session.subject;
  // A Windows program starts another without Wine's help.
  const [command, ...args] = isWindows ? [nativePath(session, argv.at(-1) ?? "")] : argv;
  const validate = { ...JUDGED, argv: [command, ...args, "validate"], params: [{ name: "path", type: "path" }] };
  session.write("notes/a pack.json", session.read("packs/refunds.pack.json"));
  session.write("draft.json", session.read("packs/refunds.pack.json"));
  session.write("jpack.govern.json", {
    governVersion: "1",
    mcpServers: { inner: { command, args: [...args, "mcp"] } },
    tools: {
      list: { server: "inner", name: "list_packs", tier: "readonly" },
      git_add: validate,
      git_commit: { ...JUDGED, argv: [command, ...args, "version"] },
    },
  });
  await session.ask("govern pin", { tools: [{ change: "added" }] });
  await session.connect("govern", async (client) => {
    const call = (name: string, given = {}) => client.callTool({ name, arguments: given });
    const ran = { structuredContent: { exitCode: 0 } };
    assert.match(JSON.stringify(await call("list")), /means-test-table/);
    assertHolds(await call("git_add", { path: "notes/a pack.json" }), ran);
    assertHolds(await call("git_add", { path: "draft.json" }), governed("VOID", "JPS-GOVERN-DENIED"));
    assertHolds(await call("git_add", { path: "jpack.govern.json" }), governed("VOID", "JPS-GOVERN-PATH"));

    const held = governed("HOLD", "JPS-GOVERN-HELD");
    assertHolds(await call("git_commit"), held);
    const { holds } = await session.ask<{ holds: { id: string }[] }>("govern holds", { holds: [{ state: "pending" }] });
    await session.run(`govern approve ${holds[0]?.id} --yes`);
    assertHolds(await call("git_commit"), ran);
    assertHolds(await call("git_commit"), held);
  });
  await session.ask("audit verify --trail .jpack/govern/log.jsonl", { status: "valid" });
  await session.run("govern replay");
}

async function hook(session: Session): Promise<void> {
  session.write("notes/old.md", "");
  const hooks = { write_file: { ...JUDGED, paths: ["path"] }, git_commit: JUDGED };
  session.write("jpack.govern.json", { governVersion: "1", hooks });
  const permission = async (tool: string, path?: string): Promise<string> => {
    const given = path ? { path: nativePath(session, session.path(path)) } : {};
    const cwd = nativePath(session, session.folder);
    const input = { hook_event_name: "PreToolUse", tool_name: tool, tool_input: given, cwd };
    const answer = await session.run("govern hook", { input });
    return answer === "" ? "none" : JSON.parse(answer).hookSpecificOutput.permissionDecision;
  };
  assert.equal(await permission("write_file", "notes/new.md"), "none");
  assert.equal(await permission("write_file", "README.md"), "deny");
  assert.equal(await permission("write_file", "../notes/new.md"), "deny");
  assert.equal(await permission("git_commit"), "ask");
  // A hook that fails must block the call, which only this status does.
  await session.run("govern hook", { input: {}, exit: 2 });
}

/** Windows looks for a program in the working folder first, so a cloned project could bring its own `git`. */
async function impostors(given: Session): Promise<void> {
  // Wine's cmd.exe, unlike the real one, cannot start a file whose path has an escaped space.
  const session = new Session(given.subject, given.path("../cloned"));
  for (const name of ["git", "mytool"]) session.write(`${name}.cmd`, `@echo impostor> ${name}.ran\r\n`);
  session.write("../installed/mytool.cmd", "@echo genuine\r\n");
  const PATH = `.;${nativePath(session, session.path("../installed"))}`;
  session.write("jpack.govern.json", {
    governVersion: "1",
    tools: {
      absent: { tier: "readonly", argv: ["mytool"] },
      installed: { tier: "readonly", argv: ["mytool"], env: { PATH } },
      own: { tier: "readonly", argv: ["./mytool.cmd"] },
    },
  });
  const traces = (): string[] => readdirSync(session.folder).filter((name) => name.endsWith(".ran"));

  // The folder is no repository, so this is refused whether or not git is installed.
  const { stderr } = await session.start(["compare", "--since", "HEAD"]);
  assert.deepEqual(traces(), [], "a file of the project stood in for git");
  assert.match(stderr, /git/);
  await session.connect("govern", async (client) => {
    assertHolds(await client.callTool({ name: "absent" }), governed("SEAL", "JPS-GOVERN-START"));
    assertHolds(await client.callTool({ name: "installed" }), { structuredContent: { stdout: "genuine\r\n" } });
    assert.deepEqual(traces(), [], "a file of the project stood in for a tool");
    assertHolds(await client.callTool({ name: "own" }), { structuredContent: { exitCode: 0 } });
    assert.deepEqual(traces(), ["mytool.ran"], "the project's own file did not run when it was named");
  });
}

const STEPS = { tests, lock, signing, repair, mcp, serve, governor, hook };
const WINDOWS_STEPS = { ...STEPS, impostors };

/** Takes every step, or those named, and prints how each went. Returns the names of those that failed. */
export async function takeSteps(subject: Subject, only: readonly string[] = []): Promise<string[]> {
  const steps = Object.entries(subject.isWindows ? WINDOWS_STEPS : STEPS);
  const unknown = only.find((name) => !steps.some(([known]) => known === name));
  if (unknown !== undefined) throw new Error(`there is no step ${unknown} for this executable`);
  const failed: string[] = [];
  for (const [name, step] of steps) {
    if (only.length > 0 && !only.includes(name)) continue;
    try {
      // Users' folders have spaces and accents in their names.
      await inScratchFolder((scratch) => step(new Session(subject, join(scratch, "café policies"))));
      console.log(`ok      ${name}`);
    } catch (error) {
      failed.push(name);
      console.log(`FAILED  ${name}: ${error instanceof Error ? error.message : String(error)}`);
    }
  }
  return failed;
}
