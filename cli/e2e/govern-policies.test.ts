import { expect, setDefaultTimeout, test } from "bun:test";
import { appendFileSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { userInfo } from "node:os";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { execa } from "execa";
import { folderWith, jpack, REPOSITORY } from "../argv/testing/run.ts";
import { ASK_OVER_100, capped, eventText, PAID, tried } from "../govern/testing/history.ts";
import { callText, HTTP, INITIALIZE, JPACK, KEYS, started, tokenWith } from "../govern/testing/process.ts";
import {
  callsReceived,
  holdIdOf,
  JUDGED,
  linesIn,
  logOf,
  projectWith,
  rawProject,
  summary,
  until,
} from "../govern/testing/project.ts";

setDefaultTimeout(60_000);

const PACK = "packs/payments.pack.json";
const LOCKED = { "jpack.json": { configVersion: "1", packs: { payments: { path: PACK } } } };

const bank = (pack, config = {}, files = {}) =>
  rawProject(undefined, { history: { paid: PAID }, ...config }, projectWith({}, { [PACK]: pack, ...files }));

const pay = async (governor, amount) => summary(await governor.call("pay", `{"amount":${amount}}`));
const paid = async (root) => (await tried(root, "pay", { amount: 0 })).facts.history.paid;
const holds = async (root) => (await jpack(root, "govern holds --format json")).json.holds;

async function opened(root) {
  const governor = started(root);
  await governor.open();
  await governor.call("govern_status");
  return governor;
}

async function expectSameOnReplay(root, same) {
  const { exit, json } = await jpack(root, "govern replay --format json");
  expect([exit, json.summary.same, json.differences]).toEqual([0, same, []]);
  expect((await jpack(root, "audit verify --trail .jpack/govern/log.jsonl")).exit).toBe(0);
}

test("of 24 calls that race for the last of a cap across two governors, one runs", async () => {
  const root = bank(capped("500"));
  await using one = await opened(root);
  await using two = await opened(root);
  expect(await pay(one, "499.9")).toBe("ran");
  const verdicts = await Promise.all(Array.from({ length: 24 }, (_, index) => pay(index % 2 ? one : two, "0.1")));
  expect(verdicts.sort()).toEqual([...Array(23).fill("VOID DENIED"), "ran"]);
  expect([callsReceived(root).length, await paid(root)]).toEqual([2, "500"]);
  await expectSameOnReplay(root, 25);
});

test("hooks that race to make the counters cannot pass the cap either", async () => {
  const root = bank(capped("300"), { hooks: { Pay: JUDGED }, history: { paid: { ...PAID, tools: ["pay", "Pay"] } } });
  const input = eventText(root, "Pay", { amount: 100 });
  const ran = await Promise.all(
    Array.from({ length: 12 }, () => execa(JPACK, ["govern", "hook"], { cwd: root, input })),
  );
  expect(ran.filter(({ stdout }) => stdout === "")).toHaveLength(3);
  await expectSameOnReplay(root, 12);
});

test("a governor that is killed between counting and sending leaves the call counted, and no lock", async () => {
  const root = bank(capped("500"));
  await using first = await opened(root);
  await pay(first, 100);
  // The log is written after the counters and before the call is sent, so its lock stops the governor there.
  const lock = new DatabaseSync(join(root, ".jpack/govern/log.jsonl.lock"));
  lock.exec("PRAGMA journal_mode=MEMORY; BEGIN EXCLUSIVE");
  first.call("pay", '{"amount":300}');
  await until(async () => (await paid(root)) === "400");
  first.child.kill("SIGKILL");
  await first.exited;
  lock.close();
  expect(callsReceived(root)).toHaveLength(1);

  await using second = await opened(root);
  expect([await pay(second, 101), await pay(second, 100)]).toEqual(["VOID DENIED", "ran"]);
  await expectSameOnReplay(root, 3);
});

test("reconnecting starts a new session", async () => {
  const root = bank(capped("500"), { history: { paid: { ...PAID, window: "session" } } });
  for (let connections = 0; connections < 2; connections++) {
    await using governor = await opened(root);
    expect([await pay(governor, 500), await pay(governor, 1)]).toEqual(["ran", "VOID DENIED"]);
  }
});

test("an edit goes live during a call, once it is valid and locked", async () => {
  const slow = { argv: ["sh", "-c", "touch begun; until [ -e go ]; do sleep 0.05; done"], ...JUDGED };
  const root = bank(capped("500"), { reload: true, tools: { slow } }, LOCKED);
  expect((await jpack(root, "govern check")).stderr).toContain("`reload`, and has no lock");
  await jpack(root, "packs lock");
  await using governor = await opened(root);
  const running = governor.call("slow");
  await until(() => existsSync(join(root, "begun")));

  writeFileSync(join(root, PACK), JSON.stringify(capped("0")));
  expect(await pay(governor, 100)).toBe("ran");
  appendFileSync(join(root, PACK), "broken");
  await jpack(root, "packs lock");
  expect(await pay(governor, 100)).toBe("ran");
  writeFileSync(join(root, PACK), JSON.stringify(capped("250")));
  // The lock does not cover this file, so its edit must not come in with the pack's.
  const config = readFileSync(join(root, "jpack.govern.json"), "utf8");
  writeFileSync(join(root, "jpack.govern.json"), config.replaceAll('["yes"]', '["yes","no"]'));
  await jpack(root, "packs lock");
  expect([await pay(governor, 51), await pay(governor, 50)]).toEqual(["VOID DENIED", "ran"]);

  writeFileSync(join(root, "go"), "");
  expect((await running).result.structuredContent.exitCode).toBe(0);
  writeFileSync(join(root, "jpack.govern.json"), config);
  await expectSameOnReplay(root, 5);
});

test("a waiting call tells `onHold`, and runs when the printed command is run from another folder", async () => {
  const root = bank(capped("500", ASK_OVER_100), { holdWaitMs: 50_000, onHold: ["sh", "-c", "cat >> notices"] });
  await using governor = await opened(root);
  const waiting = pay(governor, 200);
  await until(() => linesIn(root, "notices").length === 1);
  const notice = JSON.parse(linesIn(root, "notices")[0]);
  expect(notice).toMatchObject({
    tool: "pay",
    arguments: { amount: 200 },
    reason: expect.stringContaining("Over 100"),
  });
  const command = `${notice.approve.replace("jpack", `'${JPACK}'`)} --yes --reason 'Invoice 7'`;
  expect((await execa("sh", ["-c", command], { cwd: folderWith() })).stdout).toContain("Over 100 needs a person.");
  expect([await waiting, await paid(root), linesIn(root, "notices").length]).toEqual(["ran", "200", 1]);
  const approval = { holdId: notice.id, by: userInfo().username, yes: true, reason: "Invoice 7" };
  expect(logOf(root).find(({ kind }) => kind === "approval")).toMatchObject(approval);
});

test("waiting calls hold nobody up, and are judged afresh", async () => {
  const root = bank(capped("500", ASK_OVER_100), { holdWaitMs: 50_000, onHold: "no-such-program" });
  await using governor = await opened(root);
  const tooLate = pay(governor, 450);
  const unwanted = Array.from({ length: 9 }, () => governor.call("pay", '{"amount":101}'));
  await until(async () => (await holds(root)).length === 2);
  expect(await pay(governor, 100)).toBe("ran");
  const idOf = async (amount) => (await holds(root)).find((hold) => hold.arguments.amount === amount).id;
  await jpack(root, `govern approve ${await idOf(450)} --yes`);
  expect(await tooLate).toBe("VOID DENIED");
  await jpack(root, ["govern", "reject", await idOf(101), "--reason", "Wrong account"]);
  for (const reply of await Promise.all(unwanted))
    expect([summary(reply), reply.result.content[0].text]).toEqual([
      "VOID REJECTED",
      expect.stringContaining("Wrong account"),
    ]);
  expect(callsReceived(root)).toHaveLength(1);

  governor.call("pay", '{"amount":102}');
  await until(async () => (await holds(root)).length === 3);
  governor.child.stdin.end();
  expect(await governor.exited).toBe(0);
});

test("when the wait is over, the call is held as usual", async () => {
  const root = bank(capped("500", ASK_OVER_100), { holdWaitMs: 150 });
  await using governor = await opened(root);
  const reply = await governor.call("pay", '{"amount":200}');
  expect([summary(reply), holdIdOf(reply)]).toEqual(["HOLD HELD", (await holds(root))[0].id]);
});

test("a refusal shows the one disposition that its reason is about", async () => {
  await using governor = await opened(bank(capped("500", ASK_OVER_100)));
  const { result } = await governor.call("pay", '{"amount":900}');
  expect(result.content[0].text).toBe(
    "VOID (JPS-GOVERN-DENIED): the outcome `no` is not allowed: At most 500 a day.\nDisposition: no\nThe call did not run.",
  );
  expect(result._meta["jpack/govern"].disposition.outcomeId).toBe("no");
});

test("`pin` can rehearse, and can pin some tools and leave the rest", async () => {
  const root = bank(capped("500"));
  const path = join(root, "jpack.govern.pins.json");
  const stale = readFileSync(path, "utf8").replaceAll('"inputSchema"', '"title":"old","inputSchema"');
  writeFileSync(path, stale);
  const pin = async (args) =>
    JSON.parse(
      (await execa(JPACK, `govern pin ${args} --format json`.split(" "), { cwd: root, reject: false })).stdout,
    );
  const changed = ({ tools }) => tools.filter(({ change }) => change === "changed").map(({ name }) => name);
  expect(changed(await pin("--dry-run"))).toContain("pay");
  expect((await pin("pya")).diagnostics[0].code).toBe("JPS-GOVERN-UNKNOWN-TOOL");
  expect(readFileSync(path, "utf8")).toBe(stale);
  expect(changed(await pin("pay say"))).toEqual(["pay", "say"]);
  expect(changed(await pin("--dry-run"))).toEqual(["hang", "die", "announce", "secret"]);
});

test("the example's one table governs MCP tools and the hook alike, below a root of their own", async () => {
  const ours = (path) => readFileSync(join(REPOSITORY, path), "utf8");
  const top = folderWith({
    "policy/jpack.govern.json": { ...JSON.parse(ours("jpack.govern.json")), root: "../repo" },
    "policy/packs/agent.pack.md": ours("packs/agent.pack.md"),
    "repo/workspace/plan.md": "Plan",
    "repo/workspace/secrets/key": "",
  });
  const root = join(top, "policy");
  const cwd = join(top, "repo/workspace");
  async function hook(tool, given) {
    const args = ["govern", "hook", "--config", join(root, "jpack.govern.json")];
    const { stdout } = await execa(JPACK, args, { cwd, input: eventText(cwd, tool, given) });
    return stdout && JSON.parse(stdout).hookSpecificOutput.permissionDecision;
  }
  await using governor = await opened(root);
  const read = (path) => governor.call("read_file", JSON.stringify({ path }));
  const send = async () => summary(await governor.call("send_message", '{"text":"Hello"}'));
  expect((await read("workspace/plan.md")).result.structuredContent.stdout).toBe("Plan");
  expect([summary(await read("workspace/secrets/key")), await hook("Read", { file_path: "secrets/key" })]).toEqual([
    "VOID DENIED",
    "deny",
  ]);
  expect([await hook("Bash", { command: "git push" }), await hook("Bash", { command: "git push -f" })]).toEqual([
    "ask",
    "deny",
  ]);
  const verdicts = async (tool, name, values) => {
    const replies = await Promise.all(values.map((value) => governor.call(tool, JSON.stringify({ [name]: value }))));
    return replies.map(summary);
  };
  expect(await verdicts("write_file", "path", ["workspace/new.md", "workspace/../new.md"])).toEqual([
    "ran",
    "VOID DENIED",
  ]);
  expect(await verdicts("run_shell", "command", ["git push", "git push -f"])).toEqual(["HOLD HELD", "VOID DENIED"]);
  expect([await send(), await hook("Read", { file_path: "confidential/pay.csv" }), await send()]).toEqual([
    "ran",
    "",
    "VOID DENIED",
  ]);
  await expectSameOnReplay(root, 12);
});

test("over HTTP each subject has its own counters, a session is the protocol's, and `when` sees claims", async () => {
  const history = {
    paid: PAID,
    inSession: { tools: ["pay"], window: "session" },
    byStaff: { tools: ["pay"], window: "1h", per: "all", when: 'list contains(caller.claims.groups, "staff")' },
  };
  const root = bank(capped("500"), { history, http: { ...HTTP, claims: ["groups"] } }, { "keys.json": KEYS });
  await using governor = started(root, ["--http", "--port", "0"]);
  const address = await governor.address();
  async function post(body, claims, more = {}) {
    const authorization = `Bearer ${await tokenWith(claims)}`;
    const headers = {
      "content-type": "application/json",
      accept: "application/json, text/event-stream",
      authorization,
    };
    const response = await fetch(address, { method: "POST", body, headers: { ...headers, ...more } });
    await response.text();
    return { "mcp-session-id": response.headers.get("mcp-session-id") };
  }
  const staff = { sub: "one", groups: ["staff"] };
  const session = await post(INITIALIZE, staff);
  for (const id of [1, 2]) await post(callText(id, "pay", '{"amount":100}'), staff, session);
  const meta =
    '{"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{}}';
  const sessionless = { "mcp-protocol-version": "2026-07-28", "mcp-method": "tools/call", "mcp-name": "pay" };
  await post(callText(1, "pay", '{"amount":7}', meta), { sub: "two", groups: [] }, sessionless);
  expect(logOf(root).flatMap(({ facts }) => facts?.history ?? [])).toEqual([
    { paid: "100", inSession: "1", byStaff: "1" },
    { paid: "200", inSession: "2", byStaff: "2" },
    { paid: "7", byStaff: "2" },
  ]);
});
